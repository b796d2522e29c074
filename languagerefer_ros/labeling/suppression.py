"""Non-maximum suppression: a second box for one thing splits the grounder's confidence in two.

The memory merges tracks that most views show as one. These are shown as two, as the door and the
side of a refrigerator are, and only their boxes and fused labels say that they are one thing.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from scipy.spatial import KDTree

from languagerefer_ros.language.names import related
from languagerefer_ros.memory.association import label_cosine
from languagerefer_ros.memory.config import CONFIG
from languagerefer_ros.memory.track import Track
from languagerefer_ros.scene.geometry import Array, extremes, turned
from languagerefer_ros.scene.objects import STRUCTURE_LABELS, SceneObject

SAME_BOX = 0.45  # the IoU from which two boxes are one thing, whatever their names
PART_OF, WITHIN = 0.5, 0.75  # of a box, which lies in another: mostly, and well
WEAKER = 0.8  # of another track's evidence
SEEN_APART = 2  # views that showed two tracks as two
SMALL_PART, LARGE_PART = 0.25, 0.15  # of the whole's volume: at most, and at least
ON_SURFACE = 0.4  # of a part's points, which lie on the whole's
DETECTED_ALIKE = 0.7  # the cosine of the detector's votes
LARGEST_FOOTPRINT = 9.0  # square metres, of a piece of furniture
PUBLISHED_LEAD = 1.5  # times its evidence, so that ids do not swap back and forth
PADDING = 0.05  # metres, so that flat things have a volume


@dataclass(frozen=True, eq=False)
class _Pair:
    """An object that stays, and a less well supported one near it."""

    kept: SceneObject
    other: SceneObject
    kept_volume: float
    other_volume: float
    shared_volume: float

    @property
    def iou(self) -> float:
        return self.shared_volume / (self.kept_volume + self.other_volume - self.shared_volume)

    @property
    def is_nested(self) -> bool:
        """Whether either lies mostly in the other."""
        return self.shared_volume > PART_OF * min(self.kept_volume, self.other_volume)

    @property
    def is_within(self) -> bool:
        return self.shared_volume > WITHIN * self.other_volume

    @cached_property
    def has_one_name(self) -> bool:
        is_alike = label_cosine(self.kept.names, self.other.names) >= CONFIG.same_label
        return is_alike or related(self.kept.name, self.other.name)

    @cached_property
    def joined(self) -> SceneObject:
        kept = self.kept
        if self.is_within and self.kept_volume >= self.other_volume:
            return kept
        low, high = extremes(np.vstack([_bounds(kept, kept.yaw), _bounds(self.other, kept.yaw)]))
        center = turned((low + high) / 2, kept.yaw)
        return replace(kept, center=tuple(center), size=tuple(high - low))


def without_repeats(
    objects: Sequence[SceneObject], tracks: Sequence[Track], published: Collection[str]
) -> list[SceneObject]:
    """Of two that are one thing, the better supported stays, with a box around both.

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
            pair = _pair(kept[rival], objects[row])
            if pair.iou > SAME_BOX:
                break
            if pair.is_nested and _are_one(pair, tracks[rival], tracks[row]):
                if not _is_certain(tracks[rival]):
                    kept[rival] = pair.joined
                break
        else:
            kept[row] = objects[row]
    return [kept[row] for row in sorted(kept)]


def _are_one(pair: _Pair, kept: Track, other: Track) -> bool:
    """Of two nested boxes."""
    share = pair.other_volume / pair.kept_volume
    is_weaker_part = share < 1 and other.existence.evidence < WEAKER * kept.existence.evidence
    if not pair.has_one_name:
        # A small one is more often a thing on it, as a book is on a shelf.
        return (
            is_weaker_part and pair.is_within and share > LARGE_PART and _is_misnamed(other, kept)
        )
    if other.separations[kept.id] < SEEN_APART:
        return True
    # Neighbours with loose boxes, such as two stools, are about equally large and well supported.
    return is_weaker_part or (pair.is_within and share < SMALL_PART)


def _is_misnamed(part: Track, whole: Track) -> bool:
    """Whether it belongs to the whole under another name, as a chair's back passes for a pillow."""
    if label_cosine(part.votes, whole.votes) >= DETECTED_ALIKE:
        return True
    if part.body.points is None or whole.body.points is None:
        return False
    return bool(whole.body.touches(part.body.few_probes).mean() >= ON_SURFACE)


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


@lru_cache(maxsize=2048)  # few objects change from one view to the next
def _pair(kept: SceneObject, other: SceneObject) -> _Pair:
    first, second = _bounds(kept, kept.yaw), _bounds(other, kept.yaw)
    common = np.minimum(first[1], second[1]) - np.maximum(first[0], second[0])
    sizes = np.array([first[1] - first[0], second[1] - second[0], common]) + 2 * PADDING
    return _Pair(kept, other, *sizes.clip(min=0).prod(axis=1).tolist())


@lru_cache(maxsize=1024)
def _bounds(item: SceneObject, yaw: float) -> Array:
    """The lowest and the highest corner, along axes that are turned by `yaw`."""
    return np.column_stack([extremes(turned(item.corners, -yaw)), [item.bottom, item.top]])
