"""The fixed words that stop the robot. No model is asked."""

import re

from languagerefer_ros.words import plain_words

_ORDER = "stop|cancel|halt|abort"
_STOP = (
    f"{_ORDER}|freeze|whoa|never ?mind|hold (on|it|still|up)|stand still|(do not|dont) (move|go)$"
)
# These stop only when they stand alone: "wait by the door" is a place to go.
_PAUSE = (
    "(wait|stay|pause|no|enough)"
    "( (here|there|right|still|put|no|wait|please|now|a (second|moment|minute)))*$"
)
_FILLER = (
    "please|robot|hey|ok|okay|oh|no|now|just|wait|um|uh|actually|sorry|i said"
    "|(can|could|would|will) you|you (can|must|should|have to|need to)|i (want|need) you to"
)
_OPENING = re.compile(rf"(({_FILLER}) )*(({_STOP})\b(?! sign)|{_PAUSE})")
_ANYWHERE = re.compile(rf"\b({_ORDER})\b(?! sign)")
_LAST_WORD = re.compile(
    rf"(?<!and)(?<!then)(?<!the)(?<!bus)(?<!door) ({_ORDER})( (it|that|now|please))*$"
)


def is_stop(text: str) -> bool:
    """Such as "stop", "please cancel that" and "robot, halt!", but not "go to the stop sign"."""
    words = plain_words(text[:200])
    brief = len(words.split()) <= 3 and _ANYWHERE.search(words) and not words.startswith("the ")
    return bool(brief or _OPENING.match(words) or _LAST_WORD.search(words))


def orders_in(text: str) -> set[str]:
    """The words that stop the robot wherever they stand, for speech that is mixed with other."""
    return set(_ANYWHERE.findall(plain_words(text)))
