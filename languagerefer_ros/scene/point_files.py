"""One PLY or PCD file, read through Open3D."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from languagerefer_ros.errors import InputError
from languagerefer_ros.limits import MAX_POINTS, refuse_above
from languagerefer_ros.scene.geometry import Array, evenly
from languagerefer_ros.scene.open3d_library import open3d

SUFFIXES = (".ply", ".pcd")
TABLE_HEIGHT = 0.75


@dataclass(frozen=True)
class PointFile:
    points: Array  # N x 3, or N x 6 with rgb; all finite
    fields: dict[str, Array]


def point_files(folder: Path) -> list[Path]:
    files = sorted(
        path
        for path in folder.iterdir()
        if path.suffix.lower() in SUFFIXES and not path.name.startswith(".")
    )
    if not files:
        raise InputError(f"{folder} holds no .ply or .pcd file")
    return files


def read_points(path: Path) -> PointFile:
    try:
        with path.open("rb") as file:
            header = file.read(4096)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    counts = {
        key: int(n) for key, n in re.findall(rb"(?m)^(element vertex|POINTS|HEIGHT) +(\d+)", header)
    }
    count = counts.get(b"POINTS", counts.get(b"element vertex", 0))
    refuse_above(MAX_POINTS, count, f"points in {path}")
    try:
        cloud = open3d().t.io.read_point_cloud(str(path), path.suffix.lower()[1:])
    except RuntimeError:
        cloud = None
    if cloud is None or cloud.is_empty():
        raise InputError(f"{path} is empty, cut short, or no {path.suffix} point cloud")
    fields = {name: values.numpy() for name, values in cloud.point.items()}
    points = fields.pop("positions").astype(np.float64)
    finite = np.isfinite(points).all(axis=1)
    if not finite.any():
        raise InputError(f"{path} has no finite point")
    if _is_depth_image(points, counts.get(b"HEIGHT", 1)):
        points[finite] = _levelled(points[finite])
    if (colors := fields.pop("colors", None)) is not None and colors.any():
        scale = 255 / (
            np.iinfo(colors.dtype).max
            if colors.dtype.kind == "u"
            else 1
            if colors.max() <= 1
            else 255
        )
        points = np.hstack([points, (colors * scale).clip(0, 255)])
    scalars = {
        name: values[finite, 0] for name, values in fields.items() if values.shape[1:] == (1,)
    }
    return PointFile(points[finite], scalars)


def _is_depth_image(points: Array, rows: int) -> bool:
    """Whether the points are a camera's, in its optical frame: then a column is a direction."""
    seen = np.flatnonzero(points[:, 2] > 0)
    if rows < 8 or len(seen) < 100:
        return False
    with np.errstate(invalid="ignore"):
        return bool(
            np.corrcoef(seen % (len(points) // rows), points[seen, 0] / points[seen, 2])[0, 1]
            > 0.995
        )


def _levelled(points: Array) -> Array:
    """A camera's points with z up, by the largest surface that things could stand on."""
    library, rest = open3d(), evenly(points, 20_000)
    library.utility.random.seed(0)
    for _ in range(4):
        plane, inliers = library.geometry.PointCloud(
            library.utility.Vector3dVector(rest)
        ).segment_plane(0.015, 3, 300)
        plane = plane * np.sign(plane[3])  # its normal now points to the camera's side
        if plane[1] < -0.4:
            level: Array = Rotation.align_vectors([[0, 0, 1]], [plane[:3]])[0].apply(points)
            # A surface that ends within two metres, close below the camera, is a table.
            table = plane[3] < 0.9 and np.ptp(rest[inliers], axis=0).max() < 2
            level[:, 2] += plane[3] + TABLE_HEIGHT * table
            return level
        if len(rest := np.delete(rest, inliers, axis=0)) < 100:
            break
    raise InputError(
        "this depth image shows no floor or table to tell which way is up. Give it with z up."
    )
