"""Putting a view whose pose is a little off back on what is remembered."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree

from languagerefer_ros.memory.association import nearby
from languagerefer_ros.memory.loop_closure import TOLERATED
from languagerefer_ros.memory.range_image import BACKGROUND, EMPTY, RangeImage
from languagerefer_ros.memory.track import Track
from languagerefer_ros.memory.visibility import Visibility
from languagerefer_ros.scene import rigid
from languagerefer_ros.scene.geometry import Array, evenly

MAX_CORRECTION = 0.8  # metres that a view may be out of place
MOST_SIGHTINGS, PROBES = 24, 16  # that are aligned, and points of each
FIT_SIGMA = 0.05  # metres, of the Gaussian by which a point's distance becomes its fit
GOOD_FIT, FAIR_FIT, FIT_CHANGE = 0.85, 0.4, 0.15
GAINS_A_LOSS = 3  # sightings that must fit better for each that fits worse
SAME_HEIGHT = 0.1  # metres
ICP_REACHES = (0.3, 0.3, 0.2, 0.2, 0.15, 0.12, 0.1, 0.08, 0.06, 0.06, 0.05, 0.05)  # metres
LEAST_CONFLICT = 0.02  # of the remembered points in view; noise has fewer seen through
LEAST_GAIN = 0.1  # of the remembered points on which a view's depth lies


def correction(visibility: Visibility, tracks: Sequence[Track]) -> Array | None:
    """The motion that puts a view with a wrong pose back on what is remembered, if there is one.

    A large one needs several objects to agree, or the next chair in a row would pass for this one.
    """
    new = [seen.body for seen in visibility.view.sightings]
    old = [track.body for track in tracks if track.existence.is_believed]
    pairs = nearby(new, old, MAX_CORRECTION / 2)
    if not pairs:
        return None
    remembered = np.concatenate([body.few_probes for body in old])
    image = visibility.image
    if image and visibility.view.has_background and not _conflicts(image.at(remembered)):
        return None
    new = [new[i] for i in evenly(np.unique([i for i, _ in pairs]), MOST_SIGHTINGS)]
    pairs = nearby(new, old, MAX_CORRECTION / 2)
    probes = np.array([np.resize(evenly(body.cloud, PROBES), (PROBES, 3)) for body in new])
    tree = KDTree(
        np.concatenate([old[j].cloud for j in {j for _, j in pairs}]),
        32,
        balanced_tree=False,
        compact_nodes=False,
    )

    def fit(motion: Array) -> Array:
        """How well each sighting lies on something remembered, from 0 to 1."""
        distances = tree.query(rigid.apply(motion, probes), distance_upper_bound=4 * FIT_SIGMA)[0]
        return np.exp(-((distances / FIT_SIGMA) ** 2)).mean(axis=1)

    as_given = fit(np.eye(4))
    if np.quantile(as_given, 0.6) > GOOD_FIT:
        return None
    shifts = [
        new[i].bounds.mean(axis=0) - old[j].bounds.mean(axis=0)
        for i, j in pairs
        if new[i].has_size_of(old[j])
    ]
    guesses = [
        rigid.planar(-x, -y)
        for x, y, z in shifts
        if math.hypot(x, y) < MAX_CORRECTION and abs(z) < SAME_HEIGHT
    ]
    starts = [np.eye(4), *sorted(guesses[:MOST_SIGHTINGS], key=lambda guess: -fit(guess).sum())[:2]]
    motion = max(
        (_settled(start, probes.reshape(-1, 3), tree) for start in starts),
        key=lambda m: fit(m).sum(),
    )
    corrected = fit(motion)
    gained, lost = (
        (corrected > as_given + FIT_CHANGE).sum(),
        (corrected < as_given - FIT_CHANGE).sum(),
    )
    distance = np.linalg.norm(rigid.apply(motion, probes) - probes, axis=-1).mean()
    # One object that is out of place has more likely been moved.
    needed = 2 if distance < TOLERATED else 3
    agreeing = ((corrected > as_given + FIT_CHANGE) & (corrected > FAIR_FIT)).sum()
    if distance >= MAX_CORRECTION or agreeing < needed or gained <= GAINS_A_LOSS * lost:
        return None
    return motion if _depth_agrees(image, motion, remembered) else None


def _conflicts(shown: Array) -> bool:
    """Whether the view sees through more of what is remembered than noise would explain."""
    return bool(np.sum(shown == EMPTY) >= LEAST_CONFLICT * np.sum(shown >= EMPTY))


def _depth_agrees(image: RangeImage | None, motion: Array, remembered: Array) -> bool:
    """Faulty masks can fit a wrong motion. The depth as a whole must then fit better too."""
    if image is None:
        return True
    before, after = (
        np.sum(shown >= BACKGROUND) - np.sum(shown == EMPTY)
        for shown in (image.at(remembered), image.moved(motion).at(remembered))
    )
    return bool(after - before > LEAST_GAIN * abs(after))


def _settled(motion: Array, points: Array, tree: KDTree) -> Array:
    """Iterative closest points in the plane, trusting ever nearer pairs."""
    for reach in ICP_REACHES:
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
