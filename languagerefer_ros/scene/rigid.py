"""Rigid motions in space, as 4 x 4 matrices."""

import math

import numpy as np

from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import Pose2D


def apply(motion: Array, points: Array) -> Array:
    """Move N x 3 points. Further columns, such as colour, are kept."""
    moved = np.array(points, dtype=np.float64)
    moved[..., :3] = moved[..., :3] @ motion[:3, :3].T + motion[:3, 3]
    return moved


def planar(x: float, y: float, yaw: float = 0.0) -> Array:
    """The motion of a pose on the floor."""
    cos, sin = math.cos(yaw), math.sin(yaw)
    return np.array([[cos, -sin, 0, x], [sin, cos, 0, y], [0, 0, 1, 0], [0, 0, 0, 1]])


def yaw_of(motion: Array) -> float:
    return math.atan2(motion[1, 0], motion[0, 0])


def pose_of(motion: Array) -> Pose2D:
    return Pose2D(motion[0, 3], motion[1, 3], yaw_of(motion))


def difference(first: Array, second: Array) -> tuple[float, float]:
    """Metres and radians between two poses."""
    cosine = (np.trace(first[:3, :3].T @ second[:3, :3]) - 1) / 2
    return math.dist(first[:3, 3], second[:3, 3]), math.acos(min(1.0, max(-1.0, cosine)))
