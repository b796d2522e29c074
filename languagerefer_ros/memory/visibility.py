"""Whether a place that a view shows nothing at is empty, or merely hidden or out of view."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from languagerefer_ros.memory.sighting import View
from languagerefer_ros.memory.track import Track
from languagerefer_ros.scene import rigid
from languagerefer_ros.scene.geometry import Array

_CELL = math.radians(2)
_IMAGE = (round(math.tau / _CELL) + 1, round(math.pi / _CELL) + 1)
_DEPTH_MARGIN = 0.15


@dataclass
class FieldOfView:
    """All directions and ranges at which one sensor has ever shown something."""

    cells: Array
    reach: float = 0.0

    @classmethod
    def empty(cls) -> FieldOfView:
        return cls(np.zeros(_IMAGE, bool))


class Visibility:
    def __init__(self, view: View, field: FieldOfView) -> None:
        self._view, self._field = view, field
        self._nearest = np.full(_IMAGE, np.inf)  # a depth image in all directions
        if view.sensor is None:
            return
        solids = [_dense(seen.body.cloud) for seen in view.sightings if seen.body.points is None]
        points = np.concatenate([view.points, *solids, *(s.body.probes for s in view.sightings)])
        cells, ranges = self._polar(points)
        np.minimum.at(self._nearest, cells, ranges)
        field.cells |= np.isfinite(self._nearest)
        field.reach = max(field.reach, float(ranges.max(initial=0)))
        self._nearest = ndimage.minimum_filter(self._nearest, 3, mode="wrap")

    def _polar(self, points: Array) -> tuple[tuple[Array, Array], Array]:
        sensor = self._view.sensor
        assert sensor is not None
        # Angles are taken about whichever of the sensor's axes points most nearly up or down, and
        # from one that points ahead, so optical frames work too.
        up = int(np.abs(sensor[2, :3]).argmax())
        local = (points[:, :3] - sensor[:3, 3]) @ sensor[:3, [(up + 1) % 3, (up + 2) % 3, up]]
        ranges = np.linalg.norm(local, axis=1) + 1e-9
        angles = np.arctan2(local[:, 1], local[:, 0]) + math.pi, np.arccos(local[:, 2] / ranges)
        return ((angles[0] / _CELL).astype(int), (angles[1] / _CELL).astype(int)), ranges

    @cached_property
    def _covered(self) -> Array:
        rows, columns = (
            ndimage.maximum_filter1d(self._field.cells.any(axis), 3) for axis in (1, 0)
        )
        return rows[:, None] & columns

    def within_reach(self, bounds: Array) -> bool:
        assert self._view.sensor is not None
        place = self._view.sensor[:3, 3]
        return math.dist(place, place.clip(*bounds)) <= self._field.reach

    def seen_through(self, points: Array) -> Array:
        """The sensor sees something else behind each of these places."""
        cells, ranges = self._polar(points)
        return np.isfinite(self._nearest[cells]) & (self._nearest[cells] > ranges + _DEPTH_MARGIN)

    def unobstructed(self, points: Array) -> Array:
        """The sensor looks that way, and shows nothing at or before each place."""
        cells, ranges = self._polar(points)
        clear: Array = self._covered[cells] & (self._nearest[cells] > ranges + _DEPTH_MARGIN)
        return clear & (ranges <= self._field.reach + 0.1)

    def absence(self, track: Track, present: frozenset[str]) -> Absence:
        return Absence(self, track, self._view, present)


def _dense(lattice: Array) -> Array:
    """A box's 5 x 5 x 5 lattice, fine enough to hide what is behind it."""
    return ndimage.zoom(lattice.reshape(5, 5, 5, 3), (2.6, 2.6, 2.6, 1), order=1).reshape(-1, 3)


@dataclass(frozen=True)
class Absence:
    """What one view says against one track."""

    visibility: Visibility
    track: Track
    view: View
    present: frozenset[str]

    def __call__(self, points: Array) -> Array:
        """Which of the track's places would have been shown, had anything been there."""
        if self.view.sensor is None:
            return np.full(len(points), self._same_scene)
        # An empty direction may hold a wall that the segmenter leaves out, unless the track was
        # seen from about here before.
        check = (
            self.visibility.unobstructed
            if self._stood(1.0, math.pi)
            else self.visibility.seen_through
        )
        return check(points)

    def doubt(self) -> float:
        """How far one such view goes towards forgetting a track that it does not show."""
        if self.view.sensor is None:
            return 0.0 if not self._same_scene else 1 / 4 if self._is_whole else self._suspicion
        if not self.visibility.within_reach(self.track.body.bounds):
            return 0.0
        probes = self.track.body.probes
        if self.visibility.seen_through(probes).mean() > 0.6:
            return 1 / 3
        return self._suspicion if self(probes).mean() > 0.6 else 0.0

    @property
    def _suspicion(self) -> float:
        """A detector may just have missed it. Something seen only once was more likely a ghost."""
        return max(1 / 8, 1 / (self.track.hits + 2))

    def _stood(self, metres: float, radians: float) -> bool:
        viewer = self.view.base if self.view.sensor is None else self.view.sensor
        if viewer is None or self.track.viewer is None:
            return viewer is self.track.viewer and self.track.last_seen > -math.inf
        distance, angle = rigid.difference(viewer, self.track.viewer)
        return distance <= metres and angle <= radians

    @cached_property
    def _same_scene(self) -> bool:
        """Data in a fixed frame has no lines of sight. Does it cover what it covered before?"""
        company = self.track.company - {self.track.id}
        if len(company & self.present) < 0.7 * len(company):
            return False
        return self._stood(0.1, 0.1) or (bool(company) and self._is_whole)

    @cached_property
    def _is_whole(self) -> bool:
        """No camera sees so many sides of the robot at once: this publisher sends whole scenes."""
        if self.view.base is None or not self.view.sightings:
            return len(self.view.sightings) >= 3
        offsets = (
            np.array([seen.body.bounds[0] + seen.body.bounds[1] for seen in self.view.sightings])
            / 2
            - self.view.base[:3, 3]
        )
        bearings = np.sort(np.arctan2(offsets[:, 1], offsets[:, 0]))
        return bool(np.diff(bearings, append=bearings[0] + math.tau).max() < math.radians(210))
