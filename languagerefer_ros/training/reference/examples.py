"""Training examples: a sentence with its room, partly seen and perhaps mislabelled."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from languagerefer_ros.grounding.inputs import OBJECT, ROBOT, SPEAKER, TOP_LABELS, Layout
from languagerefer_ros.language.names import SYNONYMS
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import STRUCTURE_LABELS, UNKNOWN_LABEL
from languagerefer_ros.scene.room_frame import footprint
from languagerefer_ros.training.data import rooms as scans
from languagerefer_ros.training.data.detection_noise import DetectionNoise
from languagerefer_ros.training.data.label_noise import (
    DEV_AMOUNT,
    PAPER_WEIGHTS,
    Guesses,
    LabelNoise,
    probabilities,
)
from languagerefer_ros.training.data.references import Reference
from languagerefer_ros.training.data.rooms import ScannedRoom
from languagerefer_ros.training.reference import augmentation
from languagerefer_ros.training.reference.generator import lexicon
from languagerefer_ros.training.reference.generator.kinds import KINDS
from languagerefer_ros.training.reference.roles import (
    ANCHOR,
    ROLES,
    TARGET,
    roles_of,
)
from languagerefer_ros.training.sampling import pick

ROWS = 24  # objects and agents in a training example
# Sentences that can hold in a room of COCO's classes alone, whose walls and edges are unknown.
_FREE_OF_THE_ROOM = {"nr3d", "scanrefer", "sr3d", *KINDS} - {"corner", "middle", "facing"}
_NEED_THE_WHOLE_ROOM = ("corner", "middle", "ordinal", "facing")

# The share of examples that get each augmentation.
LOOKALIKE_SHARE = 0.6  # of generated ones from which something was removed
NO_STRUCTURE_SHARE = 0.2
COCO_SHARE = 0.2  # have only what a detector of COCO's classes finds
NO_COLOUR_SHARE = 0.05
SEEN_LITTLE_SHARE, MOST_BYSTANDERS = 0.1, 3  # have only the objects with a role, and a few more
REAL_GUESSES_SHARE, RANKS_ALONE_SHARE = 0.36, 0.52  # of those with noisy labels
NOISE_AMOUNTS = (0.6, 1.05)
CLASS_NAMES_ABOVE, SYNONYMS_ABOVE = 0.85, 0.9  # of the uniform draw that chooses the labels
SCORED_SHARE, SCORES = 0.12, (0.4, 1.0)  # have a detector's one label, with its score

# A room is cut down to ROWS by priority, which is the sum of these.
ROLE_PRIORITIES = (9, 2, 1)  # of TARGET, NAMED and ANCHOR
WORD_MATCH_PRIORITY, LOOKALIKE_PRIORITY, RANDOM_PRIORITY = 2, 2, 0.6


@dataclass(frozen=True)
class Example:
    reference: Reference
    layout: Layout
    roles: Array  # the layout's rows x ROLES


class Examples:
    def __init__(
        self,
        train: Sequence[ScannedRoom],
        further_names: Iterable[str],
        guesses: Sequence[Guesses],
    ) -> None:
        """`further_names` are all that an object may be called, beyond those of `train`.

        `guesses` are those of real classifiers.
        """
        guessed = (name for made in guesses for names, _ in made.values() for name in names.flat)
        self.vocabulary = sorted(
            {*names_in(train), *further_names, *guessed, *SYNONYMS, *lexicon.WORDS["coco"]}
        )
        self._number = {name: index for index, name in enumerate(self.vocabulary)}
        self._noise, self._guesses = LabelNoise(train), guesses
        self._detector = DetectionNoise(train, self._noise)

    def plain(
        self, reference: Reference, room: ScannedRoom, rng: np.random.Generator | None
    ) -> Example:
        """The whole room without fronts: with true labels, or noisy ones drawn from `rng`."""
        names, weights = _certain(reference.shown(room.labels))
        if rng:
            names = self._noise.guesses(room, rng, DEV_AMOUNT)
            weights = np.tile(PAPER_WEIGHTS, (len(room), 1))
        if not reference.uses_fronts:
            room = scans.without_fronts(room)
        return self._example(reference, room, np.arange(len(room)), room.boxes, names, weights)

    def detected(
        self, reference: Reference, room: ScannedRoom, rng: np.random.Generator
    ) -> Example:
        """The whole room without fronts, as a detector might give it."""
        everything = np.ones(len(room), bool)
        seen, found, names, weights = self._detector.detect(
            scans.without_fronts(room), everything, rng
        )
        missed, found = augmentation.with_misses(reference, everything, found, rng)
        if not found.any():
            return self.detected(reference, room, rng)
        rows = np.flatnonzero(found)
        return self._example(missed, seen, rows, seen.boxes[rows], names, weights)

    def varied(
        self,
        reference: Reference,
        room: ScannedRoom,
        known: Array,
        affinity: Array,
        rng: np.random.Generator,
    ) -> Example:
        """An augmented example, of the objects that are `known`.

        `affinity` is how well each of `vocabulary` matches a word.
        """
        given_reference, given_room = reference, room
        reference, present = augmentation.with_absences(reference, room, rng)
        present &= known
        if not present.all() and reference.is_generated and rng.random() < LOOKALIKE_SHARE:
            room = augmentation.with_lookalikes(reference, room, np.flatnonzero(~present), rng)
            present = np.pad(present, (0, len(room) - len(given_room)), constant_values=True)
        lookalikes = slice(len(given_room), len(room))

        settings = augmentation.augmentation_of(reference)
        room = scans.jittered(room, rng, settings.jitter)
        # A detector misses landmarks, so among its boxes a removed one would prove nothing.
        lacks_landmark = reference.absent and present[list(reference.targets)].any()
        may_be_detected = not reference.renamed and (reference.is_generated or not lacks_landmark)
        if may_be_detected and rng.random() < settings.detected_share:
            room, found, names, weights = self._detector.detect(room, present, rng)
            reference, present = augmentation.with_misses(reference, present, found, rng)
            noisy = True
        else:
            reference, present = _with_fewer_classes(reference, room, present, rng)
            names, weights, noisy = self._labels(reference, room, rng)
        if not present.any():
            return self.varied(given_reference, given_room, known, affinity, rng)
        roles = roles_of(reference, room)
        room = augmentation.with_perceived_fronts(reference, room, noisy, rng)
        if rng.random() < NO_COLOUR_SHARE and not reference.needs_colour:
            room = scans.without_colors(room)
        reference = augmentation.with_agents(reference, room, rng)

        word_match = (affinity[self._numbers(names)] * np.sqrt(weights)).max(axis=1)
        priority = roles @ ROLE_PRIORITIES + WORD_MATCH_PRIORITY * word_match
        priority += RANDOM_PRIORITY * rng.random(len(room))
        priority[lookalikes] += LOOKALIKE_PRIORITY
        most = ROWS - len([pose for pose in (reference.robot, reference.speaker) if pose])
        if reference.is_generated and rng.random() < SEEN_LITTLE_SHARE:
            has_role = roles.any(axis=1)
            most = min(most, max(1, int(has_role.sum() + rng.integers(MOST_BYSTANDERS + 1))))
            priority[has_role] += ROLE_PRIORITIES[TARGET]
        order = np.argsort(-priority)
        rows = order[present[order]][:most]
        # A robot that has seen little does not know how far the room extends either.
        seen_little = most < ROWS - 2 and reference.kind not in _NEED_THE_WHOLE_ROOM
        seen = room.boxes[rows if seen_little else present]
        return self._example(reference, room, rows, seen, names, weights)

    def _labels(
        self, reference: Reference, room: ScannedRoom, rng: np.random.Generator
    ) -> tuple[Array, Array, bool]:
        """Names and their probabilities, each objects x TOP_LABELS, and whether they are noisy."""
        draw, noisy_share = rng.random(), augmentation.augmentation_of(reference).noisy_labels_share
        if not reference.renamed and draw < noisy_share:
            made = [each[reference.scan] for each in self._guesses if reference.scan in each]
            if made and len(made[0][0]) == len(room) and rng.random() < REAL_GUESSES_SHARE:
                names, weights = pick(made, rng)
                return names, weights, True
            names = self._noise.guesses(room, rng, rng.uniform(*NOISE_AMOUNTS))
            if rng.random() < RANKS_ALONE_SHARE:
                return names, np.tile(PAPER_WEIGHTS, (len(room), 1)), True
            return names, probabilities(names[:, 0] == room.classes, rng), True
        labels = reference.shown(room.labels)
        if draw > SYNONYMS_ABOVE:
            said = {n: pick(SYNONYMS.get(n, [n]), rng) for n in sorted(set(labels))}
            labels = np.array([said[label] for label in labels], object)
        elif draw > CLASS_NAMES_ABOVE and not reference.renamed:
            labels = np.where(room.classes == UNKNOWN_LABEL, labels, room.classes)
        names, weights = _certain(labels)
        if rng.random() < SCORED_SHARE:
            weights *= rng.uniform(*SCORES, (len(room), 1))
        return names, weights, False

    def _numbers(self, names: Array) -> Array:
        return np.array([self._number[name] for name in names.flat]).reshape(names.shape)

    def _example(
        self,
        reference: Reference,
        room: ScannedRoom,
        rows: Array,
        seen: Array,
        names: Array,
        weights: Array,
    ) -> Example:
        """`rows` are the objects that it has. The `seen` boxes give the room's extent."""
        centre, size = footprint(seen)
        layout = Layout(
            room.boxes[rows] - [*centre, 0, 0, 0, 0],
            room.colors[rows],
            room.fronts[rows],
            self._numbers(names[rows]),
            weights[rows],
            np.full(len(rows), OBJECT),
            size,
        )
        for kind, pose in ((ROBOT, reference.robot), (SPEAKER, reference.speaker)):
            if pose:
                layout = layout.with_agent(kind, pose.x - centre[0], pose.y - centre[1], pose.yaw)
        roles = np.zeros((len(layout.kinds), len(ROLES)), bool)
        roles[: len(rows)] = roles_of(reference, room)[rows]
        return Example(reference, layout, roles)


def names_in(rooms: Iterable[ScannedRoom]) -> set[str]:
    return {name for room in rooms for name in (*room.labels, *room.classes, *room.paper_top5.flat)}


def _with_fewer_classes(
    reference: Reference, room: ScannedRoom, present: Array, rng: np.random.Generator
) -> tuple[Reference, Array]:
    """Sometimes leave out what a detector would: walls and floors, or all but COCO's classes."""
    roles = roles_of(reference, room)
    if rng.random() < NO_STRUCTURE_SHARE:
        is_furniture = np.array([name not in STRUCTURE_LABELS for name in room.classes])
        present = present & (roles[:, TARGET] | is_furniture)
    detectable = np.array([label in lexicon.COCO for label in room.labels])
    needed = roles[:, TARGET] | roles[:, ANCHOR]
    if (
        reference.kind in _FREE_OF_THE_ROOM
        and not reference.renamed
        and rng.random() < COCO_SHARE
        and detectable[needed].all()
    ):
        return replace(reference, renamed=lexicon.COCO), present & detectable
    return reference, present


def _certain(labels: Array) -> tuple[Array, Array]:
    weights = np.zeros((len(labels), TOP_LABELS))
    weights[:, 0] = 1.0
    return np.repeat(labels[:, None], TOP_LABELS, axis=1), weights
