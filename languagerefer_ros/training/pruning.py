"""Pruning DistilBERT so that its features stay nearly the same for sentences like ours.

Each sublayer in turn loses the heads or neurons that the others can best stand in for, by the
saliency of Optimal Brain Surgeon (Hassibi and Stork 1993). Least squares then fit its output
weights to the whole model's result, which also makes up for the error of the sublayers before it.
"""

from collections import defaultdict
from copy import deepcopy
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from languagerefer_ros.grounding.distilbert import WIDTH, Attention, DistilBert, Pruning, Sublayer
from languagerefer_ros.grounding.text import TextEncoder
from languagerefer_ros.networks.weights import save_network
from languagerefer_ros.training.loop import Run
from languagerefer_ros.training.reader.sets import example_sets

HEADS, NEURONS = 8, 768  # that stay in each layer, of 12 and 3,072; chosen on `dev`
SENTENCES = 5000
ROUNDS = 6  # in which a sublayer shrinks, since each loss changes the saliency of the rest
DAMPING = 0.01  # of the mean square of a hidden unit; it holds weights near DistilBERT's own
NO_PADDING = torch.zeros(1, 1, 1, 1)


@torch.no_grad()
def train_encoder(run: Run) -> None:
    encoder = TextEncoder(run.distilbert)
    whole = DistilBert(encoder.folder, None)
    true = given = [whole.placed(batch) for batch in _embedded_sentences(run, encoder)]
    kept, outputs = [], []
    for original in whole.sublayers:
        sums = [x + original.output(original.hidden(x, NO_PADDING)) for x in true]
        count = HEADS if isinstance(original, Attention) else NEURONS
        groups, output = pruned(original, count, given, sums)
        smaller = deepcopy(original)
        smaller.keep(groups, output)
        true, given = [original.norm(x) for x in sums], [smaller(x, NO_PADDING) for x in given]
        kept.append(groups)
        outputs.append(output)
    pruning = Pruning(heads=kept[::2], neurons=kept[1::2])
    pruning.attention = nn.ModuleList(outputs[::2])
    pruning.feed_forward = nn.ModuleList(outputs[1::2])
    save_network(pruning, run.output / "encoder.safetensors")
    error = (_by_token(given) - _by_token(true)).norm() / _by_token(true).norm()
    print(f"encoder: its features differ from DistilBERT's by {error:.1%}")


def _embedded_sentences(run: Run, encoder: TextEncoder) -> list[Tensor]:
    """A sample of the reader's, in batches (sentences, tokens, WIDTH) that need no padding."""
    texts = [item.text for items in example_sets(run.data, "train").values() for item in items]
    chosen = np.random.default_rng(run.seed).permutation(len(texts))[:SENTENCES]
    by_length = defaultdict(list)
    for tokens in encoder.tokenize([texts[index] for index in chosen]):
        by_length[len(tokens)].append(tokens)
    return [torch.from_numpy(encoder.embeddings[np.array(rows)]) for rows in by_length.values()]


def _by_token(batches: list[Tensor]) -> Tensor:
    return torch.cat([batch.flatten(0, 1) for batch in batches])


def pruned(
    sublayer: Sublayer, count: int, inputs: list[Tensor], sums: list[Tensor]
) -> tuple[list[int], nn.Linear]:
    """The `count` groups that stay, and the output layer that best turns `inputs` into `sums`."""
    gram, products = _normal_equations(sublayer, inputs, sums)
    bias_unit = torch.tensor([len(gram) - 1])
    units = torch.arange(len(gram) - 1).view(-1, sublayer.group_width)  # (groups, group_width)
    groups = torch.arange(len(units))

    def fitted() -> tuple[Tensor, Tensor]:
        """Weights (WIDTH, units + 1) for `groups`, and the inverse of their Gram matrix."""
        used = torch.cat([units[groups].flatten(), bias_unit])
        inverse = torch.cholesky_inverse(torch.linalg.cholesky(gram[used][:, used]))
        return products[:, used] @ inverse, inverse

    for size in np.geomspace(len(units), count, ROUNDS + 1)[1:]:
        weights, inverse = fitted()
        saliency = (weights.square().sum(0) / inverse.diagonal())[:-1].view(len(groups), -1).sum(1)
        groups = groups[saliency.topk(round(size)).indices].sort().values
    weights = fitted()[0].float()
    output = nn.Linear(weights.shape[1] - 1, WIDTH)
    output.load_state_dict({"weight": weights[:, :-1], "bias": weights[:, -1]})
    return groups.tolist(), output


def _normal_equations(
    sublayer: Sublayer, inputs: list[Tensor], sums: list[Tensor]
) -> tuple[Tensor, Tensor]:
    """Of the hidden units and a last one for the bias: (units, units), and (WIDTH, units)."""
    output: Any = sublayer.output
    own = torch.cat([output.weight, output.bias[:, None]], 1)
    gram, products = torch.zeros(own.shape[1], own.shape[1]), torch.zeros_like(own)
    for x, total in zip(inputs, sums, strict=True):
        hidden = pad(sublayer.hidden(x, NO_PADDING).flatten(0, 1), (0, 1), value=1.0)
        gram.addmm_(hidden.T, hidden)
        products.addmm_((total - x).flatten(0, 1).T, hidden)
    damping = DAMPING * gram.diagonal().mean()
    return (gram + damping * torch.eye(len(gram))).double(), (products + damping * own).double()
