"""A cloud, boxes, or both, as the objects that they show in the map frame."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from languagerefer_ros.limits import MAX_OBJECT_SIZE
from languagerefer_ros.memory.sighting import (
    LEAST_POINTS,
    Body,
    Box,
    Sighting,
    by_instance,
    refuse_millimetres,
)
from languagerefer_ros.scene import rigid
from languagerefer_ros.scene.geometry import Array, evenly, extremes, turned
from languagerefer_ros.scene.measurements import Cloud, Detection

BOX_SLACK = 0.15  # metres; a box with more room than that knows of a hidden part
_CORNERS = np.array([[x, y, z] for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)])


def sightings(
    cloud: Cloud | None, cloud_to_map: Array, detections: Sequence[Detection], boxes_to_map: Array
) -> tuple[list[Sighting], list[str]]:
    """The objects, and what was wrong with any that are left out."""
    parts: list[tuple[str, Array | None, Detection | None]] = [(d.id, None, d) for d in detections]
    if cloud is not None:
        parts = _parts(cloud, detections, np.linalg.solve(boxes_to_map, cloud_to_map))
    found = []
    for name, points, detection in parts:
        count, scores = 0 if points is None else len(points), detection.scores if detection else {}
        box = _upright(detection, boxes_to_map, count >= LEAST_POINTS) if detection else None
        if points is not None and count >= LEAST_POINTS:
            if box and detection and _only_bounds(detection, boxes_to_map, cloud_to_map, points):
                box = None
            found.append(
                Sighting(name, Body.measured(rigid.apply(cloud_to_map, points), box), scores)
            )
        elif box:
            found.append(Sighting(name, Body(None, box), scores))
    refuse_millimetres([seen.body for seen in found])
    kept = [seen for seen in found if seen.body.length < MAX_OBJECT_SIZE / 1.5]
    problems = [f"{len(found) - len(kept)} objects are left out: no room holds anything so large."]
    return kept, problems * (len(kept) < len(found))


def _parts(
    cloud: Cloud, detections: Sequence[Detection], cloud_to_boxes: Array
) -> list[tuple[str, Array | None, Detection | None]]:
    """Each object's id, points and detection."""
    groups = _groups(cloud.points, cloud.instances) if cloud.instances is not None else {}
    if cloud.instances is None or not groups:
        owners = _owners(rigid.apply(cloud_to_boxes, cloud.points[:, :3]), detections)
        cut = _groups(cloud.points, owners)
        return [(d.id, cut.get(str(number)), d) for number, d in enumerate(detections, 1)]
    repeats = Counter(detection.id for detection in detections)
    parts: list[tuple[str, Array | None, Detection | None]] = []
    unmatched = []
    for detection in detections:
        alone = detection.id in groups and repeats[detection.id] == 1
        if alone and _is_near(groups[detection.id], detection, cloud_to_boxes):
            parts.append((detection.id, groups.pop(detection.id), detection))
        else:
            unmatched.append(detection)
    for detection in sorted(unmatched, key=_volume):
        name, points = _claim(detection, groups, cloud_to_boxes, repeats[detection.id] > 1)
        parts.append((name, points, detection))
    return parts + [(name, points, None) for name, points in groups.items()]


def _is_near(points: Array, detection: Detection, cloud_to_boxes: Array) -> bool:
    """A tracker's ids may look like instance numbers and be none."""
    middle = rigid.apply(cloud_to_boxes, evenly(points, 20)[:, :3].mean(axis=0))
    off = math.dist(middle, detection.pose[:3, 3])
    return detection.size is None or off < _reach(detection) / 2 + 0.1


def _claim(
    detection: Detection, groups: dict[str, Array], cloud_to_boxes: Array, repeated: bool
) -> tuple[str, Array | None]:
    """Take from `groups` the points of a box whose id does not say which they are."""
    best, best_fit = None, 0.0
    for name, points in groups.items() if detection.size is not None else ():
        if not _is_near(points, detection, cloud_to_boxes):
            continue
        sample = rigid.apply(cloud_to_boxes, evenly(points, 100)[:, :3])
        inside = _inside(sample, detection).mean()
        filled = np.linalg.norm(np.ptp(sample, axis=0)) / _reach(detection)
        if inside > 0.8 and filled > 0.25 and inside * min(filled, 1) > best_fit:
            best, best_fit = name, inside * min(filled, 1)
    if best is not None:
        return best, groups.pop(best)
    if repeated and detection.id in groups:  # one number for several objects: the boxes part them
        points = groups.pop(detection.id)
        inside = _inside(rigid.apply(cloud_to_boxes, points[:, :3]), detection)
        if inside.mean() < 0.9:
            groups[detection.id] = points[~inside]
        return detection.id, points[inside]
    return detection.id, None


def _groups(points: Array, numbers: Array) -> dict[str, Array]:
    return by_instance(points, np.where(numbers == 0, -1, numbers))


def _owners(points: Array, detections: Sequence[Detection]) -> Array:
    """For each point, the smallest box that holds it, counted from 1."""
    owners = np.zeros(len(points), int)
    order = points[:, 0].argsort()
    along = points[order, 0]
    for number, detection in sorted(enumerate(detections, 1), key=lambda entry: -_volume(entry[1])):
        reach = _reach(detection) / 2 + 0.05
        first, last = along.searchsorted(detection.pose[0, 3] + np.array([-reach, reach]))
        rows = order[first:last]
        owners[rows[_inside(points[rows], detection)]] = number
    return owners


def _volume(detection: Detection) -> float:
    return 0.0 if detection.size is None else float(np.prod(detection.size + 0.02))


def _reach(detection: Detection) -> float:
    return 0.0 if detection.size is None else float(np.linalg.norm(detection.size))


def _inside(points: Array, detection: Detection) -> Array:
    if detection.size is None:
        return np.zeros(len(points), bool)
    local = (points - detection.pose[:3, 3]) @ detection.pose[:3, :3]
    return (np.abs(local) <= detection.size / 2 + 0.005).all(axis=1)


def _only_bounds(
    detection: Detection, boxes_to_map: Array, cloud_to_map: Array, points: Array
) -> bool:
    """A box along a camera's optical axes that just holds its points says no more than they do."""
    pose = boxes_to_map @ detection.pose
    if detection.size is None or abs(pose[2, 2]) > 0.5:
        return False
    local = rigid.apply(np.linalg.solve(pose, cloud_to_map), points[:, :3])
    return bool((detection.size - np.diff(extremes(local), axis=0) < BOX_SLACK).all())


def _upright(detection: Detection, to_map: Array, has_points: bool) -> Box | None:
    """The upright box around a detector's. Where that is tilted, points tell the extent better."""
    if detection.size is None:
        return None
    pose = to_map @ detection.pose
    rises = np.abs(pose[2, :3])
    if has_points and rises.max() < math.cos(math.radians(5)):
        return None
    level = int(rises.argmin()) if rises[0] > 0.05 else 0
    yaw = math.atan2(pose[1, level], pose[0, level])
    size = np.ptp(turned((_CORNERS * detection.size) @ pose[:3, :3].T, -yaw), axis=0)
    return Box(pose[:3, 3], np.maximum(size, 0.01), yaw)
