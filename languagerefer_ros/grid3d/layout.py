"""Where the objects of a scene stand."""

import math

import numpy as np

from languagerefer_ros.grid3d.kinds import KINDS, RADIUS
from languagerefer_ros.grid3d.renderer import Placement
from languagerefer_ros.scene.geometry import Array

LOW, HIGH = (-2.15, -1.6), (2.15, 2.8)  # the corners of the floor in use, in metres
SKEW = math.radians(15)  # from north, east, south or west
SECTORS = 8  # directions around an object: in front, in front and to the left, and so on
SECTOR_ANGLE = math.tau / SECTORS
MARGIN = math.radians(7)  # that every object keeps from the line between two sectors
# In this share of scenes all other objects lie in one sector of the first, so that counts reach 4.
ONE_SECTOR_SHARE = 0.5
_TRIES = 600


def placements(count: int, rng: np.random.Generator) -> list[Placement]:
    """By rejection sampling. When the next object fits nowhere, the scene is started again."""
    sector = int(rng.integers(SECTORS)) if rng.random() < ONE_SECTOR_SHARE else None
    kinds = rng.choice(list(KINDS), count, replace=False).tolist()
    poses: list[Array] = []  # x, y and yaw
    while len(poses) < count:
        yaws = rng.integers(4, size=_TRIES) * math.pi / 2 + rng.uniform(-SKEW, SKEW, _TRIES)
        tried = np.column_stack([rng.uniform(LOW, HIGH, (_TRIES, 2)), yaws])
        fitting = tried[_fit(tried, poses, sector)]
        if len(fitting):
            poses.append(fitting[0])
        else:
            poses.clear()
    shuffled = rng.permutation(np.array(poses)).tolist()
    return [Placement(kind, *pose) for kind, pose in zip(kinds, shuffled, strict=True)]


def _fit(tried: Array, placed: list[Array], sector: int | None) -> Array:
    """Which tried poses touch no placed object, and leave every direction clear, either way."""
    fits = np.ones(len(tried), bool)
    tried_x, tried_y, tried_yaw = tried.T
    for number, (x, y, yaw) in enumerate(placed):
        dx, dy = tried_x - x, tried_y - y
        from_placed, from_tried = np.arctan2(dy, dx) - yaw, np.arctan2(-dy, -dx) - tried_yaw
        fits &= np.hypot(dx, dy) > 2 * RADIUS
        fits &= _is_well_within_a_sector(from_placed) & _is_well_within_a_sector(from_tried)
        if number == 0 and sector is not None:
            fits &= np.round(from_placed / SECTOR_ANGLE) % SECTORS == sector
    return fits


def _is_well_within_a_sector(bearings: Array) -> Array:
    sector_centres = np.round(bearings / SECTOR_ANGLE) * SECTOR_ANGLE
    return np.abs(bearings - sector_centres) < SECTOR_ANGLE / 2 - MARGIN
