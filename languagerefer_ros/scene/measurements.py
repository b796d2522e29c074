"""What a segmenter reports of one frame, in that frame: a cloud, and boxes."""

from dataclasses import dataclass

from languagerefer_ros.scene.geometry import Array


@dataclass(frozen=True)
class Cloud:
    points: Array  # N x 3, or N x 6 with rgb; all finite
    instances: Array | None  # 0 is unassigned


@dataclass(frozen=True)
class Detection:
    id: str
    pose: Array
    size: Array | None  # None where the box is unusable; its label may still name some points
    scores: dict[str, float]
