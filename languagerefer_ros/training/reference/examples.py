"""A sentence's room as the model should meet it: partly seen, mislabelled, perhaps lacking it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from languagerefer_ros.grounding.inputs import OBJECT, ROBOT, SPEAKER, TOP_LABELS, Layout
from languagerefer_ros.language.names import SYNONYMS, covered, related, related_to
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import STRUCTURE_LABELS, UNKNOWN_LABEL
from languagerefer_ros.scene.room_frame import footprint
from languagerefer_ros.training.data import rooms as scans
from languagerefer_ros.training.data.label_noise import PAPER_WEIGHTS, LabelNoise, probabilities
from languagerefer_ros.training.data.references import Reference
from languagerefer_ros.training.data.rooms import Room
from languagerefer_ros.training.labeler.out_of_fold import Guesses
from languagerefer_ros.training.reference.generator import lexicon
from languagerefer_ros.training.reference.generator.kinds import KINDS
from languagerefer_ros.training.reference.generator.sentences import random_pose
from languagerefer_ros.training.sampling import pick

ROWS = 20  # objects and agents in a training example
# Sentences that can hold in a room of COCO's classes alone, whose walls and edges are unknown.
_FREE_OF_THE_ROOM = {"nr3d", "scanrefer", "sr3d", *KINDS} - {"corner", "middle", "facing"}


@dataclass(frozen=True)
class Example:
    reference: Reference
    layout: Layout
    roles: Array  # for each row, whether it is a target, of the named class, and a landmark


class Examples:
    def __init__(self, rooms: Iterable[Room], noise: LabelNoise, guesses: Guesses) -> None:
        names = {
            name for room in rooms for name in (*room.labels, *room.classes, *room.paper_top5.flat)
        }
        self.vocabulary = sorted(
            names.union(SYNONYMS, lexicon.WORDS["novel"], lexicon.WORDS["coco"])
        )
        self._number = {name: index for index, name in enumerate(self.vocabulary)}
        self._noise, self._guesses = noise, guesses

    def plain(self, reference: Reference, room: Room, rng: np.random.Generator | None) -> Example:
        """The whole room without fronts: with true labels, or noisy ones drawn from `rng`."""
        names, weights = _certain(reference.shown(room.labels))
        if rng:
            names, weights = self._noise.guesses(room, rng, 0.85), weights * 0 + PAPER_WEIGHTS
        if not reference.uses_fronts:
            room = replace(room, fronts=room.fronts * np.nan)
        return self._example(reference, room, np.arange(len(room)), room.boxes, names, weights)

    def varied(
        self, reference: Reference, room: Room, affinity: Array, rng: np.random.Generator
    ) -> Example:
        """`affinity` says how well each name of the vocabulary matches a word of the sentence."""
        given, count = (reference, room), len(room)
        reference, present = _with_absences(reference, room, rng)
        if reference.absent and reference.kind in KINDS and rng.random() < 0.6:
            room = _with_lookalikes(reference, room, np.flatnonzero(~present), rng)
            present = np.pad(present, (0, len(room) - count), constant_values=True)
        roles = _roles(reference, room)
        if rng.random() < 0.2:
            present &= roles[:, 0] | np.array([c not in STRUCTURE_LABELS for c in room.classes])
        detectable = np.array([label in lexicon.COCO for label in room.labels])
        needed = roles[:, [0, 2]].any(axis=1)
        if (
            reference.kind in _FREE_OF_THE_ROOM
            and not reference.renamed
            and rng.random() < 0.2
            and detectable[needed].all()
        ):
            reference, present = replace(reference, renamed=lexicon.COCO), present & detectable
        if not present.any():
            return self.varied(*given, affinity, rng)
        room = scans.jittered(room, rng, 1.0 if reference.kind not in KINDS else 0.5)
        names, weights, noisy = self._labels(reference, room, rng)
        room = replace(room, fronts=_fronts(reference, room, noisy, rng))
        if rng.random() < 0.05:
            room = replace(room, colors=room.colors * np.nan)
        reference = _with_agents(reference, room, rng)
        seems_named = (affinity[self._numbers(names)] * np.sqrt(weights)).max(axis=1)
        priority = roles @ [9, 2, 1] + 2 * seems_named + rng.random(len(room)) * 0.6
        priority[count:] += 2
        most = ROWS - bool(reference.robot) - bool(reference.speaker)
        if reference.kind in KINDS and rng.random() < 0.1:  # a robot that has seen little
            most = min(most, max(1, roles.any(axis=1).sum() + rng.integers(4)))
            priority += 9 * roles.any(axis=1)
        order = np.argsort(-priority)
        rows = order[present[order]][:most]
        small = most < ROWS - 2 and reference.kind not in ("corner", "middle", "ordinal", "facing")
        return self._example(
            reference, room, rows, room.boxes[rows if small else present], names, weights
        )

    def _labels(
        self, reference: Reference, room: Room, rng: np.random.Generator
    ) -> tuple[Array, Array, bool]:
        draw = rng.random()
        if not reference.renamed and draw < (0.35 if reference.kind in KINDS else 0.55):
            if reference.scan in self._guesses and not reference.absent and rng.random() < 0.25:
                return *self._guesses[reference.scan], True
            names = self._noise.guesses(room, rng, rng.uniform(0.6, 1.05))
            if rng.random() < 0.45:
                return names, np.tile(PAPER_WEIGHTS, (len(room), 1)), True
            return names, probabilities(names[:, 0] == room.classes, rng), True
        labels = reference.shown(room.labels)
        if draw > 0.9:
            said = {n: pick(SYNONYMS.get(n, [n]), rng) for n in sorted(set(labels))}
            labels = np.array([said[label] for label in labels], object)
        elif draw > 0.85 and not reference.renamed:
            labels = np.where(room.classes == UNKNOWN_LABEL, labels, room.classes)
        names, weights = _certain(labels)
        if rng.random() < 0.12:  # a detector's one label, with its score
            weights *= rng.uniform(0.4, 1.0, (len(room), 1))
        return names, weights, False

    def _numbers(self, names: Array) -> Array:
        return np.array([self._number[name] for name in names.flat]).reshape(names.shape)

    def _example(
        self,
        reference: Reference,
        room: Room,
        rows: Array,
        seen: Array,
        names: Array,
        weights: Array,
    ) -> Example:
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
        roles = np.zeros((len(layout.kinds), 3), bool)
        roles[: len(rows)] = _roles(reference, room)[rows]
        return Example(reference, layout, roles)


def with_named_anchors(reference: Reference, room: Room) -> Reference:
    """Where landmarks are not annotated, take the objects whose label the sentence contains."""
    if reference.anchors is not None:
        return reference
    text, target = (
        f" {' '.join(re.findall('[a-z]+', reference.text.lower()))} ",
        room.labels[reference.targets[0]],
    )
    named = {
        label
        for label in set(room.labels) - STRUCTURE_LABELS - {UNKNOWN_LABEL}
        for name in SYNONYMS.get(label, [label])
        if (f" {name} " in text or f" {name}s " in text) and not related(target, label)
    }
    return replace(reference, anchors=tuple(i for i, n in enumerate(room.labels) if n in named))


def without_class(room: Room, row: int) -> Array:
    """Which objects stay when all that might be called like this one are gone."""
    same = (room.classes == room.classes[row]) & (room.classes != UNKNOWN_LABEL)
    return ~(same | related_to(room.labels[row], room.labels))


def _with_absences(
    reference: Reference, room: Room, rng: np.random.Generator
) -> tuple[Reference, Array]:
    """Sometimes take away the class, a landmark or the one that fits: then nothing is meant."""
    present = np.ones(len(room), bool)
    draw = rng.random() / (0.09 if reference.kind in KINDS else 0.03)
    if not reference.targets:
        return reference, present
    if draw < 1 or (draw < 2 and reference.kind == "name"):
        present = without_class(room, reference.targets[0])
    elif draw < 2 and reference.anchors:
        present = without_class(room, pick(reference.anchors, rng))
    elif 2 < draw < 3.5 and reference.strict:
        present[list(reference.targets)] = False
    if present.all() or not present.any():
        return reference, np.ones(len(room), bool)
    return replace(reference, absent=True), present


def _with_lookalikes(
    reference: Reference, room: Room, gone: Array, rng: np.random.Generator
) -> Room:
    """Other things in the very boxes of those that are gone: a wardrobe is no fridge."""
    spoken_of = room.labels[[*reference.targets, *(reference.anchors or ())]]
    guesses = (name for name in room.paper_top5[gone[0]] if name != UNKNOWN_LABEL)
    others = [name for name in guesses if not any(related(name, said) for said in spoken_of)]
    if not others:
        return room
    grown = room.take(np.append(np.arange(len(room)), gone))
    added = slice(len(room), None)
    grown.labels[added] = grown.classes[added] = name = pick(others, rng)
    grown.paper_top5[added] = name
    return grown


def _with_agents(reference: Reference, room: Room, rng: np.random.Generator) -> Reference:
    """Bystanders where the sentence needs none; where it needs one, sometimes none."""
    needed = "robot" if reference.robot else "speaker" if reference.speaker else ""
    robot, speaker = reference.robot, reference.speaker
    if not robot and rng.random() < (0.7 if reference.kind in KINDS else 0.35):
        robot = random_pose(room.boxes, rng)
    if not speaker and rng.random() < 0.2:
        speaker = random_pose(room.boxes, rng)
    if needed and rng.random() < 0.1:  # "on my left", from nobody knows where: any may be meant
        named = np.flatnonzero(_roles(reference, room)[:, 1])
        reference = replace(reference, targets=tuple(named.tolist()))
        robot, speaker = (None, speaker) if needed == "robot" else (robot, None)
    return replace(reference, robot=robot, speaker=speaker)


def _roles(reference: Reference, room: Room) -> Array:
    roles = np.zeros((len(room), 3), bool)
    roles[list(reference.targets), 0] = not reference.absent
    roles[list(reference.anchors or ()), 2] = True
    if reference.targets:
        roles[:, 1] = covered(room.labels[reference.targets[0]], room.labels) | roles[:, 0]
    return roles


def _fronts(reference: Reference, room: Room, noisy: bool, rng: np.random.Generator) -> Array:
    if rng.random() > (0.88 if reference.uses_fronts else 0.45):
        return room.fronts * np.nan
    fronts: Array = room.fronts + rng.normal(0, 0.08, len(room))
    if noisy and rng.random() < 0.6:  # or having a front would give away the true class
        draw = rng.random(len(room))
        fronts[draw < 0.12] = np.nan
        fronts = np.where(draw > 0.9, rng.integers(4, size=len(room)) * np.pi / 2, fronts)
    return fronts


def _certain(labels: Array) -> tuple[Array, Array]:
    weights = np.zeros((len(labels), TOP_LABELS))
    weights[:, 0] = 1.0
    return np.repeat(labels[:, None], TOP_LABELS, axis=1), weights
