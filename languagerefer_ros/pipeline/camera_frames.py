"""Which TF frame a camera's image is really in, and whether two images show the same view."""

import contextlib
import math

import numpy as np

from languagerefer_ros.messages.transforms import TransformBuffer, TransformError
from languagerefer_ros.scene.rigid import difference

# An optical frame (z ahead, y down) in its camera's body frame (x ahead, z up): REP 103.
OPTICAL_IN_BODY = np.array([[0, 0, 1, 0], [-1, 0, 0, 0], [0, -1, 0, 0], [0, 0, 0, 1.0]])
WITHIN_HOUSING = 0.1  # metres between a camera's body frame and its lenses
SAME_LENS = 0.002  # metres
SAME_DIRECTION = math.radians(2)


def optical_frame(transforms: TransformBuffer, frame: str) -> str:
    """The frame itself, unless TF shows it to be a body frame with an optical frame below it.

    Simulators often stamp their images with the body frame.
    """
    if "optical" in frame:
        return frame
    lenses = []
    for child in transforms.descendants(frame):
        with contextlib.suppress(TransformError):
            distance, angle = difference(transforms.lookup(frame, child), OPTICAL_IN_BODY)
            if distance <= WITHIN_HOUSING and angle <= SAME_DIRECTION:
                lenses.append((distance, child))
    return min(lenses)[1] if lenses else frame


def are_one_lens(transforms: TransformBuffer, first: str, second: str) -> bool:
    """Whether TF shows two frames to be names of one optical frame."""
    try:
        motion = transforms.lookup(*(optical_frame(transforms, name) for name in (first, second)))
    except TransformError:
        return False
    distance, angle = difference(motion, np.eye(4))
    return distance <= SAME_LENS and angle <= SAME_DIRECTION
