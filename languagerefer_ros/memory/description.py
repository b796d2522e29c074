"""A track as a scene's object."""

from __future__ import annotations

import math

import numpy as np

from languagerefer_ros.memory.sighting import Body, Box
from languagerefer_ros.memory.track import Track
from languagerefer_ros.scene.objects import SceneObject

UNMOVED = 0.1  # metres within which a loaded object keeps its front
ALIGNED = 0.1  # the sine of twice the angle within which a box lies along the room's axes
TIGHTER = 0.9  # of a detector's footprint, below which the points' own box is better


def described(track: Track, heading: float) -> SceneObject:
    """In a room with this heading, and with the detector's labels alone."""
    if track.pinned:
        return track.pinned
    body, loaded = track.body, track.loaded
    box = _best_box(body, heading)
    color, front_yaw = body.color, None
    if loaded:
        color = np.array(loaded.color) if color is None and loaded.color else color
        front_yaw = loaded.front_yaw if math.dist(loaded.center, box.center) < UNMOVED else None
    return SceneObject(
        track.id,
        tuple(box.center),
        tuple(box.size),
        box.yaw,
        label_scores=track.scores or (loaded.label_scores if loaded else None),
        color=None if color is None else tuple(color),
        front_yaw=front_yaw,
        points=None if body.points is None else body.cloud,
    )


def _best_box(body: Body, heading: float) -> Box:
    if body.box is None:
        return Box.around(body.cloud, heading)
    if body.points is None or abs(math.sin(2 * (body.box.yaw - heading))) < ALIGNED:
        return body.box
    # A detector that keeps to the map's axes draws loose boxes in a room that does not.
    fitted = Box.around(body.points, heading)
    return fitted if fitted.size[:2].prod() < TIGHTER * body.box.size[:2].prod() else body.box
