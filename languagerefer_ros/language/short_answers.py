"""What the voice node, which has no reader, lets through without the wake word.

These rules only open the door. The reader decides what the words mean.
"""

import re

from languagerefer_ros.language.prohibitions import names_travel
from languagerefer_ros.language.words import any_of, phrases, plain_words

LONGEST_ANSWER = 8  # words
LONGEST_REFUSAL = 5  # words of "no, not the bed"; a longer "no, ..." is talk in the room

_FILLERS = any_of(phrases("um, uh, oh, ok, okay, well, sorry, actually, please, thanks, robot"))
_REFUSALS = any_of(
    phrases("no, nope, nah, not, neither, none, wrong, that's wrong, that's not, the wrong")
)
_OPENINGS = any_of(
    phrases(
        "yes, yeah, yep, yup, sure, correct, exactly, that's right, that's it, that's the one,"
        "that one, the, first, second, third, last, number, other, another, either, any, whichever,"
        "it's, it is, doesn't matter, I don't mind, I don't care, by the, near, next to, in the,"
        "on the, what, say that again, I mean the"
    )
)
_ANSWER = re.compile(rf"(?:(?:{_FILLERS}|{_REFUSALS}) )*(?:{_OPENINGS}|\w+$)")
_REFUSAL = re.compile(rf"(?:{_FILLERS} )*(?:{_REFUSALS}|(?:the )?other one)")
_PLAIN_NO = re.compile(rf"(?:(?:{_FILLERS}|{_REFUSALS}) ?)+")


def may_answer(text: str) -> bool:
    """Whether it is short, starts as an answer does or is one word, and orders no move."""
    words = plain_words(text)
    is_short = len(words.split()) <= LONGEST_ANSWER
    return is_short and bool(_ANSWER.match(words)) and not names_travel(words)


def is_plain_no(text: str) -> bool:
    return bool(_PLAIN_NO.fullmatch(plain_words(text)))


def is_correction(text: str) -> bool:
    """Such as "not the bed" and "no, the one by the window"."""
    words = plain_words(text)
    longest = LONGEST_ANSWER if "one" in words.split() else LONGEST_REFUSAL
    return len(words.split()) <= longest and bool(_REFUSAL.match(words))
