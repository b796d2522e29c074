"""Plane geometry on arrays whose last axis starts with x and y."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_UNIT_SQUARE = ((0.5, 0.5), (-0.5, 0.5), (-0.5, -0.5), (0.5, -0.5))


def wrap(angle: float) -> float:
    """The same direction, from -pi to pi."""
    return math.remainder(angle, math.tau)


def angles_between(vectors: Array, others: Array) -> Array:
    """From 0 to pi, between each of N x 2 vectors and its other, or one other for all."""
    (x, y), (other_x, other_y) = vectors.T, others.T
    return np.abs(np.arctan2(x * other_y - y * other_x, x * other_x + y * other_y))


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
    apart = np.abs(boxes[:, None, :3] - others[None, :, :3])
    return apart - (boxes[:, None, 3:6] + others[None, :, 3:6]) / 2


def evenly(points: Array, count: int) -> Array:
    """At most `count` rows, spread over all of them."""
    if len(points) <= count:
        return points
    return points.take((_shares(count) * len(points)).astype(int), axis=0)


@lru_cache(32)
def _shares(count: int) -> Array:
    """The golden ratio's stride cannot fall in step with the rows of an organised cloud."""
    return np.arange(count) * 0.6180339887498949 % 1.0
