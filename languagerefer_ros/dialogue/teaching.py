"""Lessons: names for rooms, spots and objects, corrected labels, and forgetting."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from languagerefer_ros.dialogue.errands import Choice, NeedsChoice, Subject, chosen_room
from languagerefer_ros.dialogue.spatial import UnclearError
from languagerefer_ros.grounding.answer import Answer, Candidate, Status
from languagerefer_ros.grounding.locator import Locator, said_names
from languagerefer_ros.language.intent import LessonKind, Teach
from languagerefer_ros.language.mentions import without_article
from languagerefer_ros.language.names import covers
from languagerefer_ros.language.wording import with_article
from languagerefer_ros.rooms.storeys import own_storey
from languagerefer_ros.scene.geometry import wrap
from languagerefer_ros.scene.lessons import Lesson
from languagerefer_ros.scene.objects import STRUCTURE_LABELS, Pose2D, Scene, SceneObject, Vector3
from languagerefer_ros.scene.places import Room, Spot, name_key

AT_HAND = 2.0  # metres from the robot within which a thing can be "that"
AHEAD = math.radians(45)


@dataclass
class Teaching:
    locator: Locator
    scene: Scene
    choices: list[Choice]
    subjects: Sequence[Subject]

    def answer(self, teach: Teach) -> Answer:
        """Raises NeedsChoice, or UnclearError."""
        name = teach.name
        if not name_key(name):
            raise UnclearError("I did not catch the name. Please say it again.")
        if renaming := self._renamed_spot(teach):
            return renaming
        match teach.kind:
            case LessonKind.NAME_ROOM if teach.room:
                room = chosen_room(teach.room, self.locator, self.scene, self.choices)
                lesson = self._room(name, room.center)
                message = f"OK, that {room.name} is {with_article(name)}."
            case LessonKind.NAME_ROOM:
                robot = self._robot()
                lesson = self._room(name, (robot.x, robot.y, self.scene.floor_z or 0.0))
                message = f"OK, this room is {with_article(name)}."
            case LessonKind.NAME_SPOT:
                spot = Spot(name, self._robot(), self.scene.floor_z)
                lesson, message = Lesson(spots=(spot,)), f"OK, this spot is {with_article(name)}."
            case LessonKind.NAME_OBJECT:
                item = self._object(teach)
                lesson, message = (
                    self._named(item, name),
                    f"OK, that {item.name} is {with_article(name)}.",
                )
            case LessonKind.CORRECT_LABEL:
                item = self._object(teach)
                lesson = Lesson((replace(item, label=name, label_scores=None, unconfirmed=False),))
                message = f"OK, what I took for the {item.name} is the {name}."
            case LessonKind.FORGET:
                lesson, message = (
                    self._forgetting(name),
                    f"OK, I have forgotten {with_article(name)}.",
                )
        candidates = tuple(Candidate(item, 1.0) for item in lesson.objects[:1])
        return Answer(Status.ANSWERED, message, candidates, lesson=lesson)

    def _robot(self) -> Pose2D:
        if self.scene.robot is None:
            raise UnclearError("I do not know where I am, so I cannot learn this place.")
        return self.scene.robot

    def _renamed_spot(self, teach: Teach) -> Answer | None:
        """For "rename the charger to the dock"."""
        keys = said_names(teach.thing) if teach.thing else set()
        spot = next((spot for spot in self.scene.spots if name_key(spot.name) in keys), None)
        if spot is None or teach.kind not in (LessonKind.NAME_OBJECT, LessonKind.CORRECT_LABEL):
            return None
        lesson = Lesson(spots=(replace(spot, name=teach.name),), forgotten=(spot.name,))
        message = f"OK, {with_article(spot.name)} is now {with_article(teach.name)}."
        return Answer(Status.ANSWERED, message, lesson=lesson)

    def _room(self, name: str, place: Vector3) -> Lesson:
        found = self.locator.plan(self.scene).room_at(*place)
        renamed = (found.name,) if found and found.named_by_user else ()
        return Lesson(rooms=(Room(name, place),), forgotten=renamed)

    def _named(self, item: SceneObject, name: str) -> Lesson:
        """A name means one thing, so whatever had it before loses it."""
        others = [other for other in self._without_name(name) if other.id != item.id]
        names = [old for old in item.also_called if name_key(old) != name_key(name)]
        return Lesson((replace(item, also_called=(*names, name)), *others), forgotten=(name,))

    def _without_name(self, name: str) -> list[SceneObject]:
        changed = []
        for item in self.scene.objects:
            kept = tuple(old for old in item.also_called if name_key(old) != name_key(name))
            if kept != item.also_called:
                changed.append(replace(item, also_called=kept))
        return changed

    def _forgetting(self, name: str) -> Lesson:
        places = self.scene.places
        objects = self._without_name(name)
        if not objects and all(name_key(place.name) != name_key(name) for place in places):
            raise UnclearError(f'You have taught me no name "{name}", so I have forgotten nothing.')
        return Lesson(tuple(objects), forgotten=(name,))

    def _object(self, teach: Teach) -> SceneObject:
        """For "that is a desk, not a table": the table just spoken of, or the one ahead."""
        if self.choices and isinstance(self.choices[0], Answer) and self.choices[0].target:
            return self.choices[0].target
        thing = teach.thing
        if thing is not None and without_article(thing.description) != thing.noun:
            raise NeedsChoice(thing)
        objects = [
            item for item in own_storey(self.scene).objects if item.name not in STRUCTURE_LABELS
        ]
        fitting = [item for item in objects if thing is None or covers(thing.noun, item.name)]
        ids = {subject.id for subject in self.subjects if isinstance(subject, SceneObject)}
        meant = [item for item in fitting if item.id in ids] or self._ahead(fitting)
        if len(meant) == 1:
            return meant[0]
        if meant or thing is not None:
            raise NeedsChoice(meant or thing)  # type: ignore[arg-type]
        raise UnclearError("I do not know which thing you mean. Please describe it.")

    def _ahead(self, objects: Sequence[SceneObject]) -> list[SceneObject]:
        """Nearest first."""
        robot = self.scene.robot
        if robot is None:
            return []
        here, found = np.array([robot.x, robot.y]), []
        for item in objects:
            bearing = math.atan2(item.center[1] - robot.y, item.center[0] - robot.x)
            if item.distances(here) < AT_HAND and abs(wrap(bearing - robot.yaw)) < AHEAD:
                found.append(item)
        return sorted(found, key=lambda item: float(item.distances(here)))
