"""What a question asks, read from its text."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum

from languagerefer_ros.language.words import plain_words


class Task(str, Enum):
    """Under the names of GRiD-3D's published data."""

    EXISTENCE = "existence_prediction"
    ORIENTATION = "orientation_prediction"
    LINK = "link_prediction"
    RELATION = "relation_prediction"
    COUNTING = "counting"
    TRIPLE = "triple_classification"


@dataclass(frozen=True)
class Question:
    task: Task
    thing: str = ""  # empty for any object
    anchor: str = ""  # "you" is the robot, and "me" the speaker
    direction: str = ""  # one of DIRECTIONS, around the anchor's own front
    definite: bool = False  # "the chair", and not "a chair"


_SIDE, _DEPTH = "left|right", "in front|behind|front|back|rear|ahead"
_SIDE_OF = rf"(?:(?:to|on|at) the )?(?:{_SIDE})(?: hand)?(?: side)?"
_DIRECTION = (
    r"(?:(?:directly|straight|just) )?(?:(?:to|on|at|in) the )?"
    rf"(?:(?:{_SIDE}) (?:and )?(?:{_DEPTH})|(?:{_DEPTH}) (?:and )?{_SIDE_OF}|{_SIDE_OF}|{_DEPTH})"
)
_PLACES = (
    rf"(?P<rest>.+?) (?P<direction>{_DIRECTION})(?: of| from)?"
    r" (?P<anchor>(?:the|an?|my|our) .+|you|me)",
    r"(?P<rest>.+?) (?:on|to|at) (?P<anchor>your|my|the .+?(?=s ))s? (?:own )?"
    rf"(?P<direction>{_DIRECTION})",
)
_OPENING = re.compile(
    r"((hey|ok|okay|so|um|robot|please|(can you |could you )?tell me|do you know)( |$))*"
)
_PADDING = re.compile(
    r" (please|located|placed|positioned|standing|lying|visible|present|in total|altogether"
    r"|(in )?here$|anywhere|around$|in (the|this) (room|scene|image|picture|flat|house))\b"
)
_ANYTHING = re.compile(r"(any|some)?(thing|object|item)s?")
_SEE = "(?:do|can) you see|have you seen|does the (?:scene|image|room) (?:contain|have)|do we have"
_FROM = "relative to|in relation to|with respect to|compared (?:to|with)|(?:as )?seen from|from"
_A = "(?:(?:an?|any|some) )?"

# With a place taken off its end, or without one.
_PLACED = {
    Task.LINK: (
        r"(?:whats|(?:what|which)(?: (?:kind|type) of)?(?: (?:object|thing|item)s?)?"
        r" (?:is|are|lies|stands|do you see|can you see))(?: there| the (?:object|thing))?",
        r"name the (?:object|thing)(?: that is)?",
    ),
    Task.COUNTING: (
        r"how many (?P<thing>.+?)(?: (?:are|is)(?: there)?| (?:do|can) you see| lie| stand)?",
        r"(?:count|what is the number of)(?: the)? (?P<thing>.+?)(?: that are)?",
    ),
    Task.TRIPLE: (
        rf"(?:(?:is|are) there|{_SEE}) {_A}(?P<thing>.+?)(?: that is)?",
        rf"(?:is|are|does) (?:(?P<the>the) |{_A})(?P<thing>.+?)(?: lie| stand)?",
    ),
}
_UNPLACED = {
    Task.ORIENTATION: (
        r"(?:(?:in |to |towards )?(?:which|what)(?: cardinal| compass)? (?:way|direction)|where)"
        r" (?:is|does|are) (?P<anchor>.+) (?:facing|face|pointing|point|oriented|turned|looking)",
        r"(?:what is|whats) the (?:orientation|heading) of (?P<anchor>.+)",
        r"how is (?P<anchor>.+) oriented",
    ),
    Task.RELATION: (
        r"(?:where is|wheres|(?:in |on )?(?:which|what) (?:direction|side) is"
        rf"|what is the (?:position|direction) of) the (?P<thing>.+?) (?:{_FROM})"
        r" (?:the (?:point of view|perspective) of )?"
        r"(?P<anchor>.+?)(?:s (?:point of view|perspective))?",
        r"on (?:which|what) side of (?P<anchor>.+) is the (?P<thing>.+)",
    ),
    Task.COUNTING: (rf"how many (?P<thing>.+?)(?: (?:are|is)(?: there)?| (?:{_SEE}))",),
    Task.EXISTENCE: (rf"(?:(?:is|are) there|{_SEE}) (?:the |{_A})(?P<thing>.+)",),
}
_ASKS = re.compile(r"(what|whats|which|where|wheres|who|whose|when|why|how|is|are|was|does|did)\b")


def read_question(text: str) -> Question | None:
    """None unless it is of one of the six kinds."""
    words = _trimmed(text)
    for pattern in _PLACES:
        if place := re.fullmatch(pattern, words):
            where = {"anchor": place["anchor"], "direction": _direction(place["direction"])}
            if question := _matched(_PLACED, place["rest"], where):
                return question
    return _matched(_UNPLACED, words, {})


def sounds_like_a_question(text: str) -> bool:
    return bool(_ASKS.match(_trimmed(text)))


def _trimmed(text: str) -> str:
    words = plain_words(text)
    opening = _OPENING.match(words)
    return _PADDING.sub("", words[opening.end() if opening else 0 :])


def _matched(
    forms: Mapping[Task, Sequence[str]], words: str, where: dict[str, str]
) -> Question | None:
    for task, patterns in forms.items():
        for match in filter(None, (re.fullmatch(pattern, words) for pattern in patterns)):
            slots = match.groupdict("") | where
            thing, anchor = slots.get("thing", ""), slots.get("anchor", "")
            anchor = {"your": "you", "my": "me"}.get(anchor) or re.sub(
                "^(the|an?|my|our) ", "", anchor
            )
            definite = task is Task.RELATION or bool(slots.get("the"))
            thing = "" if _ANYTHING.fullmatch(thing) else thing
            return Question(task, thing, anchor, slots.get("direction", ""), definite)
    return None


def _direction(words: str) -> str:
    side = re.search(_SIDE, words)
    depth = "in front of" if re.search("front|ahead", words) else ""
    depth = "behind" if re.search("behind|back|rear", words) else depth
    return " ".join(filter(None, [side and side[0], depth]))
