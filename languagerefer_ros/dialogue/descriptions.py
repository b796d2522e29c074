"""Words that tell one object from its rivals: true by geometry, and understood by the model."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, islice
from typing import NamedTuple

import numpy as np

from languagerefer_ros.dialogue.locator import Locator, part_of
from languagerefer_ros.dialogue.wording import in_room
from languagerefer_ros.language.intent import Mention
from languagerefer_ros.language.names import covered, covers, related
from languagerefer_ros.rooms.walls import Walls
from languagerefer_ros.scene import relations
from languagerefer_ros.scene.boxes import SIZE, XY
from languagerefer_ros.scene.colours import HUES
from languagerefer_ros.scene.directions import SIDES, STRAIGHT_DIRECTIONS
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import (
    STRUCTURE_LABELS,
    UNKNOWN_LABEL,
    Pose2D,
    Scene,
    SceneObject,
)
from languagerefer_ros.scene.room_frame import RoomFrame
from languagerefer_ros.scene.situation import Situation, Verdict

REACH = 8.0  # metres within which landmarks and rivals count
RIVAL_REACH = 3.0  # and around a rival beyond that, since a landmark must not fit it too
MOST_CHECKS = 7  # descriptions of one object that the model is asked about
UNDERSTOOD = 0.5  # the least probability that the model must give the object
MOST_LANDMARKS, MOST_LANDMARKS_IN_PAIRS = 20, 8
# Landmarks are ranked by their distance in metres, less their size up to a limit, plus a penalty
# where several go by the name.
MOST_SIZE_BONUS, NOT_UNIQUE_PENALTY = 1.0, 0.3
_COLOURS = (*HUES, "white", "black", "gray", "brown")

# {t} is the thing, {a} and {b} are landmarks, and {me} is the robot. Keys are the verdicts'.
_WORDING = {
    "near": "the {t} by the {a}",
    "resting": "the {t} on the {a}",
    "under": "the {t} under the {a}",
    "above": "the {t} above the {a}",
    "quality": "the {w} {t}",
    "corner": "the {t} in the corner",
    "centre": "the {t} in the middle of the room",
    "middle": "the middle {t}",
    "closest": "the {t} closest to the {a}",
    "farthest": "the {t} farthest from the {a}",
    "between": "the {t} between the {a} and the {b}",
    "outermost": "the {s}most {t}",
    "ordinal": "the {n} {t} from the {s}",
    "agent_closest": "the {t} closest to {me}",
    "agent_farthest": "the {t} farthest from {me}",
    "agent_front": "the {t} in front of {me}",
    "agent_back": "the {t} behind {me}",
    "agent_side": "the {t} on {my} {s}",
}
_SUPERLATIVES = {
    "large": "largest",
    "small": "smallest",
    "long": "longest",
    "tall": "tallest",
    "short": "shortest",
    "high": "highest",
    "low": "lowest",
    "light": "lightest",
    "dark": "darkest",
}


class _Landmark(NamedTuple):
    name: str
    boxes: Array  # of all that go by that name


@dataclass(frozen=True)
class Description:
    object: SceneObject
    wording: str  # with {t} for the object's name, and {me} and {my} for the robot
    checked: bool = True  # if not, it gives no more than the object's position

    def said(self, noun: str | None = None) -> str:
        """As the robot says it."""
        return self._filled(noun, "me", "my")

    def heard(self, noun: str | None = None) -> str:
        """As a person says it to the robot."""
        return self._filled(noun, "you", "your")

    def _filled(self, noun: str | None, me: str, my: str) -> str:
        plain = self.wording == "the {t}"
        name = self.object.name if plain or not noun else noun
        return self.wording.replace("{me}", me).replace("{my}", my).replace("{t}", name)


def describe(
    locator: Locator, scene: Scene, item: SceneObject, rivals: Sequence[SceneObject]
) -> Description:
    """The first true wording that the grounder takes for `item`, or else its position.

    It is told apart from `rivals`, the other candidates, and from all nearby that share its name.
    """
    plan, suffix = locator.plan(scene), ""
    room = plan.room_of(item)
    elsewhere = [plan.room_of(o) for o in rivals if room and o.id not in room.object_ids]
    if room and in_room(room) and elsewhere and all(r and r.name != room.name for r in elsewhere):
        scene, suffix = part_of(scene, room), in_room(room)
        rivals = [other for other in rivals if other.id in room.object_ids]
    for wording in islice(true_wordings(scene, item, rivals, plan.division.walls), MOST_CHECKS):
        answer = locator.grounder.find(scene, Mention(Description(item, wording).heard()))
        if answer.confidence >= UNDERSTOOD and answer.candidates[0].object.id == item.id:
            return Description(item, wording + suffix)
    return Description(item, _position(item, scene.robot) + suffix, checked=False)


def _position(item: SceneObject, robot: Pose2D | None) -> str:
    if robot is None:
        x, y = (round(value, 1) + 0.0 for value in item.center[:2])  # never -0.0
        return f"the {{t}} at x {x} y {y}"
    offset = np.subtract(item.center[:2], (robot.x, robot.y))
    hour = round((robot.yaw - math.atan2(offset[1], offset[0])) / math.tau * 12) % 12 or 12
    return f"the {{t}} {math.hypot(*offset):.1f} metres away at {{my}} {hour} o'clock"


def true_wordings(
    scene: Scene, item: SceneObject, rivals: Sequence[SceneObject], walls: Walls | None = None
) -> Iterator[str]:
    """Each `Description.wording` that clearly fits `item` alone, the most natural first."""
    far_rivals = [o for o in rivals if math.dist(o.center, item.center) > REACH - RIVAL_REACH]
    near = [
        o
        for o in scene.objects
        if math.dist(o.center, item.center) < REACH
        or any(math.dist(o.center, rival.center) < RIVAL_REACH for rival in far_rivals)
    ]
    frame = RoomFrame.of(near, scene.floor_z)
    boxes, names = frame.boxes(near), np.array([o.name for o in near], object)
    things = np.flatnonzero(
        [covers(item.name, o.name) or (o in rivals and related(item.name, o.name)) for o in near]
    )
    is_item = np.array([near[row].id == item.id for row in things])
    if len(things) == 1:
        yield "the {t}"
    situation = Situation(
        things=boxes[things],
        colors=np.array([near[row].color or (math.nan,) * 3 for row in things]),
        anchors=boxes,
        anchor_front=math.nan,
        second_anchors=boxes,
        room=boxes,
        agent=_in_frame(scene.robot, frame) if scene.robot else Pose2D(0, 0),
    )
    landmarks = _landmarks(item.name, situation.things[is_item][0], boxes, names)
    if walls is not None:
        hidden = _hidden_names(item, near, walls)
        landmarks = [landmark for landmark in landmarks if landmark.name not in hidden]
    for verdict in _verdicts(situation, landmarks, has_robot=scene.robot is not None):
        if verdict and (verdict.fits == is_item).all() and verdict.fails[~is_item].all():
            slots = dict(verdict.slots)
            if slots.get("w") in _SUPERLATIVES:
                slots["w"] = _SUPERLATIVES[slots["w"]]
            yield _WORDING[verdict.phrasing].format(t="{t}", me="{me}", my="{my}", **slots)


def _hidden_names(item: SceneObject, near: Sequence[SceneObject], walls: Walls) -> set[str]:
    """Those whose nearest thing is behind a wall."""
    farthest_first = sorted(near, key=lambda other: -math.dist(other.center, item.center))
    nearest = {other.name: other for other in farthest_first}
    return {name for name, other in nearest.items() if walls.separate(item, other)}


def _in_frame(pose: Pose2D, frame: RoomFrame) -> Pose2D:
    x, y, _ = frame.points(np.array([pose.x, pose.y, 0]))
    return Pose2D(x, y, pose.yaw - frame.heading)


def _landmarks(name: str, box: Array, boxes: Array, names: Array) -> list[_Landmark]:
    """Each other name with its boxes. Large, near and unique things come first."""
    others = sorted(set(names) - STRUCTURE_LABELS - {UNKNOWN_LABEL})
    found = [
        _Landmark(other, boxes[covered(other, names)])
        for other in others
        if not related(name, other)
    ]

    def cost(landmark: _Landmark) -> float:
        distance = np.linalg.norm(landmark.boxes[:, XY] - box[XY], axis=1).min()
        bonus = min(MOST_SIZE_BONUS, landmark.boxes[:, SIZE].max())
        penalty = NOT_UNIQUE_PENALTY if len(landmark.boxes) > 1 else 0.0
        return float(distance - bonus + penalty)

    return sorted(found, key=cost)[:MOST_LANDMARKS]


def _verdicts(
    situation: Situation, landmarks: Sequence[_Landmark], has_robot: bool
) -> Iterator[Verdict | None]:
    """Every relation that the robot has a wording for, the most natural first."""

    def with_each_landmark(
        *tests: Callable[[Situation], Verdict | None],
    ) -> Iterator[Verdict | None]:
        for landmark in landmarks:
            for test in tests:
                yield _naming(test(replace(situation, anchors=landmark.boxes)), a=landmark.name)

    yield from with_each_landmark(relations.resting, relations.near)
    if has_robot:
        for direction in STRAIGHT_DIRECTIONS:
            yield relations.from_agent(situation, direction)
        yield relations.closest_to_agent(situation)
        yield relations.farthest_from_agent(situation)
    if not np.isnan(situation.colors).any():
        for colour in _COLOURS:
            yield relations.coloured(situation, colour)
        yield from relations.shades(situation)
    yield from with_each_landmark(relations.closest)
    yield from relations.sizes(situation)
    yield from relations.heights(situation)
    yield from with_each_landmark(relations.under, relations.above, relations.farthest)
    yield relations.corner(situation)
    yield relations.middle(situation)
    for first, second in combinations(landmarks[:MOST_LANDMARKS_IN_PAIRS], 2):
        flanked = replace(situation, anchors=first.boxes, second_anchors=second.boxes)
        yield _naming(relations.between(flanked), a=first.name, b=second.name)
    if row := relations.row_of(situation):
        for place in range(row.countable):
            for side in SIDES:
                yield relations.ordinal(row, side, place)


def _naming(verdict: Verdict | None, **landmarks: str) -> Verdict | None:
    return None if verdict is None else replace(verdict, slots=verdict.slots | landmarks)
