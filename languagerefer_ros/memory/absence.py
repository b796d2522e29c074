"""What a view says against an object that it has no sighting of."""

from __future__ import annotations

import math

import numpy as np

from languagerefer_ros.memory.config import CONFIG
from languagerefer_ros.memory.existence import Absence
from languagerefer_ros.memory.range_image import EMPTY, NO_RETURN
from languagerefer_ros.memory.track import SAME_POSE, Track
from languagerefer_ros.memory.visibility import Visibility
from languagerefer_ros.scene import rigid
from languagerefer_ros.scene.geometry import Array

FARTHER = 1.5  # times an object's detection range, past which a detector may fairly miss it


def absence(track: Track, visibility: Visibility, shown: Array) -> Absence | None:
    """`shown` is what the view shows at the track's probes. None if that proves nothing."""
    sensor = visibility.view.sensor
    if sensor is None:
        if not track.would_be_reported(visibility, visibility.present):
            return None
        return Absence.LEFT_OUT if visibility.is_whole_scene else Absence.VACANT
    if np.mean(shown >= NO_RETURN) < CONFIG.partly_visible:
        return None
    empty, visible = float(np.mean(shown == EMPTY)), float(np.mean(shown >= EMPTY))
    if track.body.points is None and track.body.box and visibility.is_occupied(track.body.box):
        empty, visible = 0.0, visible - empty
    if empty > CONFIG.fully_visible:
        return Absence.SEEN_THROUGH
    is_vacant = empty + np.mean(shown == NO_RETURN) > CONFIG.fully_visible
    if is_vacant and track.would_be_reported(visibility, visibility.present):
        return Absence.VACANT
    is_near = math.dist(sensor[:3, 3], track.body.center) < FARTHER * track.detection_range
    if visible > CONFIG.fully_visible and is_near:
        return Absence.UNDETECTED
    # A robot that is parked with a poor view of something must not stare it away.
    if visible > CONFIG.partly_visible and _is_new_pose(sensor, track.missed_from):
        return Absence.UNDETECTED if is_near or not track.existence.is_believed else None
    return None


def _is_new_pose(sensor: Array, earlier: Array | None) -> bool:
    return earlier is None or max(rigid.difference(sensor, earlier)) > SAME_POSE
