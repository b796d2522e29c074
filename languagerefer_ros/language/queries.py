"""From the tagged words of a question to a `Query`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from languagerefer_ros.language.intent import (
    IT,
    ME,
    NEARNESS,
    Mention,
    Party,
    Query,
    QueryKind,
)
from languagerefer_ros.language.labels import Tag, Word
from languagerefer_ros.language.mentions import (
    mention,
    room_of,
    runs,
    said,
    tagged,
)

_BETWEEN_TWO = re.compile(r"\b(((left|right) )?(in front of|behind)|(left|right) of)(?= the )")
_LEADS_TO_A_SIDE = re.compile(r"\b(on|to) the $")
_WORDS_OF_NEARNESS = (r"next|near|beside|\bby\b|close|around", "under|below", "above|over")
_WHICH_WAY = re.compile(r"(which|what) (way|direction) (is|does) .+ (facing|face|pointing)")
_ANYTHING_THERE = re.compile(
    r"(which|what|(?P<count>how many|what is the number of|count the)) (item|object|thing)s?"
    r"( (is|are|stands|there|located|can you see))*( (on|to) the)? "
    rf"(?P<direction>{_BETWEEN_TWO.pattern})"
)
_SPATIAL = (QueryKind.LINK, QueryKind.TRIPLE)
_BARE_EXISTENCE = re.compile(
    r"(is there|(can|do) you see|does the \w+ contain) an? (?P<name>\w+( \w+)??)( anywhere)?"
)
_ANY_THINGS = ("objects", "things", "items")


def query(kind: QueryKind, words: Sequence[Word]) -> Query:
    if kind is QueryKind.OTHER:
        return Query(kind)
    bare = _BARE_EXISTENCE.fullmatch(said(words))
    if bare and not room_of(words) and not _is_existence(kind, words, bare["name"]):
        return Query(QueryKind.EXISTENCE, Mention(bare["name"], bare["name"]))
    if kind in (QueryKind.EXISTENCE, QueryKind.TRIPLE) and (ordered := _in_order(words)):
        kind, words = QueryKind.TRIPLE, ordered
    if asked := _ANYTHING_THERE.match(said(words)):
        start, end = (len(said(words)[:place].split()) for place in asked.span("direction"))
        way = [Word(word.text, Tag.DIRECTION) for word in words[start:end]]
        kind = QueryKind.COUNTING if asked["count"] else QueryKind.LINK
        words = [*way, *_as_anchor(words[end:])]
    if kind is QueryKind.WHICH and _WHICH_WAY.fullmatch(said(words)):
        kind, words = QueryKind.ORIENTATION, _as_anchor(words[3:-1])
    if kind is QueryKind.COUNTING:
        words = _with_party_as_anchor(words)
    tags = {word.tag for word in words}
    party = next((party for party in Party if Tag[party.name] in tags), None)
    anchor = asked_about([word for word in words if word.is_anchor]) or party
    own_words = [word for word in words if not word.is_anchor]
    thing, direction = mention(own_words), _direction(tagged(words, Tag.DIRECTION))
    if thing and thing.description in _ANY_THINGS:
        thing = None
    if thing is None and Tag.THERE in tags and anchor != IT:
        thing = IT
    if thing is None and kind is QueryKind.WHERE and party is Party.SPEAKER:
        return Query(kind, ME)
    if direction in NEARNESS and kind is not QueryKind.LINK:
        return Query(QueryKind.OTHER)
    is_placed = bool(anchor and direction)
    is_complete = {
        QueryKind.ORIENTATION: bool(anchor),
        QueryKind.RELATION: bool(anchor and thing),
        QueryKind.ON: bool(anchor or room_of(words)),
        QueryKind.WHERE: bool(thing or room_of(words)),
        QueryKind.DISTANCE: bool(thing or room_of(words)),
        QueryKind.EXISTENCE: bool(thing or room_of(words)),
        **dict.fromkeys((QueryKind.WHICH, QueryKind.COLOR), bool(thing)),
        **dict.fromkeys(_SPATIAL, is_placed),
        QueryKind.COUNTING: is_placed
        or bool((thing or room_of(words)) and not anchor and not direction),
    }
    if not is_complete.get(kind, True):
        return Query(QueryKind.OTHER)
    return Query(kind, thing, anchor, direction, room_of(own_words))


def _is_existence(kind: QueryKind, words: Sequence[Word], name: str) -> bool:
    """Whether the label and the tags agree on that, and the tags leave out no end of `name`."""
    has_anchor, thing = any(word.is_anchor for word in words), mention(words)
    is_whole = thing is not None and bool(thing.noun) and name.split()[-1] in thing.description
    return kind is QueryKind.EXISTENCE and is_whole and not has_anchor


def asked_about(words: Sequence[Word]) -> Mention | None:
    """A thing, "it", or a room, which is a mention without a description."""
    if thing := mention(words):
        return thing
    if room := room_of(words):
        return Mention("", room=room)
    return IT if tagged(words, Tag.THERE) else None


def _in_order(words: Sequence[Word]) -> list[Word] | None:
    """Tags are predicted one by one, and may break the order of thing, direction and anchor."""
    text = " ".join(word.text for word in words)
    found = list(_BETWEEN_TWO.finditer(text))
    if len(found) != 1:
        return None
    start, end = (len(text[:place].split()) for place in found[0].span())
    before = _LEADS_TO_A_SIDE.sub("", text[: found[0].start()]).split()
    thing = [replace(word, is_anchor=False) for word in words[: len(before)]]
    anchor = _as_anchor(words[end:])
    direction = [Word(word.text, Tag.DIRECTION) for word in words[start:end]]
    return [*thing, *direction, *anchor] if mention(thing) and mention(anchor) else None


def _as_anchor(words: Sequence[Word]) -> list[Word]:
    """If they have no noun, their first landmark is it, or else all that follows the article."""
    anchor = [replace(word, is_anchor=True) for word in words]
    if all(word.tag is not Tag.NOUN for word in anchor):
        noun = next((name.split() for name in runs(words, Tag.LANDMARK)), [])
        noun = noun or [word.text for word in words[1:] if word.tag is not Tag.ROOM]
        return [replace(word, tag=Tag.NOUN) if word.text in noun else word for word in anchor]
    return anchor


def _with_party_as_anchor(words: Sequence[Word]) -> Sequence[Word]:
    """In a count, "behind you" is the place that is asked about, and no description."""
    party = {"you": Tag.ROBOT, "me": Tag.SPEAKER}.get(words[-1].text)
    nouns = [place for place, word in enumerate(words) if word.tag is Tag.NOUN]
    if party is None or not nouns or words[-1].tag is not Tag.DESCRIPTION:
        return words
    place = [Word(word.text, Tag.DIRECTION) for word in words[nouns[-1] + 1 : -1]]
    return [*words[: nouns[-1] + 1], *place, Word(words[-1].text, party)]


def _direction(text: str) -> str:
    for nearness, words in zip(NEARNESS, _WORDS_OF_NEARNESS, strict=True):
        if re.search(words, text):
            return nearness
    side = re.findall("left|right", text)[:1]
    if re.search("behind|back|rear", text):
        return " ".join([*side, "behind"])
    return " ".join([*side, "in front of"] if re.search("front|ahead", text) else side)
