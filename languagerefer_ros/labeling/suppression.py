"""Non-maximum suppression: a second box for one thing splits the grounder's confidence in two.

The memory merges tracks that share a surface. These share none, as the door and the side of a
refrigerator do, and only their fused labels show that they are one thing.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
from scipy.spatial import KDTree

from languagerefer_ros.language.names import related
from languagerefer_ros.memory.association import label_cosine
from languagerefer_ros.memory.config import CONFIG
from languagerefer_ros.memory.track import Track
from languagerefer_ros.scene.geometry import Array, extremes, turned
from languagerefer_ros.scene.objects import STRUCTURE_LABELS, SceneObject

SAME_BOX = 0.45  # the IoU from which two boxes are one thing, whatever their names
PART_OF = 0.5  # of the smaller box, which lies within a larger one of the same name
# Two that several views showed as two may be neighbours with loose boxes. Of those, one is a part
# only if it is small and well within the other, as a door is of a cabinet.
SEEN_APART, WITHIN, SMALL_PART = 2, 0.75, 0.25
LARGEST_FOOTPRINT = 9.0  # square metres, of a piece of furniture
PUBLISHED_LEAD = 1.5  # times its evidence, so that ids do not swap back and forth
PADDING = 0.05  # metres, so that flat things have a volume


def without_repeats(
    objects: Sequence[SceneObject], tracks: Sequence[Track], published: Collection[str]
) -> list[SceneObject]:
    """Of two that are one thing, the better supported stays, with the larger box.

    Objects that a person or a sure detector gave are never left out.
    """
    if all(_is_certain(track) for track in tracks):
        return list(objects)
    neighbours = _overlapping(np.array([track.body.bounds for track in tracks]))
    kept: dict[int, SceneObject] = {}
    for row in sorted(range(len(tracks)), key=lambda row: _standing(tracks[row], published))[::-1]:
        if _is_backdrop(objects[row]) and not _is_certain(tracks[row]):
            continue
        rivals = [] if _is_certain(tracks[row]) else [n for n in neighbours[row] if n in kept]
        for rival in rivals:
            seen_apart = tracks[row].separations[tracks[rival].id] >= SEEN_APART
            if joined := _joined(kept[rival], objects[row], seen_apart):
                if not _is_certain(tracks[rival]):
                    kept[rival] = joined
                break
        else:
            kept[row] = objects[row]
    return [kept[row] for row in sorted(kept)]


def _overlapping(bounds: Array) -> dict[int, set[int]]:
    """For each of N x 2 x 3 bounds, the rows of those whose middle it holds, or that hold its."""
    centers, half_sizes = bounds.mean(axis=1), np.ptp(bounds, axis=1) / 2 + 2 * PADDING
    near = KDTree(centers).query_ball_point(centers, half_sizes.max(axis=1), p=np.inf)
    rows, others = np.repeat(np.arange(len(near)), [*map(len, near)]), np.concatenate(near)
    holds = (np.abs(centers[others] - centers[rows]) <= half_sizes[rows]).all(axis=1)
    neighbours = defaultdict(set)
    for row, other in zip(rows[holds].tolist(), others[holds].tolist(), strict=True):
        neighbours[row].add(other)
        neighbours[other].add(row)
    return neighbours


def _is_backdrop(item: SceneObject) -> bool:
    """A mask of a room's walls and floor. Under a thing's name, its box would block the room."""
    return item.size[0] * item.size[1] > LARGEST_FOOTPRINT and item.name not in STRUCTURE_LABELS


def _is_certain(track: Track) -> bool:
    return bool(track.pinned or track.loaded) or track.existence.is_sure


def _standing(track: Track, published: Collection[str]) -> tuple[bool, float]:
    lead = PUBLISHED_LEAD if track.id in published else 1.0
    return _is_certain(track), lead * track.existence.evidence


@lru_cache(maxsize=4096)  # few objects change from one view to the next
def _joined(kept: SceneObject, other: SceneObject, seen_apart: bool) -> SceneObject | None:
    """None if they are two things."""
    first, second = _bounds(kept, kept.yaw), _bounds(other, kept.yaw)
    common = np.minimum(first[1], second[1]) - np.maximum(first[0], second[0])
    sizes = np.array([common, first[1] - first[0], second[1] - second[0]]) + 2 * PADDING
    shared, kept_volume, other_volume = sizes.clip(min=0).prod(axis=1)
    if shared > SAME_BOX * (kept_volume + other_volume - shared):
        return kept
    is_alike = label_cosine(kept.names, other.names) >= CONFIG.same_label
    is_part = shared > PART_OF * min(kept_volume, other_volume)
    if seen_apart:
        is_part = shared > WITHIN * other_volume and other_volume < SMALL_PART * kept_volume
    if not (is_part and (is_alike or related(kept.name, other.name))):
        return None
    if kept_volume >= other_volume:
        return kept
    low, high = extremes(np.vstack([first, second]))
    return replace(kept, center=tuple(turned((low + high) / 2, kept.yaw)), size=tuple(high - low))


@lru_cache(maxsize=1024)
def _bounds(item: SceneObject, yaw: float) -> Array:
    """The lowest and the highest corner, along axes that are turned by `yaw`."""
    return np.column_stack([extremes(turned(item.corners, -yaw)), [item.bottom, item.top]])
