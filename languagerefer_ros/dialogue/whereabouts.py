"""Where things are, in words and as the robot sees them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from languagerefer_ros.grounding.locator import part_of
from languagerefer_ros.grounding.supports import rests_on
from languagerefer_ros.language.wording import in_room, is_landmark, metres, on_storey
from languagerefer_ros.rooms.floor_plan import FloorPlan
from languagerefer_ros.rooms.walls import is_furniture
from languagerefer_ros.scene.objects import (
    STRUCTURE_LABELS,
    UNKNOWN_LABEL,
    Pose2D,
    Scene,
    SceneObject,
)
from languagerefer_ros.scene.places import Room, Spot

LANDMARK_REACH = 1.5  # metres
NEXT_TO = 0.8  # metres between two footprints
VIEW_RANGE = 5.0
SHORT_OF_IT = 0.1  # of a line of sight, so that the wall that a picture hangs on does not hide it


@dataclass(frozen=True)
class Whereabouts:
    scene: Scene
    plan: FloorPlan

    def place(self, subject: SceneObject | Room | Spot) -> str:
        if isinstance(subject, Spot):
            return self._bearing((subject.pose.x, subject.pose.y))
        up = self.plan.storeys_up(subject)
        if isinstance(subject, Room):
            return on_storey(up) if up else self._bearing(subject.center)
        words = f"{self._landmark(subject)}{in_room(self.plan.room_of(subject))}".strip()
        return ", ".join(
            filter(None, [words, on_storey(up) if up else self._bearing(subject.center)])
        )

    def _landmark(self, item: SceneObject) -> str:
        room = self.plan.room_of(item)
        others = [
            other
            for other in (part_of(self.scene, room).objects if room else ())
            if is_landmark(other) and other.name != item.name
        ]
        if supports := [other for other in others if is_furniture(other) and rests_on(item, other)]:
            return f"on the {max(supports, key=lambda other: other.top).name}"
        reach = LANDMARK_REACH + max(item.size[:2]) / 2
        near = [
            other
            for other in others
            if other.distances(np.array(item.center[:2])) < reach
            and not self.plan.division.walls.separate(item, other)
        ]
        return f"by the {max(near, key=lambda other: math.prod(other.size)).name}" if near else ""

    def _bearing(self, center: Sequence[float]) -> str:
        robot = self.scene.robot
        if robot is None:
            return f"at x {center[0]:.1f} y {center[1]:.1f}"
        angle = math.atan2(center[1] - robot.y, center[0] - robot.x) - robot.yaw
        way = ("ahead of me", "to my left", "behind me", "to my right")[
            round(angle / (math.pi / 2)) % 4
        ]
        return f"{metres(self.from_robot(center))} {way}"

    def from_robot(self, center: Sequence[float]) -> float:
        robot = self.scene.robot
        return math.dist(center[:2], (robot.x, robot.y)) if robot else 0.0

    def visible(self, robot: Pose2D) -> list[SceneObject]:
        """What is in range with no wall between, nearest first."""
        near = [
            item
            for item in self.scene.objects
            if item.name not in (*STRUCTURE_LABELS, UNKNOWN_LABEL)
            and self.from_robot(item.center) < VIEW_RANGE
            and self.plan.storeys_up(item) == 0
        ]
        if not near:
            return []
        here = np.tile((robot.x, robot.y), (len(near), 1))
        faces = here - np.array([item.offsets(here[0]) for item in near])
        is_hidden = self.plan.division.walls.between(here, faces + SHORT_OF_IT * (here - faces))
        seen = [item for item, hidden in zip(near, is_hidden, strict=True) if not hidden]
        return sorted(seen, key=lambda item: float(item.distances(here[0])))

    def around(self, item: SceneObject, nearness: str) -> list[SceneObject]:
        """What is "near", "under" or "above" it, nearest first."""
        gaps = {
            other: min(other.distances(item.corners).min(), item.distances(other.corners).min())
            for other in self.scene.objects
            if other is not item and other.name not in (*STRUCTURE_LABELS, UNKNOWN_LABEL)
            if self.plan.storeys_up(other) == self.plan.storeys_up(item)
        }
        close = (other for other in sorted(gaps, key=gaps.__getitem__) if gaps[other] < NEXT_TO)
        return [
            other
            for other in close
            if _nearness(other, item) == nearness
            and not self.plan.division.walls.separate(item, other)
        ]


def _nearness(item: SceneObject, anchor: SceneObject) -> str:
    offsets = (
        anchor.distances(np.array(item.center[:2])),
        item.distances(np.array(anchor.center[:2])),
    )
    if min(offsets) > 0:
        return "near"
    return "under" if item.center[2] < anchor.center[2] else "above"
