"""Plane geometry on arrays whose last axis starts with x and y."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from languagerefer_ros.scene.boxes import (
    CENTRE,
    SIZE,
)

Array = NDArray[Any]

_UNIT_SQUARE = ((0.5, 0.5), (-0.5, 0.5), (-0.5, -0.5), (0.5, -0.5))
_GOLDEN_STRIDE = (math.sqrt(5) - 1) / 2


def wrap(angle: float) -> float:
    """The same direction, from -pi to pi."""
    return math.remainder(angle, math.tau)


def angles_between(vectors: Array, others: Array) -> Array:
    """From 0 to pi, between N x 2 vectors and `others`, which are N x 2 or a single vector."""
    (x, y), (other_x, other_y) = vectors.T, others.T
    return np.abs(np.arctan2(x * other_y - y * other_x, x * other_x + y * other_y))


def lengths_of(vectors: Array) -> Array:
    """Of N x 2. np.hypot guards against overflow, and takes several times as long."""
    x, y = vectors.T
    lengths: Array = np.sqrt(x * x + y * y)
    return lengths


def turned(points: Array, yaw: float | Array) -> Array:
    """`points` turned about the z axis. Columns after x and y are kept."""
    cos, sin = np.cos(yaw), np.sin(yaw)
    result = np.array(points, dtype=np.float64)
    result[..., 0] = cos * points[..., 0] - sin * points[..., 1]
    result[..., 1] = sin * points[..., 0] + cos * points[..., 1]
    return result


def box_corners(center: Sequence[float], size: Sequence[float], yaw: float) -> Array:
    cos, sin, (x, y), (length, width) = math.cos(yaw), math.sin(yaw), center, size
    halves = [(a * length, b * width) for a, b in _UNIT_SQUARE]
    return np.array([(x + cos * a - sin * b, y + sin * a + cos * b) for a, b in halves])


def extremes(points: Array) -> Array:
    """The least and the greatest of each column. numpy is slow to reduce long, narrow arrays."""
    columns = points.T.copy()
    return np.array([columns.min(axis=1), columns.max(axis=1)])


def gaps(boxes: Array, others: Array) -> Array:
    """Clearance on each axis between N and M axis-aligned boxes (centre, size): N x M x 3.

    It is negative where they overlap on that axis.
    """
    apart = np.abs(boxes[:, None, CENTRE] - others[None, :, CENTRE])
    return apart - (boxes[:, None, SIZE] + others[None, :, SIZE]) / 2


def box_ious(boxes: Array, others: Array) -> Array:
    """Intersection over union of N and M axis-aligned boxes (centre, size): N x M."""
    smaller = np.minimum(boxes[:, None, SIZE], others[None, :, SIZE])
    shared = (-gaps(boxes, others)).clip(0, smaller).prod(axis=-1)
    union = boxes[:, SIZE].prod(axis=1)[:, None] + others[:, SIZE].prod(axis=1) - shared
    return np.asarray(shared / np.maximum(union, np.finfo(float).tiny))


def evenly(points: Array, count: int) -> Array:
    """At most `count` rows, spread over all of them."""
    if len(points) <= count:
        return points
    return points.take((_shares(count) * len(points)).astype(int), axis=0)


@lru_cache(32)
def _shares(count: int) -> Array:
    """A low-discrepancy sequence in [0, 1). An even stride would alias with an image's rows."""
    return np.arange(count) * _GOLDEN_STRIDE % 1.0
