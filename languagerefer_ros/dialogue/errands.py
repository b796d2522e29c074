"""An order's stops, as destinations. Whatever is unclear is asked before the robot moves."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from languagerefer_ros.dialogue import spatial
from languagerefer_ros.dialogue.room_choice import RoomQuestion, room_meant
from languagerefer_ros.dialogue.spatial import UnclearError
from languagerefer_ros.grounding.answer import Answer, Candidate, Status
from languagerefer_ros.grounding.locator import Locator, said_names
from languagerefer_ros.language import intent
from languagerefer_ros.language.intent import (
    IT,
    ME,
    AtObject,
    Between,
    Face,
    Go,
    InRoom,
    Mention,
    Move,
    Side,
    Turn,
)
from languagerefer_ros.language.names import covers, goes_by
from languagerefer_ros.language.spelling import respelling
from languagerefer_ros.language.wording import (
    in_room,
    on_storey,
    sentence,
    spoken_name,
    with_article,
)
from languagerefer_ros.rooms.names import is_a_room, rooms_named
from languagerefer_ros.rooms.storeys import Storeys, own_storey
from languagerefer_ros.scene.destinations import Destination, NearObject, NearPoint, Recall
from languagerefer_ros.scene.objects import Scene, SceneObject
from languagerefer_ros.scene.places import Room, Spot, name_key

MOST_STOPS = 10
_DOCKS = frozenset(
    {"dock", "charger", "charging dock", "charging station", "docking station", "base"}
)
_RECALLS = {
    Recall.BACK: "where I was",
    Recall.START: "where I started",
    Recall.RESUME: "where I was going",
}

Choice = Answer | Room  # a grounded answer, or a room
Subject = SceneObject | Room | Spot  # what the robot last spoke of


class NeedsChoice(Exception):  # noqa: N818 (it is no error)
    """The errand cannot go on until an object is found, or a question about a room is answered."""

    def __init__(
        self, what: Mention | RoomQuestion | Sequence[SceneObject], within: Room | None = None
    ) -> None:
        self.what, self.within = what, within


def chosen_room(said: InRoom, locator: Locator, scene: Scene, choices: list[Choice]) -> Room:
    """If there is a question about it, the next of the `choices` is taken for its answer."""
    room = room_meant(said, locator, scene)
    if isinstance(room, Room):
        return room
    choice = choices.pop(0) if choices else None
    if not isinstance(choice, Room):
        raise NeedsChoice(room)
    return choice


def route_in_words(route: Sequence[Destination]) -> str:
    return ", then ".join(_RECALLS[s] if isinstance(s, Recall) else s.name for s in route)


@dataclass
class Routing:
    """One attempt to turn an order into a route, with the choices that have been made so far."""

    locator: Locator
    scene: Scene
    choices: list[Choice]  # in the order in which they are needed; each is taken once
    subjects: Sequence[Subject]
    _route: list[Destination] = field(default_factory=list)  # so far
    _room: Room | None = None  # in which that ends: "go to the office and wait by the desk"

    def answer(self, order: Go) -> Answer:
        """Raises NeedsChoice, or UnclearError."""
        if len(order.stops) > MOST_STOPS:
            raise UnclearError(f"I can take at most {MOST_STOPS} stops in one order.")
        found = [choice for choice in self.choices if isinstance(choice, Answer)]
        route = self._route
        for stop in order.stops:
            route += self._destinations(stop)
        if found and found[0].stops:  # a visit, to ask there
            return found[0]
        answer = Answer(Status.GROUNDED, f"OK, {route_in_words(route)}.", stops=tuple(route))
        first = route[0]
        if not isinstance(first, NearObject):
            return answer
        if found and found[0].target == first.target:
            if route == [replace(first, bearing=None, distance=None)]:
                return replace(found[0], stops=answer.stops)  # its own words say more
            return replace(answer, candidates=found[0].candidates, viewpoint=found[0].viewpoint)
        return replace(answer, candidates=(Candidate(first.target, 1.0),))

    def _destinations(self, stop: intent.Destination) -> Sequence[Destination]:
        match stop:
            case AtObject():
                return [self._at(stop)]
            case InRoom(name="", middle=False, contents=()):  # "that room"
                return [self._spoken_of_room()]
            case InRoom():
                return [self._named_place({name_key(stop.name)}) or self._in_room(stop)]
            case Face(thing):
                return [spatial.facing(self._at(AtObject(thing)), self._route, self.scene.robot)]
            case intent.Again():
                raise UnclearError("I have made no move or turn that I could make again.")
            case Between():
                return [self._between(stop)]
            case Move():
                return [spatial.moved(stop)]
            case Turn():
                return spatial.turns(stop)
            case intent.Spot.HERE:
                return [self._at_speaker()]
            case intent.Spot.HOME:
                return [self._home()]
            case intent.Spot.THERE:
                return [self._there()]
        return [Recall.BACK if stop is intent.Spot.BACK else Recall.RESUME]

    def _object(self, what: Mention | Sequence[SceneObject]) -> SceneObject:
        choice = self.choices.pop(0) if self.choices else None
        if not isinstance(choice, Answer) or choice.target is None:
            raise NeedsChoice(what, self._room)
        return choice.target

    def _at(self, stop: AtObject) -> Destination:
        if stop.thing in (IT, ME):
            return self._by_pronoun(stop)
        keys = said_names(stop.thing)
        if spot := self._named_place(keys):
            return spot
        taught_rooms = {name_key(room.name): room.name for room in self.scene.rooms}
        for key in sorted(keys):  # a room that was read as a thing
            is_label = any(covers(key, item.name) for item in self.scene.objects)
            if key in taught_rooms or (is_a_room(key) and not is_label and key != "toilet"):
                return self._in_room(InRoom(taught_rooms.get(key, key)))
        target = self._object(stop.thing)
        is_taught = any(name_key(name) in keys for name in target.also_called)
        name = with_article(
            stop.thing.description if is_taught else spoken_name(target, stop.thing.noun)
        )
        self._room = self._room_of(target, stop.thing.room)
        if stop.thing.room or self._has_namesake_elsewhere(target):
            name += "" if is_taught else in_room(self._room)
        return spatial.at_object(stop, target, name, own_storey(self.scene))

    def _room_of(self, item: SceneObject, said: str) -> Room | None:
        """A window between two rooms is in the one that was said."""
        named = self.locator.rooms_named(self.scene, said).sure if said else []
        holding = (room for room in named if item.id in room.object_ids)
        return next(holding, None) or self.locator.plan(self.scene).room_of(item)

    def _has_namesake_elsewhere(self, item: SceneObject) -> bool:
        room, objects = self._room, self.scene.objects
        return bool(
            room and any(o.name == item.name and o.id not in room.object_ids for o in objects)
        )

    def _by_pronoun(self, stop: AtObject) -> Destination:
        """As in "behind it" and "next to me"."""
        last = self._route[-1] if self._route and stop.thing == IT else None
        place = last or (self._there() if stop.thing == IT else self._at_speaker())
        if stop.side in (None, Side.BESIDE) and stop.distance is None:
            return place
        if not isinstance(place, NearObject):
            raise UnclearError("That place has no sides. Please name a thing.")
        if stop.thing == ME:
            return spatial.at_side_of_speaker(stop, place.target, own_storey(self.scene))
        return spatial.at_object(stop, place.target, place.name, own_storey(self.scene))

    def _spoken_of_room(self) -> Destination:
        subject = self.subjects[0] if len(self.subjects) == 1 else None
        if not isinstance(subject, SceneObject):
            return self._there()
        plan = self.locator.plan(self.scene)
        room = plan.room_of(subject)
        if room is None or plan.storeys_up(room):
            return self._there()
        return spatial.inside(room, with_article(room.name))

    def _named_place(self, keys: set[str] | frozenset[str]) -> NearPoint | None:
        spot = next((spot for spot in self.scene.spots if name_key(spot.name) in keys), None)
        return None if spot is None else self._at_spot(spot)

    def _at_spot(self, spot: Spot) -> NearPoint:
        storeys = Storeys.of(self.scene.objects)
        if spot.z is not None and (up := storeys.at(spot.z) - storeys.at(self.scene.floor_z)):
            name = with_article(spot.name)
            raise UnclearError(sentence(f"{name} is {on_storey(up)}, and I cannot go there"))
        return spatial.at_spot(spot)

    def _in_room(self, stop: InRoom) -> Destination:
        plan, name = self.locator.plan(self.scene), stop.name
        labelled = [
            o for o in self.scene.objects if o.is_users and name_key(o.name) == name_key(name)
        ]
        if len(labelled) == 1 and not rooms_named(name, self.scene.rooms).matches:
            return NearObject(with_article(name), labelled[0])  # a box that a person has so named
        labels = frozenset(item.name for item in self.scene.objects)
        is_no_room = (
            bool(name) and not is_a_room(name) and not rooms_named(name, plan.rooms).matches
        )
        if is_no_room and (name in labels or respelling(name, labels)):  # a thing, read as a room
            return NearObject.of(self._object(Mention(f"the {name}", name)))
        room = self._room = chosen_room(stop, self.locator, self.scene, self.choices)
        is_said_name = bool(name) and room in self.locator.rooms_named(self.scene, name).sure
        return spatial.inside(
            room, with_article(name if is_said_name else room.name), middle=stop.middle
        )

    def _between(self, stop: Between) -> NearPoint:
        if stop.second is not None:
            first, second = self._object(stop.first), self._object(stop.second)
        else:
            noun = stop.first.noun
            pair = [item for item in own_storey(self.scene).objects if goes_by(noun, item.name)]
            if len(pair) != 2:
                raise UnclearError(f"I know {len(pair)} of those. Please name the two things.")
            first, second = pair
        plan = self.locator.plan(self.scene)
        share_a_room = any({first.id, second.id} <= room.object_ids for room in plan.rooms)
        if first.id == second.id or (
            not share_a_room and plan.division.walls.separate(first, second)
        ):
            raise UnclearError(f"I find no place between the {first.name} and the {second.name}.")
        return spatial.between(first, second)

    def _at_speaker(self) -> NearObject:
        if self.scene.speaker:
            return spatial.at_speaker(self.scene.speaker, self.scene.floor_z or 0.0)
        people = [item for item in own_storey(self.scene).objects if covers("person", item.name)]
        if not people:
            raise UnclearError("I cannot see you, and no speaker_pose says where you are.")
        return NearObject("your side", people[0] if len(people) == 1 else self._object(people))

    def _home(self) -> Destination:
        """A place so named, else a dock, else where the robot started."""
        for keys in (frozenset({"home"}), _DOCKS):
            if spot := self._named_place(keys):
                return spot
            for room in self.scene.rooms:
                if name_key(room.name) in keys:
                    return self._in_room(InRoom(room.name))
            named = [
                item
                for item in own_storey(self.scene).objects
                if any(name_key(name) in keys for name in (item.name, *item.also_called))
            ]
            if named:
                return NearObject.of(named[0] if len(named) == 1 else self._object(named))
        return Recall.START

    def _there(self) -> Destination:
        if not self.subjects:
            raise UnclearError("I do not know which place you mean. Please name it.")
        subject, plan = self.subjects[0], self.locator.plan(self.scene)
        if isinstance(subject, Spot):
            return self._at_spot(subject)
        if up := plan.storeys_up(subject):
            raise UnclearError(f"That is {on_storey(up)}, and I cannot go there.")
        if isinstance(subject, Room):
            if len(self.subjects) > 1:
                return self._in_room(InRoom(subject.name))
            return spatial.inside(subject, with_article(subject.name))
        ids = {item.id for item in self.subjects if isinstance(item, SceneObject)}
        current = [item for item in own_storey(self.scene).objects if item.id in ids]
        if not current:
            raise UnclearError(f"I no longer see that {subject.name}.")
        is_clear = len(current) == 1 and not current[0].unconfirmed
        return NearObject.of(current[0] if is_clear else self._object(current))
