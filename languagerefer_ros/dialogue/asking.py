"""Questions about a home: where things are, what is on them, their colours, and how far.

Those of GRiD-3D's kinds are passed on to `answers`.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from languagerefer_ros.dialogue.answers import (
    CANNOT_TELL,
    GRID3D_KINDS,
    OTHER_KIND,
    Finding,
    look_up,
)
from languagerefer_ros.dialogue.descriptions import Describer
from languagerefer_ros.dialogue.errands import Subject
from languagerefer_ros.dialogue.referents import MOST_PLACED, Referents, UnknownError
from languagerefer_ros.dialogue.refusals import ABILITIES
from languagerefer_ros.dialogue.whereabouts import Whereabouts
from languagerefer_ros.grounding.locator import Locator, part_of
from languagerefer_ros.grounding.supports import rests_on
from languagerefer_ros.language.intent import ME, NEARNESS, Mention, Party, Query, QueryKind
from languagerefer_ros.language.names import goes_by, plural
from languagerefer_ros.language.taught_names import read_with_names
from languagerefer_ros.language.wording import (
    counted,
    in_a_row,
    in_room,
    metres,
    sentence,
    with_article,
)
from languagerefer_ros.rooms.floor_plan import FloorPlan
from languagerefer_ros.rooms.walls import is_furniture
from languagerefer_ros.scene.colours import colour_name
from languagerefer_ros.scene.geometry import wrap
from languagerefer_ros.scene.objects import (
    Pose2D,
    Scene,
    SceneObject,
)
from languagerefer_ros.scene.places import Spot

if TYPE_CHECKING:
    from languagerefer_ros.grounding.grounder import Grounder

HALF_VIEW = math.radians(50)
_ANY_PLACE = ("room", "place", "spot", "name")


def ask(scene: Scene, text: str, grounder: Grounder) -> Finding:
    intent = read_with_names(partial(grounder.read, is_question=True), text, scene)
    if not isinstance(intent, Query):
        return Finding("", OTHER_KIND)
    return answer_question(intent, scene, Locator.of(grounder))


def answer_question(
    question: Query, scene: Scene, locator: Locator, subjects: Sequence[Subject] = ()
) -> Finding:
    """`subjects` is what was last spoken of."""
    thing = question.thing
    if thing and thing.room and not thing.noun:  # the room itself is asked about
        question = replace(question, thing=None, room=thing.room)
    try:
        return _Question(question, scene, locator, subjects).finding()
    except UnknownError as error:
        return Finding("", f"{CANNOT_TELL}: {error}.", unseen=error.unseen)


def _names(objects: Sequence[SceneObject]) -> str:
    return in_a_row(sorted({item.name for item in objects})) or "nothing"


def _position(subject: Subject) -> tuple[float, float]:
    return (subject.pose.x, subject.pose.y) if isinstance(subject, Spot) else subject.center[:2]


@dataclass(frozen=True)
class _Question:
    query: Query
    scene: Scene
    locator: Locator
    spoken_of: Sequence[Subject]

    @property
    def plan(self) -> FloorPlan:
        return self.locator.plan(self.scene)

    @property
    def whereabouts(self) -> Whereabouts:
        return Whereabouts(self.scene, self.plan)

    @property
    def referents(self) -> Referents:
        is_which = self.query.kind is QueryKind.WHICH
        return Referents(self.scene, self.locator, self.spoken_of, is_which)

    def finding(self) -> Finding:
        query = self.query
        match query.kind:
            case QueryKind.ABILITIES:
                return Finding("", ABILITIES)
            case QueryKind.OWN_PLACE:
                return self._own_place()
            case QueryKind.IN_VIEW if not query.room:
                return self._in_view()
            case QueryKind.WHERE if query.thing == ME:
                return self._speakers_place()
            case QueryKind.EXISTENCE | QueryKind.COUNTING if query.room and not (
                query.thing or query.anchor
            ):
                return self._known_rooms(query.room)
            case QueryKind.LINK if query.direction in NEARNESS:
                return (
                    self._around(query.anchor)
                    if isinstance(query.anchor, Mention)
                    else self._in_view()
                )
            case QueryKind.WHERE | QueryKind.WHICH if query.thing or query.room:
                return self._where()
            case QueryKind.COLOR if query.thing:
                return self._colour(query.thing)
            case QueryKind.DISTANCE if query.thing or query.room:
                return self._distance()
            case QueryKind.ON if isinstance(query.anchor, Mention) and not query.anchor.description:
                return self._in_rooms(Query(QueryKind.LINK, room=query.anchor.room))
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
        inside = {
            o.id for room in self.referents.rooms(name) for o in part_of(self.scene, room).objects
        }
        scene = replace(self.scene, objects=[o for o in self.scene.objects if o.id in inside])
        thing, anchor = (
            replace(m, room="") if isinstance(m, Mention) else m
            for m in (query.thing, query.anchor)
        )
        found = look_up(scene, replace(query, thing=thing, anchor=anchor, room=""), self.locator)  # type: ignore[arg-type]
        if not found.value:
            return found
        return replace(found, message=f"{found.message.removesuffix('.')} in {with_article(name)}.")

    def _where(self) -> Finding:
        subjects = self.referents.subjects(self.query.thing, self.query.room)
        first = subjects[0]
        places = [self.whereabouts.place(subject) for subject in subjects[:MOST_PLACED]]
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

    def _on(self, anchor: Mention) -> Finding:
        supports = self.referents.candidates(replace(anchor, room=anchor.room or self.query.room))
        wanted, parts, found = self.query.thing, [], []
        for support in supports:
            things = [o for o in self.scene.objects if is_furniture(o) and rests_on(o, support)]
            things = [item for item in things if not wanted or goes_by(wanted.noun, item.name)]
            nothing = f"no {wanted.noun}" if wanted else "nothing"
            parts.append(f"{counted(things) or nothing} on {self._called(support, supports)}")
            found += things
        return Finding(_names(found), f"I have seen {'; '.join(parts)}.", found)

    def _around(self, anchor: Mention) -> Finding:
        item, nearness = self.referents.one(anchor), self.query.direction
        things = self.whereabouts.around(item, nearness)
        message = f"I have seen {counted(things) or 'nothing'} {nearness} the {item.name}."
        return Finding(_names(things), message, things)

    def _colour(self, thing: Mention) -> Finding:
        items = self.referents.candidates(thing)
        colours = {item: colour_name(item.color) for item in items if item.color}
        if not colours:
            raise UnknownError(f"I do not know the colour of the {items[0].name}")
        parts = [f"{self._called(item, items)} is mostly {name}" for item, name in colours.items()]
        value = in_a_row(sorted(set(colours.values())))
        return Finding(value, sentence("; ".join(parts)), list(colours))

    def _called(self, item: SceneObject, alike: Sequence[SceneObject]) -> str:
        if len(alike) == 1:
            return f"the {item.name}"
        return Describer(self.scene, self.plan, alike).describe(item).said()

    def _distance(self) -> Finding:
        subject, anchor = (
            self.referents.subjects(self.query.thing, self.query.room)[0],
            self.query.anchor,
        )
        if isinstance(anchor, Mention):
            is_room = not anchor.description
            other = (
                self.referents.subjects(None, anchor.room)[0]
                if is_room
                else self.referents.one(anchor)
            )
            origin, name = _position(other), with_article(other.name)
        else:
            is_speaker = anchor is Party.SPEAKER and self.scene.speaker is not None
            pose = self.scene.speaker if is_speaker and self.scene.speaker else self._robot()
            origin, name = (pose.x, pose.y), "you" if is_speaker else "me"
        distance = math.dist(_position(subject), origin)
        message = sentence(
            f"{with_article(subject.name)} is {metres(distance)} from {name}, in a straight line"
        )
        if isinstance(subject, SceneObject):
            return Finding(f"{distance:.1f}", message, [subject])
        return Finding(f"{distance:.1f}", message, places=[subject])

    def _known_rooms(self, said: str) -> Finding:
        """For "is there a bathroom?", "how many bedrooms?" and "what places do you know?"."""
        name = said.removesuffix("s")
        if name not in _ANY_PLACE:
            rooms = self.locator.rooms_named(self.scene, name).sure
            count = f"{len(rooms)} {plural(name)}" if len(rooms) > 1 else f"one {name}"
            message = f"I know {count if rooms else f'no {name}'}."
            if self.query.kind is QueryKind.COUNTING:
                return Finding(str(len(rooms)), message, places=rooms)
            value = "yes" if rooms else "no"
            return Finding(value, f"{value.capitalize()}. {message}", places=rooms)
        counts = Counter(room.name for room in self.plan.rooms)
        names = [f"{n} {plural(k)}" if n > 1 else with_article(k) for k, n in counts.items()]
        if name != "room":
            names += [with_article(spot.name) for spot in self.scene.spots]
            names += [with_article(n) for item in self.scene.objects for n in item.also_called]
        return Finding(str(len(self.plan.rooms)), f"I know {in_a_row(names) or 'no room yet'}.")

    def _speakers_place(self) -> Finding:
        speaker = self.scene.speaker
        if speaker is None:
            raise UnknownError("I do not know where you are")
        room = self.plan.room_around(speaker, self.scene.floor_z)
        spot = Spot("your place", speaker)
        where = ", ".join(filter(None, [in_room(room).strip(), self.whereabouts.place(spot)]))
        return Finding(room.name if room else "", f"You are {where}.")

    def _robot(self) -> Pose2D:
        if self.scene.robot is None:
            raise UnknownError("I do not know where I am")
        return self.scene.robot

    def _in_view(self) -> Finding:
        robot = self._robot()
        ahead = [
            item
            for item in self.whereabouts.visible(robot)
            if abs(wrap(math.atan2(item.center[1] - robot.y, item.center[0] - robot.x) - robot.yaw))
            < HALF_VIEW
        ]
        return Finding(
            _names(ahead), f"Ahead of me, I know of {counted(ahead) or 'nothing'}.", ahead
        )

    def _own_place(self) -> Finding:
        robot = self._robot()
        room = self.plan.room_at(robot.x, robot.y, self.scene.floor_z)
        by = "".join(f" near the {item.name}" for item in self.whereabouts.visible(robot)[:1])
        where = f"{in_room(room)}{by}" or f" at x {robot.x:.1f} y {robot.y:.1f}"
        return Finding(room.name if room else "", f"I am{where}.")
