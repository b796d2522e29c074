"""Tags are predicted word by word. These rules mend those of an order that cannot be right.

Above all, no stop may vanish because its words got no tag, or the tag of the stop before it.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from languagerefer_ros.language.labels import Tag, Word
from languagerefer_ros.language.mentions import ARTICLES
from languagerefer_ros.language.words import plain_words

_SPOT_TAGS = (Tag.HERE, Tag.BACK, Tag.HOME, Tag.RESUME, Tag.THERE)
_JOINERS = ("and", "then", "after", "before")
_GLUE = (*ARTICLES, "to", "of")
_MOVING = ("move", "go", "drive")
_FACING = ("face", "facing")
_NAMES_A_THING = re.compile(r"\b(the|my) (?!way|moment|time|double|room|sake|help)")


def mended(words: Sequence[Word]) -> list[Word]:
    words = list(words)
    for place in range(len(words)):
        words[place] = _mended(words, place)
    return _with_untagged_end(words)


def _mended(words: Sequence[Word], place: int) -> Word:
    """The words before this one are mended already."""
    word, before, after = words[place], words[:place], words[place + 1 :]
    text, last = plain_words(word.text), before[-1] if before else Word("")
    follows_joiner = last.text in _JOINERS and any(other.tag is not Tag.NONE for other in before)
    is_alone = not any(other.tag is word.tag for other in (last, *after[:1]))
    if word.tag in _SPOT_TAGS and text in ("left", "right") and is_alone:  # "go left"
        return replace(word, tag=Tag.MOVE)
    if word.tag is Tag.UNABLE and text in _GLUE and is_alone:
        return Word(word.text)
    if word.tag is Tag.NOUN and last.tag is Tag.NOUN and last.text.endswith(","):  # "desk, sofa"
        return replace(word, opens=True)
    if word.tag is last.tag and word.tag in _SPOT_TAGS:
        return replace(word, opens=False)
    if follows_joiner and text == "back" and not after:  # "to the printer and back"
        return Word(word.text, Tag.BACK, opens=True)
    if word.tag is not Tag.NONE or not after:
        return word
    if follows_joiner and text in _FACING and after[0].tag is Tag.DESCRIPTION:
        return Word(word.text, Tag.FACING, opens=True)
    if follows_joiner and text in _MOVING and after[0].tag is Tag.AMOUNT:
        has_direction = any(other.tag is Tag.MOVE for other in after)
        return word if has_direction else Word(word.text, Tag.MOVE, opens=True)
    return word


def _with_untagged_end(words: list[Word]) -> list[Word]:
    """If it names a thing, the robot must say that it leaves this part undone."""
    end = max((place + 1 for place, w in enumerate(words) if w.tag is not Tag.NONE), default=0)
    rest = words[end:]
    if not end or not _NAMES_A_THING.search(" ".join(word.text for word in rest)):
        return words
    undone = (Word(word.text, Tag.UNABLE, opens=not place) for place, word in enumerate(rest))
    return [*words[:end], *undone]
