"""A drive to a goal, and what is reported of it."""

from dataclasses import dataclass
from enum import Enum

from languagerefer_ros.scene.objects import Pose2D, SceneObject


class Outcome(str, Enum):
    SENT = "sent"
    ARRIVED = "arrived"
    UNREACHABLE = "unreachable"
    CANCELLED = "cancelled"
    FAILED = "failed"


@dataclass(frozen=True)
class Drive:
    ticket: int
    text: str
    goal: Pose2D
    target: SceneObject


@dataclass(frozen=True)
class Halt:
    """End this drive. Whoever does so tells `Motion.ended` how it went."""

    drive: Drive


@dataclass(frozen=True)
class Report:
    ticket: int
    text: str
    outcome: Outcome
    message: str
    goal: Pose2D | None = None
