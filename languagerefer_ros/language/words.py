"""Typed and transcribed text in one plain form, and lists of phrases to look for in it."""

import re
import unicodedata
from collections.abc import Iterable

from languagerefer_ros.limits import MAX_CHARACTERS

_WORD = re.compile(r"[^\W_]+")
_APOSTROPHE = re.compile("['`\u00b4\u2018\u2019\u02bc]")
_CLAUSE_END = re.compile(r"[;:!?()\n\u2013\u2014]|[.,](?!\d)| -+ |--")
_END_PUNCTUATION = " .!?,;:\u2026\u3002"
_INITIALS = re.compile(r"\b(?:[a-z]\.)+[a-z]\b\.?")
_SPACE_BEFORE_MARK = re.compile(r" (?=[,;:!?]|\.(?!\d)|'s\b)")
_NO_SPACE_AFTER_MARK = re.compile(r"(?<=[,;:!?.])(?=[^\W\d])")


def normalized(text: str) -> str:
    """As every model reads it: in lower case, evenly spaced, and without end punctuation."""
    plain = unicodedata.normalize("NFKC", _APOSTROPHE.sub("'", text)).upper().lower()
    plain = " ".join(plain.encode(errors="ignore").decode().split()).rstrip(_END_PUNCTUATION)
    plain = _INITIALS.sub(lambda initials: initials[0].replace(".", ""), plain)  # "t.v."
    return _NO_SPACE_AFTER_MARK.sub(" ", _SPACE_BEFORE_MARK.sub("", plain))


def plain_words(text: str) -> str:
    """In lower case, without punctuation: "Don't!" becomes "dont". Overlong text is cut."""
    return " ".join(_WORD.findall(_folded(text[:MAX_CHARACTERS])))


def plain_clauses(text: str) -> list[str]:
    """The plain words between punctuation marks, in a text of any length."""
    clauses = (" ".join(_WORD.findall(part)) for part in _CLAUSE_END.split(_folded(text)))
    return [clause for clause in clauses if clause]


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", _APOSTROPHE.sub("", text)).lower()


def phrases(listing: str) -> frozenset[str]:
    """The entries of a list with commas between them, as plain words."""
    return frozenset(plain_words(entry) for entry in listing.split(","))


def any_of(entries: Iterable[str]) -> str:
    """A regular expression for these phrases as whole words. It prefers the longest."""
    longest_first = sorted(entries, key=lambda entry: (-len(entry), entry))
    return rf"\b(?:{'|'.join(map(re.escape, longest_first))})\b"
