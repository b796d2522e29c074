"""ScanNet's rooms as the product's scenes, so that figures come from the path that users run."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from languagerefer_ros.scene.boxes import (
    CENTRE,
    SIZE,
)
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import Scene, SceneObject, Vector3
from languagerefer_ros.training.data.label_noise import PAPER_WEIGHTS
from languagerefer_ros.training.data.rooms import ScannedRoom, load_points


def labelled_scene(
    room: ScannedRoom, guesses: Array | None = None, *, fronts: bool = False
) -> Scene:
    """With true labels, or with five ranked `guesses` for each object."""
    return Scene(
        [
            SceneObject(
                str(row),
                box[CENTRE],
                box[SIZE],
                label=room.labels[row] if guesses is None else None,
                label_scores=None
                if guesses is None
                else dict(zip(guesses[row], PAPER_WEIGHTS, strict=True)),
                color=_color(room, row),
                front_yaw=room.fronts[row] if fronts and not np.isnan(room.fronts[row]) else None,
            )
            for row, box in enumerate(room.boxes)
        ]
    )


def unlabelled_scene(data: Path, scan: str, room: ScannedRoom) -> Scene:
    """Boxes and colours, with points for the objects that have them."""
    points = load_points(data, scan)
    return Scene([replace(item, points=points.get(int(item.id))) for item in unlabelled(room)])


def unlabelled(room: ScannedRoom) -> list[SceneObject]:
    boxes = enumerate(room.boxes)
    return [
        SceneObject(str(row), box[CENTRE], box[SIZE], color=_color(room, row)) for row, box in boxes
    ]


def _color(room: ScannedRoom, row: int) -> Vector3 | None:
    return None if np.isnan(room.colors[row, 0]) else tuple(room.colors[row])
