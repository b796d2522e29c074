"""What kind of room some objects make: a logistic regression on the counts of their labels."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from safetensors import safe_open
from scipy.special import softmax

from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import SceneObject

SHIPPED = Path(__file__).parents[1] / "weights/rooms.safetensors"


@dataclass(frozen=True, eq=False)
class KindModel:
    kinds: list[str]
    columns: dict[str, int]  # of each label, and of each other name for it
    weights: Array  # labels x kinds
    bias: Array

    def counts(self, objects: Sequence[SceneObject]) -> Array:
        """Objects x labels: how likely each object is to be each thing."""
        counts = np.zeros((len(objects), len(self.weights)))
        for row, item in enumerate(objects):
            for name, probability in item.names.items():
                if (column := self._column(name)) is not None:
                    counts[row, column] += probability
        return counts

    def _column(self, name: str) -> int | None:
        """An unknown "bedside lamps" counts as a lamp."""
        if name not in self._found:
            endings = [name.split(maxsplit=cut)[-1] for cut in range(len(name.split()))]
            forms = [form for ending in endings for form in (ending, ending.removesuffix("s"))]
            self._found[name] = next((self.columns[f] for f in forms if f in self.columns), None)
        return self._found[name]

    @cached_property
    def _found(self) -> dict[str, int | None]:
        return {}

    def probabilities(self, counts: Array) -> Array:
        """From (..., labels) summed counts to (..., kinds)."""
        return softmax(features(counts) @ self.weights + self.bias, axis=-1)


def features(counts: Array) -> Array:
    """The first bed says much more than the second."""
    return np.log1p(2 * counts)


@cache
def load_model(folder: str = "") -> KindModel:
    """From a folder that `languagerefer train` wrote, if it has one; else the shipped model."""
    own = Path(folder, SHIPPED.name).expanduser()
    with safe_open(own if folder and own.exists() else SHIPPED, "np") as file:
        config = json.loads(file.metadata()["config"])
        weights, bias = (file.get_tensor(name).astype(float) for name in ("weights", "bias"))
    return KindModel(config["kinds"], config["columns"], weights, bias)
