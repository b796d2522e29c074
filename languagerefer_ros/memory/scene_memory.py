"""Partial and faulty views, weighed into lasting objects."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from languagerefer_ros.memory import loop_closure
from languagerefer_ros.memory.absence import absence
from languagerefer_ros.memory.association import Association, associate, likeness, nearby
from languagerefer_ros.memory.existence import TypicalScore
from languagerefer_ros.memory.floor import Floor
from languagerefer_ros.memory.loop_closure import NEGLIGIBLE, RECENT, TOLERATED, shift
from languagerefer_ros.memory.merging import duplicates
from languagerefer_ros.memory.parts import with_parts_joined
from languagerefer_ros.memory.registration import correction
from languagerefer_ros.memory.sighting import Sighting, View
from languagerefer_ros.memory.track import Track
from languagerefer_ros.memory.visibility import FieldOfView, Visibility
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import SceneObject

FRESH_VIEW = 0.2  # seconds; a view that follows sooner repeats the last one's errors
UNSTAMPED_STEP = 0.1  # seconds between views whose stamps tell nothing
LEAST_ABSENCE = 0.5  # seconds, so that a fast detector's flicker forgets nothing
PERSON_LIFETIME = 10.0
PERSON_SCORE = 0.3  # from which an object is taken to walk about
MOST_CANDIDATES = 400  # tracks that are kept without being believed
MOST_NEIGHBOURS = 64
SAME_FIND = 0.67  # the likeness from which a found object is a remembered one: half of its box
LEVER = 3.0  # metres from the robot at which a turn of the map is measured


def is_passer_by(item: SceneObject) -> bool:
    """A person whom the robot saw, and who will be gone by the time a scene is loaded."""
    return not item.is_users and item.names.get("person", 0) > PERSON_SCORE


@dataclass
class _Source:
    """What has been learned about one sensor and its detector."""

    field_of_view: FieldOfView = field(default_factory=FieldOfView)
    typical_score: TypicalScore = field(default_factory=TypicalScore)
    floor: Floor = field(default_factory=Floor)
    has_background: bool = False
    last_time: float = -math.inf
    first_tracks: list[Track] = field(default_factory=list)  # believed until a second view comes


class SceneMemory:
    def __init__(self, max_objects: int) -> None:
        self._tracks: dict[str, Track] = {}  # candidates too
        self._max_objects = max_objects
        self._sources: dict[str, _Source] = defaultdict(_Source)
        self._odometry: Array | None = None
        self._last_id = 0
        self._time, self._stamp = 0.0, math.nan  # our own time never runs backwards

    @property
    def tracks(self) -> dict[str, Track]:
        """Those that the evidence supports."""
        return {name: t for name, t in self._tracks.items() if t.existence.is_believed}

    def reset(self, objects: Iterable[SceneObject] = ()) -> None:
        self._tracks = {item.id: Track.of(item) for item in objects if not is_passer_by(item)}
        self._sources.clear()
        together = frozenset(track.id for track in self._tracks.values() if not track.pinned)
        for track in self._tracks.values():
            track.co_visible = together

    def edit(self, objects: Iterable[SceneObject], removed: Iterable[str]) -> None:
        """Take a person's changes, and leave the rest as it is."""
        for object_id in removed:
            self._tracks.pop(object_id, None)
        self._tracks |= {item.id: Track.of(item) for item in objects if not is_passer_by(item)}

    def add_found(self, item: SceneObject) -> None:
        """Believe an object that was voted on elsewhere. If it is known, it is renamed."""
        found = Track.of(item)
        tracks = list(self.tracks.values())
        same = max(tracks, key=lambda track: likeness(found.body, track.body), default=None)
        if same is None or likeness(found.body, same.body) < SAME_FIND:
            found = Track.of(replace(item, id=self._new_id("")))
            self._tracks[found.id] = found
        elif not same.pinned:
            self._tracks[same.id] = same.renamed(item)

    def add(self, view: View) -> None:
        self._advance(view.stamp)
        if view.odometry is not None and view.viewer is not None:
            self.follow_odometry(view.odometry, view.viewer)
        loop_closure.resolve(list(self._tracks.values()), view.sightings)
        source = self._sources[view.sensor_name]
        # A source that has sent background once would send it whenever there is depth.
        source.has_background = source.has_background or view.has_background
        view = replace(view, has_background=source.has_background)
        view = with_parts_joined(source.floor.stripped(view))
        visibility = self._registered(view, source.field_of_view)
        tracks = self._in_reach(visibility)
        shown = visibility.at_each([track.body.probes for track in tracks])
        association = associate(visibility.view.sightings, tracks, shown)
        seen = [
            tracks[association.matches[number]]
            if number in association.matches
            else self._begin(sighting)
            for number, sighting in enumerate(visibility.view.sightings)
        ]
        visibility.present = frozenset(track.id for track in seen)
        self._weigh(
            visibility, source, seen, association.agreeing, dict(zip(tracks, shown, strict=True))
        )
        self._merge(seen, tracks, association)
        self._forget()

    def follow_odometry(self, odometry: Array, viewer: Array) -> bool:
        """Take the poses of the odometry frame and the robot. True if the map has jumped."""
        if self._odometry is None:
            self._odometry = odometry
        motion = odometry @ np.linalg.inv(self._odometry)
        places = viewer[:3, 3] + LEVER * np.array([[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0]])
        distance = max(shift(motion, place) for place in places)
        if distance < NEGLIGIBLE:
            return False
        # Less than a jump is the everyday work of a localiser, which leaves the map as it is.
        self._odometry, is_jump = odometry, distance > TOLERATED
        for track in self._tracks.values():
            if is_jump or track.has_jumped or self._is_recent(track):
                loop_closure.note_shift(track, motion, is_jump=is_jump)
            else:
                track.settle_place()
        return is_jump

    def _advance(self, stamp: float) -> None:
        step = stamp - self._stamp
        self._time += step if 0 < step < math.inf and self._stamp else UNSTAMPED_STEP
        self._stamp = stamp

    def _is_recent(self, track: Track) -> bool:
        return self._time - track.last_seen < RECENT

    def _registered(self, view: View, field_of_view: FieldOfView) -> Visibility:
        """The view, less the error in its pose."""
        visibility = Visibility(view, field_of_view)
        motion = correction(visibility, self._in_reach(visibility))
        if motion is None:
            return visibility
        center = np.mean([seen.body.center for seen in view.sightings], axis=0)
        if shift(motion, center) <= TOLERATED:
            return Visibility(view.moved(motion), field_of_view)
        # The map has jumped, and TF did not show it.
        tracks, jump = list(self._tracks.values()), np.linalg.inv(motion)
        bodies = [seen.body for seen in view.moved(motion).sightings]
        in_view = {j for _, j in nearby(bodies, [track.body for track in tracks], 0.0)}
        for j, track in enumerate(tracks):
            if j in in_view or self._is_recent(track):
                track.move(jump)
            else:
                loop_closure.note_shift(track, jump, is_jump=True)
        return visibility

    def _in_reach(self, visibility: Visibility) -> list[Track]:
        tracks = list(self._tracks.values())
        bounds = np.array([track.body.bounds for track in tracks]).reshape(-1, 2, 3)
        return [tracks[row] for row in np.flatnonzero(visibility.may_show(bounds)).tolist()]

    def _begin(self, sighting: Sighting) -> Track:
        track = Track(self._new_id(sighting.id), sighting.body)
        self._tracks[track.id] = track
        return track

    def _new_id(self, name: str) -> str:
        """The detector's id if that was never used, or else the next number."""
        if name.isdecimal() and len(name) < 10 and int(name) > self._last_id:
            self._last_id = int(name)
        elif name.isdecimal() and self._last_id:
            name = ""
        while not name or name in self._tracks:
            self._last_id += 1
            name = str(self._last_id)
        return name

    def _weigh(
        self,
        visibility: Visibility,
        source: _Source,
        seen: Sequence[Track],
        agreeing: frozenset[int],
        shown: dict[Track, Array],
    ) -> None:
        """Count the view for the tracks that it has, and against those that it should have had."""
        view, is_first = visibility.view, source.last_time == -math.inf
        weight = min(1.0, (self._time - source.last_time) / FRESH_VIEW)
        for sighting in view.sightings:
            if sighting.scores:
                source.typical_score.add(sighting.score)
        typical_score = source.typical_score.value
        for track in source.first_tracks:
            track.existence.judge(typical_score)
        source.last_time, source.first_tracks = self._time, list(seen) if is_first else []
        for track, at_probes in shown.items():
            if track.id in visibility.present or track.pinned:
                continue
            if lack := absence(track, visibility, at_probes):
                track.missed_from = view.sensor
                track.existence.miss(lack, weight)
                track.existence.judge(typical_score)
        for number, (track, sighting) in enumerate(zip(seen, view.sightings, strict=True)):
            track.existence.detect(sighting.score, weight)
            track.see(visibility, number, self._time, agrees=number in agreeing)
            track.co_visible = visibility.present
            if not track.pinned:
                track.existence.judge(typical_score, at_once=is_first or visibility.is_whole_scene)

    def _merge(
        self, seen: Sequence[Track], tracks: Sequence[Track], association: Association
    ) -> None:
        """Of two tracks of one object, the one that people may know keeps its id."""
        for pair in duplicates(seen, tracks, association):
            if all(track.id in self._tracks for track in pair):
                kept, other = sorted(pair, key=_standing, reverse=True)
                if not other.pinned:
                    kept.absorb(self._tracks.pop(other.id))

    def _forget(self) -> None:
        free = []
        for track in [track for track in self._tracks.values() if not track.pinned]:
            unseen_for = self._time - track.last_seen
            is_person = "person" in track.votes and track.scores["person"] > PERSON_SCORE
            if (is_person and unseen_for > PERSON_LIFETIME) or (
                track.existence.is_gone and unseen_for >= LEAST_ABSENCE
            ):
                del self._tracks[track.id]
            else:
                free.append(track)
        believed = [track for track in free if track.existence.is_believed]
        self._drop_least_seen(believed, len(self.tracks) - self._max_objects)
        candidates = [track for track in free if not track.existence.is_believed]
        self._drop_least_seen(candidates, len(candidates) - MOST_CANDIDATES)
        for track in self._tracks.values():
            if len(track.separations) > MOST_NEIGHBOURS:
                known = {name: n for name, n in track.separations.items() if name in self._tracks}
                track.separations = Counter(known)

    def _drop_least_seen(self, tracks: Sequence[Track], count: int) -> None:
        if count > 0:
            ranked = sorted(tracks, key=lambda t: (min(t.existence.detections, 3), t.last_seen))
            for track in ranked[:count]:
                del self._tracks[track.id]


def _standing(track: Track) -> tuple[bool, bool, bool, int]:
    existence = track.existence
    return bool(track.pinned), bool(track.loaded), existence.is_believed, existence.detections
