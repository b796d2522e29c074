"""What "go back", "carry on" and the place where the robot started refer to."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from languagerefer_ros.errors import InputError
from languagerefer_ros.scene.destinations import Destination, NearObject, NearPoint, Recall, Step
from languagerefer_ros.scene.objects import Pose2D

REACH = 0.5  # metres from a remembered pose that will do, if it is no longer free


@dataclass
class Recollection:
    start: Pose2D | None = None  # the first pose that TF gave
    last_origin: Pose2D | None = None  # of the last command's drive
    unfinished: tuple[NearObject | NearPoint, ...] = ()  # the stops that it has not reached

    def resolved(
        self, stops: Sequence[Destination], robot: Pose2D
    ) -> tuple[NearObject | NearPoint | Step, ...]:
        """In "go to the door and come back", back is where the robot stands now."""
        resolved: list[NearObject | NearPoint | Step] = []
        for stop in stops:
            if not isinstance(stop, Recall):
                resolved.append(stop)
            elif stop is Recall.RESUME:
                if not self.unfinished:
                    raise InputError("I have no drive to carry on with.")
                resolved += self.unfinished
            elif stop is Recall.START:
                resolved.append(_point("the place where I started", self.start or robot))
            elif origin := (robot if resolved else self.last_origin):
                resolved.append(_point("the place where I was", origin))
            else:
                raise InputError("I have not driven anywhere, so there is no way back.")
        return tuple(resolved)


def _point(name: str, pose: Pose2D) -> NearPoint:
    return NearPoint(name, pose.x, pose.y, REACH, pose.yaw)
