"""GRiD-3D's eight directions around something that has a front, and a room's four views."""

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
STRAIGHT_DIRECTIONS = DIRECTIONS[::2]
SIDES = ("left", "right")

QUARTER_TURN = math.pi / 2
ALL_VIEWS = (0, 1, 2, 3)  # the ways a speaker may face, in quarter turns from +x


def off_direction(offsets: Array, front_yaw: float, direction: str) -> Array:
    """Degrees, from 0 to 180, between each offset from the thing and one of `DIRECTIONS`."""
    wanted = front_yaw + DIRECTIONS.index(direction) * math.pi / 4
    bearing = np.arctan2(offsets[..., 1], offsets[..., 0])
    return np.abs((np.degrees(bearing - wanted) + 180) % 360 - 180)


def direction_of(offset: Array, front_yaw: float) -> str:
    """The one of `DIRECTIONS` in whose 45 degrees an offset from the thing lies."""
    eighths = round((math.atan2(offset[1], offset[0]) - front_yaw) / (math.pi / 4))
    return DIRECTIONS[eighths % len(DIRECTIONS)]


def nearest_view(yaw: float) -> int:
    return round(yaw / QUARTER_TURN) % len(ALL_VIEWS)


def compass(yaw: float) -> str:
    """As in ROS, east is +x and north is +y."""
    return ("east", "north", "west", "south")[nearest_view(yaw)]
