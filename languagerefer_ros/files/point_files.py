"""One PLY or PCD file."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from languagerefer_ros.errors import InputError
from languagerefer_ros.files.open3d_library import open3d
from languagerefer_ros.files.ply import read_vertices
from languagerefer_ros.limits import MAX_POINTS, refuse_above
from languagerefer_ros.scene.geometry import Array, evenly

SUFFIXES = (".ply", ".pcd")
PCD_HEADER_BYTES = 4096

# Recognising a depth image, and finding the floor in it by RANSAC. Lengths are in metres.
MIN_IMAGE_ROWS, MIN_POINTS = 8, 100
MIN_COLUMN_CORRELATION = 0.995
RANSAC_POINTS, RANSAC_ITERATIONS, PLANE_TOLERANCE = 20_000, 300, 0.015
MAX_PLANES = 4  # walls may be larger than the floor
OPTICAL_UP = (0, -1, 0)
MIN_UPWARD_COSINE = 0.4  # the camera may look down by 66 degrees
# A short plane that lies close below the camera is a table top, of the usual height.
MAX_HEIGHT_ABOVE_TABLE, MAX_TABLE_LENGTH, TABLE_HEIGHT = 0.9, 2.0, 0.75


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
        if path.suffix.lower() == ".ply":
            fields, image_rows = read_vertices(path), 1
        else:
            fields, image_rows = _read_pcd(path)
        points = np.column_stack([fields.pop(axis) for axis in "xyz"]).astype(np.float64)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except InputError:
        raise
    except (RuntimeError, ValueError, TypeError, LookupError):
        points = np.zeros((0, 3))
    if not len(points):
        raise InputError(f"{path} is empty, cut short, or no {path.suffix} point cloud")
    finite = np.isfinite(points).all(axis=1)
    if not finite.any():
        raise InputError(f"{path} has no finite point")
    if _is_depth_image(points, image_rows):
        points[finite] = _levelled(points[finite])
    channels = [fields.pop(name) for name in ("red", "green", "blue") if name in fields]
    if len(channels) == 3 and (colors := np.column_stack(channels)).any():
        points = np.hstack([points, colors.clip(min=0) * (255 / _full_scale(colors))])
    return PointFile(points[finite], {name: values[finite] for name, values in fields.items()})


def _full_scale(colors: Array) -> int:
    """Files hold colours as fractions, in 8 bits or in 16."""
    if colors.max() <= 1:
        return 1
    return 255 if colors.max() <= 255 else 65535


def _read_pcd(path: Path) -> tuple[dict[str, Array], int]:
    """Its fields, and its rows: an organised cloud has one for each row of the camera's image."""
    with path.open("rb") as file:
        header = file.read(PCD_HEADER_BYTES)
    sizes = {key: int(size) for key, size in re.findall(rb"(?m)^(POINTS|HEIGHT) +(\d+)", header)}
    count = sizes[b"POINTS"]
    refuse_above(MAX_POINTS, count, f"points in {path}")
    if b"DATA ascii" in header:
        _, _, body = path.read_bytes().partition(b"DATA ascii")
        if len(body.strip().splitlines()) < count:
            raise ValueError("Open3D would fill the missing rows with noise")
    cloud = open3d().t.io.read_point_cloud(str(path), "pcd")
    columns = {"positions": "xyz", "colors": ("red", "green", "blue")}
    fields = {
        name: values
        for key, tensor in cloud.point.items()
        for name, values in zip(columns.get(key, [key]), tensor.numpy().T, strict=False)
    }
    if len(fields["x"]) != count:
        raise ValueError("the header counts other points than the file holds")
    return fields, sizes.get(b"HEIGHT", 1)


def _is_depth_image(points: Array, rows: int) -> bool:
    """Whether the points are in a camera's optical frame: then x / z grows with the column."""
    seen = np.flatnonzero(points[:, 2] > 0)
    if rows < MIN_IMAGE_ROWS or len(seen) < MIN_POINTS:
        return False
    columns = seen % (len(points) // rows)
    with np.errstate(invalid="ignore"):
        correlation = np.corrcoef(columns, points[seen, 0] / points[seen, 2])[0, 1]
    return bool(correlation > MIN_COLUMN_CORRELATION)


def _levelled(points: Array) -> Array:
    """A camera's points with z up and the floor at zero, by the largest upward-facing plane."""
    library, remaining = open3d(), evenly(points, RANSAC_POINTS)
    library.utility.random.seed(0)
    for _ in range(MAX_PLANES):
        cloud = library.geometry.PointCloud(library.utility.Vector3dVector(remaining))
        plane, inliers = cloud.segment_plane(
            distance_threshold=PLANE_TOLERANCE, ransac_n=3, num_iterations=RANSAC_ITERATIONS
        )
        normal, offset = plane[:3], plane[3]
        normal, camera_height = normal * np.sign(offset), abs(offset)  # towards the camera
        if normal @ OPTICAL_UP > MIN_UPWARD_COSINE:
            rotation, _ = Rotation.align_vectors([[0, 0, 1]], [normal])
            levelled: Array = rotation.apply(points)
            extent = np.ptp(remaining[inliers], axis=0).max()
            if camera_height < MAX_HEIGHT_ABOVE_TABLE and extent < MAX_TABLE_LENGTH:
                camera_height += TABLE_HEIGHT
            levelled[:, 2] += camera_height
            return levelled
        remaining = np.delete(remaining, inliers, axis=0)
        if len(remaining) < MIN_POINTS:
            break
    raise InputError(
        "this depth image shows no floor or table to tell which way is up. Give it with z up."
    )
