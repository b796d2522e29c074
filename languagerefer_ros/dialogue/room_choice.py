"""Which room is meant, and the question "which bedroom?"."""

from __future__ import annotations

import math
from dataclasses import dataclass

from languagerefer_ros.dialogue.locator import unknown_room
from languagerefer_ros.dialogue.room_names import SURE, rooms_named
from languagerefer_ros.dialogue.spatial import UnclearError
from languagerefer_ros.dialogue.wording import metres, on_storey, sentence, with_article
from languagerefer_ros.language.intent import Mention, Reply, ReplyKind
from languagerefer_ros.language.names import related
from languagerefer_ros.rooms.floor_plan import FloorPlan
from languagerefer_ros.rooms.walls import is_furniture
from languagerefer_ros.scene.objects import UNKNOWN_LABEL, Scene, SceneObject
from languagerefer_ros.scene.places import Room

MOST_OFFERED = 3
HOW_TO_NAME = 'Take me there, and say "this is {}".'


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
        if reply.thing is not None:
            holding = [room for room in rooms if _holds(room, reply.thing, scene)]
            return holding[0] if len(holding) == 1 else None
        return None


def room_meant(name: str, plan: FloorPlan, scene: Scene) -> Room | RoomQuestion:
    """An empty name is the robot's own room. Raises UnclearError if there is nothing to ask."""
    if not name:
        robot = scene.robot
        if robot and (room := plan.room_at(robot.x, robot.y, scene.floor_z)):
            return room
        raise UnclearError("I cannot tell which room I am in.")
    search = rooms_named(name, plan.rooms)
    ours = [match for match in search.matches if plan.storeys_up(match.room) == 0]
    is_here = any(match.probability >= SURE for match in ours)
    if not is_here and search.matches and search.matches[0].probability >= SURE:
        storey = on_storey(plan.storeys_up(search.matches[0].room))
        raise UnclearError(sentence(f"{with_article(name)} is {storey}, and I cannot go there"))
    if not ours:
        raise UnclearError(f"{unknown_room(name)} {HOW_TO_NAME.format(with_article(name))}")
    # Beside a room that surely is one, a room that only might be is no rival.
    rooms = [match.room for match in ours if match.probability >= SURE or not is_here]
    if len(rooms) == 1 and is_here and not search.is_guess:
        return rooms[0]
    rooms = sorted(rooms, key=lambda room: _distance(room, scene))[:MOST_OFFERED]
    return RoomQuestion(tuple(rooms), tuple(_option(room, rooms, scene) for room in rooms))


def _option(room: Room, rooms: list[Room], scene: Scene) -> str:
    """By its name, else by its largest thing that no rival has, else by its distance."""
    name = with_article(room.name)
    if room.named_by_user:
        return name
    elsewhere = {o.name for other in rooms if other is not room for o in _furniture(other, scene)}
    own = [o for o in _furniture(room, scene) if not any(related(o.name, n) for n in elsewhere)]
    if own:
        return f"{name} with the {max(own, key=lambda item: math.prod(item.size)).name}"
    return f"{name} {metres(_distance(room, scene))} from me"


def _furniture(room: Room, scene: Scene) -> list[SceneObject]:
    inside = (item for item in scene.objects if item.id in room.object_ids)
    return [item for item in inside if is_furniture(item) and item.name != UNKNOWN_LABEL]


def _holds(room: Room, thing: Mention, scene: Scene) -> bool:
    """For "the one with the desk"."""
    names = thing.landmarks or (thing.noun,)
    return all(any(n and related(n, item.name) for item in _furniture(room, scene)) for n in names)


def _distance(room: Room, scene: Scene) -> float:
    return math.dist(room.center[:2], (scene.robot.x, scene.robot.y)) if scene.robot else 0.0
