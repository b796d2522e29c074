"""Where an order sends the robot, before a pose has been chosen for it.

Each `name` fits the sentence "Going to ...".
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum

from languagerefer_ros.scene.objects import SceneObject
from languagerefer_ros.scene.places import Outline


@dataclass(frozen=True)
class NearObject:
    name: str
    target: SceneObject
    bearing: float | None = None  # from its centre to the side that is wanted
    distance: float | None = None  # metres from its box, instead of `goal_distance`
    is_guess: bool = False  # on arrival, the robot asks whether this is the one

    @classmethod
    def of(cls, target: SceneObject) -> NearObject:
        return cls(f"the {target.name}", target)


@dataclass(frozen=True)
class NearPoint:
    """The free pose nearest to a point: a taught spot, or the middle of a room."""

    name: str
    x: float
    y: float
    reach: float  # metres from the point that still count
    yaw: float | None = None
    outline: Outline = ()  # of the area that the pose should be in


@dataclass(frozen=True)
class Step:
    """A straight move in the robot's own frame, in metres, and a turn."""

    name: str
    forward: float = 0.0
    left: float = 0.0
    turn: float = 0.0
    is_heading: bool = False  # `turn` is the yaw to reach


class Recall(str, Enum):
    """Places that only the navigator remembers."""

    BACK = "back"  # where the last drive began
    START = "start"  # where the robot was switched on
    RESUME = "resume"  # what was left of the last drive


Destination = NearObject | NearPoint | Step | Recall
