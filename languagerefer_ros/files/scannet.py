"""A scan in ScanNet's own layout, in the frame of its axisAlignment where it has one."""

import json
import re
from pathlib import Path

import numpy as np

from languagerefer_ros.errors import InputError
from languagerefer_ros.files.point_files import read_points
from languagerefer_ros.memory.sighting import Box
from languagerefer_ros.scene import rigid
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import Scene, SceneObject


def read_scan(folder: Path) -> dict[str, tuple[Array, str | None]]:
    """Each object's points and annotated label, by id."""
    aggregation = min(folder.glob("*.aggregation.json"))
    scan = re.split(r"_vh_|\.", aggregation.name)[0]  # such as scene0000_00
    points = read_points(folder / f"{scan}_vh_clean_2.ply").points
    try:
        listing = json.loads((folder / f"{scan}_vh_clean_2.0.010000.segs.json").read_bytes())
        segments = np.array(listing["segIndices"])
        points = rigid.apply(_axis_alignment(folder / f"{scan}.txt"), points)
        return {
            str(group["objectId"]): (
                points[np.isin(segments, group["segments"])],
                group.get("label"),
            )
            for group in json.loads(aggregation.read_bytes())["segGroups"]
        }
    except (OSError, ValueError, LookupError) as error:
        raise InputError(f"{folder} is not a whole ScanNet scan: {error}") from None


def labelled_scan(folder: Path) -> Scene:
    objects = []
    for name, (points, label) in read_scan(folder).items():
        if len(points):
            box = Box.around(points, 0.0)
            objects.append(
                SceneObject(name, tuple(box.center), tuple(box.size), label=label, points=points)
            )
    return Scene(objects)


def _axis_alignment(metadata: Path) -> Array:
    """The 4 x 4 motion that puts the scan's walls along the axes, if the file gives one."""
    if metadata.exists():
        for line in metadata.read_text().splitlines():
            if line.startswith("axisAlignment"):
                _, _, numbers = line.partition("=")
                return np.array(numbers.split(), float).reshape(4, 4)
    return np.eye(4)
