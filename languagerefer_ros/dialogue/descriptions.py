"""Words that tell one object from its rivals. They are true by geometry, and fit it alone."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, compress

import numpy as np
from scipy.spatial.distance import cdist

from languagerefer_ros.dialogue.claims import SUPERLATIVE_STEMS, Claim, Comparison, Relation
from languagerefer_ros.dialogue.room_choice import RoomWords, words_for_room
from languagerefer_ros.grounding.locator import part_of
from languagerefer_ros.language.names import covers, related, so_called
from languagerefer_ros.language.wording import ANYTHING, is_landmark, spoken_name
from languagerefer_ros.rooms.floor_plan import FloorPlan
from languagerefer_ros.rooms.zones import ONE_PURPOSE
from languagerefer_ros.scene.colours import HUES
from languagerefer_ros.scene.directions import SIDES
from languagerefer_ros.scene.objects import Pose2D, Scene, SceneObject
from languagerefer_ros.scene.places import Room
from languagerefer_ros.scene.relations import ORDINALS

REACH = 8.0  # metres from a candidate within which landmarks and rivals count
MOST_LANDMARKS, MOST_LANDMARKS_IN_PAIRS = 20, 8
# Landmarks are ranked by their distance in metres, less their size up to a limit, plus a penalty
# where several go by the name.
MOST_SIZE_BONUS, NOT_UNIQUE_PENALTY = 1.0, 0.3
MAY_BE_A_RIVAL, IS_A_RIVAL = 0.1, 0.6  # probabilities that the noun applies to an object
COMPARABLE = 0.3  # and from which it is compared with others of that name; chosen on `dev`
MOST_COUNTED = 3  # "the third closest"
# These hold of a thing whatever the others are. The rest may mislead if a label is wrong.
_ABSOLUTE = {
    Relation.NAME,
    Relation.ON,
    Relation.HOLDING,
    Relation.NEAR,
    Relation.UNDER,
    Relation.ABOVE,
    Relation.COLOUR,
    Relation.BETWEEN,
    Relation.CORNER,
    Relation.BEFORE_OR_BEHIND_ROBOT,
    Relation.BESIDE_ROBOT,
}
_COUNTING = {Relation.MIDDLE, Relation.ORDINAL, Relation.NTH_CLOSEST, Relation.NTH_FARTHEST}
_COLOURS = (*HUES, "white", "black", "gray", "brown")


@dataclass(frozen=True)
class Description:
    object: SceneObject
    noun: str
    claim: Claim | None = None  # None if no words tell it from its rivals
    room: RoomWords | None = None
    position: str = ""  # said for want of a claim

    def said(self, noun: str | None = None, *, by_robot: bool = True) -> str:
        """As the robot says it, or a person to the robot. `noun` may be "one"."""
        is_bare = self.claim == Claim(Relation.NAME) and not self.room
        noun = self.noun if is_bare or not noun else noun
        if self.claim:
            words = self.claim.in_words(noun, by_robot=by_robot)
        else:
            words = f"the {noun} {self.position}".strip()
        return f"{words} in {self.room}" if self.room else words


class Describer:
    """For the candidates of one question. `noun` is the person's word for the thing."""

    def __init__(
        self, scene: Scene, plan: FloorPlan, candidates: Sequence[SceneObject], noun: str = ""
    ) -> None:
        centres = ([item.center for item in things] for things in (scene.objects, candidates))
        storeys = plan.division.storeys
        is_near = (cdist(*centres) < REACH).any(axis=1)
        is_level = np.isin(storeys.numbers(scene.objects), storeys.numbers(candidates))
        near = list(compress(scene.objects, is_near & is_level))
        self._scene, self._plan, self._noun = replace(scene, objects=near), plan, noun
        self._candidates, self._ids = candidates, {item.id for item in candidates}
        self._comparisons: dict[tuple[str, Room | None], Comparison] = {}

    def describe(self, item: SceneObject) -> Description:
        noun, room = spoken_name(item, self._noun), self._room_words(item)
        claim = next(self.true_claims(item), None)
        return Description(item, noun, claim, room, _position(item, self._scene.robot))

    def reword(self, before: Description) -> Description:
        """By another claim, and by other landmarks, whose labels may have been the mistake."""
        assert before.claim is not None
        used = set(before.claim.landmarks)
        claims = self.true_claims(before.object)
        others = (c for c in claims if c != before.claim and used.isdisjoint(c.landmarks))
        return replace(self.describe(before.object), claim=next(others, None))

    def true_claims(self, item: SceneObject) -> Iterator[Claim]:
        """Each that clearly fits `item` alone, the most natural first."""
        noun = spoken_name(item, self._noun)
        room = self._plan.room_of(item) if self._room_words(item) else None
        scene = part_of(self._scene, room) if room else self._scene
        if (noun, room) not in self._comparisons:
            things = [other for other in scene.objects if self._may_be_called(noun, other)]
            self._comparisons[noun, room] = Comparison(scene, things)
        comparison = self._comparisons[noun, room]
        landmarks = self._landmarks(item, noun, comparison.others)
        claims = _claims(landmarks, has_robot=scene.robot is not None)
        if so_called(noun, item) < COMPARABLE:
            claims = (claim for claim in claims if claim.relation in _ABSOLUTE)
        elif any(so_called(noun, other) < IS_A_RIVAL for other in comparison.things):
            claims = (claim for claim in claims if claim.relation not in _COUNTING)
        if noun == ANYTHING:  # "the thing" alone says nothing
            claims = (claim for claim in claims if claim.relation is not Relation.NAME)
        return (claim for claim in claims if comparison.singles_out(claim, item))

    def _may_be_called(self, noun: str, item: SceneObject) -> bool:
        is_rival = item.id in self._ids and related(noun, spoken_name(item, self._noun))
        return is_rival or so_called(noun, item) >= MAY_BE_A_RIVAL

    def _room_words(self, item: SceneObject) -> RoomWords | None:
        """Its room, if some candidates are in others and words tell it from those."""
        room = self._plan.room_of(item)
        if room is None:
            return None
        outside = [other for other in self._candidates if other.id not in room.object_ids]
        others = [self._plan.room_of(other) for other in outside]
        if not others or None in others or not all(self._are_apart(item, o) for o in outside):
            return None
        return words_for_room(room, list(filter(None, others)), self._scene, avoiding=item.name)

    def _are_apart(self, item: SceneObject, other: SceneObject) -> bool:
        """The zones of one small room are too unsure to go by."""
        is_far = math.dist(item.center, other.center) > ONE_PURPOSE
        return is_far or self._plan.division.walls.separate(item, other)

    def _landmarks(self, item: SceneObject, noun: str, others: Sequence[SceneObject]) -> list[str]:
        """Names whose nearest thing is a landmark in sight. Large, near and unique ones first."""
        by_label: dict[str, list[tuple[float, int]]] = defaultdict(list)  # distances and rows
        for row, other in enumerate(others):
            by_label[other.name].append((math.dist(other.center, item.center), row))
        nearest, penalties = {}, {}
        for name in sorted(label for label in by_label if not related(noun, label)):
            alike = [
                entry for label in by_label if covers(name, label) for entry in by_label[label]
            ]
            nearest[name] = others[min(alike)[1]]
            penalties[name] = NOT_UNIQUE_PENALTY if len(alike) > 1 else 0.0
        are_hidden = self._plan.division.walls.separating(item, list(nearest.values()))
        costs = {}
        for (name, other), is_hidden in zip(nearest.items(), are_hidden, strict=True):
            if is_landmark(other) and not is_hidden:
                bonus = min(MOST_SIZE_BONUS, max(other.size))
                costs[name] = math.dist(other.center[:2], item.center[:2]) - bonus + penalties[name]
        return sorted(costs, key=costs.__getitem__)[:MOST_LANDMARKS]


def _claims(landmarks: Sequence[str], *, has_robot: bool) -> Iterator[Claim]:
    """All that the robot has words for, the most natural first."""

    def with_each_landmark(*relations: Relation) -> Iterator[Claim]:
        return (Claim(relation, (name,)) for name in landmarks for relation in relations)

    yield Claim(Relation.NAME)
    yield from with_each_landmark(Relation.ON, Relation.HOLDING, Relation.NEAR)
    if has_robot:
        yield from (
            Claim(Relation.BEFORE_OR_BEHIND_ROBOT, word=w) for w in ("in front of", "behind")
        )
        yield from (Claim(Relation.BESIDE_ROBOT, word=side) for side in SIDES)
        yield from map(Claim, (Relation.CLOSEST_TO_ROBOT, Relation.FARTHEST_FROM_ROBOT))
    yield from (Claim(Relation.COLOUR, word=colour) for colour in _COLOURS)
    yield from with_each_landmark(Relation.CLOSEST)
    yield from (Claim(Relation.SUPERLATIVE, word=stem) for stem in SUPERLATIVE_STEMS)
    yield from with_each_landmark(Relation.UNDER, Relation.ABOVE, Relation.FARTHEST)
    yield from map(Claim, (Relation.CORNER, Relation.MIDDLE, Relation.CENTRE))
    for pair in combinations(landmarks[:MOST_LANDMARKS_IN_PAIRS], 2):
        yield Claim(Relation.BETWEEN, pair)
    yield from (Claim(Relation.OUTERMOST, word=side) for side in SIDES)
    for place in range(1, len(ORDINALS)):
        yield from (Claim(Relation.ORDINAL, word=side, place=place) for side in SIDES)
    for place in range(1, MOST_COUNTED):
        for claim in with_each_landmark(Relation.NTH_CLOSEST, Relation.NTH_FARTHEST):
            yield replace(claim, place=place)


def _position(item: SceneObject, robot: Pose2D | None) -> str:
    if robot is None:
        x, y = (round(value, 1) + 0.0 for value in item.center[:2])  # never -0.0
        return f"at x {x} y {y}"
    offset = np.subtract(item.center[:2], (robot.x, robot.y))
    hour = round((robot.yaw - math.atan2(offset[1], offset[0])) / math.tau * 12) % 12 or 12
    return f"{math.hypot(*offset):.1f} metres away at my {hour} o'clock"
