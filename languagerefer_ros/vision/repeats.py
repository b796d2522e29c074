"""Non-maximum suppression of masks. Boxes that overlap little may still outline the same thing."""

from collections.abc import Sequence

import numpy as np

from languagerefer_ros.memory.association import label_cosine
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.vision.findings import NamedBox

SAME_MASK_IOU = 0.5
WITHIN = 0.7  # of a mask, which lies in a better one
# Such a mask is a part, as a door is of a cabinet, if its names are alike or its score far lower.
PART_LABEL, PART_SCORE = 0.2, 0.5  # a cosine, and a share of the better one's score


def distinct(masks: Array, boxes: Sequence[NamedBox]) -> list[int]:
    """The rows of those masks that are not empty, nor a repeat or a part of an earlier one."""
    pixels = masks.reshape(len(masks), -1).astype(np.float32)
    shared, areas = pixels @ pixels.T, pixels.sum(axis=1)

    def repeats(row: int, better: int) -> bool:
        common = shared[row, better]
        if common > SAME_MASK_IOU * (areas[row] + areas[better] - common):
            return True
        return bool(common > WITHIN * areas[row]) and _may_be_part(boxes[row], boxes[better])

    kept: list[int] = []
    for row in np.flatnonzero(areas).tolist():
        if not any(repeats(row, better) for better in kept):
            kept.append(row)
    return kept


def _may_be_part(box: NamedBox, whole: NamedBox) -> bool:
    is_alike = label_cosine(box.scores, whole.scores) >= PART_LABEL
    return is_alike or box.score < PART_SCORE * whole.score
