"""What one frame shows: the objects in it, and where it was taken from. All in the map frame."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from languagerefer_ros.errors import InputError
from languagerefer_ros.limits import MAX_OBJECTS, refuse_above
from languagerefer_ros.scene import rigid
from languagerefer_ros.scene.geometry import Array, evenly, turned
from languagerefer_ros.scene.room import MIN_SIZE

MAX_POINTS = 1536  # kept of each object
LEAST_POINTS = 5  # fewer are a segmenter's stray pixels
PROBES = 200
_MILLIMETRE_SIZE = 30.0  # no room's typical object is this many metres long
_LATTICE = np.array(list(itertools.product(np.linspace(-0.5, 0.5, 5), repeat=3)))


@dataclass(frozen=True, eq=False)
class Box:
    """An upright box."""

    center: Array
    size: Array
    yaw: float

    @classmethod
    def around(cls, points: Array, yaw: float) -> Box:
        local = turned(points[:, :3], -yaw)
        low, high = local.min(axis=0), local.max(axis=0)
        return cls(turned((low + high) / 2, yaw), np.maximum(high - low, MIN_SIZE), yaw)

    @cached_property
    def lattice(self) -> Array:
        """Points that fill it."""
        return turned(_LATTICE * self.size, self.yaw) + self.center

    def holds(self, points: Array, margin: float) -> Array:
        local = turned(points[:, :3] - self.center, -self.yaw)
        return np.asarray((np.abs(local) <= self.size / 2 + margin).all(axis=1))

    def moved(self, motion: Array) -> Box:
        return Box(rigid.apply(motion, self.center), self.size, self.yaw + rigid.yaw_of(motion))


@dataclass(frozen=True, eq=False)
class Body:
    """An object's extent: measured points (N x 6, colour NaN if unknown), a box, or both."""

    points: Array | None
    box: Box | None

    @classmethod
    def measured(cls, points: Array, box: Box | None = None) -> Body:
        """From N x 3 or N x 6 points, less the few far behind that bleed into an object's mask."""
        distances = np.linalg.norm(points[:, :3] - np.median(points[:, :3], axis=0), axis=1)
        kept = thinned(points[distances <= 2 * np.quantile(distances, 0.95) + 0.3])
        return cls(np.pad(kept, ((0, 0), (0, 6 - kept.shape[1])), constant_values=np.nan), box)

    @cached_property
    def cloud(self) -> Array:
        if self.points is not None:
            return self.points[:, :3]
        assert self.box is not None
        return self.box.lattice

    @cached_property
    def probes(self) -> Array:
        return evenly(self.cloud, PROBES)

    @cached_property
    def bounds(self) -> Array:
        """Lowest and highest corner along the map's axes."""
        extent = self.cloud if self.box is None else np.concatenate([self.cloud, self.box.lattice])
        return np.array([extent.min(axis=0), extent.max(axis=0)])

    @property
    def length(self) -> float:
        return float(np.ptp(self.bounds, axis=0).max())

    @cached_property
    def tree(self) -> KDTree:
        return KDTree(self.cloud, balanced_tree=False)

    @cached_property
    def tolerance(self) -> float:
        """How far a point of the same surface may be from the nearest of these."""
        if len(self.cloud) < 4:
            return 0.06
        spacing = np.median(self.tree.query(evenly(self.cloud, 32), [3])[0])
        return float(np.clip(spacing * 1.2, 0.04, 0.15))

    @cached_property
    def color(self) -> Array | None:
        known = None if self.points is None else self.points[~np.isnan(self.points[:, 3]), 3:]
        return known.mean(axis=0) if known is not None and len(known) else None

    def touches(self, points: Array, slack: float = 0.0) -> Array:
        """Which of these points lie on the measured surface, or else in the box."""
        if self.points is None and self.box is not None:
            return self.box.holds(points, 0.05 + slack)
        reach = self.tolerance + slack
        return self.tree.query(points[:, :3], distance_upper_bound=reach)[0] < reach

    def moved(self, motion: Array) -> Body:
        points = None if self.points is None else rigid.apply(motion, self.points)
        return Body(points, self.box and self.box.moved(motion))


@dataclass(frozen=True, eq=False)
class Sighting:
    id: str  # the detector's; it may be empty, repeated, or new in every frame
    body: Body
    scores: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class View:
    stamp: float
    sightings: Sequence[Sighting]
    points: Array = field(default_factory=lambda: np.zeros((0, 3)))  # all, unassigned ones too
    sensor: Array | None = None  # the camera's pose; None where the data came in a fixed frame
    sensor_name: str = ""
    base: Array | None = None  # the robot's pose
    odometry: Array | None = None  # the pose of the odometry frame, which jumps on relocalising

    def moved(self, motion: Array) -> View:
        return replace(
            self,
            sightings=[replace(seen, body=seen.body.moved(motion)) for seen in self.sightings],
            points=rigid.apply(motion, self.points),
            sensor=None if self.sensor is None else motion @ self.sensor,
        )


def by_instance(points: Array, numbers: Array) -> dict[str, Array]:
    """Each object's points, by its number. Negative numbers are unassigned."""
    rows = np.flatnonzero(numbers >= 0)
    rows = rows[np.argsort(numbers[rows], kind="stable")]
    starts = np.flatnonzero(np.diff(numbers[rows])) + 1
    refuse_above(MAX_OBJECTS, len(starts) + 1, "instances in a cloud")
    parts = np.split(rows, starts) if len(rows) else []
    return {str(numbers[part[0]]): points[evenly(part, 3 * MAX_POINTS)] for part in parts}


def refuse_millimetres(bodies: Sequence[Body]) -> None:
    typical = np.median([body.length for body in bodies]) if bodies else 0.0
    if typical > _MILLIMETRE_SIZE:
        raise InputError(
            f"The objects are typically {typical:.0f} m long."
            " The data seems to be in millimetres or centimetres, and must be in metres."
        )


def thinned(points: Array) -> Array:
    """At most `MAX_POINTS`, spread evenly in space however near the camera was. First rows win."""
    spacing = 0.01
    while len(points) > MAX_POINTS:
        cells = np.floor(points[:, :3] / spacing).astype(np.int64)
        points = points[np.sort(np.unique(cells @ [1, 2**21, 2**42], return_index=True)[1])]
        spacing *= max(1.15, (len(points) / MAX_POINTS) ** 0.4)
    return points
