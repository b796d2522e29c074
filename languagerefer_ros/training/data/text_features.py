"""DistilBERT's features of training sentences, by the engine that runs on the robot."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

import numpy as np
from tqdm import tqdm

from languagerefer_ros.grounding.distilbert import WIDTH
from languagerefer_ros.grounding.sentences import SentenceEncoder
from languagerefer_ros.scene.geometry import Array


def cached_features(encoder: SentenceEncoder, texts: Iterable[str], path: Path) -> dict[str, Array]:
    """(tokens, WIDTH) in half precision, by text. Only texts that `path` lacks are computed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    features = {}
    with closing(sqlite3.connect(path)) as cache, cache:
        cache.execute("CREATE TABLE IF NOT EXISTS features (text TEXT PRIMARY KEY, data BLOB)")
        for text in tqdm(dict.fromkeys(texts), "reading sentences", mininterval=5):
            row = cache.execute("SELECT data FROM features WHERE text = ?", (text,)).fetchone()
            if row is None:
                row = (encoder.encode(text).features.astype(np.float16).tobytes(),)
                cache.execute("INSERT INTO features VALUES (?, ?)", (text, *row))
            features[text] = np.frombuffer(row[0], np.float16).reshape(-1, WIDTH)
    return features
