"""sensor_msgs/PointCloud2, in any layout, viewed with numpy."""

import re
from typing import Any

import numpy as np

from languagerefer_ros.errors import InputError
from languagerefer_ros.limits import MAX_POINTS, refuse_above
from languagerefer_ros.scene.geometry import Array, evenly
from languagerefer_ros.scene.measurements import Cloud

MOST_READ = 320_000  # a 640 x 480 camera's; more points add nothing to a label
_TYPES = {1: "i1", 2: "u1", 3: "i2", 4: "u2", 5: "i4", 6: "u4", 7: "f4", 8: "f8", 9: "i8", 10: "u8"}
_RGB_BITS, _RGB_SHIFTS = 0xFFFFFF, (16, 8, 0)
_LARGEST_EXACT_FLOAT = 2.0**53
_UNSIGNED_MINUS_ONE = 2**32 - 1
# What drivers of cameras and lidars put in a cloud. Any other field may hold instances.
_DRIVERS_FIELDS = re.compile(
    r"[xyzrgbat_]|rgba?|intensity|reflectivity|ambient|range|ring|time(stamp)?|normal_[xyz]|curvature"
)


def is_plain(message: Any) -> bool:
    """Whether it is a driver's own cloud, which no segmenter has seen."""
    return all(_DRIVERS_FIELDS.fullmatch(field.name) for field in message.fields)


def has_field(message: Any, name: str) -> bool:
    return any(field.name == name for field in message.fields)


def read_cloud(message: Any, instance_field: str = "instance") -> Cloud:
    count = message.width * message.height
    refuse_above(MAX_POINTS, count, "points in a cloud")
    if count == 0:
        return Cloud(
            np.zeros((0, 3)), np.zeros(0, int) if has_field(message, instance_field) else None
        )
    if missing := [axis for axis in "xyz" if not has_field(message, axis)]:
        raise InputError(f"The cloud has no field {', '.join(missing)}.")
    row_step = _row_step(message)
    rows, columns = (
        np.divmod(evenly(np.arange(count), MOST_READ), message.width)
        if count > MOST_READ
        else (slice(None), slice(None))
    )

    def column(name: str, as_type: str = "") -> Array:
        field = next(field for field in message.fields if field.name == name)
        kind = as_type or _TYPES.get(field.datatype)
        if kind is None or field.offset + int(kind[1]) > message.point_step:
            raise InputError(
                f"The cloud's field {name} (datatype {field.datatype}, offset {field.offset})"
                f" does not fit in a point of {message.point_step} bytes."
            )
        dtype = (">" if message.is_bigendian else "<") + kind
        shape = (message.height, message.width)
        view: Array = np.ndarray(
            shape, dtype, message.data, field.offset, (row_step, message.point_step)
        )
        return view[rows, columns].ravel()

    channels = [column(axis) for axis in "xyz"]
    finite = np.isfinite(channels[0]) & np.isfinite(channels[1]) & np.isfinite(channels[2])
    precision = np.result_type(np.float32, *channels)
    if colour := next((name for name in ("rgb", "rgba") if has_field(message, name)), None):
        packed = column(colour, "u4")  # as a float, an opaque red would be NaN
        if (packed & _RGB_BITS).any():  # drivers leave the field at zero when they have no colour
            channels += [packed >> shift & 0xFF for shift in _RGB_SHIFTS]
    points = np.stack([channel[finite] for channel in channels], axis=1, dtype=precision)
    if not has_field(message, instance_field):
        return Cloud(points, None)
    instances = column(instance_field)[finite]
    if instances.dtype.kind == "f":
        instances = np.rint(np.where(np.abs(instances) < _LARGEST_EXACT_FLOAT, instances, 0))
    # Segmenters also mark "none" with -1, which an unsigned field holds as its largest value.
    unassigned = instances < 0 if instances.dtype.kind != "u" else instances == _UNSIGNED_MINUS_ONE
    return Cloud(points, np.where(unassigned, 0, instances).astype(np.int64))


def _row_step(message: Any) -> int:
    row = message.width * message.point_step
    row_step = int(message.row_step if message.row_step and message.height > 1 else row)
    if row_step < row:
        raise InputError(f"The cloud's row_step {row_step} is less than its rows' {row} bytes.")
    needed = row_step * (message.height - 1) + row
    if len(message.data) < needed:
        raise InputError(
            f"The cloud is truncated: {message.width} x {message.height} points need {needed:,}"
            f" bytes, and its data has {len(message.data):,}."
        )
    return row_step
