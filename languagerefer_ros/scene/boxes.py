"""The columns of an axis-aligned box in a room's frame: its centre, then its size, in metres."""

from typing import Any, TypeVar

X, Y, Z, SIZE_X, SIZE_Y, HEIGHT = range(6)
BOX_COLUMNS = 6
CENTRE, SIZE = slice(X, Z + 1), slice(SIZE_X, HEIGHT + 1)
XY, SIZE_XY = slice(X, Y + 1), slice(SIZE_X, SIZE_Y + 1)

Boxes = TypeVar("Boxes", bound=Any)  # an array or a tensor, (..., BOX_COLUMNS)


def bottom_of(boxes: Boxes) -> Boxes:
    return boxes[..., Z] - boxes[..., HEIGHT] / 2


def top_of(boxes: Boxes) -> Boxes:
    return boxes[..., Z] + boxes[..., HEIGHT] / 2
