"""Generated sentences: draw a room, a class and a relation, and put into words what holds."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from languagerefer_ros.language.names import SYNONYMS, covered, covers, related_to
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import STRUCTURE_LABELS, UNKNOWN_LABEL, Pose2D
from languagerefer_ros.scene.room_frame import footprint
from languagerefer_ros.scene.situation import Situation, Verdict
from languagerefer_ros.training.data.references import Reference
from languagerefer_ros.training.data.rooms import ScannedRoom
from languagerefer_ros.training.reference.generator import lexicon
from languagerefer_ros.training.reference.generator.kinds import KINDS
from languagerefer_ros.training.reference.generator.lexicon import phrase
from languagerefer_ros.training.sampling import pick

NOT_A_COMMAND = "not_a_command"
_PERSONS = {
    "robot": {"me": "you", "my": "your", "i_am": "you are"},
    "speaker": {"me": "me", "my": "my", "i_am": "i am"},
}
_TRIES = 3000  # situations drawn for one sentence
_TRIES_FOR_SEVERAL = 40  # after these, a sentence that several were to fit may fit just one
COMMAND_SHARE, CHATTER_SHARE = 0.89, 0.11
WITH_RIVALS_SHARE = 0.8  # need their relation, since the room has several of the class
ONE_ANSWER_SHARE = 0.8
MOST_THINGS = 9  # of the class that is asked for
AGENT_SPREAD = 0.45  # from the room's middle, as a share of its size
# A uniform draw words a class in the first way that it is below, and otherwise by its label.
SYNONYM_BELOW, NOVEL_NAME_BELOW, ADJECTIVE_BELOW = 0.25, 0.32, 0.35
FULL_STOP_SHARE, PUNCTUATED_SHARE = 0.25, 0.7
_WHOLE_SENTENCE = re.compile("facing|when|looking|if |counting|starting|going")


class _Class(NamedTuple):
    name: str
    rows: Array  # the room's objects that go by that name


def generate(rooms: dict[str, ScannedRoom], split: str, count: int, seed: int) -> list[Reference]:
    """About `count` sentences, in the phrasings that belong to `split`."""
    writer = _Writer(rooms, split, np.random.default_rng(seed))
    if not writer.scans:
        return []
    shares = {name: kind.share for name, kind in KINDS.items()}
    phrases = writer.noun_phrases(shares, COMMAND_SHARE * count)
    chatter = [
        writer.chatter(pick(phrases, writer.rng)) for _ in range(math.ceil(CHATTER_SHARE * count))
    ]
    orders = [writer.as_command(reference) for reference in phrases]
    return [writer.punctuated(reference) for reference in [*orders, *chatter]]


def commands(
    rooms: dict[str, ScannedRoom],
    split: str,
    shares: Mapping[str, float],
    count: int,
    rng: np.random.Generator,
) -> list[Reference]:
    """About `count` commands of some of `KINDS`, by their relative `shares`."""
    writer = _Writer(rooms, split, rng)
    phrases = writer.noun_phrases(shares, count) if writer.scans else []
    return [writer.as_command(reference) for reference in phrases]


def random_pose(boxes: Array, rng: np.random.Generator) -> Pose2D:
    centre, size = footprint(boxes)
    x, y = centre + size * rng.uniform(-AGENT_SPREAD, AGENT_SPREAD, 2)
    return Pose2D(x, y, rng.uniform(-math.pi, math.pi))


class _Writer:
    def __init__(self, rooms: dict[str, ScannedRoom], split: str, rng: np.random.Generator) -> None:
        self.rooms, self.split, self.rng = rooms, split, rng
        self.classes = {scan: _distinct_classes(room) for scan, room in rooms.items()}
        self.scans = [scan for scan, classes in self.classes.items() if len(classes) >= 3]

    def noun_phrases(self, shares: Mapping[str, float], count: float) -> list[Reference]:
        total = sum(shares.values())
        return [
            reference
            for kind, share in shares.items()
            for reference in self._of_kind(kind, math.ceil(count * share / total))
        ]

    def _of_kind(self, kind: str, count: int) -> list[Reference]:
        """None if the first cannot be made: a few rooms may have no case of this kind."""
        first = self._noun_phrase(kind) if count else None
        if first is None:
            return []
        return [first, *filter(None, (self._noun_phrase(kind) for _ in range(count - 1)))]

    def _noun_phrase(self, kind: str) -> Reference | None:
        """One of this kind, from the first situation that leaves no object undecided."""
        rng = self.rng
        needs_rivals = kind != "name" and rng.random() < WITH_RIVALS_SHARE
        one_answer = rng.random() < ONE_ANSWER_SHARE
        for attempt in range(_TRIES):
            scan = pick(self.scans, rng)
            room, drawn = self.rooms[scan], self._three_classes(scan, needs_rivals)
            things, anchors, second_anchors = (each.rows for each in drawn)
            rows = [*things, *anchors, *second_anchors]
            if len(things) > MOST_THINGS or len(set(rows)) < len(rows):
                continue
            situation = Situation(
                things=room.boxes[things],
                colors=room.colors[things],
                anchors=room.boxes[anchors],
                anchor_front=float(room.fronts[anchors[0]]),
                second_anchors=room.boxes[second_anchors],
                room=room.boxes,
                agent=random_pose(room.boxes, rng),
            )
            verdict = KINDS[kind].sample(situation, rng)
            if verdict is None or not (verdict.fits ^ verdict.fails).all():
                continue
            fitting = verdict.fits.sum()
            if one_answer:
                wanted = fitting == 1
            else:
                wanted = fitting >= (2 if attempt < _TRIES_FOR_SEVERAL else 1)
            if wanted and (len(things) > 1 or not needs_rivals):
                return self._worded(kind, scan, drawn, verdict, situation.agent)
        return None

    def _three_classes(self, scan: str, needs_rivals: bool) -> list[_Class]:
        """The target's, and two for landmarks."""
        classes = self.classes[scan]
        drawn = [classes[i] for i in self.rng.permutation(len(classes))]
        if needs_rivals:
            target, *others = sorted(drawn, key=lambda each: len(each.rows) == 1)
            drawn = [target, *(others[i] for i in self.rng.permutation(len(others)))]
        return drawn[:3]

    def _worded(
        self, kind: str, scan: str, drawn: list[_Class], verdict: Verdict, agent: Pose2D
    ) -> Reference:
        said: dict[str, str] = {}  # by slot: "t" is the target, and "a" and "b" are landmarks
        renamed: dict[str, str] = {}
        slots_used = re.findall("{[tab]}", lexicon.PHRASINGS[verdict.phrasing][0])
        target, *landmarks = drawn[: len(slots_used)]
        for slot, (label, rows) in zip(("t", "a", "b"), [target, *landmarks], strict=False):
            said[slot], draw = label, self.rng.random()
            if draw < SYNONYM_BELOW:
                said[slot] = pick(SYNONYMS.get(label, [label]), self.rng)
            elif draw < NOVEL_NAME_BELOW:
                novel = pick(lexicon.novel_names(self.split), self.rng)
                taken = np.append(self.rooms[scan].labels, list(said.values()))
                if not related_to(novel, taken).any():
                    said[slot] = novel
                    renamed |= dict.fromkeys(self.rooms[scan].labels[rows], novel)
            elif draw < ADJECTIVE_BELOW and "w" not in verdict.slots and self.split == "train":
                said[slot] = f"{pick(lexicon.WORDS['asides'], self.rng)} {label}"
        slots = said | verdict.slots | _PERSONS.get(kind, {})
        if qualities := lexicon.WORDS["qualities"].get(slots.get("w")):
            slots["w"] = pick(qualities, self.rng)
        return Reference(
            phrase(verdict.phrasing, self.split, self.rng, **slots),
            scan,
            kind,
            targets=tuple(target.rows[verdict.fits].tolist()),
            views=verdict.views,
            anchors=tuple(int(row) for landmark in landmarks for row in landmark.rows),
            rivals=len(target.rows) - 1,
            robot=agent if kind in ("robot", "nearest") else None,
            speaker=agent if kind == "speaker" else None,
            renamed=renamed,
            uses_fronts=kind in ("own_frame", "facing"),
            strict=verdict.strict,
        )

    def as_command(self, reference: Reference) -> Reference:
        if _WHOLE_SENTENCE.match(reference.text):
            return reference
        return replace(reference, text=phrase("command", self.split, self.rng, np=reference.text))

    def chatter(self, about: Reference) -> Reference:
        """A sentence that names things in the same room, but is no command."""
        thing, anchor = (pick(self.classes[about.scan], self.rng).name for _ in range(2))
        described = about.text.startswith("the ") and self.rng.random() < 0.5
        slots = {"np": about.text if described else f"the {thing}", "t": thing, "a": anchor}
        text = phrase(NOT_A_COMMAND, self.split, self.rng, **slots)
        return Reference(text, about.scan, NOT_A_COMMAND, (), anchors=(), command=False)

    def punctuated(self, reference: Reference) -> Reference:
        """With a full stop, as it is, or as a transcript without punctuation."""
        text, draw = reference.text, self.rng.random()
        if draw < FULL_STOP_SHARE and text[-1].isalpha():
            text += "."
        elif draw > PUNCTUATED_SHARE:
            text = re.sub(r"[,.?!]", "", text) or text
        return replace(reference, text=text)


def _distinct_classes(room: ScannedRoom) -> list[_Class]:
    """Each name with the objects that it covers, unless it might also mean others."""
    names = sorted(set(room.labels) - STRUCTURE_LABELS - {UNKNOWN_LABEL, "doorframe"})
    classes = []
    for name in names:
        is_covered = covered(name, room.labels)
        if not any(covers(other, name) for other in room.labels[~is_covered]):
            classes.append(_Class(name, np.flatnonzero(is_covered)))
    return classes
