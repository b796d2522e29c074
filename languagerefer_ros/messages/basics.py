"""Stamps, frames and poses. rclpy's and rosbags' messages have the same fields, so both serve."""

import math
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from languagerefer_ros.errors import InputError
from languagerefer_ros.scene.geometry import Array

_LEAST_NORM = 1e-6  # of a quaternion that has been set


def seconds(stamp: Any) -> float:
    return float(stamp.sec + stamp.nanosec * 1e-9)


def frame_name(frame_id: str) -> str:
    return frame_id.strip().lstrip("/")


def stamp_and_frame(message: Any, what: str) -> tuple[float, str]:
    frame = frame_name(message.header.frame_id)
    if not frame:
        raise InputError(f"The {what} has no frame_id.")
    return seconds(message.header.stamp), frame


def xyz(vector: Any) -> tuple[float, float, float]:
    return vector.x, vector.y, vector.z


def rigid_motion(position: Any, orientation: Any, *, may_be_unset: bool = False) -> Array:
    """A 4 x 4 matrix. With `may_be_unset`, an all-zero quaternion means "not turned"."""
    quaternion = [*xyz(orientation), orientation.w]
    if not np.isfinite([*xyz(position), *quaternion]).all():
        raise InputError("its position or quaternion is not finite")
    motion = np.eye(4)
    motion[:3, 3] = xyz(position)
    if np.linalg.norm(quaternion) > _LEAST_NORM:
        motion[:3, :3] = Rotation.from_quat(quaternion).as_matrix()
    elif not may_be_unset:
        raise InputError("its quaternion is all zero")
    return motion


def tilt_of(motion: Array) -> float:
    """Radians between a frame's z axis and its parent's."""
    return math.acos(np.clip(motion[2, 2], -1, 1))
