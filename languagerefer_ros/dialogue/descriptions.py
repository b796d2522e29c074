"""Words that tell one object from its rivals: true by geometry, and understood by the model."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, islice
from typing import TYPE_CHECKING

import numpy as np

from languagerefer_ros.language.names import covered, covers, related
from languagerefer_ros.scene import relations
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import (
    STRUCTURE_LABELS,
    UNKNOWN_LABEL,
    Pose2D,
    Scene,
    SceneObject,
)
from languagerefer_ros.scene.relations import Situation, Verdict
from languagerefer_ros.scene.room_frame import RoomFrame

if TYPE_CHECKING:
    from languagerefer_ros.grounding.grounder import Grounder

REACH = 8.0  # metres within which landmarks and rivals count
MOST_CHECKS = 7  # descriptions of one object that the model is asked about
UNDERSTOOD = 0.5  # the least probability that the model must give the object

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
_SUPERLATIVES = {"large": "largest", "small": "smallest", "long": "longest", "tall": "tallest"}
_SUPERLATIVES |= {"short": "shortest", "high": "highest", "low": "lowest"}
_SUPERLATIVES |= {"light": "lightest", "dark": "darkest"}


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
    grounder: Grounder, scene: Scene, item: SceneObject, rivals: Sequence[SceneObject]
) -> Description:
    """`rivals` are other candidates. Whatever goes by the object's name is one as well."""
    for wording in islice(_true_wordings(scene, item, rivals), MOST_CHECKS):
        description = Description(item, wording)
        answer = grounder.ground(scene, f"go to {description.heard()}")
        if answer.confidence >= UNDERSTOOD and answer.candidates[0].object.id == item.id:
            return description
    return Description(item, _position(item, scene.robot), checked=False)


def _position(item: SceneObject, robot: Pose2D | None) -> str:
    if robot is None:
        x, y = (round(value, 1) + 0.0 for value in item.center[:2])  # never -0.0
        return f"the {{t}} at x {x} y {y}"
    offset = np.subtract(item.center[:2], (robot.x, robot.y))
    hour = round((robot.yaw - math.atan2(offset[1], offset[0])) / math.tau * 12) % 12 or 12
    return f"the {{t}} {math.hypot(*offset):.1f} metres away at {{my}} {hour} o'clock"


def _true_wordings(scene: Scene, item: SceneObject, rivals: Sequence[SceneObject]) -> Iterator[str]:
    near = [o for o in scene.objects if math.dist(o.center, item.center) < REACH or o in rivals]
    frame = RoomFrame.of(near, scene.floor_z)
    boxes, names = frame.boxes(near), np.array([o.name for o in near], object)
    things = np.flatnonzero(
        [covers(item.name, o.name) or (o in rivals and related(item.name, o.name)) for o in near]
    )
    own, seen = np.array([near[row].id == item.id for row in things]), set[str]()
    if len(things) == 1:
        yield "the {t}"
    colors = np.array([near[row].color or (math.nan,) * 3 for row in things])
    robot = None
    if scene.robot:
        x, y, _ = frame.points(np.array([scene.robot.x, scene.robot.y, 0]))
        robot = Pose2D(x, y, scene.robot.yaw - frame.heading)
    rng = np.random.default_rng(0)
    situation = Situation(
        boxes[things], colors, boxes, math.nan, boxes, boxes, robot or Pose2D(0, 0), rng
    )
    landmarks = _landmarks(item.name, boxes[things][own], boxes, names)
    for verdict, slots in _verdicts(situation, landmarks, bool(robot)):
        if verdict and (verdict.fits == own).all() and verdict.fails[~own].all():
            slots |= {key: _SUPERLATIVES.get(word, word) for key, word in verdict.slots.items()}
            template = _WORDING.get(verdict.phrasing, "")
            wording = template.format(t="{t}", me="{me}", my="{my}", **slots)
            if wording and wording not in seen:
                seen.add(wording)
                yield wording


def _landmarks(name: str, box: Array, boxes: Array, names: Array) -> list[tuple[str, Array]]:
    """Each other name with its boxes. Large, near and unique things come first."""
    others = sorted(set(names) - STRUCTURE_LABELS - {UNKNOWN_LABEL})
    found = [(other, boxes[covered(other, names)]) for other in others if not related(name, other)]

    def obscurity(landmark: tuple[str, Array]) -> float:
        distance = np.linalg.norm(landmark[1][:, :2] - box[0, :2], axis=1).min()
        return float(distance - min(1.0, landmark[1][:, 3:].max()) + 0.3 * (len(landmark[1]) > 1))

    return sorted(found, key=obscurity)[:20]


def _verdicts(
    situation: Situation, landmarks: Sequence[tuple[str, Array]], has_robot: bool
) -> Iterator[tuple[Verdict | None, dict[str, str]]]:
    """The most natural first. A relation draws one of its forms, so some are drawn many times."""

    def with_landmarks(
        *chosen: Callable[[Situation], Verdict | None],
    ) -> Iterator[tuple[Verdict | None, dict[str, str]]]:
        for name, boxes in landmarks:
            yield from ((test(replace(situation, anchors=boxes)), {"a": name}) for test in chosen)

    def alone(
        test: Callable[[Situation], Verdict | None], draws: int
    ) -> Iterator[tuple[Verdict | None, dict[str, str]]]:
        return ((test(situation), {}) for _ in range(draws))

    yield from with_landmarks(relations.resting, relations.near)
    yield from alone(relations.agent, 40 * has_robot)
    yield from alone(relations.colour, 60 * (not np.isnan(situation.colors).any()))
    yield from with_landmarks(relations.closest)
    for test in (relations.size, relations.height):
        yield from alone(test, 10)
    yield from with_landmarks(relations.under, relations.above, relations.farthest)
    yield from alone(relations.corner, 1)
    yield from alone(relations.middle, 1)
    for (first, anchors), (second, others) in combinations(landmarks[:8], 2):
        flanked = replace(situation, anchors=anchors, second_anchors=others)
        yield relations.between(flanked), {"a": first, "b": second}
    yield from alone(relations.ordinal, 30)
