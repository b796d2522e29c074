"""Whether a scene from a file still fits the map: are its objects where it says they are?"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from languagerefer_ros.memory.range_image import EMPTY
from languagerefer_ros.memory.sighting import Box, Sighting, View
from languagerefer_ros.memory.visibility import FieldOfView, Visibility
from languagerefer_ros.scene.objects import STRUCTURE_LABELS, SceneObject, plain_name

LEAST_MISSING = 3  # objects; fewer may simply have been carried away
# In a wrong map most places are hidden or hold something else, so few are proven empty, and some
# objects are found by chance. In the right one, real frames showed none to be missing.
MISSING_PER_FOUND = 0.5
EMPTY_VIEWS = 2  # that show a place empty, before its object is missing
MARGIN = 0.25  # metres by which localisation may be off
WITHIN = 0.9  # of a sighting's points, which must lie in the box of its object
HEIGHT_MARGIN = 0.15  # metres between their tops; a wrong map does not change heights
CORE = 0.6  # of a box's sides: its edges touch the floor and the walls
SEEN_THROUGH = 0.3  # of that core, while depth shows nothing in the whole box
LEAST_PART = 0.4  # of an object's length, which a sighting of it must have
LEAST_DEPTH_POINTS = 5  # within a box: something is there, though the detector missed it
REACH = 8.0  # metres from the camera, past which depth proves nothing


class MapCheck:
    """It needs views and objects alone, and knows nothing of how they are remembered."""

    def __init__(self, loaded: Sequence[SceneObject] = ()) -> None:
        # Walls and floors would be found wherever the map lay.
        self._awaited = {item.id: item for item in loaded if item.name not in STRUCTURE_LABELS}
        self._found = 0
        self._empty_views: Counter[str] = Counter()
        self._unseen = {item.id for item in loaded}
        self._doubted_before = {item.id for item in loaded if item.unconfirmed}

    @property
    def has_changed(self) -> bool:
        """It turns false again if the objects turn up, as when localisation settles."""
        missing = sum(count >= EMPTY_VIEWS for count in self._empty_views.values())
        return missing >= LEAST_MISSING and missing > MISSING_PER_FOUND * self._found

    def marked(self, objects: Sequence[SceneObject]) -> list[SceneObject]:
        """The objects, `unconfirmed` where their place is in doubt."""
        doubted = self._unseen if self.has_changed else self._unseen & self._doubted_before
        return [
            item
            if item.unconfirmed == (item.id in doubted)
            else replace(item, unconfirmed=item.id in doubted)
            for item in objects
        ]

    def release(self, object_id: str) -> None:
        """Stop doubting an object, because a person has just said where it is."""
        self._unseen.discard(object_id)
        self._awaited.pop(object_id, None)

    def observe(self, view: View, remembered: Sequence[SceneObject]) -> None:
        """`remembered` are the objects as they stand, which may have moved since the loading."""
        unseen = [item for item in remembered if item.id in self._unseen]
        self._unseen = {item.id for item in unseen} - _shown(view, unseen)
        for object_id in _shown(view, list(self._awaited.values())):
            del self._awaited[object_id]
            del self._empty_views[object_id]
            self._found += 1
        if not (awaited := list(self._awaited.values())):
            return
        if view.sensor is not None and len(view.points):
            self._empty_views.update(_seen_through(view, awaited))
        else:
            self._empty_views.update(_passed_over(view, awaited))


def _box(item: SceneObject) -> Box:
    return Box(np.array(item.center), np.array(item.size), item.yaw)


def _shown(view: View, objects: Sequence[SceneObject]) -> set[str]:
    if not objects:
        return set()
    centres = np.array([item.center for item in objects])
    radii = np.linalg.norm([item.size for item in objects], axis=1) / 2 + MARGIN
    shown = set()
    for sighting in view.sightings:
        distances = np.linalg.norm(centres - sighting.body.bounds.mean(axis=0), axis=1)
        near = (objects[row] for row in np.flatnonzero(distances < radii).tolist())
        shown |= {item.id for item in near if _shows(sighting, item)}
    return shown


def _shows(sighting: Sighting, item: SceneObject) -> bool:
    label = max(sighting.scores, key=sighting.scores.__getitem__, default=None)
    if label and not item.is_users and plain_name(label) not in item.names:
        return False
    body = sighting.body
    return bool(
        body.length >= LEAST_PART * max(item.size)
        and abs(body.bounds[1, 2] - item.top) < HEIGHT_MARGIN
        and _box(item).holds(body.few_probes, MARGIN).mean() > WITHIN
    )


def _seen_through(view: View, objects: Sequence[SceneObject]) -> list[str]:
    """Those at whose place a depth camera shows nothing, and something behind."""
    assert view.sensor is not None
    offsets = np.array([item.center for item in objects]) - view.sensor[:3, 3]
    near = [
        objects[row] for row in np.flatnonzero(np.linalg.norm(offsets, axis=1) < REACH).tolist()
    ]
    if not near:
        return []
    image, empty = Visibility(view, FieldOfView()).image, []
    assert image is not None
    for item in near:
        core = Box(np.array(item.center), CORE * np.array(item.size), item.yaw)
        if np.mean(image.at(core.lattice) == EMPTY) > SEEN_THROUGH:
            off_the_floor = view.points[view.points[:, 2] > core.center[2] - core.size[2] / 2]
            if _box(item).holds(off_the_floor, 0.0).sum() < LEAST_DEPTH_POINTS:
                empty.append(item.id)
    return empty


def _passed_over(view: View, objects: Sequence[SceneObject]) -> list[str]:
    """Without lines of sight, what lies amid the sightings is taken to be in view.

    A person's objects do not count, since the detector may never have known them.
    """
    if not view.sightings:
        return []
    places = np.array([sighting.body.bounds.mean(axis=0)[:2] for sighting in view.sightings])
    centres = np.array([item.center[:2] for item in objects])
    amid = ((centres > places.min(axis=0)) & (centres < places.max(axis=0))).all(axis=1)
    return [objects[row].id for row in np.flatnonzero(amid).tolist() if not objects[row].is_users]
