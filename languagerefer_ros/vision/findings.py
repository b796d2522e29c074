"""What the detector makes of a picture. Corners are left, top, right and bottom, from 0 to 1."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from languagerefer_ros.scene.geometry import Array


@dataclass(frozen=True, eq=False)
class Proposals:
    """Boxes without names. Their vectors can be scored for any name, without the picture."""

    boxes: Array  # N x 4 corners
    vectors: Array

    @classmethod
    def around(cls, boxes: Array, vectors: Array) -> Proposals:
        """From each box's centre and size. Half precision is enough for vectors that are kept."""
        centres, sizes = boxes[:, :2], boxes[:, 2:]
        corners = np.hstack([centres - sizes / 2, centres + sizes / 2]).clip(0, 1)
        return cls(corners.astype(np.float32), vectors.astype(np.float16))


@dataclass(frozen=True, eq=False)
class NamedBox:
    corners: Array
    scores: dict[str, float]  # best first; they are low, and 0.4 is a confident one

    @property
    def name(self) -> str:
        return next(iter(self.scores))

    @property
    def score(self) -> float:
        return self.scores[self.name]
