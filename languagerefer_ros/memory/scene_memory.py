"""Partial views, merged into lasting objects."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from languagerefer_ros.memory.association import (
    associate,
    contradicts,
    correction,
    likeness,
    nearby,
)
from languagerefer_ros.memory.sighting import Sighting, View
from languagerefer_ros.memory.track import Track
from languagerefer_ros.memory.visibility import FieldOfView, Visibility
from languagerefer_ros.scene import rigid
from languagerefer_ros.scene.objects import SceneObject

RECENT = 60.0  # seconds over which odometry is trusted to keep objects together
LEAST_ABSENCE = 0.5  # seconds, so that a fast detector's flicker forgets nothing
PERSON_LIFETIME = 10.0
PERSON_SCORE = 0.3  # from which an object is taken to walk about
DRIFT = 0.35  # metres; a view that is out by more shows that the map frame itself has jumped


def is_passer_by(item: SceneObject) -> bool:
    """A person whom the robot saw, and who will be gone by the time a scene is loaded."""
    return not item.is_users and item.names.get("person", 0) > PERSON_SCORE


class SceneMemory:
    def __init__(self, max_objects: int) -> None:
        self.tracks: dict[str, Track] = {}
        self._max_objects = max_objects
        self._fields: dict[str, FieldOfView] = defaultdict(FieldOfView.empty)
        self._last_id = 0
        self._time, self._stamp = 0.0, math.nan  # our own time never runs backwards

    def reset(self, objects: Iterable[SceneObject] = ()) -> None:
        self.tracks = {item.id: Track.of(item) for item in objects if not is_passer_by(item)}
        company = frozenset(track.id for track in self.tracks.values() if not track.pinned)
        for track in self.tracks.values():
            track.company = company

    def edit(self, objects: Iterable[SceneObject], removed: Iterable[str]) -> None:
        """Take a person's changes, and leave the rest as it is."""
        for object_id in removed:
            self.tracks.pop(object_id, None)
        self.tracks |= {item.id: Track.of(item) for item in objects if not is_passer_by(item)}

    def add(self, view: View) -> None:
        step = view.stamp - self._stamp
        self._time, self._stamp = self._time + (step if 0 < step < RECENT else 0.1), view.stamp
        self._follow_odometry(view)
        view = self._registered(view)
        tracks = list(self.tracks.values())
        matches, _ = associate(view.sightings, tracks, [track.body for track in tracks])
        seen = [
            tracks[matches[i]] if i in matches else self._begin(s)
            for i, s in enumerate(view.sightings)
        ]
        present = frozenset(track.id for track in seen)
        visibility = Visibility(view, self._fields[view.sensor_name])
        for track, sighting in zip(seen, view.sightings, strict=True):
            track.see(sighting, view, self._time, visibility.absence(track, present))
            track.company = present
        self._note_distinct(seen)
        self._merge_parts(view.sightings, seen, [t for t in tracks if t.id not in present])
        self._forget(visibility, present)

    def _begin(self, sighting: Sighting) -> Track:
        """A track with the detector's id if that was never used, or else with the next number."""
        name = sighting.id
        if name.isdecimal() and len(name) < 10 and int(name) > self._last_id:
            self._last_id = int(name)
        elif name.isdecimal() and self._last_id:
            name = ""
        while not name or name in self.tracks:
            self._last_id += 1
            name = str(self._last_id)
        self.tracks[name] = Track(name, sighting.body)
        return self.tracks[name]

    def _follow_odometry(self, view: View) -> None:
        """When the map frame jumps, objects either were misplaced and go along, or stay put."""
        tracks = list(self.tracks.values())
        drifts = [track.drift(view) for track in tracks]
        if all(drift is None for drift in drifts) or not view.sightings:
            return
        centre = view.sightings[0].body.bounds.mean(axis=0)
        near = [
            (track, drift)
            for track, drift in zip(tracks, drifts, strict=True)
            if drift is not None and math.dist(track.body.bounds.mean(axis=0), centre) < 15
        ]
        shifted = [track for track, _ in near]
        _, staying = associate(view.sightings, shifted, [track.body for track in shifted])
        matches, going = associate(
            view.sightings, shifted, [t.body.moved(drift) for t, drift in near]
        )
        for index, (track, drift) in enumerate(near):
            recent = self._time - track.last_seen < RECENT
            if going > staying + 0.1 and (recent or index in matches.values()):
                track.move(drift, view)
            elif staying > going + 0.1 and recent:
                track.odometry = view.odometry

    def _registered(self, view: View) -> View:
        """The view, less the error in its pose."""
        motion = correction(view.sightings, list(self.tracks.values()))
        if motion is None:
            return view
        centre = np.mean([seen.body.bounds for seen in view.sightings], axis=(0, 1))
        if math.dist(rigid.apply(motion, centre), centre) <= DRIFT:
            return view.moved(motion)
        tracks = list(self.tracks.values())
        shown = nearby(
            [s.body for s in view.moved(motion).sightings], [t.body for t in tracks], 0.0
        )
        recent = {j for j, track in enumerate(tracks) if self._time - track.last_seen < RECENT}
        for index in recent | {j for _, j in shown}:
            tracks[index].move(np.linalg.inv(motion), view)
        return view

    def _note_distinct(self, seen: Sequence[Track]) -> None:
        """Neighbours that one frame shows as two objects are two, however close."""
        bodies = [track.body for track in seen]
        for i, j in nearby(bodies, bodies, 0.3):
            seen[i].distinct[seen[j].id] = min(seen[i].distinct[seen[j].id] + 4, 24)

    def _merge_parts(
        self, sightings: Sequence[Sighting], seen: Sequence[Track], unseen: Sequence[Track]
    ) -> None:
        """Two ends of a sofa, first seen apart, become one when a view shows both."""
        for i, j in nearby([s.body for s in sightings], [track.body for track in unseen], 0.05):
            whole, part, body = seen[i], unseen[j], sightings[i].body
            if part.pinned or part.id not in self.tracks or contradicts(sightings[i], part):
                continue
            if likeness(body, part.body) < 0.3:
                continue
            if part.distinct[whole.id] > 0:
                part.distinct[whole.id] -= 1
            else:
                whole.absorb(self.tracks.pop(part.id))

    def _forget(self, visibility: Visibility, present: frozenset[str]) -> None:
        free = [track for track in self.tracks.values() if not track.pinned]
        for track in free:
            if track.id in present:
                continue
            track.doubt += visibility.absence(track, present).doubt()
            absence = self._time - track.last_seen
            walked_off = track.scores.get("person", 0) > PERSON_SCORE and absence > PERSON_LIFETIME
            if walked_off or (track.doubt > 0.999 and absence >= LEAST_ABSENCE):
                del self.tracks[track.id]
        if (excess := len(self.tracks) - self._max_objects) > 0:
            free = [track for track in free if track.id in self.tracks]
            for track in sorted(free, key=lambda t: (min(t.hits, 3), t.last_seen))[:excess]:
                del self.tracks[track.id]
        for track in self.tracks.values():
            if len(track.distinct) > 64:
                track.distinct = Counter(
                    {i: n for i, n in track.distinct.items() if i in self.tracks}
                )
