"""After a halt: has the robot really stopped? Only TF can tell."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

from languagerefer_ros.navigation.drive import Movement

WINDOW = 0.4  # seconds of TF over which the speed is measured
STILL_SPEED, STILL_TURN_RATE = 0.05, 0.1  # m/s and rad/s; localisation jitters by less
BRAKING_TIME = 0.8  # seconds; a base at 1 m/s needs 0.4 with Nav2's default deceleration
PATIENCE = 2.5  # seconds for Nav2 to end its goals, and for TF to show anything


class StopState(Enum):
    WAITING = auto()
    STOPPED = auto()
    STILL_MOVING = auto()
    GOAL_REMAINS = auto()  # it stands still, but Nav2 may drive on
    UNKNOWN = auto()  # TF has fallen silent


def is_moving(movement: Movement | None) -> bool:
    if movement is None:
        return False
    duration = max(movement.end - movement.start, WINDOW)
    return movement.metres > STILL_SPEED * duration or movement.radians > STILL_TURN_RATE * duration


@dataclass
class StopCheck:
    started: float  # on the caller's steady clock
    first_stamp: float | None = None  # TF's newest at the halt; only what follows it counts

    def state(self, now: float, movement: Movement | None, *, goals_ended: bool) -> StopState:
        """`movement` is None for a robot whose pose is static."""
        if movement is not None:
            if self.first_stamp is None:
                self.first_stamp = movement.end
            since_halt = movement.start - self.first_stamp
            if is_moving(movement) and since_halt >= BRAKING_TIME:
                return StopState.STILL_MOVING
            if is_moving(movement):
                return self._after_patience(now, StopState.STILL_MOVING)
            if since_halt < 0 or movement.end == self.first_stamp:
                return self.without_pose(now)
        if goals_ended:
            return StopState.STOPPED
        return self._after_patience(now, StopState.GOAL_REMAINS)

    def without_pose(self, now: float) -> StopState:
        return self._after_patience(now, StopState.UNKNOWN)

    def _after_patience(self, now: float, state: StopState) -> StopState:
        return state if now > self.started + PATIENCE else StopState.WAITING
