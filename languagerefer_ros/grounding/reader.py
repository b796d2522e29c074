"""One function from a sentence to what it asks for."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path

import torch

from languagerefer_ros.grounding.distilbert import WIDTH
from languagerefer_ros.grounding.sentences import REMEMBERED, SentenceEncoder
from languagerefer_ros.language import network
from languagerefer_ros.language.decoding import decode
from languagerefer_ros.language.intent import Intent
from languagerefer_ros.language.labels import LABELS, TAGS, Word
from languagerefer_ros.networks import layers
from languagerefer_ros.networks.exports.cache import exported
from languagerefer_ros.networks.exports.cuda_graphs import CudaGraphs
from languagerefer_ros.networks.exports.eager import Eager
from languagerefer_ros.networks.exports.graph import Graph
from languagerefer_ros.networks.probabilities import softmax
from languagerefer_ros.networks.weights import load_network, weights_file


class SentenceReader:
    def __init__(self, encoder: SentenceEncoder, weights: str = "") -> None:
        self.encoder = encoder
        module, device = load_network(network.ReaderNetwork, "reader", weights), encoder.text.device
        path = weights_file("reader", weights)
        sources = [path, Path(network.__file__), Path(layers.__file__)]
        fast = device.type == "cpu" and exported(reader, [path.parent], sources)
        self._engine = fast or (CudaGraphs if device.type == "cuda" else Eager)(module, device)
        self.read = lru_cache(REMEMBERED)(self._read)

    def _read(self, text: str, is_question: bool = False) -> Intent:
        """`text` is as `TextEncoder.checked` returns it."""
        sentence = self.encoder.encode(text)
        labels, tags, flags = (part[0] for part in self._engine(sentence.features, sentence.mask))
        places = self.encoder.text.first_tokens(text)
        best_tags, set_flags = tags[places].argmax(-1), (flags[places] > 0).tolist()
        words = [
            Word(word, TAGS[tag], opens, is_anchor)
            for word, tag, (opens, is_anchor) in zip(
                text.split(), best_tags, set_flags, strict=True
            )
        ]
        return decode(
            dict(zip(LABELS, softmax(labels).tolist(), strict=True)), words, is_question=is_question
        )


def reader(folder: str) -> Graph:
    def example(tokens: int) -> list[torch.Tensor]:
        return [torch.randn(1, tokens, WIDTH) / 2, torch.ones(1, tokens, dtype=torch.bool)]

    torch.manual_seed(0)
    module = load_network(network.ReaderNetwork, "reader", folder)
    return Graph(module, (example(7), example(12)), [[1], [1]])
