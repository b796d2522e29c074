"""Draw a room, a class and a relation, and word what holds."""

from __future__ import annotations

import math
import re
from dataclasses import replace

import numpy as np

from languagerefer_ros.language.names import SYNONYMS, covered, covers, related_to
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import STRUCTURE_LABELS, UNKNOWN_LABEL, Pose2D
from languagerefer_ros.scene.relations import Situation, Verdict, pick
from languagerefer_ros.scene.room_frame import footprint
from languagerefer_ros.training.data.references import Reference
from languagerefer_ros.training.data.rooms import Room
from languagerefer_ros.training.reference.generator import lexicon
from languagerefer_ros.training.reference.generator.kinds import KINDS
from languagerefer_ros.training.reference.generator.lexicon import phrase

NOT_A_COMMAND = "not_a_command"
_PERSONS = {
    "robot": {"me": "you", "my": "your", "i_am": "you are"},
    "speaker": {"me": "me", "my": "my", "i_am": "i am"},
}
_TRIES, _PATIENCE = 3000, 40


def generate(rooms: dict[str, Room], split: str, count: int, seed: int) -> list[Reference]:
    """About `count` sentences, in the phrasings that belong to `split`."""
    writer = _Writer(rooms, split, np.random.default_rng(seed))
    if not writer.scans:
        return []
    total = sum(share for _, share in KINDS.values())
    made = [
        reference
        for kind, (_, share) in KINDS.items()
        for _ in range(math.ceil(0.89 * count * share / total))
        if (reference := writer.write(kind))
    ]
    chatter = [writer.chatter(pick(made, writer.rng)) for _ in range(math.ceil(0.11 * count))]
    return [writer.typed(reference) for reference in [*map(writer.commanded, made), *chatter]]


def random_pose(boxes: Array, rng: np.random.Generator) -> Pose2D:
    centre, size = footprint(boxes)
    x, y = centre + size * rng.uniform(-0.45, 0.45, 2)
    return Pose2D(x, y, rng.uniform(-math.pi, math.pi))


class _Writer:
    def __init__(self, rooms: dict[str, Room], split: str, rng: np.random.Generator) -> None:
        self.rooms, self.split, self.rng = rooms, split, rng
        self.classes = {scan: _distinct_classes(room) for scan, room in rooms.items()}
        self.scans = [scan for scan, classes in self.classes.items() if len(classes) >= 3]

    def write(self, kind: str) -> Reference | None:
        """A noun phrase of this kind, from the first situation in which it is clear."""
        rng = self.rng
        # Most sentences should need their relation, and have one answer.
        rivals, single = kind != "name" and rng.random() < 0.8, rng.random() < 0.8
        for attempt in range(_TRIES):
            scan = pick(self.scans, rng)
            room, classes = self.rooms[scan], self.classes[scan]
            drawn = [classes[i] for i in rng.permutation(len(classes))]
            if rivals:
                drawn.sort(key=lambda named: len(named[1]) == 1)
                drawn[1:] = [drawn[i] for i in 1 + rng.permutation(len(drawn) - 1)]
            (_, things), (_, anchors), (_, second) = drawn[:3]
            if len(things) > 9 or len({*things, *anchors, *second}) < sum(
                len(r) for _, r in drawn[:3]
            ):
                continue
            agent = random_pose(room.boxes, rng)
            situation = Situation(
                room.boxes[things],
                room.colors[things],
                room.boxes[anchors],
                float(room.fronts[anchors[0]]),
                room.boxes[second],
                room.boxes,
                agent,
                rng,
            )
            verdict = KINDS[kind][0](situation)
            if verdict is None or not (verdict.fits ^ verdict.fails).all():
                continue
            fitting = verdict.fits.sum()
            # A little patience finds rooms in which several fit, for the kinds that allow it.
            wanted = fitting == 1 if single else fitting > (attempt < _PATIENCE)
            if wanted and (len(things) > 1 or not rivals):
                return self._worded(kind, scan, drawn[:3], verdict, agent)
        return None

    def _worded(
        self, kind: str, scan: str, drawn: list[tuple[str, Array]], verdict: Verdict, agent: Pose2D
    ) -> Reference:
        said: dict[str, str] = {}
        renamed: dict[str, str] = {}
        drawn = drawn[: len(re.findall("{[tab]}", lexicon.PHRASINGS[verdict.phrasing][0]))]
        for slot, (label, rows) in zip("tab", drawn, strict=False):
            said[slot], draw = label, self.rng.random()
            if draw < 0.25:
                said[slot] = pick(SYNONYMS.get(label, [label]), self.rng)
            elif draw < 0.32:
                novel = pick(lexicon.novel_names(self.split), self.rng)
                taken = np.append(self.rooms[scan].labels, list(said.values()))
                if not related_to(novel, taken).any():
                    said[slot] = novel
                    renamed |= dict.fromkeys(self.rooms[scan].labels[rows], novel)
            elif draw < 0.35 and "w" not in verdict.slots and self.split == "train":
                said[slot] = f"{pick(lexicon.WORDS['asides'], self.rng)} {label}"
        slots = said | verdict.slots | _PERSONS.get(kind, {})
        if qualities := lexicon.WORDS["qualities"].get(slots.get("w")):
            slots["w"] = pick(qualities, self.rng)
        return Reference(
            phrase(verdict.phrasing, self.split, self.rng, **slots),
            scan,
            kind,
            targets=tuple(drawn[0][1][verdict.fits].tolist()),
            views=verdict.views,
            anchors=tuple(int(row) for _, rows in drawn[1:] for row in rows),
            rivals=len(drawn[0][1]) - 1,
            robot=agent if kind in ("robot", "nearest") else None,
            speaker=agent if kind == "speaker" else None,
            renamed=renamed,
            uses_fronts=kind in ("own_frame", "facing"),
            strict=verdict.strict,
        )

    def commanded(self, reference: Reference) -> Reference:
        if re.match(
            "facing|when|looking|if |counting|starting|going", reference.text
        ):  # already a whole sentence
            return reference
        return replace(reference, text=phrase("command", self.split, self.rng, np=reference.text))

    def chatter(self, about: Reference) -> Reference:
        (thing, _), (anchor, _) = (pick(self.classes[about.scan], self.rng) for _ in range(2))
        described = about.text.startswith("the ") and self.rng.random() < 0.5
        slots = {"np": about.text if described else f"the {thing}", "t": thing, "a": anchor}
        text = phrase(NOT_A_COMMAND, self.split, self.rng, **slots)
        return Reference(text, about.scan, NOT_A_COMMAND, (), anchors=(), command=False)

    def typed(self, reference: Reference) -> Reference:
        """With a full stop, as it is, or as a transcript without punctuation."""
        text, draw = reference.text, self.rng.random()
        if draw < 0.25 and text[-1].isalpha():
            text += "."
        elif draw > 0.7:
            text = re.sub(r"[,.?!]", "", text) or text
        return replace(reference, text=text)


def _distinct_classes(room: Room) -> list[tuple[str, Array]]:
    """Each name with the objects that it covers, unless it might also mean others."""
    names = sorted(set(room.labels) - STRUCTURE_LABELS - {UNKNOWN_LABEL, "doorframe"})
    return [
        (name, np.flatnonzero(rows))
        for name in names
        for rows in [covered(name, room.labels)]
        if not any(covers(other, name) for other in room.labels[~rows])
    ]
