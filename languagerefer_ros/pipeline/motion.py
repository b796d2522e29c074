"""The third stage: groundings and stop words in; at most one drive at a time out."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from languagerefer_ros.errors import InputError
from languagerefer_ros.grounding.answer import Answer, Status
from languagerefer_ros.language.follow_ups import follow_up, is_refusal
from languagerefer_ros.language.stop_words import is_stop
from languagerefer_ros.language.words import plain_words
from languagerefer_ros.messages.maps import LatestMap
from languagerefer_ros.messages.transforms import TransformBuffer, TransformError
from languagerefer_ros.navigation import changes, stopping
from languagerefer_ros.navigation.drive import (
    UNMAPPED,
    Command,
    Drive,
    DriveStatus,
    Halt,
    Movement,
    Report,
)
from languagerefer_ros.navigation.goal import Goal, UnreachableError
from languagerefer_ros.navigation.search import Search
from languagerefer_ros.parameters import NavigatorParameters
from languagerefer_ros.pipeline.command_order import CommandOrder
from languagerefer_ros.pipeline.stops import Stop
from languagerefer_ros.scene.objects import Pose2D, Scene, SceneObject
from languagerefer_ros.scene.rigid import pose_of

VOID = "A later command has cancelled this one."
REPLACED = "A new command replaces this one."

# An object is the target, to be published. Run a Search, and give its result to `Motion.found`.
Output = SceneObject | Search | Drive | Halt | Report


@dataclass
class _Repetition:
    """The words that last set the robot off, so that the same again start no new drive."""

    command: Command
    words: str
    target_id: str  # only of a follow-up, since "the other one" means another each time
    time: float


class Motion:
    def __init__(self, parameters: NavigatorParameters, transforms: TransformBuffer) -> None:
        self._parameters, self._transforms = parameters, transforms
        self._searches: dict[Command, Search] = {}
        self._last: _Repetition | None = None
        self._target_was_listed = False  # the grounder may have had a newer scene than ours
        self._stop: Stop | None = None
        self.order = CommandOrder()
        self.drive: Drive | None = None
        self.scene = Scene([])
        self.map = LatestMap(parameters.map_frame)

    @property
    def is_stopping(self) -> bool:
        return self._stop is not None

    def robot(self) -> Pose2D:
        """Where it is now. Raises TransformError if TF has no fresh pose."""
        frames = self._parameters.map_frame, self._parameters.base_frame
        return pose_of(self._transforms.current(*frames))

    def movement(self) -> Movement | None:
        frames = self._parameters.map_frame, self._parameters.base_frame
        return self._transforms.movement(*frames, stopping.WINDOW)

    def distance_left(self) -> float:
        """In a straight line; NaN if it is not known."""
        try:
            robot = self.robot()
        except TransformError:
            return math.nan
        if self.drive is None:
            return math.nan
        return math.dist((robot.x, robot.y), (self.drive.goal.x, self.drive.goal.y))

    def hear(self, text: str, now: float) -> list[Output]:
        """A command, straight from the person. Only a stop acts here."""
        stops = is_stop(text)
        command = self.order.heard(text, now, is_stop=stops)
        return self.stop(command) if stops else []

    def grounded(self, text: str, answer: Answer, now: float) -> list[Output]:
        """The grounder's answer to a command."""
        command, has_stopped = self.order.answered(text, now)
        if has_stopped:
            return []
        if answer.status is Status.CANCELLED or is_stop(text):
            return self.stop(command)
        if answer.target is None:
            # After "no, the other one", a question must not leave the robot driving.
            is_busy = self.drive is not None or bool(self._searches)
            return self.stop(command) if is_busy and is_refusal(text) else []
        said = _Repetition(
            command, plain_words(text), answer.target.id if follow_up(text) else "", now
        )
        if self._repeats(said):
            return [answer.target]
        self._last = said
        return self.go(command, answer.target)

    def _repeats(self, said: _Repetition) -> bool:
        last = self._last
        if last is None or (last.words, last.target_id) != (said.words, said.target_id):
            return False
        pause, last.time = said.time - last.time, said.time
        return 0 <= pause <= self._parameters.repeat_window and not self.order.is_void(last.command)

    def forget_words(self) -> None:
        """So that the next command is taken for no repetition."""
        self._last = None

    def go(self, command: Command, target: SceneObject) -> list[Output]:
        if self.order.is_void(command):
            return [target, self._report(command, DriveStatus.CANCELLED, VOID)]
        try:
            return [target, self._search(command, target, self._scene_now())]
        except InputError as error:
            message = f"I cannot go to the {target.name}. {error}"
            return [target, self._report(command, DriveStatus.FAILED, message, spoken=True)]

    def _scene_now(self) -> Scene:
        return replace(self.scene, robot=self.robot(), map=self.map.get(self._transforms))

    def _search(
        self, command: Command, target: SceneObject, scene: Scene, change: str = ""
    ) -> Search:
        self._searches[command] = Search(command, target, scene, self._parameters, change)
        return self._searches[command]

    def is_wanted(self, search: Search) -> bool:
        return self._searches.get(search.command) is search

    def found(self, search: Search, goal: Goal | UnreachableError) -> list[Output]:
        """The result of a search."""
        if not self.is_wanted(search):
            return []
        command, target = search.command, search.target
        del self._searches[command]
        if isinstance(goal, UnreachableError):
            message = f"{search.change} I cannot reach the {target.name}: {goal}.".strip()
            if search.change:
                return self.give_up(DriveStatus.UNREACHABLE, message)
            return [self._report(command, DriveStatus.UNREACHABLE, message, spoken=True)]

        outputs: list[Output] = self._void_earlier(command)
        if self.drive and self.drive.command != command:
            outputs += self.ended(self.drive, DriveStatus.CANCELLED, REPLACED)
        remarks = [search.change, UNMAPPED if goal.crosses_unknown else ""]
        self.drive = Drive(command, goal.pose, target, " ".join(filter(None, remarks)))
        self._target_was_listed = changes.target_now(search.scene, target) is not None
        self._stop = None
        return [*outputs, self.drive]

    def review(self) -> list[Output]:
        """Check the drive against the newest objects and map."""
        drive = self.drive
        if drive is None or self._stop or self._searches:
            return []
        target = changes.target_now(self.scene, drive.target)
        if target is None and self._target_was_listed:
            message = f"The {drive.target.name} is no longer there, so I am not going on."
            return self.give_up(DriveStatus.FAILED, message)
        self._target_was_listed = target is not None
        try:
            scene = self._scene_now()
        except InputError:
            return []  # no other goal could be chosen either
        target = target or drive.target
        change = changes.change(drive, target, scene, self._parameters)
        return [self._search(drive.command, target, scene, change)] if change else []

    def stop(self, command: Command) -> list[Output]:
        """End every drive, ours or not, and void the commands that came before."""
        self._last = None
        halt = self._halt(command, everything=True)
        return [halt, *self._void_earlier(command)]

    def cancel(self, command: Command) -> list[Output]:
        """Take back one command. If it has no drive yet, nothing is reported."""
        self._searches.pop(command, None)
        if self.drive and self.drive.command == command and not self._stop:
            return [self._halt(command, everything=False)]
        return []

    def close(self) -> list[Output]:
        """End our own drive, and start no other."""
        self.order.void_all()
        outputs = self.cancel(self.drive.command) if self.drive else []
        return [*outputs, *self._void_earlier(self.order.new(""))]

    def give_up(self, status: DriveStatus, message: str) -> list[Output]:
        """End the drive for a reason of our own."""
        if self.drive is None:
            return []
        halt = Halt(everything=False, under_way=True)
        return [halt, *self.ended(self.drive, status, message, spoken=True)]

    def _halt(self, command: Command, *, everything: bool) -> Halt:
        if self.drive:
            self._searches.pop(self.drive.command, None)
        self._stop = Stop(command, self.drive, self.movement, everything=everything)
        return self._stop.halt()

    def watch_stop(self, now: float, *, goals_ended: bool) -> list[Output]:
        """Call it often, with a steady clock. `goals_ended` is Nav2's word on the last halt."""
        if self._stop is None:
            return []
        outputs: list[Output] = [*self._stop.watch(now, goals_ended=goals_ended)]
        if self._stop.is_over:
            self._stop, self.drive, self._last = None, None, None
        return outputs

    def _void_earlier(self, command: Command) -> list[Output]:
        self.order.void_earlier(command)
        void = [earlier for earlier in self._searches if self.order.is_void(earlier)]
        for earlier in void:
            del self._searches[earlier]
        driving = self.drive.command if self.drive else None
        return [self._report(c, DriveStatus.CANCELLED, VOID) for c in void if c != driving]

    def ended(
        self, drive: Drive, status: DriveStatus, message: str, *, spoken: bool = False
    ) -> list[Output]:
        """How a drive ended. With `spoken`, the person is told."""
        if drive is not self.drive:
            return []
        self.drive = self._stop = None
        self._searches.pop(drive.command, None)
        return [self._report(drive.command, status, message, drive.goal, spoken=spoken)]

    def _report(
        self,
        command: Command,
        status: DriveStatus,
        message: str,
        goal: Pose2D | None = None,
        *,
        spoken: bool = False,
    ) -> Report:
        """The same words may be tried again at once, unless they brought the robot there."""
        if self._last and self._last.command == command and status is not DriveStatus.ARRIVED:
            self._last = None
        return Report(command, status, message, goal, message if spoken else "")
