"""What the reference model reads, put together the same way for training and for use."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from torch import Tensor

from languagerefer_ros.networks.layers import padded
from languagerefer_ros.scene.geometry import Array

TOP_LABELS = 5
CERTAIN = 0.999  # the probability of a label that was given and not guessed
OBJECT, ROBOT, SPEAKER = range(3)
PADDING = -1  # the kind of a row that only fills a batch
# The boxes that stand for agents, in metres: the centre's height, then the size.
_AGENT_BOXES = {ROBOT: (0.3, 0.4, 0.4, 0.6), SPEAKER: (0.85, 0.4, 0.4, 1.7)}


@dataclass(frozen=True)
class Layout:
    """A room's objects, one a row, in its own frame. The robot and the speaker come last."""

    boxes: Array  # centre and size
    colors: Array  # NaN where unknown
    fronts: Array  # NaN where unknown
    labels: Array  # TOP_LABELS numbers in a vocabulary
    weights: Array  # their probabilities
    kinds: Array  # OBJECT, ROBOT or SPEAKER
    room_size: Array  # along x and y

    def take(self, rows: Array) -> Layout:
        columns = self.boxes, self.colors, self.fronts, self.labels, self.weights, self.kinds
        boxes, colors, fronts, labels, weights, kinds = (column[rows] for column in columns)
        return Layout(boxes, colors, fronts, labels, weights, kinds, self.room_size)

    def with_agent(self, kind: int, x: float, y: float, yaw: float) -> Layout:
        return Layout(
            np.concatenate([self.boxes, [[x, y, *_AGENT_BOXES[kind]]]]),
            np.concatenate([self.colors, [[math.nan] * 3]]),
            np.concatenate([self.fronts, [yaw]]),
            np.concatenate([self.labels, self.labels[:1]]),
            np.concatenate([self.weights, np.zeros((1, TOP_LABELS))]),
            np.concatenate([self.kinds, [kind]]),
            self.room_size,
        )


class Rooms(NamedTuple):
    """Layouts as padded tensors, each (batch, objects, ...) but for the last two."""

    boxes: Tensor
    colors: Tensor
    fronts: Tensor
    labels: Tensor  # a probability for each of `label_vectors`
    kinds: Tensor  # PADDING where there is no object
    room_size: Tensor  # (batch, 2)
    label_vectors: Tensor  # (labels, 2, 768): the whole name's embedding, and the last word's


class Sentences(NamedTuple):
    features: Tensor  # DistilBERT's, (batch, tokens, 768)
    words: Tensor  # unit word embeddings, the same shape
    mask: Tensor  # (batch, tokens), false for padding


def collate(
    layouts: Sequence[Layout], vocabulary: Array, length_for: Callable[[int], int] = int
) -> tuple[Array, ...]:
    """The fields of `Rooms`. `vocabulary` holds the vector of each label number.

    `length_for` rounds the counts of objects and of labels up to what the engine takes.
    """
    length = length_for(max(len(layout.kinds) for layout in layouts))
    used = np.unique(np.concatenate([layout.labels for layout in layouts]))
    labels = np.zeros((len(layouts), length, length_for(len(used))), np.float32)
    for chances, layout in zip(labels, layouts, strict=True):
        rows = np.arange(len(layout.kinds))[:, None]
        np.add.at(chances, (rows, used.searchsorted(layout.labels)), layout.weights)
    return (
        padded([layout.boxes for layout in layouts], 1.0, length),
        padded([layout.colors for layout in layouts], 0.0, length),
        padded([layout.fronts for layout in layouts], 0.0, length),
        labels,
        padded([layout.kinds for layout in layouts], PADDING, length),
        padded([layout.room_size for layout in layouts]),
        vocabulary[np.resize(used, labels.shape[2])],
    )
