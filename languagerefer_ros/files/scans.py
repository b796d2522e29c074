"""Segmented scans in the files that people have: PLY, PCD, a folder of them, or ScanNet's."""

import re
from pathlib import Path

import numpy as np

from languagerefer_ros.errors import InputError
from languagerefer_ros.files.point_files import SUFFIXES, PointFile, point_files, read_points
from languagerefer_ros.files.scannet import read_scan
from languagerefer_ros.limits import MAX_OBJECTS, refuse_above
from languagerefer_ros.memory.sighting import (
    LEAST_POINTS,
    Body,
    Box,
    by_instance,
    refuse_millimetres,
)
from languagerefer_ros.scene import rigid
from languagerefer_ros.scene.geometry import Array, evenly
from languagerefer_ros.scene.objects import Scene, SceneObject
from languagerefer_ros.scene.room_frame import room_heading

# Names under which tools store an object's number, the most specific first. `label` comes last,
# since it is as often the class.
_NUMBER_WORDS = ("", "id", "ids", "idx", "index", "number", "num", "no", "label", "labels")
INSTANCE_FIELDS = (
    *(
        f"{thing}{number}"
        for thing in ("instance", "instances", "inst", "ins", "object", "obj", "segment", "cluster")
        for number in _NUMBER_WORDS
    ),
    "label",
)
UNASSIGNED = -1  # the number of a point that is in no object
HEADING_POINTS = 256  # of each object, from which the direction of the walls is found
# For each upward axis that a file may have, the rotation that makes it z.
UPRIGHT = {
    "z": np.eye(4),
    "y": np.array([[1.0, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]]),
    "-y": np.array([[1.0, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]]),
}


def is_scan(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() in SUFFIXES


def load_scan(path: Path, instance_field: str | None = None, up: str = "z") -> Scene:
    """Unlabelled objects with their points. `up` is the file's upward axis: z, y or -y."""
    if not path.is_dir():
        file = read_points(path)
        clouds = by_instance(file.points, _instances(file, path, instance_field))
    elif any(path.glob("*.aggregation.json")):
        clouds = {name: points for name, (points, _) in read_scan(path).items()}
    else:
        files = point_files(path)
        refuse_above(MAX_OBJECTS, len(files), "files")
        stems_differ = len({file.stem for file in files}) == len(files)
        clouds = {
            file.stem if stems_differ else file.name: read_points(file).points for file in files
        }
    bodies = {
        name: Body.measured(rigid.apply(UPRIGHT[up], points))
        for name, points in clouds.items()
        if len(points) >= LEAST_POINTS
    }
    if not bodies:
        raise InputError(f"{path} holds no object of {LEAST_POINTS} points or more")
    refuse_millimetres(list(bodies.values()))
    heading = room_heading([evenly(body.cloud, HEADING_POINTS)[:, :2] for body in bodies.values()])
    objects = []
    for name, body in bodies.items():
        box = Box.around(body.cloud, heading)
        color = None if body.color is None else tuple(body.color)
        objects.append(
            SceneObject(
                name, tuple(box.center), tuple(box.size), heading, color=color, points=body.cloud
            )
        )
    return Scene(objects)


def _instances(file: PointFile, path: Path, name: str | None) -> Array:
    def plain(field: str) -> str:
        return re.sub("^scalar|[^a-z0-9]", "", field.lower())  # CloudCompare writes scalar_Instance

    fields = {plain(field): values for field, values in file.fields.items()}
    wanted = [plain(name)] if name else INSTANCE_FIELDS
    chosen = next((field for field in wanted if field in fields), None)
    if chosen is None:
        raise InputError(
            f"{path} has no {name or 'instance'} field, so nothing says which points are one"
            f" object. Its other fields: {', '.join(file.fields) or 'none'}. Segment it first, then"
            " give a field that numbers the objects (--instance-field), a folder with a file for"
            " each, or a scene file with boxes."
        )
    if chosen == "label" and not name:
        for other, values in file.fields.items():
            if _subdivides(values, fields[chosen]):
                raise InputError(
                    f"{path}: `label` may be the class, and `{other}` the objects' numbers."
                    " Say which numbers the objects, with --instance-field."
                )
    stored = np.nan_to_num(fields[chosen].astype(np.float64), nan=UNASSIGNED)
    numbers = np.rint(stored).astype(np.int64)
    # A file marks unassigned points with a negative number, or else with 0.
    first_object = 0 if (numbers < 0).any() else 1
    return np.where(numbers >= first_object, numbers, UNASSIGNED)


def _subdivides(values: Array, labels: Array) -> bool:
    """Whether a field cuts the points of a label into several groups, as instances cut a class."""
    numbered = values > 0
    if not numbered.any() or (values != np.rint(values)).any():
        return False
    values, labels = values[numbered], labels[numbered]
    _, first, group = np.unique(values, return_index=True, return_inverse=True)
    has_one_label_each = np.array_equal(labels[first][group], labels)
    group_count = len(first)
    groups_are_large = len(values) / group_count >= LEAST_POINTS
    return has_one_label_each and groups_are_large and group_count > len(np.unique(labels))
