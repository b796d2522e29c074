"""Plane geometry on arrays whose last axis starts with x and y."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_UNIT_SQUARE = np.array([[0.5, 0.5], [-0.5, 0.5], [-0.5, -0.5], [0.5, -0.5]])


def wrap(angle: float) -> float:
    """The same direction, from -pi to pi."""
    return math.remainder(angle, math.tau)


def turned(points: Array, yaw: float | Array) -> Array:
    """`points` turned about the z axis. Columns after x and y are kept."""
    cos, sin = np.cos(yaw), np.sin(yaw)
    result = np.array(points, dtype=np.float64)
    result[..., 0] = cos * points[..., 0] - sin * points[..., 1]
    result[..., 1] = sin * points[..., 0] + cos * points[..., 1]
    return result


def box_corners(center: Array, size: Array, yaw: float) -> Array:
    return center + turned(_UNIT_SQUARE * size, yaw)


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
    # The golden ratio's stride cannot fall in step with the rows of an organised cloud.
    return points[(np.arange(count) * 0.6180339887498949 % 1.0 * len(points)).astype(int)]
