"""One remembered object: the evidence for its existence, its shape and its name."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from languagerefer_ros.memory.config import CONFIG
from languagerefer_ros.memory.existence import GIVEN_DETECTIONS, Existence
from languagerefer_ros.memory.range_image import BACKGROUND, EMPTY, HIDDEN, NO_RETURN
from languagerefer_ros.memory.sighting import Body, Box, Sighting
from languagerefer_ros.memory.surface import Keyframe, Surface
from languagerefer_ros.memory.visibility import BOX_MARGIN, Visibility
from languagerefer_ros.scene import rigid
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import SceneObject

VOTE_MEMORY = 0.97  # so a detector that changes its mind for good is believed in the end
MOST_LABELS = 16
# To save time, masks that agree with an often detected object take turns to vote on its points.
WELL_KNOWN, ROUTINE_PERIOD = 8, 3  # detections
MOVED_SHARE = 0.15  # of an object's visible points; with so many seen through, it has moved
HELD_SHARE = 0.98  # of its points, which a box must hold to be their box
SAME_SIZE = 0.15  # metres by which a box's sides may change on one view's word
SAME_POSE = 0.1  # metres and radians
SAME_SIDE = 1.0  # metres between two cameras that see the same of an object
SAME_SCENE = 0.7  # of the objects last seen with this one, which must be seen again
LOADED_RANGE = 3.0  # metres from which a loaded object is taken to have been detected


@dataclass(eq=False)
class Track:
    id: str
    body: Body  # as the evidence stands
    existence: Existence = field(default_factory=Existence)
    pinned: SceneObject | None = None  # as the user gave it; nothing seen changes it
    loaded: SceneObject | None = None  # as a scene file had it
    votes: dict[str, float] = field(default_factory=dict)  # for the detector's labels
    last_seen: float = -math.inf
    viewer: Array | None = None  # the camera's pose then, or else the robot's
    missed_from: Array | None = None  # the camera's pose at the last miss
    detection_range: float = 0.0  # the farthest from which it was detected
    co_visible: frozenset[str] = frozenset()  # the ids seen with it last
    # For each neighbour, the views that showed the two as two, less those that showed them as one.
    separations: Counter[str] = field(default_factory=Counter)
    # After a jump of the map: the motion that it lacks, if it should have gone along.
    pending_motion: Array | None = None
    has_jumped: bool = False  # whether a jump is in that motion, and not small corrections alone
    _surface: Surface = field(default_factory=Surface)
    _box: Box | None = None  # the detector's, or the scene file's
    _box_was_disputed: bool = False

    @classmethod
    def of(cls, item: SceneObject) -> Track:
        box = Box(np.array(item.center), np.array(item.size), item.yaw)
        track = cls(item.id, Body(None, box), Existence.given(), _box=box)
        track.detection_range = LOADED_RANGE
        if item.is_users:
            track.pinned = item
        else:
            track.loaded = item
        return track

    @property
    def scores(self) -> dict[str, float]:
        """The share of the votes that each of the detector's labels has."""
        total = sum(self.votes.values())
        return {label: votes / total for label, votes in self.votes.items()}

    def see(self, visibility: Visibility, number: int, time: float, *, agrees: bool) -> None:
        """Take in the sighting of this number. `agrees` says that it holds no surprise."""
        view, sighting = visibility.view, visibility.view.sightings[number]
        if not self.pinned:
            self._vote_on_labels(sighting)
            detections = self.existence.detections
            is_routine = detections > WELL_KNOWN and agrees and self._box is None
            if not is_routine or detections % ROUTINE_PERIOD == 0:
                self._vote_on_shape(visibility, number)
        self.last_seen, self.viewer = time, view.viewer
        self.settle_place()
        if view.sensor is not None:
            distance = math.dist(view.sensor[:3, 3], sighting.body.center)
            self.detection_range = max(self.detection_range, distance)

    def absorb(self, other: Track) -> None:
        """Take in a track that turned out to be another part of this object."""
        self.existence.absorb(other.existence)
        for neighbour, count in other.separations.items():
            self.separations[neighbour] += count
        self.detection_range = max(self.detection_range, other.detection_range)
        if other.last_seen > self.last_seen:
            self.last_seen, self.viewer = other.last_seen, other.viewer
            self.co_visible = other.co_visible
            self.settle_place()
        if not self.pinned:
            self._add_votes(other.votes)
            self._surface.absorb(other._surface)
            if self._box and other._box:
                corners = np.concatenate([self._box.lattice, other._box.lattice])
                self._box = Box.around(corners, self._box.yaw)
            self._update_body(self.body)

    def settle_place(self) -> None:
        self.pending_motion, self.has_jumped = None, False

    def renamed(self, item: SceneObject) -> Track:
        """With the labels of `item` in the place of its votes, as if a scene file had them."""
        return replace(self, loaded=replace(item, id=self.id), votes={})

    def move(self, motion: Array) -> None:
        if not self.pinned:
            self.body, self._box = self.body.moved(motion), self._box and self._box.moved(motion)
            self._surface.move(motion)
            self.viewer = None if self.viewer is None else motion @ self.viewer

    def was_seen_apart(self, places: Array) -> Array:
        """Which of these places its earlier views mostly showed outside its mask."""
        votes_for, votes_cast = self._surface.earlier_votes(places)
        return np.asarray(2 * votes_for < votes_cast)

    def would_be_reported(self, visibility: Visibility, present: frozenset[str]) -> bool:
        """Whether silence about one of its places means that nothing is there.

        It does from where the object was seen before. Data in a fixed frame has no lines of
        sight, so there the rest of the object's last frame must have come again.
        """
        view = visibility.view
        if view.sensor is not None:
            return not view.has_background and self._was_seen_from(view.sensor, SAME_SIDE, math.pi)
        others = self.co_visible - {self.id}
        if len(others & present) < SAME_SCENE * len(others):
            return False
        is_whole = bool(others) and visibility.is_whole_scene
        return is_whole or self._was_seen_from(view.base, SAME_POSE, SAME_POSE)

    def _was_seen_from(self, viewer: Array | None, metres: float, radians: float) -> bool:
        if viewer is None or self.viewer is None:
            return viewer is self.viewer and self.last_seen > -math.inf
        distance, angle = rigid.difference(viewer, self.viewer)
        return distance <= metres and angle <= radians

    def _vote_on_labels(self, sighting: Sighting) -> None:
        """Squares let one clear view outweigh several poor ones."""
        if not sighting.scores:
            return
        if self.loaded and not self.votes:
            weight = GIVEN_DETECTIONS * sighting.score**2
            self.votes = {name: weight * p for name, p in self.loaded.names.items()}
        self.votes = {label: votes * VOTE_MEMORY for label, votes in self.votes.items()}
        self._add_votes({name: score**2 for name, score in sighting.names.items()})

    def _add_votes(self, votes: Mapping[str, float]) -> None:
        total = Counter(self.votes)
        total.update(votes)
        self.votes = {label: n for label, n in total.most_common(MOST_LABELS) if n > 0}

    def _shown(self, visibility: Visibility, places: Array) -> Array:
        """What the view shows at these places of an object that it has a sighting of."""
        shown = visibility.at(places)
        if self.would_be_reported(visibility, visibility.present):
            shown[shown == (HIDDEN if visibility.image is None else NO_RETURN)] = BACKGROUND
        return shown

    def _vote_on_shape(self, visibility: Visibility, number: int) -> None:
        seen = visibility.view.sightings[number].body
        if seen.points is not None:
            shown = self._shown(visibility, self._surface.places)
            if self._has_moved(seen, visibility, shown):
                self._surface = Surface()
            else:
                self._surface.vote(shown, number)
            self._surface.extend(seen)
            if visibility.image is not None:
                self._surface.add_keyframe(Keyframe(visibility.image, number))
        elif self._has_moved(seen, visibility, self._shown(visibility, self._surface.places)):
            self._surface = Surface()
        self._vote_on_box(visibility, number)
        self._update_body(seen)

    def _has_moved(self, seen: Body, visibility: Visibility, shown: Array) -> bool:
        """Then its hidden points have moved too, and no later view may get to vote them out."""
        if not len(shown) or not self.body.has_size_of(seen):
            return False
        vacated = shown == EMPTY if visibility.view.has_background else shown >= EMPTY
        vacated &= shown < 0
        return bool(vacated.sum() > MOVED_SHARE * np.sum(shown >= EMPTY))

    def _vote_on_box(self, visibility: Visibility, number: int) -> None:
        """A box follows its object at once, but a change of size takes two views in a row."""
        seen, old = visibility.view.sightings[number].body, self._box
        if old is None:
            self._box = seen.box
            return
        new = _joined_box(old, seen, self._shown(visibility, old.lattice), number)
        is_disputed = new is None or not _is_same_size(old, new)
        is_established = self.existence.detections > 2
        if is_disputed and is_established and not self._box_was_disputed:
            self._box_was_disputed = True
        else:
            self._box, self._box_was_disputed = new, False

    def _update_body(self, fallback: Body) -> None:
        """Set `body`. It stays the same instance while the evidence gives the same shape."""
        is_sure, box = self.existence.is_sure, self._box
        points = self._surface.elected(
            corroborated=self.existence.detections >= CONFIG.corroborated and not is_sure,
            least_part=CONFIG.least_sure_part if is_sure else CONFIG.least_part,
        )
        if points is None and box is None:
            points = fallback.points
            box = fallback.box
        elif points is not None and box and box.holds(points, BOX_MARGIN).mean() < HELD_SHARE:
            box = None
        old = self.body.points
        is_same = (
            points is old if points is None or old is None else np.array_equal(points, old, True)
        )
        if box is not self.body.box or not is_same:
            self.body = Body(points, box)


def _is_same_size(old: Box, new: Box) -> bool:
    sides = [(*sorted(box.size[:2]), box.size[2]) for box in (old, new)]
    return bool(np.abs(np.subtract(*sides)).max() < SAME_SIZE)


def _joined_box(old: Box, seen: Body, shown: Array, number: int) -> Box | None:
    """The sighting, and those parts of the old box that the view cannot speak of."""
    extent = seen.cloud if seen.box is None else seen.box.lattice
    is_outside = ~(seen.box or Box.around(extent, old.yaw)).holds(old.lattice, 0.06)
    if old.holds(extent, 0.02).all() and not is_outside.any():
        return old
    is_unseen = is_outside & ((shown < EMPTY) | (shown == number))
    if is_unseen.sum() <= 0.2 * is_outside.sum() or (seen.box and _is_same_size(old, seen.box)):
        return seen.box
    if old.holds(extent, 0.08).all():
        return old
    return Box.around(np.concatenate([old.lattice[is_unseen], extent]), old.yaw)
