"""One PLY or PCD file."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from languagerefer_ros.errors import InputError
from languagerefer_ros.files.open3d_library import open3d
from languagerefer_ros.limits import MAX_POINTS, refuse_above
from languagerefer_ros.scene.geometry import Array, evenly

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
        fields = (
            _ply_fields(path) if path.suffix.lower() == ".ply" else _pcd_fields(path, header, count)
        )
        points = np.column_stack([fields.pop(axis) for axis in "xyz"]).astype(np.float64)
    except InputError:
        raise
    except (RuntimeError, ValueError, LookupError):
        points = np.zeros((0, 3))
    if not 0 < len(points) == count:
        raise InputError(f"{path} is empty, cut short, or no {path.suffix} point cloud")
    finite = np.isfinite(points).all(axis=1)
    if not finite.any():
        raise InputError(f"{path} has no finite point")
    if _is_depth_image(points, counts.get(b"HEIGHT", 1)):
        points[finite] = _levelled(points[finite])
    channels = [fields.pop(name) for name in ("red", "green", "blue") if name in fields]
    if len(channels) == 3 and (colors := np.column_stack(channels)).any():
        full = 1 if colors.max() <= 1 else 255 if colors.max() <= 255 else 65535
        points = np.hstack([points, colors.clip(min=0) * (255 / full)])
    return PointFile(points[finite], {name: values[finite] for name, values in fields.items()})


def _ply_fields(path: Path) -> dict[str, Array]:
    """Through trimesh: Open3D drops `uint` and `short` fields, and pads a cut file with noise."""
    from trimesh.exchange.ply import load_ply

    with path.open("rb") as file:
        vertices = load_ply(file, fix_texture=False, skip_materials=True)["metadata"]["_ply_raw"][
            "vertex"
        ]
    return {name: vertices["data"][name].ravel() for name in vertices["properties"]}


def _pcd_fields(path: Path, header: bytes, count: int) -> dict[str, Array]:
    if (
        b"DATA ascii" in header
        and len(path.read_bytes().partition(b"DATA ascii")[2].strip().splitlines()) < count
    ):
        raise ValueError("Open3D would fill the missing rows with noise")
    cloud = open3d().t.io.read_point_cloud(str(path), "pcd")
    columns = {"positions": "xyz", "colors": ("red", "green", "blue")}
    return {
        name: values
        for key, tensor in cloud.point.items()
        for name, values in zip(columns.get(key, [key]), tensor.numpy().T, strict=False)
    }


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
