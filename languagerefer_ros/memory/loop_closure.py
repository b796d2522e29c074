"""When the map frame jumps, each object either was misplaced and goes along, or stays put.

TF cannot tell which: closing a loop moves the end of a drive and leaves its start. So both places
are kept, and the next views decide.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from languagerefer_ros.memory.association import label_cosine, likeness, nearby
from languagerefer_ros.memory.config import CONFIG
from languagerefer_ros.memory.sighting import Body, Sighting
from languagerefer_ros.memory.track import Track
from languagerefer_ros.scene import rigid
from languagerefer_ros.scene.geometry import Array

NEGLIGIBLE = 0.08  # metres
TOLERATED = 0.35  # metres by which a place may be off, and a goal still be at its object
RECENT = 60.0  # seconds over which odometry is trusted to keep objects together
JUST_BEFORE = 5.0  # the same, on a drive whose odometry has proved to drift
LEAST_VOTE = 0.15  # the difference in likeness from which a sighting prefers one place


def shift(motion: Array, place: Array) -> float:
    return math.dist(motion[:3, :3] @ place + motion[:3, 3], place)


def is_in_doubt(track: Track) -> bool:
    motion = track.pending_motion
    return track.has_jumped and motion is not None and shift(motion, track.body.center) > TOLERATED


def note_shift(track: Track, motion: Array, *, is_jump: bool) -> None:
    """An object from a scene file that has not been seen belongs to the map, and stays."""
    if not track.pinned and track.last_seen > -math.inf:
        before = track.pending_motion
        track.pending_motion = motion if before is None else motion @ before
        track.has_jumped = track.has_jumped or is_jump


def resolve(tracks: Sequence[Track], sightings: Sequence[Sighting]) -> None:
    """Decide for the objects that the view shows, and for those that were seen along with them."""
    pending = [(t, t.pending_motion) for t in tracks if t.pending_motion is not None]
    if not pending or not sightings:
        return
    votes = _votes(pending, sightings)
    voters = np.flatnonzero(np.abs(votes) >= LEAST_VOTE)
    if not len(voters):
        return
    times = np.array([track.last_seen for track, _ in pending])
    is_unanimous = abs(votes[voters].sum()) > 0.5 * np.abs(votes[voters]).sum()
    span = RECENT if is_unanimous else JUST_BEFORE
    for (track, motion), time in zip(pending, times, strict=True):
        apart = np.abs(times[voters] - time)
        if apart.min() <= span:
            if votes[voters] @ np.exp(-apart / span) > 0:
                track.move(motion)
            track.settle_place()


def _votes(pending: Sequence[tuple[Track, Array]], sightings: Sequence[Sighting]) -> Array:
    """For each track, how much better it fits a sighting if it goes along."""
    seen = [sighting.body for sighting in sightings]
    centers = np.array([body.center for body in seen])

    def fit(track: Track, body: Body) -> float:
        fits = [
            likeness(seen[i], body)
            for _, i in nearby([body], seen, 0.0)
            if label_cosine(sightings[i].names, track.votes) >= CONFIG.same_label
        ]
        return max((value for value in fits if value >= CONFIG.least_likeness), default=0.0)

    votes = np.zeros(len(pending))
    for row, (track, motion) in enumerate(pending):
        places = np.array([track.body.center, rigid.apply(motion, track.body.center)])
        nearest = np.linalg.norm(centers[:, None] - places, axis=2).min()
        if track.existence.is_believed and nearest < track.body.length + TOLERATED:
            votes[row] = fit(track, track.body.moved(motion)) - fit(track, track.body)
    return votes
