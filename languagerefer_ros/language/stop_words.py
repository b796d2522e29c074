"""The fixed rule that says whether a text stops the robot. No model is asked.

It reads clause by clause, and leans to stopping, since a needless stop costs little. Speech may
come without punctuation, so a clause can be several. The word lists are in `stop_phrases.py`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from languagerefer_ros.language import stop_phrases as lists
from languagerefer_ros.language.prohibitions import TRAVEL_VERBS, forbids
from languagerefer_ros.language.words import any_of, plain_clauses

CONTEXT = 120  # characters read on each side of a phrase, so that time grows only with length
CLAUSE_BREAK = " , "

_ANYWHERE = re.compile(any_of(lists.ORDERS | lists.WARNINGS))
_PAUSE = re.compile(any_of(lists.PAUSES))
_OBJECTION = re.compile(any_of(lists.OBJECTIONS))
_EXCLAMATION = re.compile(any_of(lists.EXCLAMATIONS))
_REFUSAL = re.compile(any_of(lists.REFUSALS))
_HARMLESS = re.compile(any_of(lists.HARMLESS))
_LONG_FORM = re.compile(any_of(lists.CONTRACTIONS))
_FILLER = re.compile(any_of(lists.FILLERS))
_TRAVEL = re.compile(any_of(TRAVEL_VERBS | {"to the", "park"}))
_ENDS_IN_INTERJECTION = re.compile(rf"{any_of(lists.INTERJECTIONS)} $")
_REPEATED_LETTER = re.compile(r"(\w)\1+")
_RUN_TOGETHER = re.compile(r"(?:stop){2,}")

_STANDING_VERBS = ("stop", "halt", "wait", "pause", "stay")  # what the robot can do at a place
_DISTANCE = r"(?:\w+ ){1,3}(?:foot|feet|inches|meters?|metres?|cm|m)"
_PLACE = re.compile(
    rf" (?:for (?:me|us) )?(?:(?:right|just|directly|over|off|somewhere|{_DISTANCE}) )?"
    rf"{any_of(lists.PLACE_PREPOSITIONS)} (?!{any_of(lists.NOT_PLACES)})\w"
    rf"| {_DISTANCE} (?:away )?from (?:the|my|our|that) \w"
)
_AND_THEN = re.compile(r"\b(?:and|then)(?: just| please| you can| come to a)? $")
_TO_FACE = re.compile(r" (?:and face|to face|facing)\b")
_URGENT = re.compile(r" (?:now|right now|immediately|at once|here|right here)\b")
_UNTIL_I_SAY = re.compile(
    r"\b(?:until|till|til|unless) (?:\w+ ){0,6}(?:say|say to|you to|know to) $"
)


def _squeezed(word: str) -> str:
    return _REPEATED_LETTER.sub(r"\1", word)


_MEANT = {
    _squeezed(spelling): word
    for word, spellings in lists.SPELLINGS.items()
    for spelling in (word, *spellings)
}


@dataclass(frozen=True)
class _Mention:
    """A phrase from one of the lists, with the text on each side of it."""

    before: str
    phrase: str
    after: str

    @property
    def opens_clause(self) -> bool:
        lead = self.before.rpartition(",")[2]
        return _only_fillers(lead) or bool(_ENDS_IN_INTERJECTION.search(lead))

    @property
    def closes_clause(self) -> bool:
        return _only_fillers(self.after.partition(",")[0])

    @property
    def is_for_later(self) -> bool:
        """Whether it is part of an order to go somewhere."""
        if not self.phrase.startswith(_STANDING_VERBS):
            return False
        return self._names_a_place() or self._ends_a_drive() or self._awaits_a_signal()

    def _names_a_place(self) -> bool:
        """As in "stop by the shelf"."""
        return self.phrase in _STANDING_VERBS and bool(_PLACE.match(self.after))

    def _ends_a_drive(self) -> bool:
        """As in "go to the sofa and stop there", and "drive on, stop to face the desk"."""
        is_next_step = _AND_THEN.search(self.before) or _TO_FACE.match(self.after)
        return bool(is_next_step and _TRAVEL.search(self.before)) and not _URGENT.match(self.after)

    def _awaits_a_signal(self) -> bool:
        """As in "drive on until I say stop"."""
        return bool(_UNTIL_I_SAY.search(self.before))


def is_stop(text: str) -> bool:
    """Such as "stop", "hang on", "watch out", "not there" and "don't go to the bed".

    Places are none ("stop by the shelf"), nor are corrections ("no, the other one").
    """
    words = _tidied(text)
    return (
        any(not mention.is_for_later for mention in _stop_mentions(words))
        or _ends_in_refusal(words)
        or forbids(text)
    )


def _tidied(text: str) -> str:
    """Plain words in their usual spelling, with a comma between clauses."""
    words = _RUN_TOGETHER.sub("stop", CLAUSE_BREAK.join(plain_clauses(text))).split()
    meant = {word: _MEANT.get(_squeezed(word), word) for word in set(words)}
    respelled = " ".join(meant[word] for word in words)
    contracted = _LONG_FORM.sub(lambda match: lists.CONTRACTIONS[match[0]], respelled)
    return _HARMLESS.sub("thing", contracted)


def _stop_mentions(words: str) -> Iterator[_Mention]:
    """The listed phrases that stand where their list counts."""
    yield from _mentions(_ANYWHERE, words)
    yield from (m for m in _mentions(_PAUSE, words) if m.opens_clause or m.closes_clause)
    yield from (m for m in _mentions(_OBJECTION, words) if m.opens_clause)
    yield from (m for m in _mentions(_EXCLAMATION, words) if m.opens_clause and m.closes_clause)


def _mentions(pattern: re.Pattern[str], words: str) -> Iterator[_Mention]:
    for match in pattern.finditer(words):
        start, end = match.span()
        yield _Mention(words[max(0, start - CONTEXT) : start], match[0], words[end : end + CONTEXT])


def _ends_in_refusal(words: str) -> bool:
    return any(_only_fillers(m.after) for m in _mentions(_REFUSAL, words[-CONTEXT:]))


def _only_fillers(words: str) -> bool:
    return not _FILLER.sub("", words).strip(" ,")
