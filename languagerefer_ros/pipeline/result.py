"""One command with its answer and goals, for printing or drawing."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from languagerefer_ros.grounding.answer import Answer
from languagerefer_ros.scene.destinations import NearPoint
from languagerefer_ros.scene.objects import Pose2D, Scene, SceneObject, Vector3

if TYPE_CHECKING:
    from languagerefer_ros.files.picture import Panel

MIN_DRAWN_PROBABILITY = 0.05


@dataclass(frozen=True)
class Result:
    text: str
    scene: Scene
    answer: Answer
    goals: tuple[Pose2D, ...] = ()  # one for each stop, in order
    no_goal: str = ""  # why there is none, though an object was chosen
    unreachable: bool = False
    time: float = 0.0
    remark: str = ""  # about the goal

    @property
    def goal(self) -> Pose2D | None:
        """The first stop's."""
        return self.goals[0] if self.goals else None

    @property
    def center(self) -> Vector3 | None:
        """Of the first stop, or else of the best candidate. A place's is on the floor."""
        first, candidates = next(iter(self.answer.route), None), self.answer.candidates
        if isinstance(first, NearPoint):
            return first.x, first.y, self.scene.floor_z or 0.0
        return candidates[0].object.center if candidates else None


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
