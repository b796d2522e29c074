"""What the grounder says about a sentence."""

import math
from dataclasses import dataclass, field
from enum import Enum

from languagerefer_ros.scene.destinations import Destination, NearObject
from languagerefer_ros.scene.lessons import Lesson
from languagerefer_ros.scene.objects import SceneObject


class Status(str, Enum):
    GROUNDED = "grounded"
    AMBIGUOUS = "ambiguous"
    NOT_FOUND = "not_found"
    NOT_A_COMMAND = "not_a_command"
    NO_SCENE = "no_scene"
    INVALID = "invalid"
    CANCELLED = "cancelled"  # only a conversation gives this one and the next
    ANSWERED = "answered"

    def __str__(self) -> str:
        return self.value


@dataclass(frozen=True)
class Candidate:
    object: SceneObject
    probability: float


@dataclass(frozen=True)
class Viewpoint:
    """Four directions that the speaker may be facing, in the scene's frame."""

    yaws: tuple[float, ...]
    probabilities: tuple[float, ...]

    @property
    def yaw(self) -> float:
        return self.yaws[self.probabilities.index(max(self.probabilities))]


NO_VIEWPOINT = Viewpoint(tuple(turn * math.pi / 2 for turn in range(4)), (0.25,) * 4)


@dataclass(frozen=True)
class Answer:
    status: Status
    message: str
    candidates: tuple[Candidate, ...] = ()  # best first, whatever the status
    viewpoint: Viewpoint = NO_VIEWPOINT
    similar: tuple[SceneObject, ...] = field(default=(), compare=False)  # of the class asked for
    is_question: bool = False  # the message asks something, and the next sentence may answer it
    halts: bool = False  # the running drive must end, even if no new one starts
    is_follow_up: bool = False  # the sentence leaned on the one before: "the other one"
    offered: tuple[SceneObject, ...] = ()  # the options that the question names, in its order
    unseen: tuple[str, ...] = ()  # the things named that no label resembles: "guitar"
    stops: tuple[Destination, ...] = ()  # where it is more than the best candidate
    lesson: Lesson | None = None  # for whoever keeps the scene

    @property
    def target(self) -> SceneObject | None:
        is_grounded = self.status is Status.GROUNDED and bool(self.candidates)
        return self.candidates[0].object if is_grounded else None

    @property
    def route(self) -> tuple[Destination, ...]:
        """Where the robot is to go, in order. Empty unless the answer is grounded."""
        if self.status is not Status.GROUNDED:
            return ()
        return self.stops or tuple(NearObject.of(c.object) for c in self.candidates[:1])

    @property
    def confidence(self) -> float:
        return self.candidates[0].probability if self.candidates else 0.0
