"""Sentences from a grammar, which know their label and their words' tags.

The rules are in `grammar/`. Each is a list of wordings, of which one is drawn:

    (a|b)         a choice
    <rule>        a wording of another rule
    [TAG words]   a tag for these words. An inner tag wins, except within NONE, UNABLE and WITHDRAWN
    [ANCHOR ...]  these words are the anchor
    ^             the next tagged word opens a part of the order
    ~ (at first)  this wording is held out of training
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from random import Random

import yaml

from languagerefer_ros.language.intent import LessonKind, Obstacle, QueryKind, ReplyKind
from languagerefer_ros.language.labels import LABELS, MENTION_TAGS, Act, Label, Tag, Word
from languagerefer_ros.language.words import normalized
from languagerefer_ros.training.reader.examples import TaggedSentence
from languagerefer_ros.training.reader.slips import mistyped

HELD_OUT = "~"
HELD_OUT_SHARE = 0.3  # of draws from a rule that has such wordings, outside training
UNPUNCTUATED_SHARE = 0.4  # of sentences, as speech recognition may give them
MISTYPED_NOUN_SHARE, MISTYPED_WORD_SHARE = 0.06, 0.008
HESITATION_SHARE = 0.006  # of words, that follow an "um"
# How often each label is drawn, by itself or else by its class.
WEIGHTS: dict[Label | type, float] = {
    Act.ORDER: 100,
    Act.STATEMENT: 0,  # people wrote enough of these
    Act.STOP: 9,
    Act.OTHER: 11,
    ReplyKind.DESCRIPTION: 7,
    QueryKind.OTHER: 4,
    LessonKind.NAME_ROOM: 3.2,
    Obstacle.CONDITION: 5,
    QueryKind: 1.7,
    ReplyKind: 1.5,
    LessonKind: 2.2,
    Obstacle: 3,
}
_OVERRIDING = (Tag.NONE, Tag.UNABLE, Tag.WITHDRAWN)
_SYMBOL = re.compile(r"<\w+>|\[[A-Z]+ |[()|\]^]|[^<\[()|\]^]+")


@dataclass(frozen=True)
class _Group:
    """A choice among sequences, under a tag's name if it has one."""

    choices: list[list[_Group | str]]
    name: str = ""


@dataclass(frozen=True)
class _Piece:
    text: str
    tag: Tag | None = None
    is_anchor: bool = False


@cache
def _parsed(wording: str) -> _Group:
    open_groups = [_Group([[]])]
    for symbol in _SYMBOL.findall(wording.removeprefix(HELD_OUT)):
        sequence = open_groups[-1].choices[-1]
        if symbol[0] in "([":
            open_groups.append(_Group([[]], symbol[1:].strip()))
            sequence.append(open_groups[-1])
        elif symbol in ")]":
            open_groups.pop()
        elif symbol == "|":
            open_groups[-1].choices.append([])
        else:
            sequence.append(symbol)
    if len(open_groups) != 1:
        raise ValueError(f"Brackets do not match in the wording {wording!r}")
    return open_groups[0]


class Generator:
    def __init__(self, more_rules: Mapping[str, Sequence[str]], split: str) -> None:
        """`more_rules` holds those that come from the data."""
        rules = dict(more_rules)
        for path in sorted(Path(__file__).with_name("grammar").glob("*.yaml")):
            rules |= yaml.safe_load(path.read_bytes())
        self._split = split
        self._usual, self._held_out = {}, {}
        for name, wordings in rules.items():
            self._usual[name] = [w for w in wordings if not w.startswith(HELD_OUT)]
            self._held_out[name] = [w for w in wordings if w.startswith(HELD_OUT)]

    def examples(self, count: int) -> list[TaggedSentence]:
        weights = [WEIGHTS.get(label, WEIGHTS.get(type(label), 0)) for label in LABELS]
        examples = []
        for number in range(count):
            # A seed for each, so that a change to one rule leaves most sentences cached.
            rng = Random(f"{self._split} {number}")
            (label,) = rng.choices(LABELS, weights)
            words = _roughened(_words(self._rule(str(label), _Piece(""), rng)), rng)
            text = normalized(" ".join(word.text for word in words))
            if len(text.split()) == len(words):
                examples.append(TaggedSentence(text, _labels(label, words), tuple(words)))
        return examples

    def _rule(self, name: str, outer: _Piece, rng: Random) -> Iterator[_Piece]:
        wordings = self._usual[name]
        if self._split != "train" and self._held_out[name] and rng.random() < HELD_OUT_SHARE:
            wordings = self._held_out[name]
        return self._expanded(_parsed(rng.choice(wordings)), outer, rng)

    def _expanded(self, group: _Group, outer: _Piece, rng: Random) -> Iterator[_Piece]:
        if group.name == "ANCHOR":
            outer = replace(outer, is_anchor=outer.tag not in _OVERRIDING)
        elif group.name and outer.tag not in _OVERRIDING:
            outer = replace(outer, tag=Tag[group.name])
        for part in rng.choice(group.choices):
            if isinstance(part, _Group):
                yield from self._expanded(part, outer, rng)
            elif part.startswith("<"):
                yield from self._rule(part[1:-1], outer, rng)
            else:
                yield _Piece(part, outer.tag, outer.is_anchor)


def _words(pieces: Iterator[_Piece]) -> list[Word]:
    """A word has the tag of its first letter."""
    words: list[Word] = []
    opens, after_space = False, True
    for piece in pieces:
        if piece.text == "^":
            opens = True
            continue
        for text in re.findall(r" |[^ ]+", piece.text):
            if text != " " and after_space:
                tag = piece.tag or Tag.NONE
                is_tagged = tag not in (Tag.NONE, Tag.WITHDRAWN, Tag.CANCEL)
                words.append(Word(text, tag, opens and is_tagged, piece.is_anchor))
                opens = opens and not is_tagged
            elif text != " ":
                words[-1] = replace(words[-1], text=words[-1].text + text)
            after_space = text == " "
    return words


def _roughened(words: list[Word], rng: Random) -> list[Word]:
    """With slips of the finger, hesitations, and perhaps no punctuation."""
    is_spoken = rng.random() < UNPUNCTUATED_SHARE
    rough = []
    for word in words:
        text = word.text.rstrip(",.;!-") if is_spoken else word.text
        is_name = word.tag in (Tag.NOUN, Tag.LANDMARK)
        if rng.random() < (MISTYPED_NOUN_SHARE if is_name else MISTYPED_WORD_SHARE):
            text = mistyped(text, rng)
        if rng.random() < HESITATION_SHARE:
            rough.append(Word(rng.choice(("um", "uh", "er"))))
        if text:
            rough.append(replace(word, text=text))
    return rough


def _labels(label: Label, words: Sequence[Word]) -> frozenset[Label]:
    """A bare description is an order and a statement alike."""
    if label is Act.ORDER and all(word.tag in MENTION_TAGS for word in words):
        return frozenset({Act.ORDER, Act.STATEMENT})
    return frozenset({label})
