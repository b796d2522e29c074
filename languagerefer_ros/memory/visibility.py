"""What one view shows at a remembered place: a sighting, background, empty space, or nothing."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from languagerefer_ros.memory.range_image import (
    BACKGROUND,
    COARSE_CELL,
    HIDDEN,
    RangeImage,
    polar,
)
from languagerefer_ros.memory.sighting import Body, Box, View
from languagerefer_ros.scene.geometry import Array, extremes

BOX_MARGIN = 0.05  # metres around a box, within which a place is in it
MAY_SHOW_MARGIN = 0.3  # metres by which a view's pose may be off
FLOOR_CLEARANCE = 0.2  # of a box's height; lower points may be those of what it stands on
LEAST_DEPTH_POINTS = 5  # within a box: something is there, though the detector missed it
WIDEST_CAMERA = math.radians(150)  # sightings that span more come from a whole scene
_OPTICAL_TO_BODY = np.array([[0, -1, 0, 0], [0, 0, -1, 0], [1, 0, 0, 0], [0, 0, 0, 1]])


@dataclass
class FieldOfView:
    """The directions and the range in which one sensor has ever shown something."""

    is_optical: bool | None = None  # whether its z axis points ahead; None until it shows a point
    angles: Array = field(default_factory=lambda: np.zeros((0, 2)))  # the least and the greatest
    reach: float = 0.0

    def forward_pose(self, sensor: Array, points: Array) -> Array:
        """The sensor's pose with x ahead."""
        if self.is_optical is None and len(points):
            local = (points - sensor[:3, 3]) @ sensor[:3, :3]
            self.is_optical = bool(np.abs(local).mean(axis=0).argmax() == 2)
        return sensor @ _OPTICAL_TO_BODY if self.is_optical else sensor

    def widen(self, angles: Array, ranges: Array) -> None:
        if len(ranges):
            self.angles = extremes(np.vstack([self.angles, angles.min(axis=1), angles.max(axis=1)]))
            self.reach = max(self.reach, float(ranges.max()))

    def covers(self, angles: Array, ranges: Array, radii: Array | float = 0.0) -> Array:
        """Whether it reaches any part of spheres at these places."""
        if not len(self.angles):
            return np.zeros(len(ranges), bool)
        half_angles = np.where(radii < ranges, math.pi / 2 * radii / (ranges + 1e-9), math.tau)
        low, high = self.angles[:, :, None]
        within = (np.maximum(low - angles, angles - high) < half_angles + COARSE_CELL).all(axis=0)
        return np.asarray(within & (ranges - radii < self.reach + 2 * BOX_MARGIN))


class Visibility:
    """Data in a fixed frame has no lines of sight. There, all but the sightings is HIDDEN."""

    def __init__(self, view: View, field_of_view: FieldOfView) -> None:
        self.view, self._field = view, field_of_view
        self.image: RangeImage | None = None
        self.present: frozenset[str] = frozenset()  # the ids that its sightings were matched to
        bodies = [seen.body for seen in view.sightings]
        self._measured = {i: body for i, body in enumerate(bodies) if body.points is not None}
        self._boxes = {i: body.box for i, body in enumerate(bodies) if body.points is None}
        if view.sensor is None:
            return
        clouds = [_solid(body) for body in bodies]
        points = np.concatenate([view.points, *clouds])
        owners = np.repeat(np.arange(BACKGROUND, len(clouds)), [*map(len, [view.points, *clouds])])
        pose = field_of_view.forward_pose(view.sensor, points)
        angles, ranges = polar(points, pose)
        field_of_view.widen(angles, ranges)
        self.image = RangeImage.of(pose, angles, ranges, owners)

    def at(self, points: Array) -> Array:
        """For each of N x 3 places, the number of its sighting or one of range_image's codes."""
        if self.image is None:
            shown = np.full(len(points), HIDDEN)
            rows = np.arange(len(points))
        else:
            angles, ranges = polar(points, self.image.pose)
            in_view = self._field.covers(angles, ranges)
            shown = np.where(in_view, self.image.along(angles, ranges), HIDDEN)
            rows = np.flatnonzero(in_view)
        # The image's cells are coarse at an object's edge, and poses are a little off.
        if self._measured and len(rows):
            tree, owners, tolerances = self._surfaces
            distances, nearest = tree.query(points[rows], distance_upper_bound=tolerances.max())
            touching = distances < tolerances.take(nearest, mode="clip")
            shown[rows[touching]] = owners[nearest[touching]]
        for number, box in self._boxes.items():
            assert box is not None
            free = rows[shown[rows] < 0]
            shown[free[box.holds(points[free], BOX_MARGIN)]] = number
        return shown

    @cached_property
    def _surfaces(self) -> tuple[KDTree, Array, Array]:
        """All the sightings' points, with the sighting and the tolerance of each."""
        bodies = self._measured.values()
        counts = [len(body.cloud) for body in bodies]
        points = np.concatenate([body.cloud for body in bodies])
        return (
            KDTree(points, 32, compact_nodes=False, balanced_tree=False),
            np.repeat(list(self._measured), counts),
            np.repeat([body.tolerance for body in bodies], counts),
        )

    def may_show(self, bounds: Array) -> Array:
        """Which of N x 2 x 3 bounds the view may say anything about."""
        if self.image is None:
            return np.ones(len(bounds), bool)
        radii = np.linalg.norm(bounds[:, 1] - bounds[:, 0], axis=1) / 2 + MAY_SHOW_MARGIN
        return self._field.covers(*polar(bounds.mean(axis=1), self.image.pose), radii)

    def is_occupied(self, box: Box) -> bool:
        """Whether depth shows anything in a box. Most of a table's box is empty even so."""
        points = self.view.points
        floor = box.center[2] + (FLOOR_CLEARANCE - 0.5) * box.size[2]
        near = np.abs(points[:, 0] - box.center[0]) < math.hypot(*box.size[:2]) / 2
        inside = box.holds(points[near & (points[:, 2] > floor)], 0.0)
        return bool(inside.sum() >= LEAST_DEPTH_POINTS)

    @cached_property
    def is_whole_scene(self) -> bool:
        """No camera sees so many sides of the robot at once: this publisher sends whole scenes."""
        view = self.view
        if view.sensor is not None:
            return False
        if view.base is None or not view.sightings:
            return len(view.sightings) >= 3
        offsets = np.array([seen.body.center for seen in view.sightings]) - view.base[:3, 3]
        bearings = np.sort(np.arctan2(offsets[:, 1], offsets[:, 0]))
        widest_gap = np.diff(bearings, append=bearings[0] + math.tau).max()
        return bool(math.tau - widest_gap > WIDEST_CAMERA)

    def at_each(self, clouds: Sequence[Array]) -> list[Array]:
        """`at` for many clouds, in one pass."""
        if not clouds:
            return []
        ends = np.cumsum([len(cloud) for cloud in clouds])
        return np.split(self.at(np.concatenate(clouds)), ends[:-1])


def _solid(body: Body) -> Array:
    """Its points, or a box's 5 x 5 x 5 lattice made fine enough to hide what is behind it."""
    if body.points is not None:
        return body.cloud
    lattice = body.cloud.reshape(5, 5, 5, 3)
    return np.asarray(ndimage.zoom(lattice, (2.6, 2.6, 2.6, 1), order=1).reshape(-1, 3))
