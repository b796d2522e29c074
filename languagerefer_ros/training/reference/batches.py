"""Examples as arrays, which any process can make, and those as the model's inputs on a device."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from languagerefer_ros.grounding.inputs import OBJECT, PADDING, Rooms, Sentences
from languagerefer_ros.grounding.sentences import SentenceEncoder
from languagerefer_ros.grounding.text import TextEncoder
from languagerefer_ros.language.words import normalized
from languagerefer_ros.networks.layers import padded
from languagerefer_ros.scene.directions import ALL_VIEWS
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.training.data.references import PEOPLES_SETS
from languagerefer_ros.training.reference.examples import ROWS, Example

MAX_TOKENS = 48
WORD_DROPOUT = 0.05  # keeps people's sentences from being memorised
NOT_TRIED = -1
# A CPU keeps the features of people's sentences, which come up again and again: about 3 GB.
REMEMBERED_SENTENCES = 100_000


class Batch(NamedTuple):
    texts: list[str]
    tokens: Array  # (examples, tokens)
    vocabulary: Array  # the numbers of the labels that it uses
    layouts: tuple[Array, ...]  # the fields of `Layout`; a label is its place in `vocabulary`
    rows: Array  # the example that each row of the model's scores is for
    views: Array  # and its view
    truth: tuple[Array, ...]  # the fields of `Truth`


class Truth(NamedTuple):
    roles: Tensor  # (examples, objects, ROLES)
    is_object: Tensor  # (examples, objects)
    # The rows of the scores, (examples, views). The first is a valid view, if any is known, and the
    # others are wrong ones, or NOT_TRIED.
    tried: Tensor
    # Each of these is (examples,).
    has_view: Tensor
    has_answer: Tensor
    is_command: Tensor
    is_peoples: Tensor


class Inputs(NamedTuple):
    """The model's arguments."""

    sentences: Sentences
    rooms: Rooms
    rows: Tensor
    views: Tensor


class Batcher:
    def __init__(self, encoder: TextEncoder, vocabulary: Sequence[str]) -> None:
        self._encoder, self._device = encoder, encoder.device
        self._engine = SentenceEncoder(encoder) if encoder.device.type == "cpu" else None
        self._remembered = lru_cache(REMEMBERED_SENTENCES)(self._encoded)
        words = torch.from_numpy(encoder.words(np.arange(len(encoder.embeddings))))
        vectors = torch.from_numpy(encoder.label_vectors(vocabulary))
        self._words, self._label_vectors = words.to(self._device), vectors.to(self._device)
        whole, last = (self._words @ names.T for names in self._label_vectors.unbind(1))
        self._affinity = whole.maximum(last).clamp_(min=0).square_().cpu().numpy()

    def affinity(self, text: str) -> Array:
        """How well each label of the vocabulary matches a word of the text."""
        return self._affinity[self._tokens(_as_read(text))].max(axis=0)

    def batch(
        self, examples: Sequence[Example], views: Sequence[Sequence[int]], fixed_shape: bool = False
    ) -> Batch:
        """A compiled model needs a `fixed_shape`, which is the same for nearly every batch."""
        references, layouts = [e.reference for e in examples], [e.layout for e in examples]
        texts = [_as_read(reference.text) for reference in references]
        pairs = [(row, view) for row, tried in enumerate(views) for view in tried]
        tried = padded(
            np.split(np.arange(len(pairs)), np.cumsum([len(each) for each in views])[:-1]),
            NOT_TRIED,
            len(ALL_VIEWS),
        )
        objects, tokens = (ROWS, MAX_TOKENS) if fixed_shape else (0, 0)
        labels = padded([layout.labels for layout in layouts], 0, objects)
        vocabulary = np.unique(labels)
        if fixed_shape:
            vocabulary = np.arange(len(self._label_vectors))
            spare = -len(pairs) % len(examples)  # up to a whole number of views an example
            pairs += pairs[:1] * spare
        rows, turns = np.transpose(pairs)
        kinds = padded([layout.kinds for layout in layouts], PADDING, objects)
        return Batch(
            texts,
            padded([self._tokens(text) for text in texts], 0, tokens),
            vocabulary,
            (
                padded([layout.boxes for layout in layouts], 1.0, objects),
                padded([layout.colors for layout in layouts], 0.0, objects),
                padded([layout.fronts for layout in layouts], 0.0, objects),
                vocabulary.searchsorted(labels),
                padded([layout.weights for layout in layouts], 0.0, objects),
                kinds,
                padded([layout.room_size for layout in layouts]),
            ),
            rows.copy(),
            turns.copy(),
            (
                padded([example.roles for example in examples], False, objects),
                kinds == OBJECT,
                tried,
                np.array([len(reference.views) > 0 for reference in references]),
                np.array([reference.has_answer for reference in references]),
                np.array([reference.command for reference in references]),
                np.array([reference.kind in PEOPLES_SETS for reference in references]),
            ),
        )

    def on_device(self, batch: Batch, drop_words: bool) -> tuple[Inputs, Truth]:
        def moved(*arrays: Array) -> list[Tensor]:
            return [torch.from_numpy(array).to(self._device) for array in arrays]

        truth = Truth(*moved(*batch.truth))
        tokens, used, rows, views = moved(batch.tokens, batch.vocabulary, batch.rows, batch.views)
        boxes, colors, fronts, labels, weights, kinds, size = moved(*batch.layouts)
        chances = weights.new_zeros(*kinds.shape, len(used)).scatter_add_(2, labels, weights)
        rooms = Rooms(boxes, colors, fronts, chances, kinds, size, self._label_vectors[used])
        mask = tokens != 0
        if drop_words:
            dropped = torch.rand(tokens.shape, device=self._device) < WORD_DROPOUT
            dropped[:, 0] = False  # [CLS]
            mask &= ~(dropped & truth.is_peoples[:, None])
        sentences = Sentences(self._features(batch, truth.is_peoples), self._words[tokens], mask)
        return Inputs(sentences, rooms, rows, views), truth

    def _features(self, batch: Batch, are_peoples: Tensor) -> Tensor:
        """A CPU is fastest with the robot's own engine, which takes one sentence at a time."""
        if self._engine is None:
            return self._encoder.features(batch.tokens).float()
        features = [
            self._remembered(text) if is_peoples else self._encoded(text)
            for text, is_peoples in zip(batch.texts, are_peoples.tolist(), strict=True)
        ]
        return torch.from_numpy(padded(features, 0.0, batch.tokens.shape[1]))

    def _encoded(self, text: str) -> Array:
        assert self._engine is not None
        return _truncated(self._engine.encode(text).features[0]).astype(np.float16)

    def _tokens(self, text: str) -> Array:
        return _truncated(np.array(self._encoder.tokenize([text])[0]))


def _as_read(text: str) -> str:
    """As the robot reads it."""
    return normalized(text) or text


def _truncated(tokens: Array) -> Array:
    """A long sentence loses its last words, and keeps its [SEP]."""
    if len(tokens) <= MAX_TOKENS:
        return tokens
    return np.concatenate([tokens[: MAX_TOKENS - 1], tokens[-1:]])
