"""Which remembered object each sighting is. Geometry decides, since ids may mean nothing."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from languagerefer_ros.memory.config import CONFIG
from languagerefer_ros.memory.range_image import BACKGROUND, EMPTY
from languagerefer_ros.memory.sighting import Body, Sighting
from languagerefer_ros.memory.track import Track
from languagerefer_ros.memory.visibility import BOX_MARGIN
from languagerefer_ros.scene.geometry import Array

PADDING = 0.06  # metres around bounds, so that flat things have a volume
# The parts of two boxes' likeness: the one lies in the other, the other in the one, and their IoU.
PART_WEIGHT, WHOLE_WEIGHT, IOU_WEIGHT = 0.35, 0.25, 0.4
LEAST_PART_VOLUME = 0.25  # of the larger box; less is more often a pillow than a sofa's corner
LEAST_SURE_PART_VOLUME = 0.08  # the same for a sure mask; less is a shoe on the floor
STRAY_SHARE = 0.03  # of a track's points, which a view may see through by noise alone
BOXES_AFTER_SURFACES = 0.1  # so that a match of boxes yields to any match of surfaces


@dataclass(frozen=True, eq=False)
class Association:
    """Arrays are sightings x tracks."""

    matches: dict[int, int]  # the track of each sighting that has one
    cover: Array  # the share of the track's visible part that lies in the sighting
    overlap: Array  # their IoU, over what both have had in view
    agreeing: frozenset[int]  # the sightings that show their tracks much as they are remembered


def associate(
    sightings: Sequence[Sighting], tracks: Sequence[Track], shown: Sequence[Array]
) -> Association:
    """`shown` holds what the view shows at each track's probes."""
    cover, overlap, scores = np.zeros((3, len(sightings), len(tracks)), np.float32)
    for j, at_probes in enumerate(shown):
        inside = np.bincount(at_probes[at_probes >= 0], minlength=len(sightings))
        cover[:, j] = _share_of_seen(inside, int(np.sum(at_probes >= BACKGROUND)), len(at_probes))
    bodies = [track.body for track in tracks]
    for i, j in nearby([seen.body for seen in sightings], bodies, PADDING):
        new, old = sightings[i].body, bodies[j]
        has_surfaces = new.points is not None and old.points is not None
        if has_surfaces and cover[i, j] >= CONFIG.least_match:  # no IoU exceeds the cover
            overlap[i, j] = _surface_iou(new, tracks[j], float(cover[i, j]))
        agreement = label_cosine(sightings[i].names, tracks[j].votes)
        label_factor = 1 - CONFIG.label_weight * (1 - agreement)
        scores[i, j] = overlap[i, j] * label_factor - CONFIG.least_match
        if not has_surfaces:
            overlap[i, j] = likeness(new, old)
            scores[i, j] = overlap[i, j] * label_factor - CONFIG.least_likeness
        elif scores[i, j] <= 0 and (old.box is not None or agreement >= CONFIG.same_label):
            # The front and the back of a chair share no surface, nor do two places of a walker.
            # A sure segmenter would have shown the whole too, had this been another thing on it.
            is_sure = sightings[i].score >= CONFIG.sure_score
            least = CONFIG.least_sure_likeness if is_sure else CONFIG.least_unsure_likeness
            least = CONFIG.least_likeness if old.box else least
            alike = likeness(new, old, is_sure=is_sure) * label_factor
            scores[i, j] = BOXES_AFTER_SURFACES * (alike - least)
    rows, columns = linear_sum_assignment(scores.clip(min=0), maximize=True)
    matches = {int(i): int(j) for i, j in zip(rows, columns, strict=True) if scores[i, j] > 0}
    agreeing = frozenset(
        i
        for i, j in matches.items()
        if overlap[i, j] > CONFIG.same_shape and np.mean(shown[j] == EMPTY) < STRAY_SHARE
    )
    return Association(matches, cover, overlap, agreeing)


def _share_of_seen(inside: Array, seen: int, total: int) -> Array:
    """What was not seen counts a little, or a shared edge would pass for a perfect match."""
    return np.asarray(inside / (seen + CONFIG.unseen_weight * (total - seen)))


def _surface_iou(new: Body, track: Track, recall: float) -> float:
    """Over what this view shows of the track, and what the track's views showed of the sighting."""
    probes = new.few_probes
    inside = track.body.touches(probes)
    if inside.mean() < CONFIG.least_match * CONFIG.unseen_weight:  # no match, whatever the rest is
        return 0.0
    outside = track.was_seen_apart(probes[~inside]).sum() if not inside.all() else 0
    precision = _share_of_seen(inside.sum(), inside.sum() + outside, len(probes))
    return float(1 / (1 / recall + 1 / precision - 1))


def label_cosine(first: Mapping[str, float], second: Mapping[str, float]) -> float:
    """From 0 to 1. Without labels, nothing speaks against a match."""
    if not first or not second:
        return 1.0
    product = sum(score * second.get(label, 0.0) for label, score in first.items())
    return product / (math.hypot(*first.values()) * math.hypot(*second.values()))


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


def likeness(new: Body, old: Body, *, is_sure: bool = False) -> float:
    """Of their boxes, from 0 to 1. A part is like the whole, but less so than the whole is."""
    (new_low, new_high), (old_low, old_high) = new.bounds, old.bounds
    common = np.minimum(new_high, old_high) - np.maximum(new_low, old_low)
    sizes = np.array([common, new_high - new_low, old_high - old_low]) + 2 * PADDING
    shared, *volumes = sizes.clip(min=0).prod(axis=1).tolist()
    if shared < 0.05 * min(volumes):
        return 0.0
    iou = shared / (sum(volumes) - shared)
    lesser, greater = sorted([_share_in_box(new, old), _share_in_box(old, new)])
    least_volume = LEAST_SURE_PART_VOLUME if is_sure else LEAST_PART_VOLUME
    part = greater**2 * min(1.0, min(volumes) / max(volumes) / least_volume)
    return float(PART_WEIGHT * part + WHOLE_WEIGHT * lesser + IOU_WEIGHT * iou)


def _share_in_box(body: Body, other: Body) -> float:
    inside = (other.box.holds if other.box else other.spans)(body.probes, BOX_MARGIN)
    return np.count_nonzero(inside) / len(inside)
