"""From tagged words to the phrases that they form."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from languagerefer_ros.language.intent import InRoom, Mention
from languagerefer_ros.language.labels import MENTION_TAGS, Tag, Word

_MARKS = ' .,;:!?"()-'
ARTICLES = ("the", "a", "an", "my", "our", "your", "this", "that", "any", "some")
_ARTICLE = re.compile(rf"^({'|'.join(ARTICLES)}) ")
_POSSESSIVE = re.compile(r"'s?$")
# These end the words before a room's name.
_DENIAL = re.compile(
    r",?( but| that| which)?( is|'s)? (not|isn't|except|other than|outside)"
    r"( the one)?( in| of)?( the| my| our)?$"
)
_BEFORE_A_ROOM = re.compile(r" (in|of)( the| my)?$")
_BY_CONTENTS = re.compile(r" (with|has|where) ")
_LOAD = re.compile(
    r"(the )?(?P<noun>.+?)( that| which)? (has|with) (the|a|my) (?P<load>.+?)( on it)?"
)


def said(words: Sequence[Word]) -> str:
    return " ".join(word.text for word in words).strip(_MARKS)


def tagged(words: Sequence[Word], tag: Tag) -> str:
    return said([word for word in words if word.tag is tag])


def runs(words: Sequence[Word], tag: Tag) -> list[str]:
    """Each unbroken run of words with this tag, as a name."""
    groups = (list(run) for found, run in groupby(words, lambda word: word.tag) if found is tag)
    return [name for run in groups if (name := without_article(_POSSESSIVE.sub("", said(run))))]


def without_article(text: str) -> str:
    return _ARTICLE.sub("", text)


def room_of(words: Sequence[Word]) -> str:
    return next((name for name in runs(words, Tag.ROOM) if name != "room"), "")


def whole_room(words: Sequence[Word]) -> InRoom | None:
    """Where the words name a room, perhaps by what it holds, and no thing in it."""
    tags = [word.tag for word in words]
    if Tag.ROOM not in tags:
        return None
    first = tags.index(Tag.ROOM)
    after = said(words[first:])
    if mention(words[:first]) or (mention(words) and not _BY_CONTENTS.search(after)):
        return None
    rest = words[first + tags.count(Tag.ROOM) :]
    if rest and rest[0].tag is Tag.NOUN:  # "the bedroom desk with the lamp"
        return None
    contents = (*runs(words, Tag.LANDMARK), *runs(words, Tag.NOUN))
    return InRoom(room_of(words), Tag.MIDDLE in tags, contents)


def mention(words: Sequence[Word]) -> Mention | None:
    """An untagged word within a description stays in it, unless it leads up to the room."""
    places = [place for place, word in enumerate(words) if word.tag in MENTION_TAGS]
    if all(words[place].text in ARTICLES for place in places):
        return None
    kept: list[Word] = []
    for word in words[places[0] : places[-1] + 1]:
        if word.tag is Tag.ROOM:
            while kept[-1].tag is Tag.NONE:
                kept.pop()
        elif word.tag is not Tag.WITHDRAWN:
            kept.append(word)
    description = _POSSESSIVE.sub("", said(kept))
    if room_of(words):
        description = _BEFORE_A_ROOM.sub("", description)
    thing = Mention(description, noun_of(kept), tuple(runs(kept, Tag.LANDMARK)), room_of(words))
    if denies_room(words):
        return replace(thing, description=_DENIAL.sub("", description), is_outside_room=True)
    loaded = _LOAD.fullmatch(description)
    if loaded and (loaded["noun"], loaded["load"]) == (thing.noun, *thing.landmarks):
        return replace(thing, load=loaded["load"])
    return thing


def denies_room(words: Sequence[Word]) -> bool:
    """As "the sink, not the kitchen one" does."""
    first = next((place for place, word in enumerate(words) if word.tag is Tag.ROOM), 0)
    return bool(_DENIAL.search(said(words[:first])))


def noun_of(words: Sequence[Word]) -> str:
    return next((noun for noun in runs(words, Tag.NOUN) if noun != "one"), "")
