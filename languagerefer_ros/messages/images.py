"""sensor_msgs/Image and CameraInfo, viewed with numpy."""

from typing import Any

import numpy as np

from languagerefer_ros.errors import InputError
from languagerefer_ros.limits import MAX_POINTS, refuse_above
from languagerefer_ros.scene.geometry import Array

_DEPTHS = {"16UC1": "u2", "mono16": "u2", "32FC1": "f4"}
_INSTANCES = {
    "mono8": "u1",
    "8UC1": "u1",
    "mono16": "u2",
    "16UC1": "u2",
    "16SC1": "i2",
    "32SC1": "i4",
}
_COLORS = {"rgb8": "rgb", "rgba8": "rgba", "bgr8": "bgr", "bgra8": "bgra"}


def read_depth(message: Any) -> Array:
    """In metres, and zero where there is none."""
    kind = _known(message, _DEPTHS, "depth")
    depth = _pixels(message, kind, 1, "depth")[..., 0].astype(np.float32)
    metres = depth if kind == "f4" else np.where(depth < 65535, depth / 1000, 0)
    return np.where(np.isfinite(metres) & (metres > 0), metres, 0)


def read_instances(message: Any) -> Array:
    """Zero is unassigned."""
    kind = _known(message, _INSTANCES, "instance")
    return _pixels(message, kind, 1, "instance")[..., 0].astype(np.int32).clip(min=0)


def read_color(message: Any) -> Array:
    order = _known(message, _COLORS, "colour")
    pixels = _pixels(message, "u1", len(order), "colour")
    return pixels[..., :3] if order.startswith("rgb") else pixels[..., 2::-1]


def read_intrinsics(info: Any, shape: tuple[int, ...]) -> Array:
    """fx, fy, cx and cy for a rectified image of this shape, which may be a scaled one."""
    rectified = np.array(info.p)[[0, 5, 2, 6]]
    values = rectified if rectified[0] else np.array(info.k)[[0, 4, 2, 5]]
    if not (np.isfinite(values).all() and (values[:2] > 0).all()):
        raise InputError("The camera is not calibrated: camera_info has no focal length.")
    scale = np.array([shape[1] / (info.width or shape[1]), shape[0] / (info.height or shape[0])])
    return np.concatenate([values[:2] * scale, (values[2:] + 0.5) * scale - 0.5])


def _known(message: Any, encodings: dict[str, str], what: str) -> str:
    if message.encoding not in encodings:
        raise InputError(
            f"The {what} image is {message.encoding!r}, and must be one of {', '.join(encodings)}."
        )
    return encodings[message.encoding]


def _pixels(message: Any, kind: str, channels: int, what: str) -> Array:
    dtype = np.dtype((">" if message.is_bigendian else "<") + kind)
    refuse_above(MAX_POINTS, message.height * message.width, "pixels")
    row = message.width * channels * dtype.itemsize
    step = message.step or row
    if not row * message.height or step < row or len(message.data) < step * message.height:
        raise InputError(
            f"The {what} image is empty or truncated: {message.width} x {message.height} pixels"
            f" with a step of {step}, in {len(message.data):,} bytes."
        )
    strides = (step, channels * dtype.itemsize, dtype.itemsize)
    return np.ndarray((message.height, message.width, channels), dtype, message.data, 0, strides)
