"""Which remembered object each sighting is. Geometry decides, since ids may mean nothing."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial import KDTree

from languagerefer_ros.memory.sighting import MOST_TOLERANCE, Body, Sighting
from languagerefer_ros.memory.track import Track
from languagerefer_ros.scene import rigid
from languagerefer_ros.scene.geometry import Array, evenly

SAME = 0.3  # the least likeness of one object to itself
PADDING = 0.06
MAX_CORRECTION = 0.8  # metres that a view may be out of place


def nearby(bodies: Sequence[Body], others: Sequence[Body], margin: float) -> list[tuple[int, int]]:
    """Pairs whose bounds come within `margin` of each other."""
    if not others:
        return []
    low, high = np.array([other.bounds for other in others]).transpose(1, 0, 2)
    return [
        (i, int(j))
        for i, body in enumerate(bodies)
        for j in np.flatnonzero(
            ((low < body.bounds[1] + margin) & (high > body.bounds[0] - margin)).all(axis=1)
        )
    ]


def likeness(new: Body, old: Body) -> float:
    """From 0 to 1. A part of something is like the whole, but less so than the whole is."""
    (new_low, new_high), (old_low, old_high) = new.bounds, old.bounds
    common = np.minimum(new_high, old_high) - np.maximum(new_low, old_low)
    sizes = np.array([common, new_high - new_low, old_high - old_low]) + 2 * PADDING
    shared, *volumes = sizes.clip(min=0).prod(axis=1).tolist()
    overlap, within = shared / (sum(volumes) - shared), shared / min(volumes)
    if within < 0.05:
        return 0.0
    if new.points is None or old.points is None:
        lesser, greater = sorted([_share_in_box(new, old), _share_in_box(old, new)])
        # A box inside a far larger one is a pillow on a sofa more often than a glimpse of the sofa.
        part = greater * min(1.0, min(volumes) / max(volumes) * 4)
        return 0.35 * part * greater + 0.25 * lesser + 0.4 * overlap

    def fit(share: Callable[[Body, Body], float]) -> float:
        lesser, greater = sorted([share(new, old), share(old, new)])
        return 0.4 * greater + 0.15 * lesser + 0.3 * overlap + 0.15 * within

    if fit(_share_near) < SAME:  # most neighbours end here, before any tree is searched
        return 0.0
    score = fit(_share_touching)
    if new.color is not None and old.color is not None:
        score -= 0.15 * min(1.0, math.dist(new.color, old.color) / 80)
    return float(score)


def _share(hits: Array) -> float:
    return np.count_nonzero(hits) / len(hits)


def _share_touching(body: Body, other: Body) -> float:
    return _share(other.touches(body.few_probes))


def _share_near(body: Body, other: Body) -> float:
    return _share(other.spans(body.few_probes, MOST_TOLERANCE))


def _share_in_box(body: Body, other: Body) -> float:
    return _share((other.box.holds if other.box else other.spans)(body.probes, 0.05))


def contradicts(sighting: Sighting, track: Track) -> bool:
    """Whether the detector has never called the track what it calls the sighting."""
    return bool(sighting.scores and track.votes and not track.votes.keys() & sighting.scores.keys())


def associate(
    sightings: Sequence[Sighting], tracks: Sequence[Track], bodies: Sequence[Body]
) -> tuple[dict[int, int], float]:
    """The track of each sighting that has one, and how well they fit in all."""
    scores = np.zeros((len(sightings), len(tracks)), np.float32)
    for i, j in nearby([seen.body for seen in sightings], bodies, PADDING):
        scores[i, j] = (
            likeness(sightings[i].body, bodies[j])
            - SAME
            - 0.25 * contradicts(sightings[i], tracks[j])
        )
    rows, columns = linear_sum_assignment(scores.clip(min=0), maximize=True)
    matches = {int(i): int(j) for i, j in zip(rows, columns, strict=True) if scores[i, j] > 0}
    return matches, float(sum(scores[i, j] for i, j in matches.items()))


def correction(sightings: Sequence[Sighting], tracks: Sequence[Track]) -> Array | None:
    """The motion that puts a view with a wrong pose back on what is remembered, if there is one.

    A large one needs several objects to agree, or the next chair in a row would pass for this one.
    """
    new, old = [seen.body for seen in sightings], [track.body for track in tracks]
    pairs = nearby(new, old, MAX_CORRECTION / 2)
    if not pairs:
        return None
    new = [new[i] for i in evenly(np.unique([i for i, _ in pairs]), 24)]
    pairs = nearby(new, old, MAX_CORRECTION / 2)
    probes = np.array([np.resize(evenly(body.cloud, 16), (16, 3)) for body in new])
    tree = KDTree(
        np.concatenate([old[j].cloud for j in {j for _, j in pairs}]),
        32,
        balanced_tree=False,
        compact_nodes=False,
    )

    def fit(motion: Array) -> Array:
        """How well each sighting lies on something remembered, from 0 to 1."""
        distances = tree.query(rigid.apply(motion, probes), distance_upper_bound=0.2)[0]
        return np.exp(-((distances / 0.05) ** 2)).mean(axis=1)

    as_given = fit(np.eye(4))
    if np.quantile(as_given, 0.6) > 0.85:
        return None
    shifts = [
        new[i].bounds.mean(axis=0) - old[j].bounds.mean(axis=0)
        for i, j in pairs
        if _same_size(new[i], old[j])
    ]
    guesses = [
        rigid.planar(-x, -y)
        for x, y, z in shifts
        if math.hypot(x, y) < MAX_CORRECTION and abs(z) < 0.1
    ]
    starts = [np.eye(4), *sorted(guesses[:24], key=lambda guess: -fit(guess).sum())[:2]]
    motion = max(
        (_settled(start, probes.reshape(-1, 3), tree) for start in starts),
        key=lambda m: fit(m).sum(),
    )
    corrected = fit(motion)
    gained, lost = (corrected > as_given + 0.15).sum(), (corrected < as_given - 0.15).sum()
    distance = np.linalg.norm(rigid.apply(motion, probes) - probes, axis=-1).mean()
    needed = 1 if distance < 0.2 else 2 if distance < 0.35 else 3
    agreeing = ((corrected > as_given + 0.15) & (corrected > 0.4)).sum()
    return (
        motion if distance < MAX_CORRECTION and agreeing >= needed and gained > 3 * lost else None
    )


def _same_size(new: Body, old: Body) -> bool:
    sizes = np.ptp([new.bounds, old.bounds], axis=1) + 0.2
    return bool((sizes.min(axis=0) > 0.75 * sizes.max(axis=0)).all())


def _settled(motion: Array, points: Array, tree: KDTree) -> Array:
    """Iterative closest points in the plane, trusting ever nearer pairs."""
    for reach in (0.3, 0.3, 0.2, 0.2, 0.15, 0.12, 0.1, 0.08, 0.06, 0.06, 0.05, 0.05):
        moved = rigid.apply(motion, points)
        distances, nearest = tree.query(moved, distance_upper_bound=reach)
        if (paired := distances < reach).sum() < 4:
            break
        source, target = moved[paired, :2] @ [1, 1j], tree.data[nearest[paired], :2] @ [1, 1j]
        # The constant holds the angle near zero where all points lie close together.
        turn = np.vdot(source - source.mean(), target - target.mean()) + 0.1 * paired.sum()
        shift = target.mean() - source.mean() * turn / abs(turn)
        motion = rigid.planar(shift.real, shift.imag, float(np.angle(turn))) @ motion
    return motion
