"""Masks that still have the padding which a network's input was given."""

import math

from languagerefer_ros.errors import InputError
from languagerefer_ros.scene.geometry import Array

SAME_PROPORTIONS = 0.02  # relative difference of two images' aspect ratios
NETWORK_STRIDE = 32  # YOLO pads both ends of a picture's short side, to a multiple of this


def without_padding(masks: Array, shape: tuple[int, ...]) -> Array:
    """The part of an instance image that shows a picture of this shape.

    Only YOLO's narrow padding is cut off. A wider one may be at either end, or the picture may
    have been stretched or cropped instead, and a wrong guess would misplace every object.
    """
    (rows, columns), aspect = masks.shape, shape[0] / shape[1]
    if math.isclose(rows / columns, aspect, rel_tol=SAME_PROPORTIONS):
        return masks
    rows_are_padded = rows / columns > aspect
    padded = masks if rows_are_padded else masks.T
    length = round(columns * aspect if rows_are_padded else rows / aspect)
    start = (len(padded) - length) // 2
    rim = max(start // 2, 1)  # a mask may spill a little over the picture's edge
    is_narrow = len(padded) % NETWORK_STRIDE == 0 and len(padded) - length < NETWORK_STRIDE
    if not is_narrow or padded[:rim].any() or padded[-rim:].any():
        raise InputError(
            f"The instance image is {columns} x {rows}, and the depth image {shape[1]} x"
            f" {shape[0]}. Remove the segmenter's padding or stretching, and use depth that is"
            " aligned to the colour camera."
        )
    picture = padded[start : start + length]
    return picture if rows_are_padded else picture.T
