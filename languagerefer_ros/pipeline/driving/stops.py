"""One stop, followed until the robot stands still, with what is said about it."""

from __future__ import annotations

import contextlib
from collections.abc import Callable

from languagerefer_ros.messages.transforms import TransformError
from languagerefer_ros.navigation.drive import Command, Drive, DriveStatus, Halt, Movement, Report
from languagerefer_ros.navigation.stopping import StopCheck, StopState, is_moving

REPEAT_PERIOD = 0.5  # seconds between halts, while the robot moves on
LONGEST = 10.0  # seconds; after that, whatever moves the robot does not listen to us
STOPPED = "I have stopped."
IDLE = "I am not driving anywhere."
_FAILURES = {
    StopState.STILL_MOVING: "I could not stop. The robot is still moving!",
    StopState.GOAL_REMAINS: (
        "The robot stands still, but Nav2 has not ended its goal, and may drive on."
    ),
    StopState.UNKNOWN: "I cannot tell whether the robot stands still: TF has no fresh pose of it.",
}


class Stop:
    def __init__(
        self,
        command: Command,
        drive: Drive | None,
        movement: Callable[[], Movement | None],
        *,
        everything: bool,
    ) -> None:
        """Reports are about the drive's command where there is a drive, and else about this one."""
        self._command = drive.command if drive else command
        self._goal = drive.goal if drive else None
        self._movement, self._everything = movement, everything
        self._under_way = drive is not None
        self._check: StopCheck | None = None
        self._halted, self._reported = 0.0, StopState.WAITING
        self.is_over = False

    def halt(self) -> Halt:
        with contextlib.suppress(TransformError):
            self._under_way |= is_moving(self._movement())
        return Halt(self._everything, self._under_way)

    def watch(self, now: float, *, goals_ended: bool) -> list[Halt | Report]:
        """Call it often, with a steady clock."""
        if self._check is None:
            self._check, self._halted = StopCheck(now), now
        try:
            movement = self._movement()
            state = self._check.state(now, movement, goals_ended=goals_ended)
        except TransformError:
            movement, state = None, self._check.without_pose(now)
        self._under_way |= is_moving(movement)
        self.is_over = now > self._check.started + LONGEST

        idle = goals_ended and not self._under_way
        if state is StopState.STOPPED or (state is StopState.UNKNOWN and idle):
            self.is_over = True
            if self._under_way or self._reported is not StopState.WAITING:
                return [Report(self._command, DriveStatus.CANCELLED, STOPPED, self._goal, STOPPED)]
            return [Report(self._command, DriveStatus.CANCELLED, IDLE)]

        outputs: list[Halt | Report] = []
        if (is_moving(movement) or not goals_ended) and now >= self._halted + REPEAT_PERIOD:
            self._halted = now
            outputs.append(self.halt())
        if state not in (StopState.WAITING, self._reported):
            self._reported, message = state, _FAILURES[state]
            outputs.append(Report(self._command, DriveStatus.FAILED, message, self._goal, message))
        return outputs
