"""vision_msgs' Detection3DArray and BoundingBox3DArray."""

import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from languagerefer_ros.errors import InputError
from languagerefer_ros.limits import MAX_OBJECTS, refuse_above
from languagerefer_ros.messages.basics import rigid_motion, xyz
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.measurements import Detection

_NUMBER = re.compile(r"-?\d{1,18}(\.0*)?")
MOST_PROBLEMS = 3  # that are reported of one message
LEAST_LENGTH = 0.005  # metres
LEAST_PERCENTAGE = 1.5  # a best score above this is in per cent
# depthai-ros gives a 2D box in pixels, at z = 0 and with this depth, and the position in `results`.
_FLAT = 0.0101
_LEAST_PIXELS = 20.0  # as metres, no flat thing in a room is so wide
_ELSEWHERE = 1.0  # metres between a box and its result's position
# Foxy's Detection3D starts as today's does, so its first box is read well and the rest are not.
_MAY_BE_FOXY = "The publisher may have an older definition of vision_msgs, such as Foxy's."


def read_detections(message: Any, class_names: Sequence[str]) -> tuple[list[Detection], list[str]]:
    """The detections, and what was wrong with any. One bad box does not cost the others."""
    entries: list[tuple[str, Any, Any]]
    if hasattr(message, "boxes"):
        entries = [("", box, ()) for box in message.boxes]
    else:
        entries = [(found.id.strip(), found.bbox, found.results) for found in message.detections]
    refuse_above(MAX_OBJECTS, len(entries), "boxes")
    if entries and all(_is_flat(box) for _, box, _ in entries):
        _refuse_pixels(entries)
    detections, problems = [], []
    for number, (name, box, results) in enumerate(entries):
        pose, size = np.eye(4), None
        try:
            pose = rigid_motion(box.center.position, box.center.orientation, may_be_unset=True)
            size = _size(box)
        except InputError as error:
            problems.append(f"The box of detection {name or number} is left out: {error}.")
        scores, unnamed = read_scores(results, class_names)
        problems += unnamed
        detections.append(Detection(read_id(name), pose, size, scores))
    usable = [index for index, found in enumerate(detections) if found.size is not None]
    if len(detections) > 1 and usable == [0]:
        problems.insert(0, _MAY_BE_FOXY)
    return detections, list(dict.fromkeys(problems))[:MOST_PROBLEMS]


def read_id(name: str) -> str:
    """A number in its one spelling, so that it finds its instance."""
    name = name.strip()
    return str(int(name.partition(".")[0])) if _NUMBER.fullmatch(name) else name


def read_scores(results: Any, class_names: Sequence[str]) -> tuple[dict[str, float], list[str]]:
    """A detection's labels as probabilities, and what was wrong with any."""
    scores: dict[str, float] = {}
    problems = []
    for hypothesis in (result.hypothesis for result in results):
        if (label := _label(hypothesis.class_id.strip(), class_names)) is None:
            problems.append(
                f"The parameter class_names has no name for class {hypothesis.class_id}."
            )
        elif not 0 <= hypothesis.score < math.inf:
            problems.append(f"The label {label} is left out: its score is {hypothesis.score}.")
        elif label:
            scores[label] = max(scores.get(label, 0.0), hypothesis.score)
    return _as_probabilities(scores), problems


def _size(box: Any) -> Array:
    size = np.array(xyz(box.size))
    # One extent may be zero: a picture is flat.
    if not np.isfinite(size).all() or size.min() < 0 or np.count_nonzero(size) < 2:
        raise InputError(f"its size {size.tolist()} is not positive")
    if size.max() < LEAST_LENGTH:
        raise InputError(f"it is {size.max():.2g} m long. Check the units, which must be metres")
    return size


def _is_flat(box: Any) -> bool:
    return bool(box.center.position.z == 0 and box.size.z <= _FLAT)


def _refuse_pixels(entries: Sequence[tuple[str, Any, Any]]) -> None:
    for _, box, results in entries:
        positions = [
            xyz(result.pose.pose.position) for result in results if hasattr(result, "pose")
        ]
        is_elsewhere = any(
            any(position) and math.dist(position, xyz(box.center.position)) > _ELSEWHERE
            for position in positions
        )
        if is_elsewhere or min(box.size.x, box.size.y) >= _LEAST_PIXELS:
            raise InputError(
                "The boxes seem to be in pixels, as an OAK camera's spatial detections are, and"
                " must be in metres. Use its colour and depth images instead, with camera:=true."
            )


def _label(class_id: str, class_names: Sequence[str]) -> str | None:
    if not _NUMBER.fullmatch(class_id):
        return class_id
    index = int(class_id.partition(".")[0])
    return class_names[index] if 0 <= index < len(class_names) else None


def _as_probabilities(scores: dict[str, float]) -> dict[str, float]:
    """Each from 0 to 1. They need not sum to 1: many detectors score each name by itself.

    Detectors also leave the score unset, or give percentages.
    """
    best = max(scores.values(), default=0.0)
    if best == 0:
        return dict.fromkeys(scores, 1 / max(len(scores), 1))
    full = max(best, 100.0 if best > LEAST_PERCENTAGE else 1.0)
    return {label: score / full for label, score in scores.items() if score > 0}
