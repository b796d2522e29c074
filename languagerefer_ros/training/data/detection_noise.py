"""A room as a detector gives it: things missed, cut short, split, doubled, misnamed and invented.

The rates span what Mask3D makes of whole scans and what our memory makes of a camera's frames.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from languagerefer_ros.scene.boxes import CENTRE, SIZE, SIZE_XY, XY
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import STRUCTURE_LABELS, UNKNOWN_LABEL
from languagerefer_ros.scene.room_frame import MIN_SIZE, footprint
from languagerefer_ros.training.data.label_noise import GUESSES, LabelNoise
from languagerefer_ros.training.data.rooms import ScannedRoom
from languagerefer_ros.training.sampling import pick

AMOUNTS = (0.5, 1.3)  # each room's errors are scaled by a uniform draw from these
# Shares of the true objects, at an amount of one.
MISSED, SMALL_MISSED, SMALL = 0.12, 0.3, 0.35  # small is under so many metres
DISTORTED, SPLIT, DOUBLED, INVENTED = 0.35, 0.05, 0.1, 0.35
SPLIT_FROM = 0.9  # metres
NO_STRUCTURE_SHARE = 0.75  # of rooms lack walls, floor and ceiling
LOG_STRETCH = (-0.1, 0.35)  # mean and deviation, along each axis of a distorted box
PART_SIZES, SPLIT_SHARES = (0.45, 0.95), (0.5, 0.7)
FROM_THIS_ROOM_SHARE = 0.4  # of invented things look like one that the room has
BESIDE_A_THING_SHARE = 0.6  # of invented things are a patch of, or near, a real one
FINE_NAMES_SHARE = 0.7  # of rooms are named with ScanNet's 607 names, the rest with 110
ONE_NAME_SHARE, SECOND_NAME_SHARE = 0.5, 0.35  # of rooms have one name a box; of those, two
REST_SHARES = np.array([0.45, 0.2, 0.1, 0.05])  # of what the first name leaves, for the others
LEAST_SCORE, MOST_SCORE = 0.03, 0.998


class _Scores(NamedTuple):
    """The beta distribution (a, b) of the first name's score, by what the box is."""

    right: tuple[float, float]
    misnamed: tuple[float, float]
    repeated: tuple[float, float]
    invented: tuple[float, float]


BOLD = _Scores((3.0, 0.35), (1.6, 0.7), (0.9, 1.1), (1.0, 0.8))  # such as Mask3D
CAUTIOUS = _Scores((3.0, 1.2), (2.2, 2.0), (2.0, 2.0), (2.0, 2.4))
BOLD_SHARE = 0.5


class Detections(NamedTuple):
    """The true room's rows come first, and then the further boxes."""

    room: ScannedRoom
    found: Array  # false for the rows that were missed
    names: Array  # rows x GUESSES
    weights: Array


class DetectionNoise:
    def __init__(self, rooms: Sequence[ScannedRoom], labels: LabelNoise) -> None:
        self._rooms, self._labels = rooms, labels

    def detect(self, room: ScannedRoom, present: Array, rng: np.random.Generator) -> Detections:
        """Of the objects that are `present`."""
        amount = rng.uniform(*AMOUNTS)
        is_structure = _is_structure(room)
        longest = room.boxes[:, SIZE].max(axis=1)
        miss_chance = amount * np.where(longest < SMALL, SMALL_MISSED, MISSED)
        found = present & (rng.random(len(room)) > miss_chance)
        if rng.random() < NO_STRUCTURE_SHARE:
            found &= ~is_structure

        def some(share: float) -> Array:
            return found & ~is_structure & (rng.random(len(room)) < amount * share)

        boxes = room.boxes.copy()
        distorted, split = some(DISTORTED), some(SPLIT) & (longest > SPLIT_FROM)
        stretch = np.exp(rng.normal(*LOG_STRETCH, (distorted.sum(), 3)))
        boxes[distorted] = _resized(boxes[distorted], stretch, rng)
        boxes[split], offcuts = _cut(boxes[split], rng)
        doubled = some(DOUBLED)
        parts = _resized(boxes[doubled], rng.uniform(*PART_SIZES, (doubled.sum(), 3)), rng)
        repeats = room.take(np.concatenate([np.flatnonzero(split), np.flatnonzero(doubled)]))
        repeats = replace(repeats, boxes=np.concatenate([offcuts, parts]))
        invented = self._invented(room, present, some(INVENTED).sum(), rng)

        seen = replace(room, boxes=boxes).joined(repeats).joined(invented)
        names, is_right = self._names(seen, amount, rng)
        scores = BOLD if rng.random() < BOLD_SHARE else CAUTIOUS
        shapes = np.where(is_right[:, None], scores.right, scores.misnamed)
        shapes[len(room) :] = scores.repeated
        first_invented = len(room) + len(repeats)
        shapes[first_invented:] = scores.invented
        seen.labels[first_invented:] = seen.classes[first_invented:] = UNKNOWN_LABEL
        found = np.pad(found, (0, len(seen) - len(room)), constant_values=True)
        return Detections(seen, found, names, _weights(np.asarray(rng.beta(*shapes.T)), rng))

    def _invented(
        self, room: ScannedRoom, present: Array, count: int, rng: np.random.Generator
    ) -> ScannedRoom:
        """Things of this room or of another, each at its own height in a random place."""
        other = pick(self._rooms, rng)
        own_count = rng.binomial(count, FROM_THIS_ROOM_SHARE)
        things = _furniture(room.take(present), own_count, rng).joined(
            _furniture(other, count - own_count, rng)
        )
        centre, size = footprint(room.boxes)
        anywhere = centre + size * rng.uniform(-0.5, 0.5, (len(things), 2))
        hosts = room.boxes[rng.integers(len(room), size=len(things))]
        beside = hosts[:, XY] + hosts[:, SIZE_XY] * rng.uniform(-0.6, 0.6, (len(things), 2))
        is_beside = rng.random((len(things), 1)) < BESIDE_A_THING_SHARE
        boxes = _resized(things.boxes, np.exp(rng.normal(*LOG_STRETCH, (len(things), 3))), rng)
        boxes[:, XY] = np.where(is_beside, beside, anywhere)
        return replace(things, boxes=boxes)

    def _names(
        self, room: ScannedRoom, amount: float, rng: np.random.Generator
    ) -> tuple[Array, Array]:
        """Five names a row, and whether its first is right."""
        names = self._labels.guesses(room, rng, min(amount, 1.0) * 0.8)
        is_right = names[:, 0] == room.classes
        if rng.random() < FINE_NAMES_SHARE:
            names[is_right, 0] = room.labels[is_right]
        return names, is_right


def _is_structure(room: ScannedRoom) -> Array:
    return np.isin(room.classes, list(STRUCTURE_LABELS))


def _furniture(room: ScannedRoom, count: int, rng: np.random.Generator) -> ScannedRoom:
    rows = np.flatnonzero(~_is_structure(room))
    return room.take(rng.permutation(rows)[:count])


def _resized(boxes: Array, factors: Array, rng: np.random.Generator) -> Array:
    """Along each axis one face stays where it is, as when a side is hidden or a mask bleeds."""
    size = np.maximum(boxes[:, SIZE] * factors, MIN_SIZE)
    shift = (size - boxes[:, SIZE]) / 2 * rng.choice([-1, 1], size.shape)
    return np.hstack([boxes[:, CENTRE] + shift, size])


def _cut(boxes: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Each box in two, across its longest side: the larger parts, and the smaller."""
    rows, axis = np.arange(len(boxes)), boxes[:, SIZE].argmax(axis=1)
    length, side = boxes[rows, 3 + axis], rng.choice([-1, 1], len(boxes))
    share = rng.uniform(*SPLIT_SHARES, len(boxes))
    larger, smaller = boxes.copy(), boxes.copy()
    larger[rows, 3 + axis], smaller[rows, 3 + axis] = length * share, length * (1 - share)
    larger[rows, axis] += side * length * (1 - share) / 2
    smaller[rows, axis] -= side * length * share / 2
    return larger, smaller


def _weights(first: Array, rng: np.random.Generator) -> Array:
    """Probabilities, rows x GUESSES, from each first name's score."""
    first = first.clip(LEAST_SCORE, MOST_SCORE)[:, None]
    spread = rng.uniform(0.5, 1.25, (len(first), 1))
    rest = np.minimum((1 - first) * REST_SHARES * spread, first * 0.95)
    if rng.random() < ONE_NAME_SHARE:
        rest[:, 1:] = 0
        rest[rng.random(len(first)) > SECOND_NAME_SHARE] = 0
    return np.hstack([first, rest])[:, :GUESSES]
