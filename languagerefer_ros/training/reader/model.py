"""Training the reader's network over cached features."""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from languagerefer_ros.grounding.sentences import SentenceEncoder
from languagerefer_ros.grounding.text import TextEncoder
from languagerefer_ros.language.labels import LABELS, TAGS
from languagerefer_ros.language.network import FLAGS, ReaderNetwork
from languagerefer_ros.networks.layers import MASKED, stacked
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.training.data.text_features import cached_features
from languagerefer_ros.training.loop import Run, fit
from languagerefer_ros.training.reader.examples import TaggedSentence
from languagerefer_ros.training.reader.sets import example_sets

BATCH = 128
CHUNK = 43  # sentences of a like length that are padded together
RATE, WEIGHT_DECAY = 3e-3, 0.1
TAG_WEIGHT = 0.3  # of each word's loss, against the sentence's
REPEATS = {"huric": 4}  # it is small, and the nearest to what a home robot hears
UNTAGGED = -1


@dataclass(frozen=True)
class _Encoded:
    features: Array  # (tokens, 768)
    labels: Array  # whether each is right
    tags: Array  # (tokens,); UNTAGGED but for the first token of a tagged word
    flags: Array  # (tokens, FLAGS)

    @classmethod
    def of(cls, example: TaggedSentence, features: Array, encoder: TextEncoder) -> _Encoded:
        tags, flags = np.full(len(features), UNTAGGED), np.zeros((len(features), FLAGS))
        if example.words:
            places = encoder.first_tokens(example.text)
            tags[places] = [TAGS.index(word.tag) for word in example.words]
            flags[places] = [(word.opens, word.is_anchor) for word in example.words]
        return cls(features, np.array([label in example.labels for label in LABELS]), tags, flags)


def train_reader(run: Run) -> None:
    encoder = SentenceEncoder(run.text_encoder())
    sets, dev = _encoded_sets(run, encoder, "train"), _encoded_sets(run, encoder, "dev")
    train = [item for name, items in sets.items() for item in items * REPEATS.get(name, 1)]
    network = run.network(ReaderNetwork, "reader")

    def objective(model: nn.Module, rng: np.random.Generator, device: torch.device) -> Tensor:
        batch = [train[index] for index in rng.integers(len(train), size=BATCH)]
        return torch.stack([_loss(model, chunk, device) for chunk in _chunks(batch)]).sum() / BATCH

    def report() -> str:
        shares = (f"{name} {_share_right(network, items):.1%}" for name, items in dev.items())
        return f"label and all tags right: {', '.join(shares)}"

    fit("reader", network, objective, report, run, rate=RATE, weight_decay=WEIGHT_DECAY)


def _encoded_sets(run: Run, encoder: SentenceEncoder, split: str) -> dict[str, list[_Encoded]]:
    sets = example_sets(run.data, split)
    texts = [example.text for examples in sets.values() for example in examples]
    pruning = zlib.crc32(encoder.text.pruning.read_bytes())  # the features depend on it
    features = cached_features(encoder, texts, run.output / "cache" / f"reader-{pruning:x}.sqlite")
    return {
        name: [_Encoded.of(example, features[example.text], encoder.text) for example in examples]
        for name, examples in sets.items()
    }


def _chunks(items: Sequence[_Encoded]) -> Iterator[Sequence[_Encoded]]:
    ordered = sorted(items, key=lambda item: len(item.features))
    return (ordered[first : first + CHUNK] for first in range(0, len(ordered), CHUNK))


def _tensors(items: Sequence[_Encoded], device: torch.device) -> list[Tensor]:
    """Features, their mask, and the true labels, tags and flags."""
    features = [torch.from_numpy(item.features.copy()) for item in items]
    tensors = (
        nn.utils.rnn.pad_sequence(features, batch_first=True).float(),
        stacked([np.ones(len(item.features), bool) for item in items], False),
        stacked([item.labels for item in items]),
        stacked([item.tags for item in items], UNTAGGED),
        stacked([item.flags for item in items]),
    )
    return [tensor.to(device) for tensor in tensors]


def _loss(model: nn.Module, items: Sequence[_Encoded], device: torch.device) -> Tensor:
    """Summed over sentences. Where several labels are right, their probabilities add up."""
    features, mask, true_labels, true_tags, true_flags = _tensors(items, device)
    labels, tags, flags = model(features, mask)
    of_labels = -(labels.log_softmax(-1) + MASKED * ~true_labels).logsumexp(-1).sum()
    tagged = true_tags != UNTAGGED
    of_tags = cross_entropy(tags[tagged], true_tags[tagged], reduction="sum")
    of_flags = binary_cross_entropy_with_logits(flags[tagged], true_flags[tagged], reduction="sum")
    return of_labels + TAG_WEIGHT * (of_tags + of_flags)


def _share_right(network: nn.Module, items: Sequence[_Encoded]) -> float:
    right, device = 0, next(network.parameters()).device
    for chunk in _chunks(items):
        features, mask, true_labels, true_tags, _ = _tensors(chunk, device)
        labels, tags, _ = network(features, mask)
        has_label = true_labels.gather(1, labels.argmax(-1, keepdim=True))[:, 0]
        has_tags = ((tags.argmax(-1) == true_tags) | (true_tags == UNTAGGED)).all(-1)
        right += int((has_label & has_tags).sum())
    return right / max(len(items), 1)
