"""An object's points, each voted on by the views that showed it, so that a bad mask is outvoted."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from languagerefer_ros.memory.config import CONFIG
from languagerefer_ros.memory.range_image import BACKGROUND, EMPTY, RangeImage
from languagerefer_ros.memory.sighting import LEAST_POINTS, Body, thinned
from languagerefer_ros.scene import rigid
from languagerefer_ros.scene.geometry import Array

VOTES_FOR, VOTES_CAST = 6, 7  # the columns after xyz and rgb
MOST_VOTES = 8.0  # a point's; older ones fade, so a long stare cannot outvote all later views
EMPTY_VOTES = 3.0  # of a view that sees through a point; depth errs less often than a mask
HOPELESS_SHARE = 0.15  # of votes, below which a point is dropped
KEYFRAMES = 5
KEYFRAME_DISTANCE, KEYFRAME_ANGLE = 0.2, 0.15  # metres and radians between two of them
FEWEST_KEYFRAMES = 3  # kept even from one pose, to outvote the next mask
LEAST_NEW = 0.02  # of a sighting's points; fewer are noise
DENSER = 1.5  # times as many points, from which a nearer view is worth taking in
POINT_SPACING = 0.015  # metres, within which a new point repeats an old one
PART_CELL = 0.1  # metres; points in neighbouring cells of this size are connected
MOST_PART_CELLS = 40  # along an axis


@dataclass(frozen=True, eq=False)
class Keyframe:
    """An earlier view of the object, which can still vote on points that are found later."""

    image: RangeImage
    number: int  # of the object's sighting in it


class Surface:
    def __init__(self) -> None:
        self._points = np.zeros((0, 8))
        self._keyframes: list[Keyframe] = []
        self._tree: KDTree | None = None

    def earlier_votes(self, points: Array) -> tuple[Array, Array]:
        """For each place, how many keyframes had it in the mask, and how many showed it at all."""
        votes_for, votes_cast = np.zeros((2, len(points)))
        for keyframe in self._keyframes:
            shown = keyframe.image.at(points)
            votes_for += shown == keyframe.number
            votes_cast += shown >= EMPTY
        return votes_for, votes_cast

    @property
    def places(self) -> Array:
        return self._points[:, :3]

    def vote(self, shown: Array, number: int) -> None:
        """`shown` is what a view shows at `places`, and `number` the object's sighting in it."""
        votes = self._points[:, VOTES_FOR:]
        votes[shown == number] += 1
        self._points[(shown >= BACKGROUND) & (shown != number), VOTES_CAST] += 1
        self._points[shown == EMPTY, VOTES_CAST] += EMPTY_VOTES
        votes *= MOST_VOTES / self._points[:, [VOTES_CAST]].clip(min=MOST_VOTES)

    def extend(self, body: Body) -> None:
        """Add those of a sighting's points that are new."""
        assert body.points is not None
        new = body.points
        if len(self._points):
            is_denser = len(new) > DENSER * len(self._points)
            reach = POINT_SPACING if is_denser else body.tolerance
            if np.mean(self._distances(body.probes, reach) >= reach) < LEAST_NEW:
                return
            new = new[self._distances(new, reach) >= min(reach, 2 * POINT_SPACING)]
        votes = np.column_stack(self.earlier_votes(new)) + 1
        self._keep(np.concatenate([self._points, np.hstack([new, votes])]))

    def add_keyframe(self, keyframe: Keyframe) -> None:
        """It replaces one from about the same pose, or else the oldest."""
        if len(self._keyframes) >= FEWEST_KEYFRAMES:
            for old in self._keyframes:
                distance, angle = rigid.difference(old.image.pose, keyframe.image.pose)
                if distance < KEYFRAME_DISTANCE and angle < KEYFRAME_ANGLE:
                    self._keyframes.remove(old)
                    break
        self._keyframes = [*self._keyframes, keyframe][-KEYFRAMES:]

    def absorb(self, other: Surface) -> None:
        """Take in another part of the same object."""
        new = other._points
        if len(self._points) and len(new):
            distances, nearest = self._index().query(new[:, :3])
            repeated = distances < 2 * POINT_SPACING
            # The other's masks were this object's too, so they vote for what they held.
            self._points[nearest[repeated], VOTES_FOR:] += new[repeated][:, [VOTES_FOR]]
            new = new[~repeated]
            new[:, VOTES_FOR:] += self.earlier_votes(new)[0][:, None]
        self._keep(np.concatenate([self._points, new]))

    def move(self, motion: Array) -> None:
        self._points, self._tree = rigid.apply(motion, self._points), None
        self._keyframes = [Keyframe(k.image.moved(motion), k.number) for k in self._keyframes]

    def elected(self, *, corroborated: bool, least_part: float) -> Array | None:
        """The N x 6 points with enough votes, or None if there are next to none.

        `corroborated` leaves out those that only one mask has had, unless most are such.
        `least_part` is the share of the largest connected part that another one must reach.
        """
        is_elected = _shares(self._points) >= CONFIG.least_point_share
        is_repeated = is_elected & (self._points[:, VOTES_FOR] > 1)
        if corroborated and is_repeated.sum() > is_elected.sum() / 2:
            is_elected = is_repeated
        points = self._points[is_elected, :VOTES_FOR]
        if len(points) < LEAST_POINTS:
            return None
        return _without_strays(points, least_part) if self._keyframes else points

    def _keep(self, points: Array) -> None:
        self._points, self._tree = thinned(points[_shares(points) > HOPELESS_SHARE]), None

    def _index(self) -> KDTree:
        if self._tree is None:
            self._tree = KDTree(self.places, 24, compact_nodes=False, balanced_tree=False)
        return self._tree

    def _distances(self, points: Array, reach: float) -> Array:
        return np.asarray(self._index().query(points[:, :3], distance_upper_bound=reach)[0])


def _shares(points: Array) -> Array:
    return points[:, VOTES_FOR] / points[:, VOTES_CAST]


def _without_strays(points: Array, least_part: float) -> Array:
    """Less the connected parts that are much smaller than the largest."""
    places = points[:, :3].T.copy()
    places -= places.min(axis=1, keepdims=True)
    cells = (places / max(PART_CELL, places.max() / MOST_PART_CELLS)).astype(int)
    grid = np.zeros(cells.max(axis=1) + 1, bool)
    grid[tuple(cells)] = True
    parts = ndimage.label(grid, np.ones((3, 3, 3)))[0][tuple(cells)]
    sizes = np.bincount(parts)
    return points[sizes[parts] >= least_part * sizes.max()]
