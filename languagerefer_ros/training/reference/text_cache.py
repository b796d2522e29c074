"""Batches of training sentences, from DistilBERT's features that were computed once."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch

from languagerefer_ros.grounding.inputs import Sentences
from languagerefer_ros.grounding.sentences import SentenceEncoder
from languagerefer_ros.grounding.text import TextEncoder
from languagerefer_ros.language.words import normalized
from languagerefer_ros.networks.layers import padded
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.training.data.text_features import cached_features

MAX_TOKENS = 44


class TextCache:
    def __init__(self, encoder: TextEncoder, texts: Iterable[str], path: Path) -> None:
        self._encoder = encoder
        plain = {text: normalized(text) or text for text in texts}  # as the robot reads them
        features = cached_features(SentenceEncoder(encoder), plain.values(), path)
        every_ids = encoder.tokenize(list(plain.values()))
        self.tokens: dict[str, Array] = {}
        self._features: dict[str, Array] = {}
        for (text, read), ids in zip(plain.items(), every_ids, strict=True):
            self.tokens[text] = _truncated(np.array(ids))
            self._features[text] = _truncated(features[read][: len(ids)])

    def sentences(self, texts: Sequence[str]) -> Sentences:
        tokens = padded([self.tokens[text] for text in texts])
        features = padded([self._features[text] for text in texts])
        arrays = features, self._encoder.words(tokens), tokens != 0
        return Sentences(*(torch.from_numpy(array).to(self._encoder.device) for array in arrays))


def _truncated(tokens: Array) -> Array:
    """A long sentence loses its last words, and keeps its [SEP]."""
    if len(tokens) <= MAX_TOKENS:
        return tokens
    return np.concatenate([tokens[: MAX_TOKENS - 1], tokens[-1:]])
