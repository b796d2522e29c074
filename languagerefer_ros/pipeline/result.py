"""All that came of one command, for whoever prints or draws it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from languagerefer_ros.grounding.answer import Answer
from languagerefer_ros.scene.objects import Pose2D, Scene, SceneObject

if TYPE_CHECKING:
    from languagerefer_ros.files.picture import Panel

MIN_DRAWN_PROBABILITY = 0.05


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
    title = f'"{result.text}"\n{answer.status}, {answer.confidence:.0%}: {answer.message}'
    return Panel(
        result.scene,
        title if titled else "",
        target=answer.target,
        candidates=options_of(answer),
        viewpoint=answer.viewpoint.yaw if answer.target else None,
        goals=result.goals,
        expected=expected,
    )


def options_of(answer: Answer) -> list[SceneObject]:
    """What a picture numbers: the question's options in its order, or else the likely objects."""
    if answer.offered:
        return list(answer.offered)
    return [c.object for c in answer.candidates if c.probability > MIN_DRAWN_PROBABILITY]
