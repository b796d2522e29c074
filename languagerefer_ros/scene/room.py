"""A room's own frame: walls along the axes, the floor at zero, the origin in the middle."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from languagerefer_ros.scene.geometry import Array, evenly, extremes, turned
from languagerefer_ros.scene.objects import SceneObject

MIN_SIZE = 0.01  # metres; a flat thing still has a logarithm
MIN_POINTS = 16  # fewer say nothing about shape


@dataclass(frozen=True)
class RoomFrame:
    heading: float
    origin: tuple[float, float, float]

    @classmethod
    def of(cls, objects: Sequence[SceneObject], floor_z: float | None = None) -> RoomFrame:
        heading = room_heading([outline(item) for item in objects])
        boxes = cls(heading, (0.0, 0.0, 0.0)).boxes(objects)
        x, y = turned(footprint(boxes)[0], heading)
        return cls(heading, (x, y, floor_height(boxes[:, 2] - boxes[:, 5] / 2, floor_z)))

    def points(self, points: Array) -> Array:
        """N x 3 points of the scene, in the room."""
        return turned(points - self.origin, -self.heading)

    def boxes(self, objects: Sequence[SceneObject]) -> Array:
        """Centre and size along the room's axes, N x 6."""
        boxes = np.array([(*item.center, *item.size, item.yaw) for item in objects])
        turns, (length, width) = boxes[:, 6] - self.heading, boxes[:, 3:5].T
        cos, sin = np.abs(np.cos(turns)), np.abs(np.sin(turns))
        sizes = np.array([cos * length + sin * width, sin * length + cos * width, boxes[:, 5]]).T
        centres = self.points(boxes[:, :3])
        # A box drawn along other axes grows when it is turned. The points do not.
        for row in np.flatnonzero(2 * cos * sin > 0.2).tolist():
            if (points := objects[row].points) is not None:
                low, high = extremes(self.points(points[:, :3])[:, :2])
                centres[row, :2], sizes[row, :2] = (low + high) / 2, high - low
        return np.concatenate([centres, np.maximum(sizes, MIN_SIZE)], axis=1)


def outline(item: SceneObject) -> Array:
    """What best shows how an object is turned: its points from above, or else its box."""
    if item.points is not None and len(item.points) >= MIN_POINTS:
        return evenly(item.points, 256)[:, :2]
    return item.corners


def room_heading(outlines: Sequence[Array]) -> float:
    """The heading, from -45 to 45 degrees, at which upright boxes fit the outlines most tightly."""
    x, y = np.concatenate([points - points[0] for points in outlines]).T.copy()
    starts = np.cumsum([0, *(len(points) for points in outlines[:-1])])
    best = 0.0
    for step in np.radians([3.0, 0.25]):
        angles = best + step * np.array(sorted(range(-15, 16), key=abs))
        area = np.ones((len(angles), len(outlines)))
        for axis in (angles[:, None], angles[:, None] + math.pi / 2):
            along = np.cos(axis) * x + np.sin(axis) * y
            high, low = (edge.reduceat(along, starts, axis=1) for edge in (np.maximum, np.minimum))
            area *= high - low + 0.05
        # The root keeps one large, skewed thing from outvoting the rest.
        best = angles[np.sqrt(area).sum(axis=1).round(9).argmin()]
    return math.remainder(best, math.pi / 2)


def footprint(boxes: Array) -> tuple[Array, Array]:
    """Centre and size of the rectangle around N x 6 axis-aligned boxes."""
    low = (boxes[:, :2] - boxes[:, 3:5] / 2).min(axis=0)
    high = (boxes[:, :2] + boxes[:, 3:5] / 2).max(axis=0)
    return (low + high) / 2, high - low


def floor_height(bottoms: Array, expected: float | None = None) -> float:
    """The level that the lowest objects stand on.

    `expected` (the robot's base, which may ride a little high) decides where nothing that stands
    on the floor has been seen. A handful of objects just above zero are taken to be on furniture.
    """
    lowest = float(np.quantile(bottoms, 0.1))
    if expected is None:
        return 0.0 if len(bottoms) < 8 and 0 < lowest < 2 else lowest
    return lowest if expected - 0.6 < lowest < expected + 0.1 else expected
