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
    scan = re.split(r"_vh_|\.", aggregation.name)[0]
    points, notes = read_points(folder / f"{scan}_vh_clean_2.ply").points, folder / f"{scan}.txt"
    try:
        listing = json.loads((folder / f"{scan}_vh_clean_2.0.010000.segs.json").read_bytes())
        segments = np.array(listing["segIndices"])
        for line in notes.read_text().splitlines() if notes.exists() else ():
            if line.startswith("axisAlignment"):
                alignment = np.array(line.partition("=")[2].split(), float).reshape(4, 4)
                points = rigid.apply(alignment, points)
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
    return Scene(
        [
            SceneObject(name, tuple(box.center), tuple(box.size), label=label, points=points)
            for name, (points, label) in read_scan(folder).items()
            if len(points)
            for box in [Box.around(points, 0.0)]
        ]
    )
