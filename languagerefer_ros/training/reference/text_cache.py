"""DistilBERT's features for fixed sets of sentences, computed once and memory-mapped."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from languagerefer_ros.grounding.inputs import Sentences
from languagerefer_ros.grounding.text import LAYERS, WIDTH, TextEncoder
from languagerefer_ros.networks.layers import padded
from languagerefer_ros.scene.geometry import Array

MAX_TOKENS = 44
_BATCH = 96


class TextCache:
    def __init__(self, encoder: TextEncoder, sets: Iterable[Iterable[str]], folder: Path) -> None:
        """Each set has its own file, so a change to one does not recompute the others."""
        self._encoder = encoder
        self.tokens: dict[str, tuple[int, ...]] = {}
        self._features: dict[tuple[int, ...], Array] = {}
        for unique in filter(None, (sorted(set(texts)) for texts in sets)):
            # A long sentence is truncated, and keeps its [SEP].
            cut = [(*ids[:-1][: MAX_TOKENS - 1], ids[-1]) for ids in encoder.tokenize(unique)]
            self.tokens |= zip(unique, cut, strict=True)
            ordered = sorted(set(cut), key=lambda ids: (len(ids), ids))
            name = hashlib.sha256(repr((LAYERS, ordered)).encode()).hexdigest()[:16]
            if not (path := folder / f"{name}.npy").exists():
                self._encode(ordered, path)
            stored = np.asarray(np.load(path, mmap_mode="r"))
            parts = np.split(stored, np.cumsum([len(ids) for ids in ordered[:-1]], dtype=int))
            self._features |= zip(ordered, parts, strict=True)

    def _encode(self, sentences: list[tuple[int, ...]], path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".part")
        shape, start = (sum(map(len, sentences)), WIDTH), 0
        stored = np.lib.format.open_memmap(draft, "w+", np.float16, shape)
        for first in tqdm(range(0, len(sentences), _BATCH), "reading sentences"):
            tokens = self._encoder.padded(sentences[first : first + _BATCH])
            features = self._encoder.features(tokens).half().cpu().numpy()[tokens != 0]
            stored[start : start + len(features)] = features
            start += len(features)
        stored.flush()
        draft.replace(path)

    def sentences(self, texts: Sequence[str]) -> Sentences:
        rows = [self.tokens[text] for text in texts]
        tokens = self._encoder.padded(rows)
        features = padded([self._features[ids] for ids in rows])
        arrays = features, self._encoder.words(tokens), tokens != 0
        return Sentences(*(torch.from_numpy(array).to(self._encoder.device) for array in arrays))
