"""A sentence that forbids a place. The model can miss a "don't" far from its start."""

import re

from languagerefer_ros.words import plain_words

_MOTION = re.compile(
    r"\b(go|drive|move|head|come|navigate|roll) (\w+ )?(to|towards?|near|by|over)\b"
)
_NEGATION = re.compile(
    r"(?<!why )(?<!why do )(?<!does )\b(dont|not|never|mustnt|shouldnt)"
    r"( (you|ever|even|dare|to|try|want|need|have))* $"
)


def forbids(text: str) -> bool:
    """Such as "and mind you don't go to the bed", but not "why don't you go to the bed"."""
    words = plain_words(text)
    motion = _MOTION.search(words)
    return bool(motion and _NEGATION.search(words[: motion.start()]))
