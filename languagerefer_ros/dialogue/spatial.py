"""Words for places, as destinations: a side of a thing, between two, a room, a small move."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from languagerefer_ros.language.intent import AtObject, Move, Side, Turn
from languagerefer_ros.language.wording import metres, with_article
from languagerefer_ros.rooms.walls import is_wall
from languagerefer_ros.scene.destinations import Destination, NearObject, NearPoint, Step
from languagerefer_ros.scene.directions import QUARTER_TURN
from languagerefer_ros.scene.objects import Pose2D, Scene, SceneObject
from languagerefer_ros.scene.places import Room, Spot

SPOT_REACH = 0.5  # metres from a taught spot that will do, if the spot itself is not free
NAMED_POINT_REACH = 1.5  # likewise in a room that is known only by a point
MIDDLE_REACH = 2.0  # and from the middle of a room, where a table often stands
MOST_ROOM_REACH = 4.0
MOST_BETWEEN_REACH = 1.0
AGAINST_WALL = 0.25  # metres
PERSON_SIZE = (0.4, 0.4, 1.7)
_AT_THE_HEAD = frozenset({"pillow", "nightstand", "night stand", "headboard", "wall"})
_SIDE_WORDS = {
    Side.FRONT: "the front of {}",
    Side.BEHIND: "the back of {}",
    Side.OPPOSITE: "the other side of {}",
    Side.LEFT: "the left of {}",
    Side.RIGHT: "the right of {}",
    Side.FOOT: "the foot of {}",
}
_OF_THE_SPEAKER: dict[Side | None, str] = {
    Side.FRONT: "in front of you",
    Side.BEHIND: "behind you",
    Side.LEFT: "on your left",
    Side.RIGHT: "on your right",
}


class UnclearError(Exception):
    """Why the words pick out no place, as a sentence for the person."""


def at_object(stop: AtObject, target: SceneObject, name: str, scene: Scene) -> NearObject:
    """`name` is what the robot calls the target."""
    bearing = None
    if stop.side is not None and stop.side is not Side.BESIDE:
        bearing, whose_view = _bearing(stop, target, scene)
        name = _SIDE_WORDS[stop.side].format(name) + whose_view
    if stop.distance is not None:
        name = f"a place {metres(stop.distance)} from {name}"
    return NearObject(name, target, bearing, stop.distance)


def _bearing(stop: AtObject, target: SceneObject, scene: Scene) -> tuple[float, str]:
    """From the target to that side; and words for whose view decided it, if anybody's did."""
    front, turn = target.front_yaw, QUARTER_TURN if stop.side is Side.LEFT else -QUARTER_TURN
    if stop.side is Side.FOOT:
        return _foot(target, scene) if front is None else front, ""
    if stop.side is Side.OPPOSITE and scene.robot:
        return _side_towards(target, scene.robot) + math.pi, ""
    front = _away_from_wall(target, scene) if front is None else front
    if front is not None and stop.side in (Side.FRONT, Side.BEHIND):
        return front if stop.side is Side.FRONT else front + math.pi, ""
    if stop.is_own_side and stop.side in (Side.LEFT, Side.RIGHT):
        if front is None:
            raise UnclearError(f"I do not know which way the {target.name} faces.")
        return front + turn, ""
    viewer = scene.speaker or scene.robot
    if viewer is None:
        raise UnclearError("I do not know where you or I stand, so I cannot tell the sides apart.")
    near_side, whose = _side_towards(target, viewer), "you" if scene.speaker else "I"
    turns = {Side.FRONT: 0.0, Side.BEHIND: math.pi, Side.OPPOSITE: math.pi}
    return near_side + turns.get(stop.side or Side.FRONT, -turn), f" as {whose} see it"


def _away_from_wall(target: SceneObject, scene: Scene) -> float | None:
    """Furniture stands with its back to a wall. In a corner, the back is its longer side."""
    walls = [item for item in scene.objects if is_wall(item)]
    backs = []
    for quarter in range(4):
        bearing, depth = target.yaw + quarter * QUARTER_TURN, target.size[quarter % 2]
        face = target.center[:2] + depth / 2 * np.array([math.cos(bearing), math.sin(bearing)])
        if any(wall.distances(face) < AGAINST_WALL for wall in walls):
            backs.append((depth, bearing))
    return min(backs)[1] + math.pi if backs else None


def _side_towards(target: SceneObject, viewer: Pose2D) -> float:
    """The bearing of the box's face that is turned most towards the viewer."""
    bearing = math.atan2(viewer.y - target.center[1], viewer.x - target.center[0])
    return target.yaw + round((bearing - target.yaw) / QUARTER_TURN) * QUARTER_TURN


def _foot(bed: SceneObject, scene: Scene) -> float:
    """The end of its long side that is farther from pillows, night stands and walls."""
    along = bed.yaw if bed.size[0] >= bed.size[1] else bed.yaw + QUARTER_TURN
    half = max(bed.size[:2]) / 2 * np.array([math.cos(along), math.sin(along)])
    ends = np.array([bed.center[:2] + half, bed.center[:2] - half])
    gaps = [item.distances(ends) for item in scene.objects if item.name in _AT_THE_HEAD]
    if not gaps:
        raise UnclearError(f"I cannot tell which end is the foot of the {bed.name}.")
    first, second = np.min(gaps, axis=0)
    return along if first > second else along + math.pi


def between(first: SceneObject, second: SceneObject) -> NearPoint:
    """The middle of the gap, on the line that joins their centres."""
    line = np.linspace(first.center[:2], second.center[:2], 200)
    gaps = np.minimum(first.distances(line), second.distances(line))
    (x, y), half_gap = line[gaps.argmax()], float(gaps.max())
    if first.name == second.name:
        name = f"a place between one {first.name} and the other"
    else:
        name = f"a place between the {first.name} and the {second.name}"
    return NearPoint(name, x, y, min(half_gap, MOST_BETWEEN_REACH))


def inside(room: Room, name: str, *, middle: bool = False) -> NearPoint:
    x, y, _ = room.center
    if not room.outline:
        return NearPoint(name, x, y, NAMED_POINT_REACH)
    if middle:
        return NearPoint(f"the middle of {name}", x, y, MIDDLE_REACH, None, room.outline)
    radius = max(math.dist(corner, (x, y)) for corner in room.outline)
    reach = min(max(radius, NAMED_POINT_REACH), MOST_ROOM_REACH)
    return NearPoint(name, x, y, reach, None, room.outline)


def at_spot(spot: Spot) -> NearPoint:
    return NearPoint(with_article(spot.name), spot.pose.x, spot.pose.y, SPOT_REACH, spot.pose.yaw)


def at_speaker(speaker: Pose2D, floor_z: float) -> NearObject:
    center = (speaker.x, speaker.y, floor_z + PERSON_SIZE[2] / 2)
    person = SceneObject("speaker", center, PERSON_SIZE, label="person")
    return NearObject("your side", person)


def at_side_of_speaker(stop: AtObject, person: SceneObject, scene: Scene) -> NearObject:
    """The sides are the speaker's own."""
    person = replace(person, front_yaw=scene.speaker.yaw) if scene.speaker else person
    place = at_object(replace(stop, is_own_side=True), person, "you", scene)
    return replace(place, name=f"the place {_OF_THE_SPEAKER.get(stop.side, 'near you')}")


def moved(move: Move) -> Step:
    parts = [
        f"{metres(abs(amount))} {positive if amount > 0 else negative}"
        for amount, positive, negative in (
            (move.forward, "ahead", "back"),
            (move.left, "to my left", "to my right"),
        )
        if amount
    ]
    return Step(f"the place {' and '.join(parts)}", move.forward, move.left)


def facing(place: Destination, before: Sequence[Destination], robot: Pose2D | None) -> Step:
    """A turn towards a place, from where the stops `before` end."""
    moves = [stop for stop in before if not isinstance(stop, Step) or stop.forward or stop.left]
    start = _point_of(moves[-1]) if moves else robot and (robot.x, robot.y)
    end = _point_of(place)
    if not start or not end or not isinstance(place, NearObject | NearPoint):
        raise UnclearError("I cannot tell which way that is from there.")
    yaw = math.atan2(end[1] - start[1], end[0] - start[0])
    return Step(f"the heading towards {place.name}", turn=yaw, is_heading=True)


def _point_of(place: Destination) -> tuple[float, float] | None:
    if isinstance(place, NearObject):
        return place.target.center[:2]
    return (place.x, place.y) if isinstance(place, NearPoint) else None


def turns(turn: Turn) -> list[Step]:
    """A goal has only a heading, so a turn of more than half a circle takes several."""
    if turn.is_heading:
        return [Step("the new heading", turn=turn.radians, is_heading=True)]
    if abs(turn.radians) > math.tau + 1e-6:
        raise UnclearError("I turn at most a full circle.")
    count = 1 if abs(turn.radians) <= math.pi + 1e-6 else 3
    degrees, side = (
        round(math.degrees(abs(turn.radians)) / count),
        "left" if turn.radians > 0 else "right",
    )
    return [Step(f"the heading {degrees} degrees to my {side}", turn=turn.radians / count)] * count
