import numpy as np
import pytest
import torch
from transformers import DistilBertModel

from languagerefer_ros.grounding.distilbert import LAYERS, DistilBert

TEXTS = ["go to the lamp", "facing the bed, it is the nightstand on the left"]


@pytest.fixture(scope="module")
def encoder(grounder):
    return grounder.encoder


@pytest.fixture(scope="module")
def tokens(encoder):
    return torch.from_numpy(encoder.padded(encoder.tokenize(TEXTS)))


@pytest.fixture(scope="module")
def true(encoder, tokens):
    """The features that transformers gives the tokens, without the padding's."""
    model = DistilBertModel.from_pretrained(encoder.folder, n_layers=LAYERS).eval()
    with torch.no_grad():
        return model(tokens, attention_mask=tokens != 0).last_hidden_state[tokens != 0]


def test_unpruned_it_is_distilbert(encoder, tokens, true):
    whole = DistilBert(encoder.folder, None)
    (features,) = whole(torch.from_numpy(encoder.embeddings[tokens.numpy()]), tokens != 0)
    np.testing.assert_allclose(features[tokens != 0], true, atol=1e-4)


def test_pruned_it_is_near_enough_for_weights_that_learned_from_the_whole(encoder, tokens, true):
    features = encoder.features(tokens.numpy()).cpu()[tokens != 0]
    assert torch.cosine_similarity(features, true).mean() > 0.95
