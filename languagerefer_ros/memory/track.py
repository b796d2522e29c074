"""One remembered object, and how new sightings add to it."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from languagerefer_ros.memory.sighting import Body, Box, Sighting, View, thinned
from languagerefer_ros.scene import rigid
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import SceneObject

VOTE_MEMORY = 0.97  # so a detector that changes its mind for good is believed in the end
MOST_VOTES = 8


@dataclass(eq=False)
class Track:
    id: str
    body: Body
    pinned: SceneObject | None = None  # as the user gave it; nothing seen changes it
    loaded: SceneObject | None = None  # as a scene file had it, until it is seen to differ
    votes: dict[str, float] = field(default_factory=dict)
    voters: float = 0.0
    hits: int = 0
    doubt: float = 0.0  # grows while it should be visible and is not; at 1 it is forgotten
    last_seen: float = -math.inf
    viewer: Array | None = None  # the camera's pose then, or else the robot's
    odometry: Array | None = None
    company: frozenset[str] = frozenset()  # the ids seen with it last
    distinct: Counter[str] = field(
        default_factory=Counter
    )  # frames that showed both it and that id
    _resembled: tuple[Body, Body] | None = None
    _described: tuple[Body, float, SceneObject] | None = None

    @classmethod
    def of(cls, item: SceneObject) -> Track:
        body = Body(None, Box(np.array(item.center), np.array(item.size), item.yaw))
        if item.is_users:
            return cls(item.id, body, pinned=item, hits=10)
        return cls(item.id, body, loaded=item, hits=10)

    @property
    def scores(self) -> dict[str, float]:
        """The detector's labels, averaged over the frames that gave any."""
        return {
            label: round(votes / self.voters, 3)
            for label, votes in self.votes.items()
            if votes / self.voters > 0.005
        }

    def see(
        self, sighting: Sighting, view: View, time: float, gone: Callable[[Array], Array]
    ) -> None:
        """`gone` tells which places are seen to be empty, so a moving thing leaves no smear."""
        self.hits, self.doubt, self.last_seen = self.hits + 1, 0.0, time
        self.viewer, self.odometry = (
            view.base if view.sensor is None else view.sensor,
            view.odometry,
        )
        if self.pinned:
            return
        if sighting.scores:
            votes = Counter({label: votes * VOTE_MEMORY for label, votes in self.votes.items()})
            votes.update(sighting.scores)
            self.votes, self.voters = (
                dict(votes.most_common(MOST_VOTES)),
                self.voters * VOTE_MEMORY + 1,
            )
        self.body = joined(self.body, sighting.body, gone)

    def absorb(self, other: Track) -> None:
        """Take in a track that turned out to be another part of this object."""
        self.distinct |= other.distinct
        if not self.pinned:
            self.body = joined(self.body, other.body, lambda points: np.zeros(len(points), bool))

    def drift(self, view: View) -> Array | None:
        """The motion that keeps it where odometry saw it, if the map has since shifted under it."""
        if (
            self.odometry is None
            or view.odometry is None
            or self.pinned
            or np.array_equal(self.odometry, view.odometry)
        ):
            return None
        motion: Array = view.odometry @ np.linalg.inv(self.odometry)
        centre = self.body.bounds.mean(axis=0)
        return motion if math.dist(rigid.apply(motion, centre), centre) > 0.08 else None

    def move(self, motion: Array, view: View) -> None:
        if not self.pinned:
            self.body, self.odometry = self.body.moved(motion), view.odometry
            self.viewer = None if self.viewer is None else motion @ self.viewer

    def described(self, heading: float) -> SceneObject:
        """As an object in a room with this heading. The same instance, while nothing changes."""
        if self.pinned:
            return self.pinned
        scores = self.scores or (self.loaded.label_scores if self.loaded else None)
        if self._described:
            body, old_heading, item = self._described
            if (
                (body is self.body or self._is_like(body))
                and abs(old_heading - heading) < 0.03
                and _alike(item.label_scores or {}, scores or {})
            ):
                return item
        box = _best_box(self.body, heading)
        color, front_yaw = self.body.color, None
        if self.loaded:
            color = np.array(self.loaded.color) if color is None and self.loaded.color else color
            unmoved = math.dist(self.loaded.center, box.center) < 0.1
            front_yaw = self.loaded.front_yaw if unmoved else None
        item = SceneObject(
            self.id,
            tuple(box.center),
            tuple(box.size),
            box.yaw,
            label_scores=scores,
            color=None if color is None else tuple(color),
            front_yaw=front_yaw,
            points=None if self.body.points is None else self.body.cloud,
        )
        self._described = self.body, heading, item
        return item

    def _is_like(self, earlier: Body) -> bool:
        """A noisy camera adds a few points in every frame, which is no reason to label it again."""
        if self._resembled != (earlier, self.body) and earlier.resembles(self.body):
            self._resembled = earlier, self.body
        return self._resembled == (earlier, self.body)


def _alike(old: Mapping[str, float], new: Mapping[str, float]) -> bool:
    if old == new:
        return True
    close = all(abs(old.get(label, 0) - new.get(label, 0)) < 0.05 for label in {*old, *new})
    best = [max(scores, key=scores.__getitem__, default=None) for scores in (old, new)]
    return close and best[0] == best[1]


def _best_box(body: Body, heading: float) -> Box:
    if body.box is None:
        return Box.around(body.cloud, heading)
    if body.points is None or abs(math.sin(2 * (body.box.yaw - heading))) < 0.1:
        return body.box
    # A detector that keeps to the map's axes draws loose boxes in a room that does not.
    fitted = Box.around(body.points, heading)
    return fitted if fitted.size[:2].prod() < 0.9 * body.box.size[:2].prod() else body.box


def joined(old: Body, new: Body, gone: Callable[[Array], Array]) -> Body:
    """All that is known of an object. It is `old` itself if `new` adds next to nothing."""
    points = _joined_points(old, new, gone)
    box = _joined_box(old.box, new, gone)
    if box is not None and points is not None:
        boxes = [box, new.box] if new.points is not None else [box]
        holding = [b for b in boxes if b is not None and b.holds(points, 0.05).mean() > 0.98]
        if holding:
            box = holding[0]
        elif new.points is None and gone(points).mean() > 0.3:
            points = None  # the box has moved away from them
        elif old.points is None:  # a box from before, and the first points
            box = Box.around(np.concatenate([box.lattice, points[:, :3]]), box.yaw)
        else:
            box = None  # the points have outgrown it
    return old if points is old.points and box is old.box else Body(points, box)


def _joined_points(old: Body, new: Body, gone: Callable[[Array], Array]) -> Array | None:
    if old.points is None or new.points is None:
        return new.points if old.points is None else old.points
    departed = _left_behind(old.probes, new, gone).mean()
    spans = np.ptp([old.bounds, new.bounds], axis=1)
    if departed > 0.06 and (spans[0] < 1.5 * spans[1] + 0.15).all():
        return new.points  # it has moved, and so has the part of it that is hidden
    fresh = ~old.touches(new.probes)
    denser = len(new.points) > 1.5 * len(old.points)
    if fresh.mean() < 0.02 and departed < 0.05 and not denser:
        return old.points
    kept = old.points[~_left_behind(old.points, new, gone)]
    repeated = new.tree.query(kept[:, :3], distance_upper_bound=0.01)[0] < 0.01
    return thinned(np.concatenate([new.points, kept[~repeated]]))


def _left_behind(points: Array, new: Body, gone: Callable[[Array], Array]) -> Array:
    empty = gone(points)
    empty[empty] = ~new.touches(points[empty], 0.04)
    return empty


def _joined_box(old: Box | None, new: Body, gone: Callable[[Array], Array]) -> Box | None:
    if old is None:
        return new.box
    extent = new.cloud if new.box is None else new.box.lattice
    seen = new.box or Box.around(extent, old.yaw)
    outside = old.lattice[~seen.holds(old.lattice, 0.06)]
    if old.holds(extent, 0.02).all() and not len(outside):
        return old
    staying = outside[~gone(outside)]
    if len(staying) <= 0.2 * len(outside):
        return new.box
    if old.holds(extent, 0.08).all():
        return old
    return Box.around(np.concatenate([staying, extent]), old.yaw)
