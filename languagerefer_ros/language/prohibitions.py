"""Sentences that forbid a move: "don't go to the bed". The model can miss a late "don't"."""

import re

from languagerefer_ros.language.words import any_of, phrases, plain_clauses, plain_words

TRAVEL_VERBS = phrases(
    "go, drive, move, head, come, navigate, roll, walk, travel, proceed, continue, approach, enter,"
    "return, advance, turn, back up, get to, get over, make your way, take me, bring, run"
)
_OTHER_FORBIDDEN_VERBS = phrases(
    "going, driving, moving, heading, coming, leave, budge, cross, reverse, keep going, carry on,"
    "get close, get closer, get near, get any, get too, get so, hit, touch, bump, crash, knock,"
    "do that, do it, do this, do anything, take another, allowed"
)
_NEGATIONS = phrases(
    "don't, not, never, mustn't, shouldn't, can't, cannot, didn't, aren't, no more, no need, quit"
)
# What may stand between the negation and its verb: "I don't WANT YOU TO go".
_LINKS = phrases(
    "you, ever, even, dare, to, try, and, want, need, have, be, think, about, of, should, please,"
    "just, really, supposed, meant, tell, ask, say, said, bother"
)
# After these, the negation suggests or describes: "WHY don't you go", "it DOES not go".
_NO_PROHIBITION_AFTER = phrases(
    "why, why do, does, that, that do, which, which do, they, they do, if you, if you do, it, is,"
    "until you, till you"
)
_SUGGESTIONS = phrases("can't you, shouldn't you")
_NO_MOTION = phrases(
    "go with, go for, go together, go wrong, come with, come in a, enter sign, enter signs"
)

_PROHIBITION = re.compile(
    rf"(?!{any_of(_SUGGESTIONS)}){any_of(_NEGATIONS)}(?: {any_of(_LINKS)}){{0,5}} "
    rf"(?!{any_of(_NO_MOTION)}){any_of(TRAVEL_VERBS | _OTHER_FORBIDDEN_VERBS)}"
)
_TRAVEL = re.compile(any_of(TRAVEL_VERBS))
_DESCRIBES = re.compile(rf"{any_of(_NO_PROHIBITION_AFTER)} $")
_JOINS = re.compile(r"\b(?:and|but)(?: please| do| try| mind you| make sure(?: you)?){0,2} $")
_CONTEXT = 200  # characters before a negation that are read


def names_travel(text: str) -> bool:
    """Whether it holds a verb of motion, such as "go"."""
    return bool(_TRAVEL.search(plain_words(text)))


def forbids(text: str) -> bool:
    """Such as "and mind you don't go to the bed", but not "why don't you go to the bed".

    A caution that is joined to an order forbids only a route: "go to the bed, but don't hit it".
    """
    words = " , ".join(plain_clauses(text))
    for match in _PROHIBITION.finditer(words):
        before = words[max(0, match.start() - _CONTEXT) : match.start()]
        is_caution = _JOINS.search(before) and _TRAVEL.search(before)
        if not is_caution and not _DESCRIBES.search(before):
            return True
    return False
