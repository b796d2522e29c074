"""DistilBERT's features for a fixed set of sentences, computed once and memory-mapped."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from languagerefer_ros.grounding.inputs import Sentences
from languagerefer_ros.grounding.text import LAYERS, WIDTH, TextEncoder
from languagerefer_ros.layers import stacked

MAX_TOKENS = 44
_BATCH = 96


class TextCache:
    def __init__(self, encoder: TextEncoder, texts: Iterable[str], folder: Path) -> None:
        self._encoder = encoder
        unique = sorted(set(texts))
        cut = [(*ids[:-1][: MAX_TOKENS - 1], ids[-1]) for ids in encoder.tokenize(unique)]
        self.tokens = dict(zip(unique, cut, strict=True))
        ordered = sorted(set(cut), key=lambda ids: (len(ids), ids))
        starts = np.cumsum([0, *map(len, ordered)])
        self._start = dict(zip(ordered, starts.tolist(), strict=False))
        path = folder / f"{hashlib.sha256(repr((LAYERS, ordered)).encode()).hexdigest()[:16]}.npy"
        if not path.exists():
            self._encode(ordered, int(starts[-1]), path)
        self._features = np.asarray(np.load(path, mmap_mode="r"))

    def _encode(self, sentences: list[tuple[int, ...]], total: int, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".part")
        stored = np.lib.format.open_memmap(draft, "w+", np.float16, (total, WIDTH))
        for first in tqdm(range(0, len(sentences), _BATCH), "reading sentences"):
            tokens = self._encoder.padded(sentences[first : first + _BATCH])
            features, start = self._encoder(tokens)[tokens != 0], self._start[sentences[first]]
            stored[start : start + len(features)] = features.half().cpu().numpy()
        stored.flush()
        draft.replace(path)

    def sentences(self, texts: Sequence[str]) -> Sentences:
        rows = [self.tokens[text] for text in texts]
        tokens = self._encoder.padded(rows)
        places = stacked([self._start[ids] + np.arange(len(ids)) for ids in rows]).numpy()
        features = torch.from_numpy(self._features[places]).to(tokens.device).float()
        return Sentences(features, self._encoder.words[tokens], tokens != 0)
