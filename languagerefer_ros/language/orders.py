"""From the tagged words of an order to its stops."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from languagerefer_ros.language import amounts
from languagerefer_ros.language.intent import (
    IT,
    ME,
    Again,
    AtObject,
    Between,
    Destination,
    Face,
    Go,
    Mention,
    Move,
    Side,
    Spot,
    Turn,
)
from languagerefer_ros.language.labels import MENTION_TAGS, Tag, Word
from languagerefer_ros.language.mending import mended
from languagerefer_ros.language.mentions import ARTICLES, mention, said, tagged, whole_room
from languagerefer_ros.language.words import plain_words

_SIDES = {Tag[side.name]: side for side in Side}
_SPOTS = {Tag[spot.name]: spot for spot in Spot}
# Words of two kinds never form one part. An amount may go with any.
_PLACE_TAGS = (*MENTION_TAGS, *_SIDES, Tag.ROOM, Tag.BETWEEN, Tag.MIDDLE, Tag.FACING)
_KINDS = {
    **dict.fromkeys(_PLACE_TAGS, Tag.DESCRIPTION),
    **{tag: tag for tag in (*_SPOTS, Tag.MOVE, Tag.TURN, Tag.AGAIN, Tag.UNABLE)},
}
_PRONOUNS = {Tag.HERE: ME, Tag.THERE: IT}
_NEED_A_THING = {*_SIDES, Tag.FACING}
_FETCHED = re.compile(r".* (?:the|my|a|an|some) (?P<load>.+) (from|off|on)")
_HEADINGS = {"east": 0.0, "north": math.pi / 2, "west": math.pi, "south": -math.pi / 2}
_BACKWARD = {"back", "backward", "backwards", "reverse"}
_FORWARD = {"forward", "forwards", "ahead", "straight", "advance", "up"}
_PLAIN_VERBS = {"move", "go", "proceed", "drive", "continue", "walk"}  # "move two feet"
_ANTICLOCKWISE = {"left", "counterclockwise", "anticlockwise", "counter", "anti"}
_OWN_SIDE = re.compile(r"(\w's|\bits) (own )?(left|right)\b")
_ABOUT_TURN = {"around", "round", "u", "180", "eighty"}


def order(words: Sequence[Word], confidence: float) -> Go:
    """A part whose words make no sense is one that we are unable to do."""
    stops: list[Destination] = []
    unable, load = [], ""
    for part in _parts(mended(words)):
        stop = _destination(part)
        if stop is None:
            last = max(place for place, word in enumerate(part) if word.tag is not Tag.NONE)
            unable.append(said(part[: last + 1]))
            fetched = _FETCHED.fullmatch(said(part))
            load = fetched["load"] if fetched else ""
        elif not (stop == Face(IT) and stops):  # at an object, the robot faces it in any case
            stops.append(_loaded(stop, load))
            load = ""
    if tagged(words, Tag.REVERSED) and len(stops) > 1:
        stops[-2:] = stops[-1], stops[-2]
    cancels = any(word.tag in (Tag.CANCEL, Tag.WITHDRAWN) for word in words)
    return Go(tuple(stops), tuple(unable), cancels, confidence)


def _loaded(stop: Destination, load: str) -> Destination:
    """In "fetch the mug from the desk", the mug tells which desk."""
    if load and isinstance(stop, AtObject) and stop.thing.description == f"the {stop.thing.noun}":
        return replace(stop, thing=replace(stop.thing, load=load))
    return stop


def _parts(words: Sequence[Word]) -> list[list[Word]]:
    parts: list[list[Word]] = []
    kind = None  # of the last part
    for word in words:
        if word.tag not in _KINDS and word.tag is not Tag.AMOUNT:
            if parts and word.tag is Tag.NONE:
                parts[-1].append(word)
            continue
        own = _KINDS.get(word.tag, kind)
        is_new = word.opens or (kind is not None and own is not kind)
        if not parts or (is_new and not _is_completed_by(parts[-1], word)):
            parts.append([])
            own = _KINDS.get(word.tag)
        parts[-1].append(word)
        kind = own
    return [part for part in parts if not _is_lone_article(part)]


def _is_completed_by(part: Sequence[Word], word: Word) -> bool:
    """Whether the part so far is a mere beginning: "the", "behind", or "move" before "forward"."""
    tags = {other.tag for other in part} - {Tag.NONE, Tag.AMOUNT}
    if tags and tags <= _NEED_A_THING:
        return word.tag in (*MENTION_TAGS, *_PRONOUNS)
    if word.tag is Tag.UNABLE:  # "via the | living room"
        return part[-1].text in ARTICLES and tags == {Tag.UNABLE}
    if word.tag is Tag.MOVE:
        return said(part) in _PLAIN_VERBS
    return word.tag in _PLACE_TAGS and _is_lone_article(part)


def _is_lone_article(part: Sequence[Word]) -> bool:
    return all(word.tag is Tag.NONE or word.text in ARTICLES for word in part)


def _destination(part: Sequence[Word]) -> Destination | None:
    tags = [word.tag for word in part]
    amount = tagged(part, Tag.AMOUNT)
    if Tag.MOVE in tags:
        return _move(set(plain_words(tagged(part, Tag.MOVE)).split()), amount)
    if Tag.TURN in tags:
        return _turn(set(plain_words(tagged(part, Tag.TURN)).split()), amount)
    if Tag.AGAIN in tags:
        is_slight = amounts.is_slight(amount)
        return Again(is_slight) if is_slight or not amount else None
    if _NEED_A_THING.isdisjoint(tags) and (spots := [_SPOTS[t] for t in tags if t in _SPOTS]):
        return spots[0]
    if Tag.BETWEEN in tags:
        first = mention([word for word in part if not word.is_anchor])
        second = mention([word for word in part if word.is_anchor])
        return Between(first, second) if first else None
    if room := whole_room(part):
        return room if _NEED_A_THING.isdisjoint(tags) else None
    thing = mention(part) or _pronoun(part)
    if thing is None:
        return None
    if Tag.FACING in tags:
        return Face(thing)
    side = next((_SIDES[tag] for tag in tags if tag in _SIDES), None)
    distance = None if amounts.is_slight(amount) else amounts.metres(amount)
    if amount and distance is None and not (side and amounts.is_slight(amount)):
        return None
    return AtObject(thing, side, distance, is_own_side=bool(_OWN_SIDE.search(said(part))))


def _pronoun(words: Sequence[Word]) -> Mention | None:
    return next((_PRONOUNS[word.tag] for word in words if word.tag in _PRONOUNS), None)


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
