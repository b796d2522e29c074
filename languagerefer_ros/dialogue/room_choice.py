"""Which room is meant, and the question "which bedroom?"."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from scipy.spatial import ConvexHull

from languagerefer_ros.dialogue.claims import MAY_BE
from languagerefer_ros.dialogue.spatial import UnclearError
from languagerefer_ros.grounding.locator import Locator, unknown_room
from languagerefer_ros.language.intent import InRoom, Reply, ReplyKind
from languagerefer_ros.language.names import goes_by, related
from languagerefer_ros.language.wording import (
    in_a_row,
    indefinite,
    is_landmark,
    metres,
    on_storey,
    sentence,
    with_article,
)
from languagerefer_ros.rooms.floor_plan import UNNAMED
from languagerefer_ros.rooms.names import SURE, Match, RoomSearch
from languagerefer_ros.rooms.walls import is_furniture
from languagerefer_ros.scene.objects import Scene, SceneObject
from languagerefer_ros.scene.places import Room

MOST_OFFERED = 3
HOW_TO_NAME = 'Take me there, and say "this is {}".'
RIVAL_SHARE = 0.6  # of the likeliest room's probability
CLEARLY_LARGER = 1.15  # times the other's area
_BY_SIZE = re.compile(r"(the )?((?P<large>big|larg)|small|little)\w*( one)?")


@dataclass(frozen=True)
class RoomWords:
    name: str
    contents: str = ""  # a thing in it, which the other rooms of that name lack

    def __str__(self) -> str:
        return with_article(self.name) + (f" with the {self.contents}" if self.contents else "")


def words_for_room(
    room: Room, rivals: Sequence[Room], scene: Scene, avoiding: str = ""
) -> RoomWords | None:
    """Its name, and if that is not enough, its largest thing that no rival has."""
    alike = [other for other in rivals if room.name in (other.name, UNNAMED)]
    if not alike:
        return RoomWords(room.name)
    elsewhere = {
        name
        for other in alike
        for item in _inside(other, scene)
        for name, chance in item.names.items()
        if chance >= MAY_BE
    }
    own = [
        item
        for item in _inside(room, scene)
        if is_furniture(item) and is_landmark(item) and item.name != avoiding
        if not any(related(item.name, name) for name in elsewhere)
    ]
    return RoomWords(room.name, max(own, key=lambda o: math.prod(o.size)).name) if own else None


@dataclass(frozen=True)
class RoomQuestion:
    rooms: tuple[Room, ...]
    options: tuple[str, ...]

    @property
    def words(self) -> str:
        return f"Do you mean {', or '.join(self.options)}?"

    def answered(self, reply: Reply, scene: Scene) -> Room | None:
        """None if the reply settles nothing."""
        rooms = self.rooms
        if reply.kind is ReplyKind.PLACE and reply.place < len(rooms):
            return rooms[reply.place]
        if reply.kind is ReplyKind.YES and len(rooms) == 1:
            return rooms[0]
        if reply.kind in (ReplyKind.ANY, ReplyKind.NEAREST):
            return min(rooms, key=lambda room: _distance(room, scene))
        if reply.thing is None:
            return None
        if size := _BY_SIZE.fullmatch(reply.thing.description):
            return _by_size(rooms, is_largest=bool(size["large"]))
        names = reply.thing.landmarks or (reply.thing.noun,)
        holding = [room for room in rooms if _holds(room, names, scene)]
        return holding[0] if len(holding) == 1 else None


def room_meant(said: InRoom, locator: Locator, scene: Scene) -> Room | RoomQuestion:
    """Raises UnclearError if there is nothing to ask."""
    plan, name = locator.plan(scene), said.name
    if not name and not said.contents:
        if room := plan.room_around(scene.robot, scene.floor_z):
            return room
        raise UnclearError("I cannot tell which room I am in.")
    search = _search(said, locator, scene)
    ours = [match for match in search.matches if plan.storeys_up(match.room) == 0]
    is_here = any(match.probability >= SURE for match in ours)
    if not is_here and search.matches and search.matches[0].probability >= SURE:
        storey = on_storey(plan.storeys_up(search.matches[0].room))
        words = f"{with_article(name or 'that room')} is {storey}, and I cannot go there"
        raise UnclearError(sentence(words))
    if not ours:
        raise UnclearError(f"{unknown_room(name)} {HOW_TO_NAME.format(with_article(name))}")
    # Beside a room that surely is one, a room that only might be is no rival.
    least = max(SURE, RIVAL_SHARE * ours[0].probability) if is_here else 0.0
    rooms = [match.room for match in ours if match.probability >= least]
    if len(rooms) == 1 and is_here and not search.is_guess:
        return rooms[0]
    rooms = sorted(rooms, key=lambda room: _distance(room, scene))[:MOST_OFFERED]
    return RoomQuestion(tuple(rooms), tuple(_option(room, rooms, scene) for room in rooms))


def _search(said: InRoom, locator: Locator, scene: Scene) -> RoomSearch:
    every_room = RoomSearch(tuple(Match(room, 1.0) for room in locator.plan(scene).rooms))
    search = locator.rooms_named(scene, said.name) if said.name else every_room
    holding = tuple(match for match in search.matches if _holds(match.room, said.contents, scene))
    if said.contents and not holding:
        what = in_a_row([indefinite(name) for name in said.contents])
        raise UnclearError(f"I know no {said.name or 'room'} with {what}.")
    return RoomSearch(holding, search.is_guess)


def _option(room: Room, rooms: list[Room], scene: Scene) -> str:
    rivals = [other for other in rooms if other is not room]
    if room.name == UNNAMED and not rivals:  # it is told from all that is outside it
        outside = frozenset(item.id for item in scene.objects) - room.object_ids
        rivals = [Room(UNNAMED, room.center, object_ids=outside)]
    words = words_for_room(room, rivals, scene)
    return str(words or f"{with_article(room.name)} {metres(_distance(room, scene))} from me")


def _by_size(rooms: Sequence[Room], *, is_largest: bool) -> Room | None:
    if len(rooms) < 2 or not all(room.outline for room in rooms):
        return None
    areas = {room: ConvexHull(room.outline).volume for room in rooms}
    first, second = sorted(rooms, key=areas.__getitem__, reverse=is_largest)[:2]
    smaller, larger = sorted((areas[first], areas[second]))
    return first if larger > CLEARLY_LARGER * smaller else None


def _inside(room: Room, scene: Scene) -> list[SceneObject]:
    return [item for item in scene.objects if item.id in room.object_ids]


def _holds(room: Room, names: Sequence[str], scene: Scene) -> bool:
    """For "the one with the desk"."""
    inside = _inside(room, scene)
    return all(any(name and goes_by(name, item.name) for item in inside) for name in names)


def _distance(room: Room, scene: Scene) -> float:
    return math.dist(room.center[:2], (scene.robot.x, scene.robot.y)) if scene.robot else 0.0
