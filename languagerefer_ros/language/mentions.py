"""From tagged words to the phrases that they form."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby

from languagerefer_ros.language.intent import Mention
from languagerefer_ros.language.labels import MENTION_TAGS, Tag, Word

_MARKS = ' .,;:!?"()-'
ARTICLES = ("the", "a", "an", "my", "our", "your", "this", "that", "any", "some")
_ARTICLE = re.compile(rf"^({'|'.join(ARTICLES)}) ")
_POSSESSIVE = re.compile(r"'s?$")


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
    return Mention(description, noun_of(kept), tuple(runs(kept, Tag.LANDMARK)), room_of(words))


def noun_of(words: Sequence[Word]) -> str:
    return next((noun for noun in runs(words, Tag.NOUN) if noun != "one"), "")
