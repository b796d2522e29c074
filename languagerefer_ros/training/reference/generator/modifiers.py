"""Generated commands with one more word by the target's name, which may be true of it or not.

"The dining table" is the table. "The dog bed", "the toilet brush", "the neighbour's fridge" and
"the green sofa", if it is grey, are not in the room, so the right answer is "none of these".
"""

from __future__ import annotations

import re
import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import yaml

from languagerefer_ros.language.names import SYNONYMS, covers, related_to, usual_name
from languagerefer_ros.scene.colours import judge_colour
from languagerefer_ros.training.data.references import Reference
from languagerefer_ros.training.data.rooms import ScannedRoom
from languagerefer_ros.training.reference.generator.sentences import commands
from languagerefer_ros.training.sampling import pick

WORDS: dict[str, Any] = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())
PLAIN_KINDS = {"name": 8, "near": 1.5, "closest": 0.5}  # the commands that get a word, by share
HELD_OUT = {0: "dev", 1: "test"}  # by a word's hash, of HASHES
HASHES = 8
DRAWS = 4  # of a change for each command, since many do not apply to its target
OWN_COMPOUND_SHARE = 0.5  # where the class has compounds of its own
COMMON_COLOURS = ("red", "yellow", "green", "blue", "white", "black", "gray", "brown")


class _Thing(NamedTuple):
    """The target of a command."""

    name: str  # as the command says it
    room: ScannedRoom
    targets: tuple[int, ...]

    @property
    def label(self) -> str:
        return str(self.room.labels[self.targets[0]])

    @property
    def compounds(self) -> list[list[str]]:
        """Its class's own words: those that still mean it, and those that do not."""
        own: list[list[str]] = WORDS["compounds"].get(usual_name(self.label), [[], []])
        return own

    def is_in_room(self, name: str) -> bool:
        return any(covers(name, label) for label in self.room.labels)


class _Change(NamedTuple):
    name: str
    fits: bool
    article: str | None = None  # in place of the command's own
    shown: bool = False  # the room's label is this name too


class _Drawer:
    def __init__(self, split: str, rng: np.random.Generator) -> None:
        self._split, self._rng = split, rng

    def _word(self, words: Sequence[str]) -> str | None:
        own = [w for w in words if _split_of(w) == self._split]
        return pick(own, self._rng) if own else None

    def _own_or_general(self, own: Sequence[str], general: Sequence[str]) -> str | None:
        word = self._word(own) if self._rng.random() < OWN_COMPOUND_SHARE else None
        return word or self._word(general)

    def harmless(self, thing: _Thing) -> _Change | None:
        word = self._own_or_general(thing.compounds[0], WORDS["harmless"])
        if word is None or word in thing.name or thing.is_in_room(f"{word} {thing.name}"):
            return None
        return _Change(f"{word} {thing.name}", fits=True)

    def size(self, thing: _Thing) -> _Change | None:
        word = self._word(WORDS["sizes"])
        is_alone = related_to(thing.label, thing.room.labels).sum() == 1
        return _Change(f"{word} {thing.name}", fits=True) if word and is_alone else None

    def other_kind(self, thing: _Thing) -> _Change | None:
        true, false = thing.compounds
        word = self._own_or_general(false, WORDS["changing"])
        if word is None or word in true or thing.is_in_room(f"{word} {thing.name}"):
            return None
        return _Change(f"{word} {thing.name}", fits=False)

    def other_head(self, thing: _Thing) -> _Change | None:
        word = self._word(WORDS["heads"])
        if word is None or related_to(word, thing.room.labels).any():
            return None
        return _Change(f"{thing.name} {word}", fits=False)

    def known_compound(self, thing: _Thing) -> _Change | None:
        """The room does have a "dog bed", under that label."""
        draws = [self.other_kind, self.other_kind, self.other_head, self.other_owner]
        change = pick(draws, self._rng)(thing)
        return change and change._replace(fits=True, shown=True)

    def other_owner(self, thing: _Thing) -> _Change | None:
        owner = self._word([*WORDS["owners"], *WORDS["relatives"]])
        articles = ["", "", "my", "our"] if owner in WORDS["relatives"] else ["the", "the", "my"]
        mark = pick(["'s", "'s", "'s", "'s", "s'", "s"], self._rng)  # the last as typed in haste
        return _Change(f"{owner}{mark} {thing.name}", False, pick(articles, self._rng))

    def other_colour(self, thing: _Thing) -> _Change | None:
        colour = pick([*WORDS["colours"], *COMMON_COLOURS], self._rng)
        alike = thing.room.colors[related_to(thing.label, thing.room.labels)]
        if not all(judge_colour(colour, rgb)[1] for rgb in alike):
            return None
        return _Change(f"{pick(WORDS['colours'][colour], self._rng)} {thing.name}", fits=False)

    def own_colour(self, thing: _Thing) -> _Change | None:
        rgb = thing.room.colors[thing.targets[0]]
        fitting = [colour for colour in WORDS["colours"] if judge_colour(colour, rgb)[0]]
        if len(thing.targets) > 1 or not fitting:
            return None
        word = pick(WORDS["colours"][pick(fitting, self._rng)], self._rng)
        return _Change(f"{word} {thing.name}", fits=True)


# Each kind of change, with its relative share of the draws.
CHANGES: dict[str, tuple[Callable[[_Drawer, _Thing], _Change | None], float]] = {
    "a harmless word": (_Drawer.harmless, 7),
    "its size": (_Drawer.size, 1.2),
    "its colour": (_Drawer.own_colour, 4),
    "a compound that is its label": (_Drawer.known_compound, 1.7),
    "another kind": (_Drawer.other_kind, 5),
    "another head noun": (_Drawer.other_head, 1.5),
    "an owner": (_Drawer.other_owner, 1.5),
    "another colour": (_Drawer.other_colour, 4),
}


def modified(rooms: dict[str, ScannedRoom], split: str, count: int, seed: int) -> list[Reference]:
    """At most `count` commands, with the words and phrasings that belong to `split`."""
    rng = np.random.default_rng([seed, 1])
    drawer, made = _Drawer(split, rng), []
    shares = np.array([share for _, share in CHANGES.values()])
    for reference in commands(rooms, split, PLAIN_KINDS, count, rng):
        room = rooms[reference.scan]
        found = _mention(reference, room)
        if found is None:
            continue
        thing = _Thing(found["name"], room, reference.targets)
        for kind in rng.choice(list(CHANGES), DRAWS, p=shares / shares.sum()).tolist():
            if change := CHANGES[kind][0](drawer, thing):
                made.append(_changed(reference, found, thing, kind, change))
                break
    return made


def _mention(reference: Reference, room: ScannedRoom) -> re.Match[str] | None:
    """Where the command names its target, if it does so by a label or a synonym."""
    if reference.renamed:
        return None
    label = room.labels[reference.targets[0]]
    names = sorted({label, *SYNONYMS.get(label, ())}, key=lambda name: (-len(name), name))
    either = "|".join(map(re.escape, names))
    return re.search(rf"\b(?P<article>the|that|my|our) (?P<name>{either})\b", reference.text)


def _changed(
    reference: Reference, found: re.Match[str], thing: _Thing, kind: str, change: _Change
) -> Reference:
    article = found["article"] if change.article is None else change.article
    said = f"{article} {change.name}".strip()
    text = reference.text[: found.start()] + said + reference.text[found.end() :]
    labels = thing.room.labels[list(thing.targets)]
    renamed = dict.fromkeys(labels, change.name) if change.shown else {}
    return replace(
        reference,
        text=text,
        kind=kind,
        renamed=renamed,
        absent=not change.fits,
        needs_colour=kind == "another colour",
    )


def _split_of(word: str) -> str:
    return HELD_OUT.get(zlib.crc32(word.encode()) % HASHES, "train")
