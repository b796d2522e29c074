"""What the robot last asked about, or set off for."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from languagerefer_ros.dialogue.descriptions import Description
from languagerefer_ros.grounding.answer import Answer
from languagerefer_ros.language.words import any_of, phrases, plain_words
from languagerefer_ros.scene.objects import SceneObject

_PADDING = re.compile(
    any_of(phrases("the, one, go to, i mean, that is, thats, its, please, um, yes"))
)
_NEAR = re.compile(any_of(phrases("by, near, next to, beside, close to, closest to, nearest to")))


class Stage(Enum):
    """Where the choice of an object stands."""

    OPTIONS = auto()  # "Do you mean this, or that?"
    NAME = auto()  # nothing fits, and another name for the thing may follow
    WARNING = auto()  # "Shall I go to where it was?"
    VISIT_OFFERED = auto()  # "Shall I go to the likeliest, and ask you there?"
    VISITING = auto()  # on arrival, the robot asks whether that is the one
    CHOSEN = auto()  # or given up; a correction may follow


@dataclass(frozen=True)
class Topic:
    answer: Answer  # with all that may still be meant as its candidates
    stage: Stage
    said_noun: str = ""  # what the person called the thing
    offered: Sequence[Description] = ()
    refused: frozenset[str] = frozenset()

    @property
    def noun(self) -> str:
        return self.said_noun or self.answer.candidates[0].object.name

    @property
    def shown(self) -> list[SceneObject]:
        return [d.object for d in self.offered] or [c.object for c in self.answer.candidates[:1]]

    def place_of(self, text: str) -> int | None:
        """Of the one option that the text repeats, in the same words or nearly."""
        if self.stage is not Stage.OPTIONS:
            return None
        places = [
            place
            for place, offer in enumerate(self.offered)
            if gist(text) in {gist(offer.said(noun, by_robot=False)) for noun in (None, "one")}
        ]
        return places[0] if len(places) == 1 else None


def gist(text: str) -> tuple[str, ...]:
    """The same for "the one by the window" and "near the window, please"."""
    return tuple(_PADDING.sub("", _NEAR.sub("near", plain_words(text))).split())
