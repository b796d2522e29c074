"""A room's own frame: walls along the axes, the floor at zero, the origin in the middle."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from languagerefer_ros.scene.boxes import (
    SIZE_XY,
    XY,
    bottom_of,
)
from languagerefer_ros.scene.geometry import Array, evenly, extremes, turned
from languagerefer_ros.scene.objects import SceneObject

MIN_SIZE = 0.01  # metres; a flat thing still has a logarithm
MIN_POINTS = 16  # fewer say nothing about shape
LOWEST_SHARE = 0.1  # the quantile of the objects' undersides that is taken for the floor
LEVEL = 0.1  # metres within which two heights are one level
MAX_BASE_HEIGHT = 2.0  # metres above the floor; a lower floor is another storey's
MIN_STOREY = 2.45  # metres from one floor to the next, and above most that hangs from a ceiling
LOW_BASE = 0.3  # metres; a base this near z = 0 is most likely that of a wheeled robot
FEW_OBJECTS = 8  # with fewer, perhaps none stands on the floor
MAX_FURNITURE_HEIGHT = 2.0  # metres
_ASKEW = 0.2  # the sine of twice the angle (6 degrees) past which a box is off the room's axes
_OUTLINE_POINTS = 256
_BOX_PADDING = 0.05  # metres, so that a flat thing has an area
_SEARCH_DEGREES = (3.0, 0.25)  # the steps of the coarse and the fine search for the heading
_SEARCH_STEPS = np.array(sorted(range(-15, 16), key=abs))  # on a tie, the least turn wins


@dataclass(frozen=True)
class RoomFrame:
    heading: float  # the yaw of the room's x axis in the scene
    origin: tuple[float, float, float]  # in the scene

    @classmethod
    def of(cls, objects: Sequence[SceneObject], floor_z: float | None = None) -> RoomFrame:
        heading = room_heading([outline(item) for item in objects])
        boxes = cls(heading, (0.0, 0.0, 0.0)).boxes(objects)
        x, y = turned(footprint(boxes)[0], heading)
        return cls(heading, (x, y, floor_height(bottom_of(boxes), floor_z)))

    def points(self, points: Array) -> Array:
        """N x 3 points of the scene, in the room."""
        return turned(points - self.origin, -self.heading)

    def boxes(self, objects: Sequence[SceneObject]) -> Array:
        """Centre and size along the room's axes, N x 6."""
        length, width, height = np.array([item.size for item in objects]).T
        turns = np.array([item.yaw for item in objects]) - self.heading
        cos, sin = np.abs(np.cos(turns)), np.abs(np.sin(turns))
        sizes = np.array([cos * length + sin * width, sin * length + cos * width, height]).T
        centres = self.points(np.array([item.center for item in objects]))
        # The bounds of a turned box are too large, so a skewed object's come from its points.
        for row in np.flatnonzero(np.abs(np.sin(2 * turns)) > _ASKEW).tolist():
            if (points := objects[row].points) is not None:
                low, high = extremes(self.points(points[:, :3])[:, :2])
                centres[row, XY], sizes[row, XY] = (low + high) / 2, high - low
        return np.concatenate([centres, np.maximum(sizes, MIN_SIZE)], axis=1)


def outline(item: SceneObject) -> Array:
    """An object from above, N x 2: some of its points, or else its box's corners."""
    if item.points is not None and len(item.points) >= MIN_POINTS:
        return evenly(item.points, _OUTLINE_POINTS)[:, :2]
    return item.corners


def room_heading(outlines: Sequence[Array]) -> float:
    """The heading, from -45 to 45 degrees, at which upright boxes fit the outlines most tightly."""
    xy = np.concatenate([points - points[0] for points in outlines]).T.copy()
    starts = np.cumsum([0, *(len(points) for points in outlines[:-1])])
    best = 0.0
    for step in np.radians(_SEARCH_DEGREES):
        angles = best + step * _SEARCH_STEPS
        area = np.ones((len(angles), len(outlines)))
        for axis in (angles, angles + math.pi / 2):
            along = np.einsum("ka,kp->ap", [np.cos(axis), np.sin(axis)], xy)  # angles x points
            high = np.maximum.reduceat(along, starts, axis=1)  # angles x outlines
            low = np.minimum.reduceat(along, starts, axis=1)
            area *= high - low + _BOX_PADDING
        # The square root keeps one large, skewed thing from outvoting the rest.
        best = angles[np.sqrt(area).sum(axis=1).round(9).argmin()]
    return math.remainder(best, math.pi / 2)


def footprint(boxes: Array) -> tuple[Array, Array]:
    """Centre and size of the rectangle around N x 6 axis-aligned boxes."""
    low = (boxes[:, XY] - boxes[:, SIZE_XY] / 2).min(axis=0)
    high = (boxes[:, XY] + boxes[:, SIZE_XY] / 2).max(axis=0)
    return (low + high) / 2, high - low


def floor_height(bottoms: Array, base_z: float | None = None) -> float:
    """The floor's z, from the heights of the objects' undersides.

    `base_z` is the height of the robot's base, which is on the floor or above it. It picks the
    storey, and is itself the answer if no object reaches as low. Without it, a handful of objects
    just above zero are taken to be on furniture, over a floor at zero.
    """
    lowest = float(np.quantile(bottoms, LOWEST_SHARE))
    if base_z is None:
        on_furniture = len(bottoms) < FEW_OBJECTS and 0 < lowest < MAX_FURNITURE_HEIGHT
        return 0.0 if on_furniture else lowest
    standing = _standing(bottoms, base_z)
    if not len(standing):
        return base_z
    level = float(np.quantile(standing, LOWEST_SHARE))
    # The models were trained on `lowest`. It is too high where most things hang or lie on others.
    return lowest if abs(lowest - level) < LEVEL / 2 else level


def _standing(bottoms: Array, base_z: float) -> Array:
    """Those undersides that may be on the robot's own floor."""
    bottoms = bottoms[bottoms < base_z + LEVEL]
    while len(bottoms):  # drop the storeys below, from the lowest up
        floor = np.quantile(bottoms, LOWEST_SHARE)
        if floor >= base_z - MAX_BASE_HEIGHT:
            break
        bottoms = bottoms[bottoms > floor + MIN_STOREY]
    bottoms = bottoms[bottoms > base_z - MAX_BASE_HEIGHT]
    by_base = bottoms[bottoms > base_z - LOW_BASE]
    # If all boxes but one are level with the base, that one is a reflection or a stairwell.
    is_one_stray = abs(base_z) < LOW_BASE and len(by_base) == len(bottoms) - 1 and len(by_base) > 1
    return by_base if is_one_stray else bottoms
