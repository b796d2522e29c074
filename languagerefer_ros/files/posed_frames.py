"""A folder of RGB-D frames with known poses, laid out as ScanNet exports them.

    color/N.jpg  depth/N.png (millimetres)  pose/N.txt  intrinsic/intrinsic_depth.txt

A pose is the 4 x 4 matrix of the camera's optical frame in a frame whose z axis points up.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from languagerefer_ros.errors import InputError
from languagerefer_ros.scene.geometry import Array

COLOR_SUFFIXES = (".jpg", ".jpeg", ".png")
ROTATION_TOLERANCE = 0.01  # poses are written with few decimals


@dataclass(frozen=True, eq=False)
class PosedFrame:
    """Its images stay on disk until they are asked for."""

    name: str  # the N of its files
    pose: Array
    intrinsics: Array  # fx, fy, cx and cy of the depth image
    color_intrinsics: Array  # those of the colour image
    depth_path: Path
    color_path: Path

    def depth(self) -> Array:
        """Rows x columns of uint16 millimetres, zero where there is none."""
        pixels = read_image(self.depth_path)
        if pixels.ndim != 2 or pixels.dtype.itemsize < 2:
            raise InputError(f"{self.depth_path} must be a 16-bit image of millimetres.")
        return pixels.astype(np.uint16)

    def color(self) -> Array:
        """Rows x columns x rgb, as the depth camera would have seen it, pixel for pixel."""
        pixels = read_image(self.color_path, "RGB")
        if np.array_equal(self.intrinsics, self.color_intrinsics):
            return pixels
        scale = self.color_intrinsics[:2] / self.intrinsics[:2]
        offset = self.color_intrinsics[2:] - scale * self.intrinsics[2:]
        height, width = self.depth().shape
        columns = np.rint(np.arange(width) * scale[0] + offset[0]).astype(int)
        rows = np.rint(np.arange(height) * scale[1] + offset[1]).astype(int)
        return pixels.take(rows, axis=0, mode="clip").take(columns, axis=1, mode="clip")


def is_posed_frames(folder: Path) -> bool:
    return (folder / "depth").is_dir() and (folder / "pose").is_dir()


def read_posed_frames(folder: Path) -> list[PosedFrame]:
    """In the order of their numbers, less those at which tracking was lost."""
    for part in ("color", "depth", "pose", "intrinsic"):
        if not (folder / part).is_dir():
            raise InputError(
                f"{folder / part} is missing. A folder of posed frames holds color/N.jpg,"
                " depth/N.png, pose/N.txt and intrinsic/intrinsic_depth.txt."
            )
    intrinsics = _intrinsics(folder / "intrinsic/intrinsic_depth.txt")
    color_file = folder / "intrinsic/intrinsic_color.txt"
    color_intrinsics = _intrinsics(color_file) if color_file.exists() else intrinsics
    depth_paths = sorted((folder / "depth").glob("[!.]*.png"), key=_frame_order)
    if not depth_paths:
        raise InputError(f"{folder / 'depth'} holds no PNG image.")
    frames = []
    for path in depth_paths:
        pose = _pose(folder / "pose" / f"{path.stem}.txt")
        if pose is not None:
            color_path = _color_path(folder / "color", path.stem)
            frames.append(
                PosedFrame(path.stem, pose, intrinsics, color_intrinsics, path, color_path)
            )
    if not frames:
        raise InputError(f"No pose in {folder / 'pose'} is a finite, rigid motion.")
    return frames


def read_image(path: Path, mode: str | None = None) -> Array:
    try:
        with Image.open(path) as image:
            return np.asarray(image.convert(mode) if mode else image)
    except (OSError, Image.DecompressionBombError) as error:
        raise InputError(f"{path} cannot be read as an image: {error}") from None


def _frame_order(path: Path) -> tuple[list[int], str]:
    return [int(number) for number in re.findall(r"\d+", path.stem)], path.stem


def _color_path(folder: Path, name: str) -> Path:
    for suffix in COLOR_SUFFIXES:
        if (folder / f"{name}{suffix}").exists():
            return folder / f"{name}{suffix}"
    raise InputError(f"{folder / name}.jpg is missing: each depth image needs its colour image.")


def _matrix(path: Path) -> Array:
    try:
        return np.loadtxt(path, ndmin=2, encoding="utf-8-sig")
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read as a matrix: {error}") from None


def _intrinsics(path: Path) -> Array:
    matrix = _matrix(path)
    if matrix.shape not in ((3, 3), (4, 4)):
        raise InputError(f"{path} must hold a 3 x 3 or 4 x 4 camera matrix.")
    values: Array = matrix[[0, 1, 0, 1], [0, 1, 2, 2]]
    if not (np.isfinite(values).all() and (values[:2] > 0).all()):
        raise InputError(f"{path} has no focal length.")
    return values


def _pose(path: Path) -> Array | None:
    """None where tracking was lost, which ScanNet writes as a matrix of -inf."""
    pose = _matrix(path)
    if pose.shape != (4, 4):
        raise InputError(f"{path} must hold a 4 x 4 matrix.")
    if not np.isfinite(pose).all():
        return None
    rotation = pose[:3, :3]
    is_orthonormal = np.allclose(rotation.T @ rotation, np.eye(3), atol=ROTATION_TOLERANCE)
    return pose if is_orthonormal and np.linalg.det(rotation) > 0 else None
