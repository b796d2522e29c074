"""Training rooms as scene memory leaves them after a simulated drive.

Things are unseen, cut short by what hides them, smeared by drift, split, or merged with another.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree
from tqdm import tqdm

from languagerefer_ros.memory.scene_memory import SceneMemory
from languagerefer_ros.scene import rigid
from languagerefer_ros.scene.boxes import SIZE
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.room_frame import MIN_SIZE, footprint
from languagerefer_ros.simulation import point_camera
from languagerefer_ros.training.data.rooms import ScannedRoom, load_points, load_rooms
from languagerefer_ros.training.data.scenes import unlabelled

FILE = "drives.npz"
STOPS, VIEWS_A_STOP = 3, 10  # the robot turns on the spot at each stop
STOP_SPREAD = 0.3  # from the room's middle, as a share of its size
FRAME_PERIOD = 0.5  # seconds
DRIFT = (0.05, 0.05, math.radians(1.5))  # deviations of x, y and yaw by the end of a drive
MOST_OBJECTS = 1000


class Drive(NamedTuple):
    """The true room's rows come first, and then the further parts of things that were split."""

    room: ScannedRoom
    found: Array  # false for the rows that memory lacks


def simulate_drives(data: Path, output: Path, seed: int) -> None:
    """One drive through each training room that has points."""
    rng, arrays = np.random.default_rng(seed), {}
    for scan, room in tqdm(load_rooms(data, "train").items(), "driving", disable=None):
        if clouds := load_points(data, scan):
            arrays[f"{scan}.owners"], arrays[f"{scan}.boxes"] = _remembered(room, clouds, rng)
    output.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(output / FILE, **arrays)  # type: ignore[arg-type]


def load_drives(folder: Path, rooms: Mapping[str, ScannedRoom]) -> dict[str, Drive]:
    """With each floor at zero. Empty unless they were simulated."""
    if not (folder / FILE).exists():
        return {}
    with np.load(folder / FILE) as stored:
        return {
            scan: _drive(room, stored[f"{scan}.owners"], stored[f"{scan}.boxes"])
            for scan, room in rooms.items()
            if f"{scan}.owners" in stored
        }


def _remembered(
    room: ScannedRoom, clouds: Mapping[int, Array], rng: np.random.Generator
) -> tuple[Array, Array]:
    """For each object in memory, the row that most of its points belong to, and its box."""
    objects = [replace(item, points=clouds.get(int(item.id))) for item in unlabelled(room)]
    centre, size = footprint(room.boxes)
    stops = centre + size * rng.uniform(-STOP_SPREAD, STOP_SPREAD, (STOPS, 2))
    memory, drift, frames = SceneMemory(MOST_OBJECTS), rng.normal(0, DRIFT), STOPS * VIEWS_A_STOP
    for frame in range(frames):
        x, y = stops[frame // VIEWS_A_STOP]
        base = rigid.planar(x, y, frame * math.tau / VIEWS_A_STOP)
        error = rigid.planar(*drift * frame / frames)
        view, _ = point_camera.view(objects, base, frame * FRAME_PERIOD, error)
        memory.add(view)

    true_points = KDTree(np.concatenate(list(clouds.values())))
    true_rows = np.repeat(list(clouds), [len(cloud) for cloud in clouds.values()])
    owners, boxes = [], []
    for track in memory.tracks.values():
        points = track.body.cloud[:, :3]
        _, nearest = true_points.query(points)
        owners.append(np.bincount(true_rows[nearest]).argmax())
        low, high = points.min(axis=0), points.max(axis=0)
        boxes.append([*(low + high) / 2, *np.maximum(high - low, MIN_SIZE)])
    return np.array(owners, int), np.reshape(boxes, (-1, 6))


def _drive(room: ScannedRoom, owners: Array, boxes: Array) -> Drive:
    """The largest part of each thing takes its row."""
    largest_first = np.argsort(-boxes[:, SIZE].prod(axis=1))
    owners, boxes = owners[largest_first], boxes[largest_first]
    rows, firsts = np.unique(owners, return_index=True)
    further = np.setdiff1d(np.arange(len(owners)), firsts)
    seen = room.take(np.append(np.arange(len(room)), owners[further]))
    seen.boxes[rows], seen.boxes[len(room) :] = boxes[firsts], boxes[further]
    found = np.isin(np.arange(len(seen)), rows)
    found[len(room) :] = True
    return Drive(replace(seen, boxes=seen.boxes - [0, 0, room.floor_z, 0, 0, 0]), found)
