"""A drive to a goal, and what is reported of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from languagerefer_ros.scene.destinations import NearObject, NearPoint
from languagerefer_ros.scene.objects import Pose2D

UNMAPPED = "Part of the way is not on my map."


class DriveStatus(str, Enum):
    SENT = "sent"
    ARRIVED = "arrived"
    UNREACHABLE = "unreachable"
    CANCELLED = "cancelled"
    FAILED = "failed"


@dataclass(frozen=True)
class Command:
    """Commands are numbered as they come, so that a stop can void all earlier ones."""

    number: int
    text: str


@dataclass(frozen=True)
class Leg:
    """The way to one stop."""

    stop: NearObject | NearPoint
    goal: Pose2D
    crosses_unknown: bool = False
    is_step: bool = False
    shortfall: float | None = None  # metres to the object, if no way leads to its side


def remark_on(legs: Sequence[Leg]) -> str:
    """What the person should know about these ways, if anything."""
    remarks = [
        f"I can get no nearer to {leg.stop.name} than {leg.shortfall:.1f} metres."
        for leg in legs
        if leg.shortfall
    ]
    if any(leg.crosses_unknown for leg in legs):
        remarks.append(UNMAPPED)
    return " ".join(remarks)


@dataclass(frozen=True)
class Drive:
    """The first leg is the one being driven."""

    command: Command
    legs: tuple[Leg, ...]
    remark: str = ""  # what the person should know about it

    @property
    def goal(self) -> Pose2D:
        return self.legs[0].goal

    @property
    def name(self) -> str:
        return self.legs[0].stop.name


@dataclass(frozen=True)
class Halt:
    """Cancel our own goals; or, with `everything`, whatever drives the robot, whoever sent it."""

    everything: bool
    under_way: bool  # whether the robot has a goal of ours, or is moving


@dataclass(frozen=True)
class Report:
    command: Command
    status: DriveStatus
    message: str
    goal: Pose2D | None = None
    reply: str = ""  # for the person, where the grounder has not said it already


@dataclass(frozen=True)
class Movement:
    """How far the robot's base went between two stamps."""

    start: float
    end: float
    metres: float
    radians: float
