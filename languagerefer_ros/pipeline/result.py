"""All that came of one command, for whoever prints or draws it."""

from dataclasses import dataclass

from languagerefer_ros.grounding.answer import Answer
from languagerefer_ros.scene.objects import Pose2D, Scene


@dataclass(frozen=True)
class Result:
    text: str
    scene: Scene
    answer: Answer
    goal: Pose2D | None = None
    no_goal: str = ""  # why, where an object was meant
