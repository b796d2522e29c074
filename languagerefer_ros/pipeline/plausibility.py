"""Input that cannot be right. Each refusal names the likely cause."""

import math
from collections.abc import Sequence

import numpy as np

from languagerefer_ros.errors import InputError
from languagerefer_ros.messages.basics import tilt_of
from languagerefer_ros.scene import rigid
from languagerefer_ros.scene.geometry import Array, evenly
from languagerefer_ros.scene.measurements import Cloud, Detection

SAMPLE_POINTS = 2_000  # of a cloud; enough to judge it
LEAST_POINTS = 30  # fewer say nothing of a cloud's size or shape
MAX_BASE_TILT = math.radians(45)  # steeper than any ramp or stair
LEAST_LENGTH = 0.03  # metres; in any real view, something is longer
# Heights in metres.
HIGHEST_BASE = 2.2  # above its floor: the 2 m that navigation allows, and noise
HIGHEST_CHASSIS = 1.2  # likewise, for a base that is not the camera itself
CEILING = 2.5  # above the base
SAME_PLACE = 0.2  # a camera so near to the base is the base: it is hand-held, or flies
# A camera's points lie in a cone about its axis. No depth camera's is wider than this.
WIDEST_VIEW = math.radians(62)
IN_VIEW_SHARE = 0.99
LEVEL = math.radians(15)  # an axis within this of the horizontal is level
UPWARDS = math.radians(55)  # and one within this of the vertical points up, or down
# Depth, in metres.
NEAREST_DEPTH = 0.05  # no camera measures less
CLOSE_UP = 0.65  # a room's depth in centimetres, read as millimetres, stays below this
CLOSE_UP_OBJECTS = 2  # no more than these fill a view from so near
_X, _Y, _Z = range(3)


def refuse_implausible(
    cloud: Cloud | None,
    cloud_to_map: Array,
    detections: Sequence[Detection],
    boxes_to_map: Array,
    *,
    base: Array | None,
    sensor: Array | None,
) -> None:
    """Raise InputError for one frame's cloud and boxes, which are in their own frames.

    `base` and `sensor` are poses in the map. Data that came in a fixed frame has no sensor.
    """
    if base is not None:
        refuse_tilted_base(base)
    lengths = [float(found.size.max()) for found in detections if found.size is not None]
    heights = _box_heights(detections, boxes_to_map)
    if cloud is not None:
        points = evenly(cloud.points, SAMPLE_POINTS)[:, :3]
        if len(points) >= LEAST_POINTS:
            lengths.append(float(np.ptp(points, axis=0).max()))
            if sensor is not None:
                _refuse_wrong_axes(points, cloud_to_map)
        if cloud.instances is not None:
            instances = evenly(cloud.instances, SAMPLE_POINTS)
            heights += _instance_heights(rigid.apply(cloud_to_map, points)[:, _Z], instances)
    if lengths and max(lengths) < LEAST_LENGTH:
        raise InputError(
            f"Nothing in view is longer than {max(lengths):.2g} m. Check the units:"
            " positions and sizes must be in metres."
        )
    if heights and base is not None:
        _refuse_wrong_heights(np.array(heights), base, sensor)


def refuse_depth_units(depth: Array, masks: Array, max_depth: float) -> None:
    """`depth` was read as metres, and is zero where there is none."""
    measured = depth[depth > 0]
    if not len(measured):
        return
    units = "Check the depth's units: 32FC1 must be in metres, and 16UC1 in millimetres."
    if measured.min() > max_depth:
        raise InputError(
            f"All depth is past max_depth: the nearest is {measured.min():g} m. {units}"
        )
    farthest = np.quantile(measured, IN_VIEW_SHARE)
    if farthest < NEAREST_DEPTH or (
        farthest < CLOSE_UP and len(np.unique(masks[(masks > 0) & (depth > 0)])) > CLOSE_UP_OBJECTS
    ):
        raise InputError(f"Everything in view is within {farthest:.2g} m of the camera. {units}")


def refuse_tilted_base(base: Array) -> None:
    """`base` is the robot's pose in the map."""
    if (tilt := tilt_of(base)) > MAX_BASE_TILT:
        raise InputError(
            f"The robot's base is not upright in the map: it is tilted by {math.degrees(tilt):.0f}"
            " degrees. In both map_frame and base_frame, z must point up (REP 103);"
            " neither may be a camera's optical frame."
        )


def _refuse_wrong_axes(points: Array, to_map: Array) -> None:
    """A camera looks along z of an optical frame (y down), or along x of a body frame (z up)."""
    rises = to_map[_Z, :3]  # of the frame's three axes
    is_body_frame = rises[_Z] > math.cos(UPWARDS) and abs(rises[_Y]) < math.sin(LEVEL)
    is_optical_frame = -rises[_Y] > math.cos(UPWARDS) and abs(rises[_X]) < math.sin(LEVEL)
    if is_body_frame and _lie_along(points, _Z) and not _lie_along(points, _X):
        raise InputError(
            "The camera seems to look at the ceiling. Depth must be stamped with the camera's"
            " optical frame (z ahead, y down), and its frame_id is a body frame (x ahead, z up)."
        )
    if is_optical_frame and _lie_along(points, _X) and not _lie_along(points, _Z):
        raise InputError(
            "The cloud has x ahead, but its frame_id is an optical frame, which has z ahead."
            " Stamp it with the camera's body frame, such as camera_link."
        )


def _lie_along(points: Array, axis: int) -> bool:
    in_cone = points[:, axis] > math.cos(WIDEST_VIEW) * np.linalg.norm(points, axis=1)
    return bool(in_cone.mean() >= IN_VIEW_SHARE)


def _box_heights(detections: Sequence[Detection], to_map: Array) -> list[tuple[float, float]]:
    """Each box's bottom and top."""
    heights = []
    for found in detections:
        if found.size is not None:
            upwards = to_map[_Z] @ found.pose
            middle, half = upwards[3], np.abs(upwards[:3]) @ found.size / 2
            heights.append((middle - half, middle + half))
    return heights


def _instance_heights(heights: Array, instances: Array) -> list[tuple[float, float]]:
    """Each instance's bottom and top."""
    parts = (heights[instances == number] for number in np.unique(instances[instances > 0]))
    return [(part.min(), part.max()) for part in parts]


def _refuse_wrong_heights(heights: Array, base: Array, sensor: Array | None) -> None:
    """One object at the robot's own level is enough: the rest may be on other storeys."""
    bottoms, tops = heights.T
    base_z = base[_Z, 3]
    lowest_floor = base_z - HIGHEST_BASE
    if sensor is None or math.dist(sensor[:3, 3], base[:3, 3]) > SAME_PLACE:
        # A map's origin is on the floor, or is where the base started.
        lowest_floor = max(lowest_floor, min(base_z, 0.0) - HIGHEST_CHASSIS)
    advice = "Check the camera's transform, the data's frame_id, and that it is in metres."
    if tops.max() < base_z and np.median(bottoms) < lowest_floor:
        raise InputError(
            f"The objects are under the floor: they stand {base_z - np.median(bottoms):.1f} m"
            f" below base_frame. {advice}"
        )
    if bottoms.min() > base_z + CEILING:
        raise InputError(
            f"The objects are far above the floor: the lowest is {bottoms.min() - base_z:.1f} m"
            f" above base_frame. {advice}"
        )
