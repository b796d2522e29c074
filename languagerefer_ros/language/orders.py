"""From the tagged words of an order to its stops."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence

from languagerefer_ros.language import amounts
from languagerefer_ros.language.intent import (
    AtObject,
    Between,
    Destination,
    Go,
    InRoom,
    Move,
    Side,
    Spot,
    Turn,
)
from languagerefer_ros.language.labels import MENTION_TAGS, Tag, Word
from languagerefer_ros.language.mentions import ARTICLES, mention, room_of, said, tagged
from languagerefer_ros.language.words import plain_words

_SIDES = {Tag[side.name]: side for side in Side}
_SPOTS = {Tag[spot.name]: spot for spot in Spot}
# Words of two kinds never form one part. An amount may go with any.
_PLACE_TAGS = (*MENTION_TAGS, *_SIDES, Tag.ROOM, Tag.BETWEEN, Tag.MIDDLE)
_KINDS = {
    **dict.fromkeys(_PLACE_TAGS, Tag.DESCRIPTION),
    **{tag: tag for tag in (*_SPOTS, Tag.MOVE, Tag.TURN, Tag.UNABLE)},
}
_HEADINGS = {"east": 0.0, "north": math.pi / 2, "west": math.pi, "south": -math.pi / 2}
_BACKWARD = {"back", "backward", "backwards", "reverse"}
_FORWARD = {"forward", "forwards", "ahead", "straight", "advance", "up"}
_PLAIN_VERBS = {"move", "go", "proceed", "drive", "continue", "walk"}  # "move two feet"
_ANTICLOCKWISE = {"left", "counterclockwise", "anticlockwise", "counter", "anti"}
_OWN_SIDE = re.compile(r"(\w's|\bits) (own )?(left|right)\b")
_ABOUT_TURN = {"around", "round", "u", "180", "eighty"}


def order(words: Sequence[Word], confidence: float) -> Go:
    """A part whose words make no sense is one that we are unable to do."""
    stops, unable = [], []
    for part in _parts(words):
        stop = _destination(part)
        if stop is not None:
            stops.append(stop)
        else:
            last = max(place for place, word in enumerate(part) if word.tag is not Tag.NONE)
            unable.append(said(part[: last + 1]))
    cancels = any(word.tag in (Tag.CANCEL, Tag.WITHDRAWN) for word in words)
    return Go(tuple(stops), tuple(unable), cancels, confidence)


def _parts(words: Sequence[Word]) -> list[list[Word]]:
    parts: list[list[Word]] = []
    kind = None  # of the last part
    for word in words:
        if word.tag not in _KINDS and word.tag is not Tag.AMOUNT:
            if parts and word.tag is Tag.NONE:
                parts[-1].append(word)
            continue
        own = _KINDS.get(word.tag, kind)
        opens = word.opens and not (parts and _is_lone_article(parts[-1]))
        if not parts or opens or (kind is not None and own is not kind):
            parts.append([])
            own = _KINDS.get(word.tag)
        parts[-1].append(word)
        kind = own
    return [part for part in parts if not _is_lone_article(part)]


def _is_lone_article(part: Sequence[Word]) -> bool:
    return all(word.tag is Tag.NONE or word.text in ARTICLES for word in part)


def _destination(part: Sequence[Word]) -> Destination | None:
    tags = [word.tag for word in part]
    amount = tagged(part, Tag.AMOUNT)
    if Tag.MOVE in tags:
        return _move(set(plain_words(tagged(part, Tag.MOVE)).split()), amount)
    if Tag.TURN in tags:
        return _turn(set(plain_words(tagged(part, Tag.TURN)).split()), amount)
    if spot := next((_SPOTS[tag] for tag in tags if tag in _SPOTS), None):
        return spot
    if Tag.BETWEEN in tags:
        first = mention([word for word in part if not word.is_anchor])
        second = mention([word for word in part if word.is_anchor])
        return Between(first, second) if first else None
    if thing := mention(part):
        side = next((_SIDES[tag] for tag in tags if tag in _SIDES), None)
        distance = amounts.metres(amount)
        if amount and distance is None:
            return None
        return AtObject(thing, side, distance, is_own_side=bool(_OWN_SIDE.search(said(part))))
    if Tag.ROOM in tags:
        return InRoom(room_of(part), middle=Tag.MIDDLE in tags)
    return None


def _move(direction: set[str], amount: str) -> Move | None:
    metres = amounts.metres(amount) if amount else amounts.DEFAULT_MOVE
    if metres is None:
        return None
    if "left" in direction:
        return Move(left=metres)
    if "right" in direction:
        return Move(left=-metres)
    if direction & _BACKWARD:
        return Move(forward=-metres)
    if direction & _FORWARD or (amount and direction & _PLAIN_VERBS):
        return Move(forward=metres)
    return None


def _turn(direction: set[str], amount: str) -> Turn | None:
    if headings := [yaw for name, yaw in _HEADINGS.items() if name in direction]:
        return Turn(headings[0], is_heading=True) if len(headings) == 1 and not amount else None
    default = math.pi if direction & _ABOUT_TURN else amounts.DEFAULT_TURN
    radians = amounts.radians(amount) if amount else default
    if radians is None:
        return None
    if direction & _ANTICLOCKWISE:
        return Turn(radians)
    if direction & {"right", "clockwise"}:
        return Turn(-radians)
    ends_alike_either_way = math.isclose(math.sin(radians), 0, abs_tol=1e-6)
    return Turn(radians) if ends_alike_either_way else None
