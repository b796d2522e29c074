"""Questions about a home: where things are, what is on them, their colours, and how far.

Those of GRiD-3D's kinds are passed on to `answers`.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from languagerefer_ros.dialogue.answers import (
    CANNOT_TELL,
    GRID3D_KINDS,
    OTHER_KIND,
    Finding,
    look_up,
)
from languagerefer_ros.dialogue.locator import Locator, part_of, said_names, taught_objects
from languagerefer_ros.dialogue.refusals import ABILITIES
from languagerefer_ros.dialogue.room_names import SURE, rooms_named
from languagerefer_ros.dialogue.taught_names import read_with_names
from languagerefer_ros.dialogue.wording import (
    counted,
    in_a_row,
    in_room,
    metres,
    on_storey,
    sentence,
    with_article,
)
from languagerefer_ros.grounding.answer import Status
from languagerefer_ros.language.intent import Mention, Party, Query, QueryKind
from languagerefer_ros.language.mentions import without_article
from languagerefer_ros.language.names import covers, plural, related
from languagerefer_ros.language.spelling import respelled
from languagerefer_ros.rooms.floor_plan import FloorPlan
from languagerefer_ros.rooms.walls import is_furniture
from languagerefer_ros.scene.colours import colour_name
from languagerefer_ros.scene.geometry import wrap
from languagerefer_ros.scene.objects import (
    STRUCTURE_LABELS,
    UNKNOWN_LABEL,
    Pose2D,
    Scene,
    SceneObject,
)
from languagerefer_ros.scene.places import Room, Spot, name_key

if TYPE_CHECKING:
    from languagerefer_ros.grounding.grounder import Grounder

MOST_PLACED = 3  # things whose places one answer gives
RESTING_GAP = 0.2  # metres between a thing and the top of what it lies on
LANDMARK_REACH = 1.5  # metres
VIEW_RANGE, HALF_VIEW = 5.0, math.radians(50)
SHORT_OF_IT = 0.1  # of a line of sight, so that the wall that a picture hangs on does not hide it
LIKELY = 0.2  # of the best candidate's probability


class _UnknownError(Exception):
    """Why the question cannot be answered."""

    def __init__(self, cause: str, unseen: tuple[str, ...] = ()) -> None:
        super().__init__(cause)
        self.unseen = unseen


def ask(scene: Scene, text: str, grounder: Grounder) -> Finding:
    intent = read_with_names(partial(grounder.read, is_question=True), text, scene)
    if not isinstance(intent, Query):
        return Finding("", OTHER_KIND)
    return answer_question(intent, scene, Locator.of(grounder))


def answer_question(question: Query, scene: Scene, locator: Locator) -> Finding:
    thing = question.thing
    if thing and thing.room and not thing.noun:  # the room itself is asked about
        question = replace(question, thing=None, room=thing.room)
    try:
        return _Question(question, scene, locator).finding()
    except _UnknownError as error:
        return Finding("", f"{CANNOT_TELL}: {error}.", unseen=error.unseen)


def rests_on(item: SceneObject, support: SceneObject) -> bool:
    """Also what lies on a shelf or a seat, within the support's box."""
    is_over = support.distances(np.array(item.center[:2])) == 0
    is_smaller = math.prod(item.size[:2]) < math.prod(support.size[:2])
    lowest = support.bottom + min(RESTING_GAP, support.size[2] / 2)
    if support.name in ("table", "desk") or support.name.endswith(" table"):
        lowest = support.top - RESTING_GAP  # what is lower stands under it
    return bool(is_over and is_smaller and lowest < item.bottom < support.top + RESTING_GAP)


@dataclass(frozen=True)
class _Question:
    query: Query
    scene: Scene
    locator: Locator

    @property
    def plan(self) -> FloorPlan:
        return self.locator.plan(self.scene)

    def finding(self) -> Finding:
        query = self.query
        match query.kind:
            case QueryKind.ABILITIES:
                return Finding("", ABILITIES)
            case QueryKind.OWN_PLACE:
                return self._own_place()
            case QueryKind.IN_VIEW if not query.room:
                return self._in_view()
            case QueryKind.WHERE | QueryKind.WHICH if query.thing or query.room:
                return self._where()
            case QueryKind.COLOR if query.thing:
                return self._colour(query.thing)
            case QueryKind.DISTANCE if query.thing or query.room:
                return self._distance()
            case QueryKind.ON if isinstance(query.anchor, Mention):
                return self._on(query.anchor)
            case QueryKind.ON | QueryKind.IN_VIEW | QueryKind.OTHER if (
                query.room and not query.thing
            ):
                return self._in_rooms(replace(query, kind=QueryKind.LINK, anchor=None))
        if query.kind not in GRID3D_KINDS:
            return Finding("", OTHER_KIND)
        return self._in_rooms(query)

    def _in_rooms(self, query: Query) -> Finding:
        """One of GRiD-3D's questions, perhaps about a room."""
        mentions = [m for m in (query.thing, query.anchor) if isinstance(m, Mention)]
        name = query.room or next((m.room for m in mentions if m.room), "")
        if not name:
            return look_up(self.scene, query, self.locator)
        inside = {o.id for room in self._rooms(name) for o in part_of(self.scene, room).objects}
        scene = replace(self.scene, objects=[o for o in self.scene.objects if o.id in inside])
        thing, anchor = (
            replace(m, room="") if isinstance(m, Mention) else m
            for m in (query.thing, query.anchor)
        )
        found = look_up(scene, replace(query, thing=thing, anchor=anchor, room=""), self.locator)  # type: ignore[arg-type]
        if not found.value:
            return found
        return replace(found, message=f"{found.message.removesuffix('.')} in {with_article(name)}.")

    def _rooms(self, name: str) -> list[Room]:
        search = rooms_named(name, self.plan.rooms)
        rooms = [match.room for match in search.matches if match.probability >= SURE]
        if not rooms or search.is_guess:
            raise _UnknownError(f"I do not know which room is {with_article(name)}")
        return rooms

    def _things(self, thing: Mention) -> list[SceneObject]:
        """All of a bare name; of a description, those that may fit."""
        scene, said = self.scene, without_article(thing.description).removeprefix("my ")
        if named := taught_objects(scene, thing):
            return named
        found = [o for o in scene.objects if covers(said, o.name) or said == plural(o.name)]
        if found and not thing.room:
            return sorted(found, key=lambda item: self._from_robot(item.center))
        answer = self.locator.find_anywhere(scene, thing)
        if answer.status not in (Status.GROUNDED, Status.AMBIGUOUS):
            where = f" in {with_article(thing.room)}" if thing.room else ""
            what = "such thing" if self.query.kind is QueryKind.WHICH else said
            raise _UnknownError(f"I have not seen any {what}{where}", answer.unseen)
        least = answer.confidence * (1.0 if answer.target else LIKELY)
        likely = [c.object for c in answer.candidates if c.probability >= least]
        # The model may take an unknown word for the likeliest thing, but a canoe is no bag.
        noun = respelled(thing, {item.name for item in likely})[0].noun
        named = [item for item in likely if not noun or any(related(noun, n) for n in item.names)]
        if not named:
            raise _UnknownError(f"I have not seen any {noun}", (noun,))
        return named

    def _one(self, thing: Mention) -> SceneObject:
        things = self._things(thing)
        if len(things) > 1 and (meant := self.locator.find_anywhere(self.scene, thing).target):
            return meant
        if len(things) > 1:
            raise _UnknownError(f"I do not know which {things[0].name} you mean")
        return things[0]

    def _subjects(self) -> Sequence[SceneObject | Room | Spot]:
        thing = self.query.thing
        keys = said_names(thing) if thing else {name_key(self.query.room)}
        if spots := [spot for spot in self.scene.spots if name_key(spot.name) in keys]:
            return spots
        if taught := [room.name for room in self.scene.rooms if name_key(room.name) in keys]:
            return self._rooms(taught[0])
        if thing is None:
            return self._rooms(self.query.room)
        return self._things(replace(thing, room=thing.room or self.query.room))

    def _where(self) -> Finding:
        subjects = self._subjects()
        first = subjects[0]
        places = [self._place(subject) for subject in subjects[:MOST_PLACED]]
        if self.query.kind is QueryKind.WHICH and len(subjects) == 1:
            message = f"The {first.name} {places[0]}."
        elif len(subjects) == 1:
            message = sentence(f"{with_article(first.name)} is {places[0]}")
        else:
            each = "; ".join(f"one is {place}" for place in places)
            message = f"I know {len(subjects)}: {each}."
        objects = [item for item in subjects if isinstance(item, SceneObject)]
        others = [item for item in subjects if not isinstance(item, SceneObject)]
        return Finding(places[0], message, objects, places=others)

    def _place(self, subject: SceneObject | Room | Spot) -> str:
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
            if other.name not in (*STRUCTURE_LABELS, UNKNOWN_LABEL, item.name)
        ]
        if supports := [other for other in others if is_furniture(other) and rests_on(item, other)]:
            return f"on the {max(supports, key=lambda other: other.top).name}"
        reach = LANDMARK_REACH + max(item.size[:2]) / 2
        near = [other for other in others if other.distances(np.array(item.center[:2])) < reach]
        return f"by the {max(near, key=lambda other: math.prod(other.size)).name}" if near else ""

    def _bearing(self, center: Sequence[float]) -> str:
        robot = self.scene.robot
        if robot is None:
            return f"at x {center[0]:.1f} y {center[1]:.1f}"
        angle = math.atan2(center[1] - robot.y, center[0] - robot.x) - robot.yaw
        way = ("ahead of me", "to my left", "behind me", "to my right")[
            round(angle / (math.pi / 2)) % 4
        ]
        return f"{metres(self._from_robot(center))} {way}"

    def _from_robot(self, center: Sequence[float]) -> float:
        robot = self.scene.robot
        return math.dist(center[:2], (robot.x, robot.y)) if robot else 0.0

    def _on(self, anchor: Mention) -> Finding:
        support = self._one(replace(anchor, room=anchor.room or self.query.room))
        things = [
            item for item in self.scene.objects if is_furniture(item) and rests_on(item, support)
        ]
        if wanted := self.query.thing:
            things = [
                o for o in things if covers(wanted.noun, o.name) or wanted.noun == plural(o.name)
            ]
        value = in_a_row(sorted({item.name for item in things})) or "nothing"
        message = f"I have seen {counted(things) or 'nothing'} on the {support.name}."
        return Finding(value, message, things)

    def _colour(self, thing: Mention) -> Finding:
        item = self._one(thing)
        if item.color is None:
            raise _UnknownError(f"I do not know the colour of the {item.name}")
        name = colour_name(item.color)
        return Finding(name, f"The {item.name} is mostly {name}.", [item])

    def _distance(self) -> Finding:
        subject, anchor = self._subjects()[0], self.query.anchor
        place = (subject.pose.x, subject.pose.y) if isinstance(subject, Spot) else subject.center
        if isinstance(anchor, Mention):
            other = self._one(anchor)
            origin, name = other.center[:2], f"the {other.name}"
        else:
            is_speaker = anchor is Party.SPEAKER and self.scene.speaker is not None
            pose = self.scene.speaker if is_speaker and self.scene.speaker else self._robot()
            origin, name = (pose.x, pose.y), "you" if is_speaker else "me"
        distance = math.dist(place[:2], origin)
        message = sentence(
            f"{with_article(subject.name)} is {metres(distance)} from {name}, in a straight line"
        )
        if isinstance(subject, SceneObject):
            return Finding(f"{distance:.1f}", message, [subject])
        return Finding(f"{distance:.1f}", message, places=[subject])

    def _robot(self) -> Pose2D:
        if self.scene.robot is None:
            raise _UnknownError("I do not know where I am")
        return self.scene.robot

    def _visible(self, robot: Pose2D) -> list[SceneObject]:
        """What is in range with no wall between, nearest first."""
        near = [
            item
            for item in self.scene.objects
            if item.name not in (*STRUCTURE_LABELS, UNKNOWN_LABEL)
            and self._from_robot(item.center) < VIEW_RANGE
            and self.plan.storeys_up(item) == 0
        ]
        if not near:
            return []
        here = np.tile((robot.x, robot.y), (len(near), 1))
        faces = here - np.array([item.offsets(here[0]) for item in near])
        is_hidden = self.plan.division.walls.between(here, faces + SHORT_OF_IT * (here - faces))
        seen = [item for item, hidden in zip(near, is_hidden, strict=True) if not hidden]
        return sorted(seen, key=lambda item: float(item.distances(here[0])))

    def _in_view(self) -> Finding:
        robot = self._robot()
        ahead = [
            item
            for item in self._visible(robot)
            if abs(wrap(math.atan2(item.center[1] - robot.y, item.center[0] - robot.x) - robot.yaw))
            < HALF_VIEW
        ]
        value = in_a_row(sorted({item.name for item in ahead})) or "nothing"
        return Finding(value, f"Ahead of me, I know of {counted(ahead) or 'nothing'}.", ahead)

    def _own_place(self) -> Finding:
        robot = self._robot()
        room = self.plan.room_at(robot.x, robot.y, self.scene.floor_z)
        by = "".join(f" near the {item.name}" for item in self._visible(robot)[:1])
        where = f"{in_room(room)}{by}" or f" at x {robot.x:.1f} y {robot.y:.1f}"
        return Finding(room.name if room else "", f"I am{where}.")
