"""The fixed words that stop the robot. No model is asked."""

import re

_STOP = r"(stop+|cancel|halt|abort|freeze|whoa|never ?mind|hold (on|it|still|up)|stand still|(do not|dont) move$)"
_PAUSE = r"(wait|stay|pause|no|enough)( (here|there|right there|still|put|no|wait|please|now|a (second|moment|minute)))*"
_FILLER = r"(please|robot|hey|ok|okay|oh|no|now|just|wait|um|uh|actually|sorry|i said|(can|could|would|will) you|you (can|must|should|have to|need to)|i (want|need) you to)"
_OPENING = re.compile(rf"({_FILLER} )*({_STOP}\b(?! sign)|{_PAUSE}$)")
_ANYWHERE = re.compile(r"\b(stop|cancel|halt|abort)\b(?! sign)")
_LAST_WORD = re.compile(
    r"(?<!and)(?<!then)(?<!the)(?<!bus)(?<!door) (stop|cancel|halt|abort)( (it|that|now|please))*$"
)


def is_stop(text: str) -> bool:
    """ "Stop", "please cancel that" and "Rosie, stop!" are; "go to the stop sign" is not."""
    words = " ".join(re.findall(r"[^\W_]+", re.sub("['\u2019]", "", text[:200].lower())))
    brief = (
        len(words.split()) <= 3 and bool(_ANYWHERE.search(words)) and not words.startswith("the ")
    )
    return bool(brief or _OPENING.match(words) or _LAST_WORD.search(words))
