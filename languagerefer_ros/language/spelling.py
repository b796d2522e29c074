"""The name that a mistyped or misheard one stands for."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import lru_cache

from jellyfish import metaphone
from rapidfuzz.distance import OSA, JaroWinkler

from languagerefer_ros.language.intent import Mention
from languagerefer_ros.language.names import SYNONYMS, plural
from languagerefer_ros.scene.objects import REMEMBERED_LABELS

REMEMBERED = 256  # names, each with its scene's labels
SHORTEST = 3  # letters; a shorter word is near too many
LONG_WORD = 8  # letters, from which two slips are allowed
LEAST_LIKENESS = 0.6  # Jaro-Winkler similarity of two spellings with one sound
ALIKE_IN_ANY_CASE = 0.9
_COMMON = {*SYNONYMS, *(word for name in SYNONYMS for word in name.split())}


@dataclass(frozen=True)
class Respelling:
    name: str
    is_guess: bool  # if not, only the spaces differ: "micro wave"


def respelled(thing: Mention, labels: Collection[str]) -> tuple[Mention, bool]:
    """With each name as these labels have it, and whether any of that is a guess."""
    description, meant, is_guess = thing.description, {}, False
    for said in filter(None, (thing.noun, *thing.landmarks)):
        if found := respelling(said, frozenset(labels)):
            pattern = rf"\b{re.escape(said)}\b"
            description = found.name.join(re.split(pattern, description))
            meant[said], is_guess = found.name, is_guess or found.is_guess
    landmarks = tuple(meant.get(name, name) for name in thing.landmarks)
    noun = meant.get(thing.noun, thing.noun)
    return replace(thing, description=description, noun=noun, landmarks=landmarks), is_guess


@lru_cache(REMEMBERED)
def respelling(said: str, labels: frozenset[str]) -> Respelling | None:
    """None if `said` is a name as it stands, or is like no name of these labels."""
    if said in labels or said in SYNONYMS:
        return None
    names = {name for label in labels for name in SYNONYMS.get(label, [label])}
    words = {word for name in names for word in name.split()}
    known = _COMMON | names | words
    if _is_among(said, known):
        return None
    if same := sorted(name for name in names if _letters(name) == _letters(said)):
        return Respelling(same[0], is_guess=False)
    if name := _nearest(said, names):
        return Respelling(name, is_guess=True)
    if " " not in said:  # "machne" for "washing machine"
        head = _nearest(said, {name.split()[-1] for name in names})
        return Respelling(head, is_guess=True) if head else None
    meant = " ".join(w if _is_among(w, known) else _nearest(w, words) or w for w in said.split())
    return Respelling(meant, is_guess=True) if meant != said else None


def _is_among(said: str, names: Collection[str]) -> bool:
    """As it is, or as a plural. Those are slow to form, and none changes the first letter."""
    return said in names or any(plural(name) == said for name in names if name[:1] == said[:1])


@lru_cache(REMEMBERED_LABELS)
def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name)


def _nearest(said: str, names: Collection[str]) -> str | None:
    """By edit distance, where a swap of two letters is one edit, or else by sound."""
    letters = _letters(said)
    if len(letters) < SHORTEST:
        return None
    allowed, sound = (2 if len(letters) >= LONG_WORD else 1), metaphone(letters)
    near = []
    for name in names:
        spelled = _letters(name)
        edits, likeness = OSA.distance(letters, spelled), JaroWinkler.similarity(letters, spelled)
        sounds_alike = likeness >= LEAST_LIKENESS and metaphone(spelled) == sound
        if edits <= allowed or sounds_alike or likeness >= ALIKE_IN_ANY_CASE:
            near.append((edits, -likeness, name))
    return min(near)[2] if near else None
