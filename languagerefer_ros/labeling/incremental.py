"""Labels for a scene that keeps changing: only what changed is looked at again."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from languagerefer_ros.labeling.labeler import Labeler, Shape
from languagerefer_ros.memory.track import Track
from languagerefer_ros.rooms.division import REACH
from languagerefer_ros.scene.geometry import evenly
from languagerefer_ros.scene.objects import Scene, SceneObject
from languagerefer_ros.scene.occupancy import OccupancyMap
from languagerefer_ros.scene.room_frame import room_heading


class IncrementalLabeler:
    def __init__(self, labeler: Labeler) -> None:
        self._labeler = labeler
        self._shapes: dict[str, Shape] = {}
        self._headings: dict[str, float] = {}
        self._known: dict[str, tuple[SceneObject, SceneObject]] = {}  # as remembered, and labelled

    def label(
        self, tracks: Sequence[Track], floor_z: float | None, grid: OccupancyMap | None
    ) -> list[SceneObject]:
        """The tracks as labelled objects, without their points."""
        changed = np.array([not self._is_known(track) for track in tracks])
        if changed.any():
            places = np.array([track.body.bounds.mean(axis=0)[:2] for track in tracks])
            distances = KDTree(places[changed]).query(places)[0]
            near = [t for t, d in zip(tracks, distances, strict=True) if d < REACH]
            self._relabel(near, floor_z, grid)
        for forgotten in self._known.keys() - {track.id for track in tracks}:
            for table in (self._shapes, self._headings, self._known):
                table.pop(forgotten, None)
        return [self._known[track.id][1] for track in tracks]

    def _is_known(self, track: Track) -> bool:
        return track.id in self._known and self._known[track.id][0] is track.described(
            self._headings[track.id]
        )

    def _relabel(
        self, tracks: Sequence[Track], floor_z: float | None, grid: OccupancyMap | None
    ) -> None:
        """Changed shapes pass PointNet++ again; their neighbours only gain the new context."""
        heading = room_heading([evenly(track.body.cloud, 256)[:, :2] for track in tracks])
        objects = [track.described(heading) for track in tracks]
        labelled = self._labeler.label(
            Scene(objects, floor_z=floor_z, map=grid), self._shapes
        ).objects
        for track, item, result in zip(tracks, objects, labelled, strict=True):
            as_given = (track.pinned and item.label) or (track.loaded and item.points is None)
            self._headings[item.id] = heading
            self._known[item.id] = item, replace(item if as_given else result, points=None)
