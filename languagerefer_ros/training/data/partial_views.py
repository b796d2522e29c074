"""Training rooms as a robot's camera would leave them: cut off, hidden, and with bleeding masks."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree
from tqdm import tqdm

from languagerefer_ros.scene import rigid
from languagerefer_ros.scene.boxes import (
    CENTRE,
    SIZE,
    SIZE_X,
    SIZE_Y,
    XY,
    X,
    Y,
    Z,
)
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import SceneObject
from languagerefer_ros.scene.room_frame import MIN_SIZE, footprint
from languagerefer_ros.simulation import point_camera
from languagerefer_ros.training.data.rooms import ScannedRoom, levelled, load_points
from languagerefer_ros.training.data.scenes import unlabelled
from languagerefer_ros.training.data.shapes import Shape

VIEWS = 8  # of a whole turn on the spot
BLEED_REACH, MOST_BLEED = 0.08, 0.08  # metres, and the share of an object's points
BLEED_RANGE = (-0.3, 1)  # times MOST_BLEED; below zero, a mask is clean
WHOLE_TURN_SHARE, MOST_VIEWS_OTHERWISE = 0.7, 3
CAMERA_HEIGHTS, CAMERA_PITCHES = (0.5, 1.5), (0, 0.45)  # metres, and radians down
FIRST_YAWS = (0, 7)  # radians: any heading
POINT_NOISE = 0.003  # metres
# The camera stands at the freest of some spots, within a share of the room's size from its middle.
SPOTS, SPOT_SPREAD = 12, 0.4
OBSTACLE_HEIGHTS = (0.2, 1.3)  # metres
OBSTACLE_STRIDE, CONTACT_STRIDE = 8, 3  # every so many points are enough for a distance


def partial_shapes(
    data: Path, rooms: Mapping[str, ScannedRoom], looks: int, rng: np.random.Generator
) -> list[Shape]:
    """From `looks` places in each room that has points."""
    return [
        Shape(rng.permutation(part), room.colors[row], room.classes[row], float(room.fronts[row]))
        for scan, room in tqdm(rooms.items(), "looking at scans", disable=None)
        for parts in _looks(room, _levelled_points(data, scan, room), looks, rng)
        for row, part in parts.items()
    ]


def partial_rooms(
    data: Path, rooms: Mapping[str, ScannedRoom], looks: int, rng: np.random.Generator
) -> list[ScannedRoom]:
    """Boxes around what was seen. An object without points borrows those of one of its class."""
    scanned = {scan: _levelled_points(data, scan, room) for scan, room in rooms.items()}
    donors = defaultdict(list)
    for scan, clouds in scanned.items():
        for row, cloud in clouds.items():
            donors[rooms[scan].classes[row]].append(cloud)
    seen = []
    for scan, room in tqdm(rooms.items(), "looking at rooms", disable=None):
        boxes = levelled(room).boxes
        clouds = {
            row: _stretched(donors[name][rng.integers(len(donors[name]))], boxes[row])
            for row, name in enumerate(room.classes)
            if donors[name]
        }
        views = filter(None, _looks(room, clouds | scanned[scan], looks, rng))
        seen += [_as_seen(room, parts) for parts in views]
    return seen


def partial_scenes(
    data: Path, rooms: Mapping[str, ScannedRoom], looks: int, rng: np.random.Generator
) -> Iterator[tuple[list[SceneObject], ScannedRoom]]:
    """Unlabelled objects with their own points, and the truth about them."""
    for scan, room in rooms.items():
        for parts in filter(None, _looks(room, _levelled_points(data, scan, room), looks, rng)):
            truth = _as_seen(room, parts)
            rows = zip(unlabelled(truth), parts.values(), strict=True)
            yield [replace(item, points=points) for item, points in rows], truth


def _as_seen(room: ScannedRoom, parts: Mapping[int, Array]) -> ScannedRoom:
    low = np.array([points.min(axis=0) for points in parts.values()])
    high = np.array([points.max(axis=0) for points in parts.values()])
    around = np.hstack([(low + high) / 2, np.maximum(high - low, MIN_SIZE)])
    return replace(room.take(np.array(list(parts))), boxes=around)


def _levelled_points(data: Path, scan: str, room: ScannedRoom) -> dict[int, Array]:
    floor = np.array([0, 0, room.floor_z])
    return {row: xyz - floor for row, xyz in load_points(data, scan).items()}


def _stretched(cloud: Array, box: Array) -> Array:
    """`cloud` scaled to fill `box`, with its long side along the box's."""
    extent = np.ptp(cloud, axis=0).clip(MIN_SIZE)
    unit = (cloud - cloud.min(axis=0)) / extent - 0.5
    if (extent[X] > extent[Y]) != (box[SIZE_X] > box[SIZE_Y]):
        unit = unit[:, [Y, X, Z]]
    return unit * box[SIZE] + box[CENTRE]


def _looks(
    room: ScannedRoom, clouds: Mapping[int, Array], looks: int, rng: np.random.Generator
) -> Iterator[dict[int, Array]]:
    """What is seen of each object from one free place: in a whole turn, or in a view or two."""
    if not clouds:
        return
    points = np.concatenate(list(clouds.values())).astype(np.float32)
    owners = np.repeat(list(clouds), [len(cloud) for cloud in clouds.values()])
    touching = {row: _touching(cloud, points, owners != row) for row, cloud in clouds.items()}
    centre, size = footprint(room.boxes)
    in_the_way = (points[:, Z] > OBSTACLE_HEIGHTS[0]) & (points[:, Z] < OBSTACLE_HEIGHTS[1])
    in_the_way |= owners == owners[0]  # so that there is always one obstacle
    obstacles = KDTree(points[in_the_way][::OBSTACLE_STRIDE, XY])
    for _ in range(looks):
        spots = centre + size * rng.uniform(-SPOT_SPREAD, SPOT_SPREAD, (SPOTS, 2))
        clearances, _ = obstacles.query(spots)
        x, y = spots[clearances.argmax()]
        mount = point_camera.mount(rng.uniform(*CAMERA_HEIGHTS), rng.uniform(*CAMERA_PITCHES))
        first = rng.uniform(*FIRST_YAWS)
        whole_turn = rng.random() < WHOLE_TURN_SHARE
        seen = np.zeros(len(points), bool)
        for step in range(VIEWS if whole_turn else rng.integers(1, MOST_VIEWS_OTHERWISE + 1)):
            pose = rigid.planar(x, y, first + step * math.tau / VIEWS) @ mount
            shown = point_camera.visible(rigid.apply(np.linalg.inv(pose), points))
            seen |= shown & (np.bincount(owners, shown) >= point_camera.LEAST_POINTS)[owners]
        bleed, parts = rng.uniform(*BLEED_RANGE) * MOST_BLEED, {}
        for row in np.unique(owners[seen]).tolist():
            own = np.flatnonzero(seen & (owners == row))
            strays = rng.permutation(touching[row][seen[touching[row]]])
            part = points[np.append(own, strays[: max(0, int(bleed * len(own)))])]
            parts[row] = part + rng.normal(0, POINT_NOISE, part.shape).astype(np.float32)
        yield parts


def _touching(cloud: Array, points: Array, foreign: Array) -> Array:
    """The rows of other objects' points that lie against this cloud."""
    low, high = cloud.min(axis=0) - BLEED_REACH, cloud.max(axis=0) + BLEED_REACH
    rows = np.flatnonzero(foreign & ((points > low) & (points < high)).all(axis=1))
    distances = KDTree(cloud[::CONTACT_STRIDE]).query(
        points[rows], distance_upper_bound=BLEED_REACH
    )[0]
    return rows[distances < BLEED_REACH]
