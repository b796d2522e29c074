"""Our own messages for objects, rooms, spots and lessons, to and from the core's types."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from geometry_msgs.msg import Point, Vector3
from std_msgs.msg import Header

from languagerefer_ros import msg
from languagerefer_ros.errors import InputError
from languagerefer_ros.messages.basics import frame_name, xyz
from languagerefer_ros.scene.lessons import Lesson
from languagerefer_ros.scene.objects import Pose2D, Scene, SceneObject
from languagerefer_ros.scene.places import Outline, Room, Spot


def nan_if_none(value: float | None) -> float:
    return math.nan if value is None else float(value)


def none_if_nan(value: float) -> float | None:
    return None if math.isnan(value) else value


def object_message(item: SceneObject) -> Any:
    return msg.SceneObject(
        id=item.id,
        center=_point(*item.center),
        size=Vector3(x=item.size[0], y=item.size[1], z=item.size[2]),
        yaw=item.yaw,
        label=item.label or "",
        label_scores=_score_messages(item.label_scores or {}),
        color=item.color or (),
        front_yaw=nan_if_none(item.front_yaw),
        unconfirmed=item.unconfirmed,
        also_called=list(item.also_called),
    )


def read_object(message: Any) -> SceneObject:
    return SceneObject(
        message.id,
        xyz(message.center),
        xyz(message.size),
        message.yaw,
        message.label,
        _read_scores(message.label_scores),
        tuple(message.color) or None,
        none_if_nan(message.front_yaw),
        unconfirmed=message.unconfirmed,
        also_called=tuple(message.also_called),
    )


def scene_message(scene: Scene, header: Header) -> Any:
    return msg.SceneObjectArray(
        header=header,
        objects=[object_message(item) for item in scene.objects],
        floor_z=nan_if_none(scene.floor_z),
        rooms=[_room_message(room) for room in scene.rooms],
        spots=[_spot_message(spot) for spot in scene.spots],
    )


def read_scene(message: Any, map_frame: str) -> Scene:
    if frame_name(message.header.frame_id) != map_frame:
        raise InputError(
            f"The objects are in {message.header.frame_id!r}, but map_frame is {map_frame!r}."
        )
    return Scene(
        [read_object(item) for item in message.objects],
        floor_z=none_if_nan(message.floor_z),
        rooms=[read_room(room) for room in message.rooms],
        spots=[_read_spot(spot) for spot in message.spots],
    )


def rooms_message(rooms: Iterable[Room], header: Header) -> Any:
    return msg.RoomArray(header=header, rooms=[_room_message(room) for room in rooms])


def lesson_message(lesson: Lesson) -> Any:
    return msg.Lesson(
        objects=[object_message(item) for item in lesson.objects],
        rooms=[_room_message(room) for room in lesson.rooms],
        spots=[_spot_message(spot) for spot in lesson.spots],
        forgotten=list(lesson.forgotten),
    )


def read_lesson(message: Any) -> Lesson:
    return Lesson(
        tuple(map(read_object, message.objects)),
        tuple(map(read_room, message.rooms)),
        tuple(map(_read_spot, message.spots)),
        tuple(message.forgotten),
    )


def outline_message(outline: Outline) -> list[Any]:
    return [_point(x, y, 0.0) for x, y in outline]


def read_outline(points: Iterable[Any]) -> Outline:
    return tuple((point.x, point.y) for point in points)


def _room_message(room: Room) -> Any:
    return msg.Room(
        name=room.name,
        named_by_user=room.named_by_user,
        center=_point(*room.center),
        outline=outline_message(room.outline),
        kinds=_score_messages(room.kinds),
        object_ids=sorted(room.object_ids),
    )


def read_room(message: Any) -> Room:
    return Room(
        message.name,
        xyz(message.center),
        read_outline(message.outline),
        _read_scores(message.kinds),
        frozenset(message.object_ids),
        message.named_by_user,
    )


def _spot_message(spot: Spot) -> Any:
    pose = spot.pose
    return msg.Spot(name=spot.name, x=pose.x, y=pose.y, yaw=pose.yaw, z=nan_if_none(spot.z))


def _read_spot(message: Any) -> Spot:
    return Spot(message.name, Pose2D(message.x, message.y, message.yaw), none_if_nan(message.z))


def _point(x: float, y: float, z: float) -> Any:
    return Point(x=float(x), y=float(y), z=float(z))


def _score_messages(scores: Mapping[str, float]) -> list[Any]:
    best_first = sorted(scores.items(), key=lambda score: -score[1])
    return [msg.LabelScore(label=label, probability=p) for label, p in best_first]


def _read_scores(messages: Iterable[Any]) -> dict[str, float]:
    return {score.label: score.probability for score in messages}
