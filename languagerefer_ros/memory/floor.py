"""The floor that bleeds into masks. It is as near as an object's foot, so trimming keeps it."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from languagerefer_ros.memory.sighting import LEAST_POINTS, Body, Sighting, View
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.room_frame import MIN_STOREY

THICKNESS = 0.05  # metres above the floor's level, within which a point is on it
LOWEST_SHARE = 0.1  # of a view's points, whose median is the level of its lowest surface
LEAST_SHARE = 0.05  # of them, which must lie at that level for it to be a plane
UNEVEN = 0.2  # metres by which one floor's level may vary, with the errors of poses
FLAT_SHARE = 0.8  # of a sighting's points; with so many on the floor, it is the floor or a rug
FOOTPRINT_CELL = 0.04  # metres


@dataclass
class Floor:
    level: float | None = None  # as last seen

    def stripped(self, view: View) -> View:
        """The view, less the floor in its sightings."""
        if view.sensor is None or not view.has_background or not len(view.points):
            return view
        self._measure(view, view.sensor[2, 3])
        if self.level is None:
            return view
        top = self.level + THICKNESS
        return replace(view, sightings=[_stripped(seen, top) for seen in view.sightings])

    def _measure(self, view: View, camera_z: float) -> None:
        """The lowest level surface in view, unless the floor is known to be well below it."""
        heights = view.points[:, 2]
        level = float(np.quantile(heights, LOWEST_SHARE / 2))
        if self.level is not None and not 0 < camera_z - self.level < MIN_STOREY:
            self.level = None
        known = self.level if view.base is None else view.base[2, 3]
        is_plane = np.mean(np.abs(heights - level) < THICKNESS / 3) >= LEAST_SHARE
        if is_plane and level < camera_z and (known is None or level < known + UNEVEN):
            self.level = level


def _stripped(sighting: Sighting, top: float) -> Sighting:
    """Low points stay where more of the object stands above them: they may be its feet."""
    points = sighting.body.points
    if points is None or sighting.body.bounds[0, 2] > top:
        return sighting
    is_low = points[:, 2] < top
    if is_low.mean() > FLAT_SHARE or np.sum(~is_low) < LEAST_POINTS:
        return sighting
    cells: Array = np.floor(points[:, :2] / FOOTPRINT_CELL) @ [1, 2**24]
    kept = ~is_low
    kept[is_low] = np.isin(cells[is_low], cells[~is_low])
    return replace(sighting, body=Body(points[kept], sighting.body.box))
