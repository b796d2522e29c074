"""What one frame shows: the objects in it, and where it was taken from. All in the map frame."""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from languagerefer_ros.errors import InputError
from languagerefer_ros.limits import MAX_OBJECTS, refuse_above
from languagerefer_ros.scene import rigid
from languagerefer_ros.scene.geometry import Array, evenly, extremes, turned
from languagerefer_ros.scene.objects import plain_name
from languagerefer_ros.scene.room_frame import MIN_SIZE

MAX_POINTS = 1536  # kept of each object
FINEST_SPACING, FIRST_SPACING = 0.01, 0.8  # of thinned points: metres, and a share of a guess
LEAST_POINTS = 5  # fewer are a segmenter's stray pixels
PROBES, FEW_PROBES, FEWEST_PROBES = 100, 48, 32
LEAST_TOLERANCE, MOST_TOLERANCE = 0.04, 0.15  # metres
NOISE = 0.04  # metres by which a depth camera's outermost points wander
SAME_SIZE_RATIO, SIZE_PADDING = 0.75, 0.2  # of two bodies' sides, each with these metres added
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
        low, high = extremes(turned(points[:, :3], -yaw))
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
        columns = points[:, :3].T.copy()
        squares = ((columns - _share_of(columns, 0.5)[:, None]) ** 2).sum(axis=0)
        near = squares <= (2 * math.sqrt(_share_of(squares, 0.95)) + 0.3) ** 2
        kept = thinned(points.compress(near, axis=0))
        return cls(np.hstack([kept, np.full((len(kept), 6 - kept.shape[1]), np.nan)]), box)

    @cached_property
    def cloud(self) -> Array:
        if self.points is not None:
            return self.points[:, :3].copy()  # in one piece, numpy and scipy need not copy it
        assert self.box is not None
        return self.box.lattice

    @cached_property
    def probes(self) -> Array:
        return evenly(self.cloud, PROBES)

    @cached_property
    def few_probes(self) -> Array:
        return evenly(self.probes, FEW_PROBES)

    @cached_property
    def bounds(self) -> Array:
        """Lowest and highest corner along the map's axes."""
        extent = self.cloud if self.box is None else np.concatenate([self.cloud, self.box.lattice])
        return extremes(extent)

    @cached_property
    def center(self) -> Array:
        return np.asarray(self.bounds.mean(axis=0))

    def has_size_of(self, other: Body) -> bool:
        sizes = np.ptp([self.bounds, other.bounds], axis=1) + SIZE_PADDING
        return bool((sizes.min(axis=0) > SAME_SIZE_RATIO * sizes.max(axis=0)).all())

    @cached_property
    def length(self) -> float:
        return float(np.ptp(self.bounds, axis=0).max())

    @cached_property
    def tree(self) -> KDTree:
        return KDTree(self.cloud, 24, compact_nodes=False, balanced_tree=False)

    @cached_property
    def tolerance(self) -> float:
        """How far a point of the same surface may be from the nearest of these."""
        if len(self.cloud) < 4:
            return 0.06
        # For so few probes, building a tree would take longer.
        squares = cdist(evenly(self.probes, FEWEST_PROBES), self.cloud, "sqeuclidean")
        rows = np.arange(len(squares))
        for _ in range(2):  # the probe itself, and its nearest neighbour
            squares[rows, squares.argmin(axis=1)] = np.inf
        spacing = math.sqrt(_share_of(squares.min(axis=1), 0.5))
        return min(max(spacing * 1.2, LEAST_TOLERANCE), MOST_TOLERANCE)

    @cached_property
    def color(self) -> Array | None:
        known = None if self.points is None else self.points[~np.isnan(self.points[:, 3]), 3:]
        return known.mean(axis=0) if known is not None and len(known) else None

    def spans(self, points: Array, margin: float) -> Array:
        """Which of these points lie within its bounds."""
        inside = (points > self.bounds[0] - margin) & (points < self.bounds[1] + margin)
        return inside[:, 0] & inside[:, 1] & inside[:, 2]

    def touches(self, points: Array, slack: float = 0.0) -> Array:
        """Which of these points lie on the measured surface, or else in the box."""
        if self.points is None and self.box is not None:
            return self.box.holds(points, 0.05 + slack)
        reach = self.tolerance + slack
        return self.tree.query(points[:, :3], distance_upper_bound=reach)[0] < reach

    def resembles(self, other: Body) -> bool:
        """Whether `other` is these points again, but for noise and a few more."""
        if (
            self.points is None
            or other.points is None
            or len(other.points) > 1.3 * len(self.points)
        ):
            return False
        in_place = np.abs(self.bounds - other.bounds).max() < NOISE
        return bool(in_place and self.touches(other.probes).mean() > 0.9)

    def moved(self, motion: Array) -> Body:
        points = None if self.points is None else rigid.apply(motion, self.points)
        return Body(points, self.box and self.box.moved(motion))


@dataclass(frozen=True, eq=False)
class Sighting:
    id: str  # the detector's; it may be empty, repeated, or new in every frame
    body: Body
    scores: Mapping[str, float] = field(default_factory=dict)

    @cached_property
    def names(self) -> dict[str, float]:
        return {plain_name(label): score for label, score in self.scores.items()}

    @property
    def score(self) -> float:
        """How sure the detector is that something is there. One that gives no labels is sure."""
        return max(self.scores.values(), default=1.0)


@dataclass(frozen=True, eq=False)
class View:
    stamp: float
    sightings: Sequence[Sighting]
    points: Array = field(default_factory=lambda: np.zeros((0, 3)))  # all, unassigned ones too
    sensor: Array | None = None  # the camera's pose; None where the data came in a fixed frame
    sensor_name: str = ""
    base: Array | None = None  # the robot's pose
    odometry: Array | None = None  # the pose of the odometry frame, which jumps on relocalising
    has_background: bool = False  # whether `points` also has the surfaces that are in no sighting

    @property
    def viewer(self) -> Array | None:
        return self.base if self.sensor is None else self.sensor

    def moved(self, motion: Array) -> View:
        return replace(
            self,
            sightings=[replace(seen, body=seen.body.moved(motion)) for seen in self.sightings],
            points=rigid.apply(motion, self.points),
            sensor=None if self.sensor is None else motion @ self.sensor,
        )


def _share_of(values: Array, share: float) -> Array:
    """A quantile along the last axis, several times as fast as numpy's own on so few values."""
    rank = int(share * (values.shape[-1] - 0.5))
    return np.partition(values, rank)[..., rank]


def by_instance(points: Array, numbers: Array) -> dict[str, Array]:
    """Each object's points, by its number. Negative numbers are unassigned."""
    rows = np.flatnonzero(numbers >= 0)
    # numpy sorts 16 bits in linear time.
    owners = numbers[rows].astype(np.min_scalar_type(numbers.max(initial=0)))
    order = owners.argsort(kind="stable")
    rows, starts = rows[order], np.flatnonzero(np.diff(owners[order])) + 1
    refuse_above(MAX_OBJECTS, len(starts) + 1, "instances in a cloud")
    parts = np.split(rows, starts) if len(rows) else []
    return {
        str(numbers[part[0]]): points.take(evenly(part, 2 * MAX_POINTS), axis=0) for part in parts
    }


def refuse_millimetres(bodies: Sequence[Body]) -> None:
    typical = np.median([body.length for body in bodies]) if bodies else 0.0
    if typical > _MILLIMETRE_SIZE:
        raise InputError(
            f"The objects are typically {typical:.0f} m long."
            " The data seems to be in millimetres or centimetres, and must be in metres."
        )


def thinned(points: Array) -> Array:
    """At most `MAX_POINTS`, spread evenly in space however near the camera was. First rows win."""
    if len(points) <= MAX_POINTS:
        return points
    # The search starts a little below the spacing that would cover the largest side of their box.
    _, width, length = np.sort(np.ptp(evenly(points, PROBES)[:, :3], axis=0))
    spacing = max(FINEST_SPACING, FIRST_SPACING * math.sqrt(width * length / MAX_POINTS))
    while len(points) > MAX_POINTS:
        x, y, z = (np.floor(axis / spacing).astype(np.int64) for axis in points.T[:3])
        cells = x + (y << 21) + (z << 42)
        order = cells.argsort()
        starts = np.flatnonzero(np.append(True, cells[order[1:]] != cells[order[:-1]]))
        points = points.take(np.sort(np.minimum.reduceat(order, starts)), axis=0)
        spacing *= max(1.15, (len(points) / MAX_POINTS) ** 0.4)
    return points
