"""What the robot may say of an object, such as "by the window", and of which objects it is true."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from itertools import compress

import numpy as np

from languagerefer_ros.language.names import goes_by, so_called
from languagerefer_ros.scene import relations
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import Pose2D, Scene, SceneObject
from languagerefer_ros.scene.room_frame import RoomFrame
from languagerefer_ros.scene.situation import Situation, Verdict

RANK_LEAD = 0.15  # metres by which the second closest must differ from the first and the third
RANK_SHARE = 0.08  # or this share of its distance, if that is more: nobody sees less
MAY_BE = 0.2  # the probability of a name from which an object may turn out to be a landmark too
SUPERLATIVE_STEMS = ("larg", "small", "long", "tall", "short", "high", "low", "light", "dark")


class Relation(Enum):
    """With its wording. {t} is the thing, {a} and {b} are landmarks, and {me} is the robot."""

    NAME = "the {t}"
    ON = "the {t} on the {a}"
    NEAR = "the {t} by the {a}"
    HOLDING = "the {t} with the {a} on it"
    UNDER = "the {t} under the {a}"
    ABOVE = "the {t} above the {a}"
    CLOSEST = "the {t} closest to the {a}"
    FARTHEST = "the {t} farthest from the {a}"
    NTH_CLOSEST = "the {t} {place} closest to the {a}"
    NTH_FARTHEST = "the {t} {place} farthest from the {a}"
    BETWEEN = "the {t} between the {a} and the {b}"
    COLOUR = "the {word} {t}"
    SUPERLATIVE = "the {word}est {t}"
    CORNER = "the {t} in the corner"
    CENTRE = "the {t} in the middle of the room"
    MIDDLE = "the middle {t}"
    OUTERMOST = "the {word}most {t}"
    ORDINAL = "the {place} {t} from the {word}"
    BEFORE_OR_BEHIND_ROBOT = "the {t} {word} {me}"
    BESIDE_ROBOT = "the {t} on {my} {word}"
    CLOSEST_TO_ROBOT = "the {t} closest to {me}"
    FARTHEST_FROM_ROBOT = "the {t} farthest from {me}"


@dataclass(frozen=True)
class Claim:
    relation: Relation
    landmarks: tuple[str, ...] = ()
    word: str = ""  # a colour, a superlative's stem, a side or a direction
    place: int = 0  # in a row or by distance, from zero

    def in_words(self, noun: str, *, by_robot: bool = True) -> str:
        slots = dict(zip("ab", self.landmarks, strict=False))
        slots |= {"me": "me", "my": "my"} if by_robot else {"me": "you", "my": "your"}
        place = relations.ORDINALS[self.place]
        return self.relation.value.format(t=noun, word=self.word, place=place, **slots)


class Comparison:
    """Some things of a scene, side by side. It says which of them a claim fits."""

    def __init__(self, scene: Scene, things: Sequence[SceneObject]) -> None:
        frame = RoomFrame.of(scene.objects, scene.floor_z)
        self.things, self._boxes = things, frame.boxes(scene.objects)
        ids = {item.id for item in things}
        is_other = [item.id not in ids for item in scene.objects]
        self.others = list(compress(scene.objects, is_other))
        self._other_boxes = self._boxes[is_other]
        self._labels = {label for item in self.others for label in item.names}
        self._landmarks: dict[str, Array] = {}
        self._verdicts: dict[Claim, Verdict | None] = {}
        self._situation = Situation(
            things=frame.boxes(things),
            colors=np.array([item.color or (math.nan,) * 3 for item in things]),
            anchors=self._boxes,
            anchor_front=math.nan,
            second_anchors=self._boxes,
            room=self._boxes,
            agent=_in_frame(scene.robot, frame) if scene.robot else Pose2D(0, 0),
        )

    def fitting(self, claim: Claim) -> list[SceneObject]:
        verdict = self._verdict(claim)
        return list(compress(self.things, verdict.fits)) if verdict else []

    def singles_out(self, claim: Claim, item: SceneObject) -> bool:
        """Whether it fits this one, and clearly fails for every other."""
        verdict = self._verdict(claim)
        if verdict is None or self.fitting(claim) != [item]:
            return False
        return bool((verdict.fits | verdict.fails).all())

    def _verdict(self, claim: Claim) -> Verdict | None:
        if claim not in self._verdicts:
            boxes = [self._boxes_of(name) for name in claim.landmarks]
            situation = self._situation
            if boxes:
                situation = replace(situation, anchors=boxes[0], second_anchors=boxes[-1])
            self._verdicts[claim] = _judged(claim, situation) if all(map(len, boxes)) else None
        return self._verdicts[claim]

    def _boxes_of(self, name: str) -> Array:
        if name not in self._landmarks:
            labels = {label for label in self._labels if goes_by(name, label)}
            rows = [
                row
                for row, item in enumerate(self.others)
                if not labels.isdisjoint(item.names) and so_called(name, item) >= MAY_BE
            ]
            self._landmarks[name] = self._other_boxes[rows]
        return self._landmarks[name]


def _judged(claim: Claim, situation: Situation) -> Verdict | None:
    """None where the claim does not apply."""
    has_colours = not np.isnan(situation.colors).any()
    match claim.relation:
        case Relation.COLOUR:
            return relations.coloured(situation, claim.word) if has_colours else None
        case Relation.SUPERLATIVE:
            verdicts = [*relations.sizes(situation), *relations.heights(situation)]
            verdicts += relations.shades(situation) if has_colours else []
            return next((v for v in verdicts if v and v.slots["w"].startswith(claim.word)), None)
        case Relation.CENTRE | Relation.MIDDLE:
            verdict = relations.middle(situation)
            is_of_a_row = verdict.phrasing == "middle"
            return verdict if is_of_a_row == (claim.relation is Relation.MIDDLE) else None
        case Relation.OUTERMOST | Relation.ORDINAL:
            row = relations.row_of(situation)
            is_countable = row is not None and claim.place < row.countable
            return relations.ordinal(row, claim.word, claim.place) if row and is_countable else None
        case Relation.BEFORE_OR_BEHIND_ROBOT | Relation.BESIDE_ROBOT:
            return relations.from_agent(situation, claim.word)
        case Relation.NTH_CLOSEST | Relation.NTH_FARTHEST:
            return _by_rank(situation, claim)
    return _TESTS[claim.relation](situation)


def _by_rank(situation: Situation, claim: Claim) -> Verdict | None:
    distances = np.linalg.norm(situation.from_anchor, axis=1)
    if len(situation.anchors) > 1 or len(distances) <= 2 * claim.place:
        return None
    rank = claim.place if claim.relation is Relation.NTH_CLOSEST else -1 - claim.place
    off = np.abs(distances - np.sort(distances)[rank])
    return Verdict("rank", off == 0, off > max(RANK_LEAD, RANK_SHARE * distances[off.argmin()]))


_TESTS: dict[Relation, Callable[[Situation], Verdict | None]] = {
    Relation.NAME: relations.name,
    Relation.ON: relations.resting,
    Relation.NEAR: relations.near,
    Relation.HOLDING: relations.supporting,
    Relation.UNDER: relations.under,
    Relation.ABOVE: relations.above,
    Relation.CLOSEST: relations.closest,
    Relation.FARTHEST: relations.farthest,
    Relation.BETWEEN: relations.between,
    Relation.CORNER: relations.corner,
    Relation.CLOSEST_TO_ROBOT: relations.closest_to_agent,
    Relation.FARTHEST_FROM_ROBOT: relations.farthest_from_agent,
}


def _in_frame(pose: Pose2D, frame: RoomFrame) -> Pose2D:
    x, y, _ = frame.points(np.array([pose.x, pose.y, 0]))
    return Pose2D(x, y, pose.yaw - frame.heading)
