"""The third stage: groundings and stop words in; at most one drive at a time out."""

from __future__ import annotations

import itertools
import math
from collections import deque
from dataclasses import replace

from languagerefer_ros.dialogue.follow_ups import follow_up, is_refusal
from languagerefer_ros.dialogue.stop_words import is_stop
from languagerefer_ros.errors import InputError
from languagerefer_ros.grounding.answer import Answer, Status
from languagerefer_ros.messages.maps import LatestMap
from languagerefer_ros.messages.transforms import TransformBuffer, TransformError
from languagerefer_ros.navigation.drive import Drive, Halt, Outcome, Report
from languagerefer_ros.navigation.goal import UnreachableError, choose_goal
from languagerefer_ros.parameters import NavigatorParameters
from languagerefer_ros.scene.geometry import wrap
from languagerefer_ros.scene.objects import Pose2D, Scene, SceneObject
from languagerefer_ros.scene.rigid import pose_of
from languagerefer_ros.words import plain_words

ARRIVAL_METRES, ARRIVAL_RADIANS = 0.3, 0.4  # a little wider than Nav2's own tolerances


Output = SceneObject | Drive | Halt | Report  # an object is the target, to be published


class Motion:
    """Each command gets a ticket. One with a lower number than the last stop's is void."""

    def __init__(self, parameters: NavigatorParameters, transforms: TransformBuffer) -> None:
        self._parameters, self._transforms = parameters, transforms
        self._tickets = itertools.count(1)
        self._void_below, self._closed = 0, False
        # Stops that the grounder has not yet come to, and the commands heard since the last.
        self._stops_ahead = 0
        self._since_stop: deque[str] = deque(maxlen=100)
        self._last: tuple[object, float] | None = None  # what last set off a drive, and when
        self._halted: Drive | None = None
        self.drive: Drive | None = None
        self.scene = Scene([])
        self.map = LatestMap(parameters.map_frame)

    def ticket(self) -> int:
        return next(self._tickets)

    def is_void(self, ticket: int) -> bool:
        return self._closed or ticket < self._void_below

    def robot(self) -> Pose2D:
        return pose_of(
            self._transforms.lookup(self._parameters.map_frame, self._parameters.base_frame)
        )

    def hear(self, text: str) -> list[Output]:
        """A command, straight from the person. Only stop words act here."""
        if not is_stop(text):
            self._since_stop.append(text)
            return []
        self._stops_ahead += 1
        self._since_stop.clear()
        return self.stop(text)

    def grounded(self, text: str, answer: Answer, now: float) -> list[Output]:
        """The grounder's answer to a command. It answers in order, which needs no shared clock."""
        if answer.status is Status.CANCELLED or is_stop(text):
            heard, self._stops_ahead = self._stops_ahead > 0, max(self._stops_ahead - 1, 0)
            return [] if heard and self.drive in (None, self._halted) else self.stop(text)
        if answer.target is None:  # after "no, the other one", a question must not leave it driving
            return self.stop(text) if self.drive and is_refusal(text) else []
        if self._stops_ahead and text not in self._since_stop:
            return self.go(0, text, answer.target)
        words = plain_words(text), answer.target.id if follow_up(text) else ""
        if (
            self._last
            and self._last[0] == words
            and 0 <= now - self._last[1] <= self._parameters.repeat_window
        ):
            self._last = words, now
            return [answer.target]
        outputs = self.go(self.ticket(), text, answer.target)
        self._last = (words, now) if any(isinstance(output, Drive) for output in outputs) else None
        return outputs

    def go(self, ticket: int, text: str, target: SceneObject) -> list[Output]:
        if self.is_void(ticket):
            return [
                target,
                Report(ticket, text, Outcome.CANCELLED, "A later command has cancelled this one."),
            ]
        try:
            scene = replace(self.scene, robot=self.robot(), map=self.map.get(self._transforms))
            goal = choose_goal(scene, target, self._parameters)
        except UnreachableError as error:
            return [
                target,
                Report(
                    ticket, text, Outcome.UNREACHABLE, f"I cannot reach the {target.name}: {error}."
                ),
            ]
        except InputError as error:
            return [
                target,
                Report(ticket, text, Outcome.FAILED, f"I cannot go to the {target.name}. {error}"),
            ]
        replaced = (
            self.ended(self.drive, Outcome.CANCELLED, "A new command replaces this one.")
            if self.drive
            else []
        )
        self.drive, self._void_below, self._last = Drive(ticket, text, goal, target), ticket, None
        return [target, *replaced, self.drive]

    def stop(self, text: str) -> list[Output]:
        self._void_below, self._last, self._halted = self.ticket(), None, self.drive
        if self.drive is None:
            return [Report(self._void_below, text, Outcome.CANCELLED, "I am not driving anywhere.")]
        return [Halt(self.drive)]

    def forget_words(self) -> None:
        """So that the next command is taken for no repetition."""
        self._last = None

    def close(self) -> list[Output]:
        """End the drive, and start no other."""
        self._closed = True
        return [Halt(self.drive)] if self.drive else []

    def ended(
        self, drive: Drive, outcome: Outcome, message: str, *, still_moving: bool = False
    ) -> list[Output]:
        """How a drive ended. After a stop that failed, the next stop tries again."""
        if drive is not self.drive:
            return []
        self.drive = drive if still_moving else None
        return [Report(drive.ticket, drive.text, outcome, message, drive.goal)]

    def distance_left(self) -> float:
        """In a straight line; NaN if it is not known."""
        try:
            robot = self.robot()
        except TransformError:
            return math.nan
        return (
            math.dist((robot.x, robot.y), (self.drive.goal.x, self.drive.goal.y))
            if self.drive
            else math.nan
        )

    def has_arrived(self) -> bool:
        near = self.distance_left() <= ARRIVAL_METRES
        return bool(
            near
            and self.drive
            and abs(wrap(self.robot().yaw - self.drive.goal.yaw)) <= ARRIVAL_RADIANS
        )
