"""The entries of a scene file, to and from values. docs/scenes.md describes the format."""

from __future__ import annotations

import statistics
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from languagerefer_ros.errors import InputError
from languagerefer_ros.files.documents import keyed, refuse_degrees
from languagerefer_ros.limits import MAX_OBJECTS, refuse_above
from languagerefer_ros.scene.objects import (
    STRUCTURE_LABELS,
    Pose2D,
    Scene,
    SceneObject,
    finite_number,
)
from languagerefer_ros.scene.places import Room, Spot, name_key

VERSIONS = ("1", "2")
_SCENE_KEYS = ("version", "floor_z", "robot", "speaker", "rooms", "spots", "objects")
_OBJECT_KEYS = (
    "id",
    "label",
    "also_called",
    "center",
    "size",
    "yaw",
    "front_yaw",
    "color",
    "label_scores",
    "unconfirmed",
)
IMPLAUSIBLE_HEIGHT, IMPLAUSIBLE_THICKNESS = 20.0, 6.0  # metres, of a thing in a building


def unused_id(name: str, taken: set[str]) -> str:
    while name in taken:
        name += "+"
    taken.add(name)
    return name


def object_entry(item: SceneObject) -> dict[str, Any]:
    values = {key: getattr(item, key) for key in _OBJECT_KEYS}
    return {
        key: value
        for key, value in values.items()
        if value not in (None, ()) and value is not False
    }


def scene_of(document: Any, path: Path) -> Scene:
    try:
        entries = keyed(document, _SCENE_KEYS, "a scene")
        if str(entries.get("version", 1)).removesuffix(".0") not in VERSIONS:
            raise InputError(
                f"its version is {entries['version']},"
                f" and this release reads {' and '.join(VERSIONS)}"
            )
        objects = _objects(entries.get("objects", []))
        _refuse_centimetres(objects)
        robot, speaker = (_pose(entries.get(key), key) for key in ("robot", "speaker"))
        floor_z = entries.get("floor_z")
        rooms = [_room(entry, floor_z) for entry in _listed(entries, "rooms")]
        spots = [_spot(entry) for entry in _listed(entries, "spots")]
        return Scene(objects, robot, speaker, floor_z, rooms=rooms, spots=spots)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def version_for(scene: Scene) -> int:
    """The oldest version that holds it."""
    has_new_keys = any(item.also_called or item.unconfirmed for item in scene.objects)
    return 2 if scene.rooms or scene.spots or has_new_keys else 1


def room_entry(room: Room) -> dict[str, Any]:
    return {"name": room.name, **dict(zip("xyz", room.center, strict=True))}


def spot_entry(spot: Spot) -> dict[str, Any]:
    entry = {"name": spot.name, **asdict(spot.pose)}
    return entry if spot.z is None else entry | {"z": spot.z}


def _listed(entries: dict[str, Any], key: str) -> list[Any]:
    listed = entries.get(key, [])
    if not isinstance(listed, list):
        raise InputError(f"`{key}` must be a list")
    refuse_above(MAX_OBJECTS, len(listed), key)
    return [entry for entry in listed if entry]


def _room(entry: Any, floor_z: Any) -> Room:
    given = _complete(entry, ("name", "x", "y", "z"), ("name", "x", "y"), "a room")
    what = f"the room {given['name']!r}"
    given.setdefault("z", floor_z or 0.0)
    x, y, z = (finite_number(given[axis], f"{axis} of {what}") for axis in "xyz")
    return Room(_name(given["name"], "a room"), (x, y, z))


def _spot(entry: Any) -> Spot:
    given = _complete(entry, ("name", "x", "y", "yaw", "z"), ("name", "x", "y"), "a spot")
    name, z = _name(given.pop("name"), "a spot"), given.pop("z", None)
    pose = Pose2D(**given)
    refuse_degrees(pose.yaw, f"the yaw of the spot {name!r}")
    return Spot(name, pose, None if z is None else finite_number(z, f"z of the spot {name!r}"))


def _name(value: Any, what: str) -> str:
    if isinstance(value, bool | list | dict) or not name_key(str(value)):
        raise InputError(f"the name of {what} must be text, not {value!r}")
    return " ".join(str(value).split())


def _objects(listed: Any) -> list[SceneObject]:
    if not isinstance(listed, list):
        raise InputError("`objects` must be a list")
    refuse_above(MAX_OBJECTS, len(listed), "objects")
    given = {
        number: _complete(entry, _OBJECT_KEYS, ("center", "size"), f"object number {number}")
        for number, entry in enumerate(listed, 1)
        if entry
    }
    taken = {str(entry["id"]) for entry in given.values() if "id" in entry}
    objects = [
        SceneObject(**{"id": unused_id(f"added-{number}", taken), **entry})
        for number, entry in given.items()
    ]
    for item in objects:
        refuse_degrees(item.yaw, f"object {item.id!r}: yaw")
        refuse_degrees(item.front_yaw or 0.0, f"object {item.id!r}: front_yaw")
    return objects


def _refuse_centimetres(objects: Sequence[SceneObject]) -> None:
    """A segmenter may make one giant, so its objects are judged together; a person's, singly."""
    things = [item for item in objects if item.name not in STRUCTURE_LABELS]
    groups = {f"object {item.id!r}": [item] for item in things if item.is_users}
    for what, group in ({"the typical object": things} | groups).items() if things else ():
        length, thickness = (statistics.median(f(o.size) for o in group) for f in (max, min))
        height = statistics.median(item.size[2] for item in group)
        if thickness > IMPLAUSIBLE_THICKNESS or height > IMPLAUSIBLE_HEIGHT:
            raise InputError(
                f"{what} is {length:g} m long. It seems to be in centimetres or inches,"
                " and must be in metres"
            )


def _pose(entry: Any, what: str) -> Pose2D | None:
    if entry is None:
        return None
    pose = Pose2D(**_complete(entry, ("x", "y", "yaw"), ("x", "y"), what))
    refuse_degrees(pose.yaw, f"the {what}'s yaw")
    return pose


def _complete(
    entry: Any, keys: tuple[str, ...], required: tuple[str, ...], what: str
) -> dict[str, Any]:
    entries = keyed(entry, keys, what)
    if missing := [key for key in required if key not in entries]:
        raise InputError(f"{what} lacks {' and '.join(missing)}")
    return entries
