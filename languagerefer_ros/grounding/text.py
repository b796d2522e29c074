"""Frozen DistilBERT: features for a sentence's tokens, and vectors for any label."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import safe_open
from tokenizers import Tokenizer
from torch import Tensor

from languagerefer_ros.errors import InputError, ModelError
from languagerefer_ros.grounding.distilbert import WIDTH, DistilBert, Pruning
from languagerefer_ros.language.words import normalized
from languagerefer_ros.limits import MAX_CHARACTERS, MAX_TOKENS
from languagerefer_ros.networks.hub import hub_folder
from languagerefer_ros.networks.layers import padded
from languagerefer_ros.networks.weights import load_network, weights_file
from languagerefer_ros.scene.geometry import Array

HUB_NAME = "distilbert/distilbert-base-uncased"
REVISION = "12040accade4e8a0f71eabdb258fecc2e7e948be"
FILES = ("config.json", "model.safetensors", "tokenizer.json")
MOST_LABELS = 2000  # whose vectors are kept


def distilbert_folder(folder: str | Path | None = None) -> Path:
    """The user's folder, or else the hub's copy."""
    if folder:
        path = Path(folder).expanduser()
        if missing := [name for name in FILES if not (path / name).is_file()]:
            raise ModelError(f"The DistilBERT folder {path} lacks {', '.join(missing)}.")
        return path
    return hub_folder(HUB_NAME, FILES, REVISION)


class TextEncoder:
    def __init__(
        self,
        folder: str | Path | None = None,
        device: torch.device | str = "cpu",
        weights: str | Path | None = None,
    ) -> None:
        self.pruning = weights_file("encoder", weights)
        self.folder, self.device = distilbert_folder(folder), torch.device(device)
        self.tokenizer = Tokenizer.from_file(str(self.folder / "tokenizer.json"))
        stored: Any = safe_open(self.folder / "model.safetensors", "pt")
        name = next(key for key in stored.keys() if key.endswith("word_embeddings.weight"))  # noqa: SIM118
        self.embeddings: Array = stored.get_tensor(name).float().numpy()
        self._encoding = lru_cache(1)(self.tokenizer.encode)  # a command is needed several times
        self._mean = self.embeddings.mean(0)
        self._label_vectors = lru_cache(MOST_LABELS)(self._vectors_of)

    @cached_property
    def bert(self) -> DistilBert:
        pruning = load_network(Pruning, "encoder", self.pruning.parent)
        return DistilBert(self.folder, pruning).to(self.device)

    def words(self, tokens: Array) -> Array:
        """Unit embeddings. Centred, their cosines tell related words from unrelated ones."""
        return _unit(self.embeddings[tokens] - self._mean)

    def tokenize(self, texts: Sequence[str]) -> list[list[int]]:
        return [self._encoding(text).ids for text in texts]

    def first_tokens(self, text: str) -> list[int]:
        """The place of each word's first token. The words are what single spaces part."""
        starts = [start for start, _ in self._encoding(text).offsets[1:-1]]
        word_starts = accumulate((len(word) + 1 for word in text.split()[:-1]), initial=0)
        return [1 + bisect_left(starts, start) for start in word_starts]

    def checked(self, text: str) -> str:
        """A command as the models read it, unless it is empty or too long."""
        if len(text) > MAX_CHARACTERS:
            raise InputError(
                f"The command is too long: the limit is {MAX_CHARACTERS:,} characters."
            )
        plain = normalized(text) or text.strip()  # a lone "?" is not empty
        (tokens,) = self.tokenize([plain])
        if len(tokens) == 2:
            raise InputError("The command is empty.")
        if len(tokens) > MAX_TOKENS:
            raise InputError(f"The command is too long: the limit is {MAX_TOKENS} word pieces.")
        return plain

    def padded(self, sentences: Sequence[Sequence[int]], length: int = 0) -> Array:
        """Token ids (batch, tokens), filled with zeros."""
        return padded([np.array(tokens) for tokens in sentences], 0, length)

    @cached_property
    def _embeddings_on_device(self) -> Tensor:
        return torch.from_numpy(self.embeddings).to(self.device)

    def features(self, tokens: Array) -> Tensor:
        """Features (batch, tokens, WIDTH) of padded token ids."""
        ids = torch.from_numpy(tokens).to(self.device)
        (features,) = self.bert(self._embeddings_on_device[ids], ids != 0)
        return features

    def label_vectors(self, labels: Sequence[str]) -> Array:
        """Unit vectors (labels, 2, WIDTH): of the whole label, and of its last word."""
        return np.array(list(map(self._label_vectors, labels)), np.float32).reshape(-1, 2, WIDTH)

    def _vectors_of(self, label: str) -> Array:
        phrases = self.tokenize([label, label.split()[-1]])
        return _unit(np.array([self.words(np.array(ids[1:-1] or ids)).sum(0) for ids in phrases]))

    def likeness(self, names: Sequence[str], labels: Sequence[str]) -> Array:
        """Cosines (names, labels), by the whole or by the last word, whichever is more alike."""
        said, seen = self.label_vectors(names), self.label_vectors(labels)
        return (said.transpose(1, 0, 2) @ seen.transpose(1, 2, 0)).max(0)


def _unit(vectors: Array) -> Array:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
