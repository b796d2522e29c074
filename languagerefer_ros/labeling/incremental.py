"""Labels for a scene that keeps changing: only what changed is looked at again."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import KDTree

from languagerefer_ros.labeling.detector_fusion import fused
from languagerefer_ros.labeling.labeler import Labeler, ShapeEvidence
from languagerefer_ros.labeling.suppression import without_repeats
from languagerefer_ros.language.names import usual_name
from languagerefer_ros.memory.description import described
from languagerefer_ros.memory.sighting import Body
from languagerefer_ros.memory.track import Track
from languagerefer_ros.rooms.division import REACH
from languagerefer_ros.scene.geometry import evenly
from languagerefer_ros.scene.objects import Scene, SceneObject
from languagerefer_ros.scene.occupancy import OccupancyMap
from languagerefer_ros.scene.room_frame import room_heading

SAME_SCORE = 0.05  # by which a label's probability may change without being published again
SCORE_DECIMALS = 3
OUTLINE_POINTS = 128
# A real segmenter alters something in every view, and the networks take ten times as long as the
# memory. So they wait for this many views, unless an object lacks a label.
VIEWS_BETWEEN_LOOKS = 10


@dataclass
class _Entry:
    """A track as it was last published."""

    track: Track
    heading: float
    body: Body  # that the networks saw
    geometric: Mapping[str, float]  # what they made of it
    item: SceneObject
    boxed: Body  # that `item` has the box of
    checked: Body  # the latest that was compared with it
    detected: Mapping[str, float]  # the detector's scores that `item` was named by
    votes: Mapping[str, float] | None = None  # the latest that were compared with those


class IncrementalLabeler:
    def __init__(self, labeler: Labeler) -> None:
        self._labeler = labeler
        self._classes = frozenset(map(usual_name, labeler.classes))
        self._shapes: dict[str, ShapeEvidence] = {}
        self._entries: dict[str, _Entry] = {}
        self._published: set[str] = set()
        self._views_since_look = 0

    @property
    def is_behind(self) -> bool:
        """Whether an object has changed since the networks saw it."""
        return any(entry.boxed is not entry.body for entry in self._entries.values())

    def label(
        self,
        tracks: Sequence[Track],
        floor_z: float | None,
        grid: OccupancyMap | None,
        *,
        catch_up: bool = False,
    ) -> list[SceneObject]:
        """The tracks as labelled objects, without their points."""
        current = set(tracks)
        self._entries = {name: e for name, e in self._entries.items() if e.track in current}
        self._shapes = {name: s for name, s in self._shapes.items() if name in self._entries}
        for entry in self._entries.values():
            self._refresh(entry)
        self._views_since_look += 1
        if catch_up or self._views_since_look >= VIEWS_BETWEEN_LOOKS:
            self._views_since_look = 0
            changed = {t for t in tracks if not self._has_label(t) or self._is_stale(t)}
        else:
            changed = {track for track in tracks if not self._has_label(track)}
        if changed:
            places = np.array([track.body.center[:2] for track in tracks])
            distances = KDTree([track.body.center[:2] for track in changed]).query(places)[0]
            near = [t for t, distance in zip(tracks, distances, strict=True) if distance < REACH]
            self._look(near, changed, floor_z, grid)
        items = [self._entries[track.id].item for track in tracks]
        objects = without_repeats(items, tracks, self._published)
        self._published = {item.id for item in objects}
        return objects

    def _has_label(self, track: Track) -> bool:
        """Whether the networks have seen it, at about its present size if they alone name it."""
        entry = self._entries.get(track.id)
        if entry is None:
            return False
        return bool(track.votes) or entry.boxed is entry.body or entry.body.has_size_of(entry.boxed)

    def _is_stale(self, track: Track) -> bool:
        entry = self._entries[track.id]
        return entry.boxed is not entry.body

    def _refresh(self, entry: _Entry) -> None:
        """Its box and the detector's votes, which cost next to nothing."""
        track = entry.track
        if track.body is not entry.checked:
            entry.checked = track.body
            if not entry.boxed.resembles(track.body):
                entry.boxed, now = track.body, described(track, entry.heading)
                entry.item = replace(
                    entry.item, center=now.center, size=now.size, yaw=now.yaw, color=now.color
                )
        if track.votes is not entry.votes:
            entry.votes = track.votes
            if not _alike(entry.detected, track.scores):
                entry.detected = track.scores
                entry.item = self._named(entry.item, track, entry.geometric)

    def _look(
        self,
        tracks: Sequence[Track],
        changed: set[Track],
        floor_z: float | None,
        grid: OccupancyMap | None,
    ) -> None:
        """Changed shapes pass PointNet++ again; their neighbours only gain the new context."""
        heading = room_heading([evenly(t.body.cloud, OUTLINE_POINTS)[:, :2] for t in tracks])
        objects, bodies = [], []
        for track in tracks:
            item = described(track, heading)
            body = track.body if track in changed else self._entries[track.id].body
            if body is not track.body:
                item = replace(item, points=None if body.points is None else body.cloud)
            objects.append(item)
            bodies.append(body)
        geometric: dict[str, dict[str, float]] = {}
        scene = Scene(objects, floor_z=floor_z, map=grid)
        labelled = self._labeler.label(scene, self._shapes, geometric).objects
        for track, body, item, result in zip(tracks, bodies, objects, labelled, strict=True):
            as_given = (track.pinned and item.label) or (track.loaded and item.points is None)
            item = item if as_given else result
            if track.votes:
                item = self._named(item, track, geometric[track.id])
            else:
                item = replace(item, points=None)
            boxed = body if track in changed or not self._is_stale(track) else track.body
            self._entries[track.id] = _Entry(
                track, heading, body, geometric[track.id], item, boxed, track.body, track.scores
            )

    def _named(
        self, item: SceneObject, track: Track, geometric: Mapping[str, float]
    ) -> SceneObject:
        scores = fused(track.scores, track.existence.mean_score, geometric, self._classes)
        scores = {name: round(p, SCORE_DECIMALS) for name, p in scores.items()}
        return replace(item, label=None, label_scores=scores, points=None)


def _alike(old: Mapping[str, float], new: Mapping[str, float]) -> bool:
    return all(abs(old.get(label, 0) - new.get(label, 0)) < SAME_SCORE for label in {*old, *new})
