"""One pass of DistilBERT over a sentence, which the reader and the reference model share."""

from functools import lru_cache
from typing import NamedTuple

from languagerefer_ros.grounding import graphs
from languagerefer_ros.grounding.text import TextEncoder
from languagerefer_ros.scene.geometry import Array

REMEMBERED = 1  # the sentence that is being answered


class Sentence(NamedTuple):
    """The fields of `inputs.Sentences`, for a batch of one."""

    features: Array
    words: Array
    mask: Array


class SentenceEncoder:
    def __init__(self, text: TextEncoder) -> None:
        self.text, self.engine = text, graphs.reader(text)
        self.encode = lru_cache(REMEMBERED)(self._encode)

    def _encode(self, text: str) -> Sentence:
        (ids,) = self.text.tokenize([text])
        tokens = self.text.padded([ids], self.engine.length_for(len(ids)))
        (features,) = self.engine(self.text.embeddings[tokens], tokens != 0)
        return Sentence(features, self.text.words(tokens), tokens != 0)
