"""ScanNet's rooms as arrays, and their augmentations."""

from __future__ import annotations

import math
from dataclasses import dataclass, fields, replace
from pathlib import Path

import numpy as np
import pandas as pd

from languagerefer_ros.errors import InputError
from languagerefer_ros.scene.boxes import (
    CENTRE,
    SIZE,
    SIZE_XY,
    Z,
    bottom_of,
)
from languagerefer_ros.scene.geometry import Array, turned
from languagerefer_ros.scene.objects import UNKNOWN_LABEL
from languagerefer_ros.scene.room_frame import MIN_SIZE, floor_height

# Standard deviations of the augmentations, at an `amount` of one.
CENTRE_NOISE, CENTRE_NOISE_REACH = 0.05, 0.4  # a share of a box's size, up to so many metres
FLOOR_NOISE = 0.02  # metres
LOG_SIZE_NOISE = 0.05
COLOUR_NOISE = 2  # of 255
LOG_EXPOSURE_NOISE, LOG_TINT_NOISE = 0.1, 0.025
COLOUR_RANGE = (8, 247)


@dataclass(frozen=True)
class ScannedRoom:
    """One row for each object, in the order of ScanNet's ids."""

    boxes: Array  # centre and size
    colors: Array
    fronts: Array  # radians, NaN where there is none
    labels: Array  # one of 607 names
    classes: Array  # one of the paper's 110
    paper_top5: Array  # objects x 5: the guesses of the paper's classifier, best first

    def __len__(self) -> int:
        return len(self.boxes)

    def take(self, rows: Array) -> ScannedRoom:
        return ScannedRoom(*(getattr(self, column.name)[rows] for column in fields(self)))

    def joined(self, other: ScannedRoom) -> ScannedRoom:
        columns = (column.name for column in fields(self))
        return ScannedRoom(
            *(np.concatenate([getattr(self, c), getattr(other, c)]) for c in columns)
        )

    @property
    def floor_z(self) -> float:
        return floor_height(bottom_of(self.boxes))


def data_file(data: Path, name: str) -> Path:
    if not (data / name).exists():
        raise InputError(f"{data / name} is missing. Name the data folder with --data.")
    return data / name


def load_rooms(data: Path, split: str) -> dict[str, ScannedRoom]:
    table = pd.read_parquet(data_file(data, "scannet/objects.parquet"))
    table = table[table.split == split].sort_values(["scan_id", "object_id"])
    return {
        str(scan): ScannedRoom(
            boxes=rows[["x", "y", "z", "sx", "sy", "sz"]].to_numpy(np.float64),
            colors=rows[["r", "g", "b"]].to_numpy(np.float64),
            fronts=rows.front_yaw.to_numpy(np.float64),
            labels=rows.label.to_numpy(object),
            classes=_named(rows.label_110.to_numpy(object)),
            paper_top5=_named(np.stack(rows.paper_top5.tolist())),
        )
        for scan, rows in table.groupby("scan_id")
    }


def _named(classes: Array) -> Array:
    return np.where(classes == "otherprop", UNKNOWN_LABEL, classes)


def load_points(data: Path, scan: str) -> dict[int, Array]:
    """Points by object id. Most scans have none."""
    path = data_file(data, "scannet/points") / f"{scan}.npz"
    if not path.exists():
        return {}
    with np.load(path) as stored:
        xyz, ids = stored["xyz_mm"] / 1000.0, stored["object_id"]
    return {int(index): xyz[ids == index] for index in np.unique(ids)}


def mirrored(room: ScannedRoom) -> ScannedRoom:
    """Reflected in the x axis, which negates every angle."""
    return replace(room, boxes=room.boxes * [1, -1, 1, 1, 1, 1], fronts=-room.fronts)


def rotated(room: ScannedRoom, yaw: float) -> ScannedRoom:
    """Turned about the origin, with boxes grown to stay along the axes."""
    boxes = turned(room.boxes, yaw)
    cos, sin = abs(math.cos(yaw)), abs(math.sin(yaw))
    boxes[:, SIZE_XY] = room.boxes[:, SIZE_XY] @ np.array([[cos, sin], [sin, cos]])
    return replace(room, boxes=boxes, fronts=room.fronts + yaw)


def jittered(room: ScannedRoom, rng: np.random.Generator, amount: float) -> ScannedRoom:
    """Boxes and colours as another scan might give them, with the floor near zero."""
    noise = rng.standard_normal((len(room), 3, 3)) * amount
    centre_noise, size_noise, colour_noise = noise.transpose(1, 0, 2)  # each objects x 3
    boxes = room.boxes.copy()
    boxes[:, CENTRE] += centre_noise * np.minimum(boxes[:, SIZE], CENTRE_NOISE_REACH) * CENTRE_NOISE
    boxes[:, Z] += rng.normal(0, FLOOR_NOISE * amount)
    boxes[:, SIZE] = np.maximum(boxes[:, SIZE] * np.exp(size_noise * LOG_SIZE_NOISE), MIN_SIZE)
    colors = relit(room.colors, rng, amount) + colour_noise * COLOUR_NOISE
    return replace(room, boxes=boxes, colors=colors)


def relit(colors: Array, rng: np.random.Generator, amount: float) -> Array:
    """Under another exposure and white balance."""
    log_gain = rng.normal(0, LOG_EXPOSURE_NOISE) + rng.normal(0, LOG_TINT_NOISE, 3)
    return np.clip(colors * np.exp(amount * log_gain), *COLOUR_RANGE)


def without_colors(room: ScannedRoom) -> ScannedRoom:
    return replace(room, colors=np.full_like(room.colors, np.nan))


def without_fronts(room: ScannedRoom) -> ScannedRoom:
    return replace(room, fronts=np.full_like(room.fronts, np.nan))


def levelled(room: ScannedRoom) -> ScannedRoom:
    """With the floor, as `floor_height` finds it, at zero."""
    return replace(room, boxes=room.boxes - [0, 0, room.floor_z, 0, 0, 0])
