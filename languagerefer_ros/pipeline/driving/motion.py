"""The third stage: groundings and stop words in; at most one drive at a time out."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from languagerefer_ros.errors import InputError
from languagerefer_ros.grounding.answer import Answer, Status
from languagerefer_ros.language.stop_words import is_stop
from languagerefer_ros.language.words import plain_words
from languagerefer_ros.messages.maps import LatestMap
from languagerefer_ros.messages.transforms import TransformBuffer, TransformError
from languagerefer_ros.navigation import changes, stopping
from languagerefer_ros.navigation.drive import (
    Command,
    Drive,
    DriveStatus,
    Halt,
    Leg,
    Movement,
    Report,
    remark_on,
)
from languagerefer_ros.navigation.search import Search, Unreachable
from languagerefer_ros.parameters import NavigatorParameters
from languagerefer_ros.pipeline.driving.command_order import CommandOrder
from languagerefer_ros.pipeline.driving.recollection import Recollection
from languagerefer_ros.pipeline.driving.stops import Stop
from languagerefer_ros.pipeline.plausibility import refuse_tilted_base
from languagerefer_ros.rooms.storeys import with_base_at
from languagerefer_ros.scene.destinations import NearObject, NearPoint, Recall, Step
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
        self._recollection = Recollection()
        # The objects that we have had. Any other was in the grounder's scene, and has not vanished.
        self._listed: set[str] = set()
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
        if not answer.route:
            # After "no, the other one", a question must not leave the robot driving.
            is_busy = self.drive is not None or bool(self._searches)
            stops = answer.status is Status.CANCELLED or is_stop(text) or (answer.halts and is_busy)
            return self.stop(command) if stops and not has_stopped else []
        # "Cancel that and go to the sofa" must stop even if the sofa turns out to be unreachable.
        must_halt = not has_stopped and (is_stop(text) or (answer.halts and self.drive is not None))
        target_id = answer.target.id if answer.is_follow_up and answer.target else ""
        said = _Repetition(command, plain_words(text), target_id, now)
        if not must_halt and self._repeats(said):
            return [answer.target] if answer.target else []
        outputs = self.stop(command) if must_halt else []
        self._last = said
        return [*outputs, *self.go(command, answer)]

    def _repeats(self, said: _Repetition) -> bool:
        last = self._last
        if last is None or (last.words, last.target_id) != (said.words, said.target_id):
            return False
        pause, last.time = said.time - last.time, said.time
        return 0 <= pause <= self._parameters.repeat_window and not self.order.is_void(last.command)

    def forget_words(self) -> None:
        """So that the next command is taken for no repetition."""
        self._last = None

    def go(self, command: Command, answer: Answer) -> list[Output]:
        """Set out on a grounded answer's route."""
        outputs: list[Output] = [answer.target] if answer.target else []
        if self.order.is_void(command):
            return [*outputs, self._report(command, DriveStatus.CANCELLED, VOID)]
        try:
            stops = self._recollection.resolved(answer.route, self.robot())
            if Recall.RESUME in answer.route:
                stops = tuple(s if isinstance(s, Step) else self._up_to_date(s) for s in stops)
            return [*outputs, self._search(command, stops)]
        except InputError as error:
            message = f"I cannot go there. {error}"
            return [*outputs, self._report(command, DriveStatus.FAILED, message, spoken=True)]

    def _up_to_date(self, stop: NearObject | NearPoint) -> NearObject | NearPoint:
        found = changes.updated(stop, self.scene)
        if found is None and isinstance(stop, NearObject) and stop.target.id in self._listed:
            raise InputError(f"The {stop.target.name} is no longer there.")
        return found or stop

    def scene_now(self) -> Scene:
        """With the robot and the map. Raises InputError if either is unusable."""
        base = self._transforms.current(self._parameters.map_frame, self._parameters.base_frame)
        refuse_tilted_base(base)
        scene = replace(self.scene, robot=pose_of(base), map=self.map.get(self._transforms))
        return with_base_at(scene, float(base[2, 3]))

    def _search(
        self, command: Command, stops: Sequence[NearObject | NearPoint | Step], news: str = ""
    ) -> Search:
        scene = self.scene_now()
        search = Search(command, tuple(stops), scene, self.robot(), self._parameters, news)
        self._searches[command] = search
        return search

    def is_wanted(self, search: Search) -> bool:
        return self._searches.get(search.command) is search

    def found(self, search: Search, legs: list[Leg] | Unreachable) -> list[Output]:
        """The result of a search."""
        if not self.is_wanted(search):
            return []
        command = search.command
        del self._searches[command]
        is_under_way = self.drive is not None and self.drive.command == command
        if isinstance(legs, Unreachable):
            message = f"{search.news} {legs.message}".strip()
            if is_under_way:
                return self.give_up(DriveStatus.UNREACHABLE, message)
            return [self._report(command, DriveStatus.UNREACHABLE, message, spoken=True)]

        outputs: list[Output] = self._void_earlier(command)
        if not is_under_way:
            if self.drive:
                outputs += self.ended(self.drive, DriveStatus.CANCELLED, REPLACED)
            self._recollection.last_origin, self._listed = search.robot, set()
        remark = f"{search.news} {remark_on(legs)}".strip()
        self._stop = None
        return [*outputs, self._set_out(command, legs, remark)]

    def _set_out(self, command: Command, legs: Sequence[Leg], remark: str) -> Drive:
        self.drive = Drive(command, tuple(legs), remark)
        self._recollection.unfinished = tuple(leg.stop for leg in legs)
        self._listed |= {item.id for item in self.scene.objects}
        return self.drive

    def arrived(self, drive: Drive) -> list[Output]:
        """The robot is at the first leg's goal. An errand goes on to its next stop."""
        message = "Done." if drive.legs[0].is_step else f"I am at {drive.name}."
        if drive is not self.drive:
            return []
        if len(drive.legs) == 1:
            self._recollection.unfinished, stop = (), drive.legs[0].stop
            if isinstance(stop, NearObject) and stop.is_guess:
                message += " Is this the one?"
            return self.ended(drive, DriveStatus.ARRIVED, message, spoken=True)
        self._searches.pop(drive.command, None)
        next_drive = self._set_out(drive.command, drive.legs[1:], message)
        # If the next goal no longer fits, the drive to it is not begun.
        return self.review() or [next_drive]

    def note_start(self) -> None:
        """Call it often: the first pose is where the robot started."""
        if self._recollection.start is None:
            with contextlib.suppress(TransformError):
                self._recollection.start = self.robot()

    def review(self) -> list[Output]:
        """Check the drive against the newest objects and map."""
        drive = self.drive
        if drive is None or self._stop or self._searches:
            return []
        try:
            stop = self._up_to_date(drive.legs[0].stop)
        except InputError as error:
            return self.give_up(DriveStatus.FAILED, f"{error} I am not going on.")
        if isinstance(stop, NearObject) and stop.target in self.scene.objects:
            self._listed.add(stop.target.id)
        try:
            news = changes.change(drive.legs[0], stop, self.scene_now(), self._parameters)
            stops = [stop, *(leg.stop for leg in drive.legs[1:])]
            return [self._search(drive.command, stops, news)] if news else []
        except InputError:
            return []  # without a pose or a map, no other goal could be chosen either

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
