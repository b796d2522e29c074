"""GRiD-3D's eight directions around something that has a front."""

import math

import numpy as np

from languagerefer_ros.scene.geometry import Array

# Anticlockwise from the front, 45 degrees apart: "left" is the thing's own left.
DIRECTIONS = (
    "in front of",
    "left in front of",
    "left",
    "left behind",
    "behind",
    "right behind",
    "right",
    "right in front of",
)


def off_direction(offsets: Array, front_yaw: float, direction: str) -> Array:
    """Degrees, from 0 to 180, between each offset from the thing and one of `DIRECTIONS`."""
    wanted = front_yaw + DIRECTIONS.index(direction) * math.pi / 4
    bearing = np.arctan2(offsets[..., 1], offsets[..., 0])
    return np.abs((np.degrees(bearing - wanted) + 180) % 360 - 180)


def direction_of(offset: Array, front_yaw: float) -> str:
    """The one of `DIRECTIONS` in whose 45 degrees an offset from the thing lies."""
    return DIRECTIONS[round((math.atan2(offset[1], offset[0]) - front_yaw) / (math.pi / 4)) % 8]


def compass(yaw: float) -> str:
    """As in ROS, east is +x and north is +y."""
    return ("east", "north", "west", "south")[round(yaw / (math.pi / 2)) % 4]
