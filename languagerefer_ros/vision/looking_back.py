"""Finding things of a new name in the views that were kept."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import SceneObject
from languagerefer_ros.vision.album import KeptView
from languagerefer_ros.vision.detector import Detector
from languagerefer_ros.vision.findings import NamedBox
from languagerefer_ros.vision.masks import resized, trimmed

FOUND_SCORE = 0.35  # for a box whose best name is the new one
MOST_OUTLINED = 12  # views, the best first; each takes a run of SAM
LEAST_POINTS = 8
LEAST_VIEWS = 2
LEAST_SHARE = 0.3  # of the views that face the place
SAME_THING_SHARE = 0.3  # of the smaller of two boxes, that lies in the other
TRIM = 0.02  # of the points at each end of an axis, which may be stray ones
THINNEST = 0.05  # metres


@dataclass(frozen=True, eq=False)
class _Glimpse:
    view: KeptView
    box: NamedBox
    points: Array  # N x 6: in the map, with rgb


def look_back(detector: Detector, views: Sequence[KeptView], name: str) -> list[SceneObject]:
    """The things that several views agree on. `name` must be in the detector's vocabulary."""
    named = {
        view: boxes
        for view in views
        if view.proposals and (boxes := _boxes_of(name, detector.select(view.proposals)))
    }
    best_first = sorted(named, key=lambda view: -named[view][0].score)
    outlined = best_first[:MOST_OUTLINED]
    groups: list[list[_Glimpse]] = []
    for view in outlined:
        for glimpse in _glimpses(detector, view, named[view]):
            group = next((g for g in groups if _is_same(g[0].points, glimpse.points)), None)
            if group is None:
                groups.append([glimpse])
            else:
                group.append(glimpse)
    found = []
    for number, group in enumerate(groups, 1):
        item = _object(f"{name} {number}", group)
        seen = len({glimpse.view for glimpse in group})
        missed = sum(view.geometry.faces(item) for view in views if view not in named)
        agreed = seen + sum(view.geometry.faces(item) for view in best_first[MOST_OUTLINED:])
        if seen >= LEAST_VIEWS and agreed >= LEAST_SHARE * (agreed + missed):
            found.append(item)
    return found


def _boxes_of(name: str, boxes: Sequence[NamedBox]) -> list[NamedBox]:
    return [box for box in boxes if box.name == name and box.score >= FOUND_SCORE]


def _glimpses(detector: Detector, view: KeptView, boxes: Sequence[NamedBox]) -> list[_Glimpse]:
    picture, depth = view.picture(), view.geometry.depth
    segments = detector.segment(picture, boxes)
    instances = trimmed(resized(segments.instances, depth.shape, "instance"), depth)
    points = np.dstack([view.geometry.points(), resized(picture, depth.shape, "colour")])
    glimpses = [
        _Glimpse(view, box, points[instances == number])
        for number, box in enumerate(segments.boxes, 1)
    ]
    return [glimpse for glimpse in glimpses if len(glimpse.points) >= LEAST_POINTS]


def _bounds(points: Array) -> tuple[Array, Array]:
    low, high = np.quantile(points[:, :3], [TRIM, 1 - TRIM], axis=0)
    padding = (THINNEST - (high - low)).clip(min=0) / 2
    return low - padding, high + padding


def _is_same(points: Array, others: Array) -> bool:
    (low, high), (other_low, other_high) = _bounds(points), _bounds(others)
    shared = (np.minimum(high, other_high) - np.maximum(low, other_low)).clip(min=0).prod()
    smaller = min((high - low).prod(), (other_high - other_low).prod())
    return bool(shared >= SAME_THING_SHARE * smaller)


def _object(object_id: str, group: Sequence[_Glimpse]) -> SceneObject:
    points = np.concatenate([glimpse.points for glimpse in group])
    low, high = _bounds(points)
    return SceneObject(
        object_id,
        tuple((low + high) / 2),
        tuple(high - low),
        label_scores={group[0].box.name: 1.0},
        color=tuple(points[:, 3:].mean(axis=0)),
    )
