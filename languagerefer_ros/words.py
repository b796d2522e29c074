"""Typed and transcribed text in one plain form."""

import re
import unicodedata

from languagerefer_ros.limits import MAX_CHARACTERS


def plain_words(text: str) -> str:
    """In lower case, without punctuation: "Don't!" becomes "dont"."""
    folded = unicodedata.normalize("NFKC", text[:MAX_CHARACTERS]).lower()
    return " ".join(re.findall(r"[^\W_]+", re.sub("['\u2019]", "", folded)))
