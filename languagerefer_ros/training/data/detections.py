"""Rooms as a detector gives them, to measure on: Mask3D's boxes, or simulated ones."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from languagerefer_ros.scene.boxes import CENTRE, SIZE
from languagerefer_ros.scene.geometry import Array, box_ious
from languagerefer_ros.scene.objects import Scene, SceneObject
from languagerefer_ros.training.data.detection_noise import DetectionNoise, Detections
from languagerefer_ros.training.data.label_noise import LabelNoise
from languagerefer_ros.training.data.rooms import ScannedRoom, data_file, load_rooms

RIGHT_IOU = 0.25


def detected_scenes(data: Path, split: str, rooms: Mapping[str, ScannedRoom]) -> dict[str, Scene]:
    """Mask3D's boxes exist for `test` alone. The other splits get the noise of training."""
    if split == "test":
        return _mask3d_scenes(data)
    train = list(load_rooms(data, "train").values())
    noise, rng = DetectionNoise(train, LabelNoise(train)), np.random.default_rng(0)
    return {
        scan: _scene_of(noise.detect(room, np.ones(len(room), bool), rng))
        for scan, room in rooms.items()
    }


def matches(item: SceneObject, boxes: Array) -> Array:
    """Whether the object, by its bounds along the axes, counts as each of N x 6 true boxes."""
    low = np.append(item.corners.min(axis=0), item.bottom)
    high = np.append(item.corners.max(axis=0), item.top)
    bounds = np.concatenate([(low + high) / 2, high - low])
    return box_ious(bounds[None], boxes)[0] >= RIGHT_IOU


def _mask3d_scenes(data: Path) -> dict[str, Scene]:
    table = pd.read_parquet(data_file(data, "scannet/detections.parquet"))
    table = table[table.use == "test"]
    return {
        str(scan): Scene(
            [
                SceneObject(
                    row["det_id"],
                    (row["x"], row["y"], row["z"]),
                    (row["sx"], row["sy"], row["sz"]),
                    label_scores={row["label"]: row["score"]},
                    color=(row["r"], row["g"], row["b"]),
                )
                for row in rows.to_dict("records")
                if row["sx"] + row["sy"] + row["sz"] > 0  # an empty mask has no box
            ]
        )
        for scan, rows in table.groupby("scan_id")
    }


def _scene_of(detections: Detections) -> Scene:
    room, objects = detections.room, []
    for row in np.flatnonzero(detections.found):
        guesses = zip(detections.names[row], detections.weights[row], strict=True)
        scores = {name: weight for name, weight in reversed(list(guesses)) if weight > 0}
        box, color = room.boxes[row], tuple(room.colors[row])
        objects.append(
            SceneObject(str(row), box[CENTRE], box[SIZE], label_scores=scores, color=color)
        )
    return Scene(objects)
