"""A sentence with what is known of its meaning."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from languagerefer_ros.language.labels import Label, Tag, Word
from languagerefer_ros.language.words import normalized, plain_words

LONGEST_NAME = 3  # words


@dataclass(frozen=True)
class TaggedSentence:
    text: str  # normalized
    labels: frozenset[Label]  # any one of them is right
    words: tuple[Word, ...] = ()  # none where the tags are not known

    @classmethod
    def untagged(cls, text: str, labels: Collection[Label]) -> TaggedSentence:
        return cls(normalized(text), frozenset(labels))


def tagged_description(text: str, noun: str, names: Collection[str]) -> tuple[Word, ...]:
    """Tags by look-up: the first `noun`, and any of `names` as landmarks. None without the noun."""
    words = normalized(text).split()
    plain = [plain_words(word) for word in words]
    tags = [Tag.DESCRIPTION] * len(words)
    start = 0
    while start < len(words):
        step = 1
        for length in range(min(LONGEST_NAME, len(words) - start), 0, -1):
            phrase = " ".join(plain[start : start + length])
            forms = {phrase, phrase.removesuffix("s"), phrase.removesuffix("es")}
            is_noun = any(form.split()[-1:] == noun.split()[-1:] for form in forms)
            if noun in forms or any(form in names for form in forms):
                if not is_noun:
                    tags[start : start + length] = [Tag.LANDMARK] * length
                elif Tag.NOUN not in tags:
                    tags[start : start + length] = [Tag.NOUN] * length
                step = length
                break
        start += step
    if Tag.NOUN not in tags:
        return ()
    return tuple(Word(word, tag) for word, tag in zip(words, tags, strict=True))
