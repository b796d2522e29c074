"""All that came of one command, for whoever prints or draws it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from languagerefer_ros.grounding.answer import Answer
from languagerefer_ros.scene.objects import Pose2D, Scene

if TYPE_CHECKING:
    from languagerefer_ros.files.picture import Panel


@dataclass(frozen=True)
class Result:
    text: str
    scene: Scene
    answer: Answer
    goal: Pose2D | None = None
    no_goal: str = ""  # why, where an object was meant
    unreachable: bool = False
    time: float = 0.0
    remark: str = ""  # about the goal
    goals: tuple[Pose2D, ...] = ()  # one for each stop, in order

    def __post_init__(self) -> None:
        if self.goals:
            object.__setattr__(self, "goal", self.goals[0])
        elif self.goal:
            object.__setattr__(self, "goals", (self.goal,))


def panel_of(
    result: Result, *, titled: bool = True, expected: Sequence[float] | None = None
) -> Panel:
    from languagerefer_ros.files.picture import Panel  # matplotlib is slow to import

    answer = result.answer
    return Panel(
        result.scene,
        f'"{result.text}"\n{answer.status}, {answer.confidence:.0%}' * titled,
        answer.target,
        [candidate.object for candidate in answer.candidates if candidate.probability > 0.05],
        answer.viewpoint.yaw if answer.target else None,
        result.goal,
        expected,
    )
