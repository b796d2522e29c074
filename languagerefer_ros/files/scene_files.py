"""Scene files: YAML that people can edit. docs/scenes.md describes the format."""

from __future__ import annotations

import contextlib
import math
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from languagerefer_ros.errors import InputError
from languagerefer_ros.files.atomic import back_up, write_atomically
from languagerefer_ros.files.documents import (
    decoded,
    is_json,
    keyed,
    parsed,
    read_bytes,
    refuse_degrees,
    user_path,
)
from languagerefer_ros.files.outline import Outline, Passage
from languagerefer_ros.limits import MAX_OBJECTS, refuse_above
from languagerefer_ros.scene.objects import STRUCTURE_LABELS, Pose2D, Scene, SceneObject

VERSION = 1
_SCENE_KEYS = ("version", "floor_z", "robot", "speaker", "objects")
_OBJECT_KEYS = (
    "id",
    "label",
    "center",
    "size",
    "yaw",
    "front_yaw",
    "color",
    "label_scores",
    "unconfirmed",
)
SAME_PLACE = 0.5  # metres between the centres of a renamed object and the robot's own version
IMPLAUSIBLE_HEIGHT, IMPLAUSIBLE_THICKNESS = 20.0, 6.0  # metres, of a thing in a building


def load_scene(path: str | Path) -> Scene:
    path = user_path(path)
    if (document := parsed(_content(path), path, MAX_OBJECTS)) is None:
        raise InputError(f"{path} is empty")
    return _scene(document, path)


def save_scene(scene: Scene, path: str | Path) -> None:
    """Write all but the points and the map. JSON if the name ends in .json, else YAML.

    The file's comments stay. If a person's object leaves it, the old file is kept as .bak.
    """
    file = SceneFile(path)
    file.read()
    if {o.id for o in file.scene.objects if o.is_users} - {item.id for item in scene.objects}:
        file.back_up(file.content)
    file.write(scene)


class SceneFile:
    """A scene file as it was last read or written, so that only changes cost time."""

    def __init__(self, path: str | Path) -> None:
        self.path = user_path(path)
        self.content = b""
        self.scene = Scene([])
        self._outline = Outline("objects")

    def read(self) -> None:
        """Catch up with the disk. A file that is missing or blank takes nothing away."""
        content = self._on_disk()
        if content.strip() and content != self.content:
            try:
                document = parsed(content, self.path, MAX_OBJECTS)
                self.scene = Scene([]) if document is None else _scene(document, self.path)
            except InputError as error:
                raise InputError(f"{error}. That is not a scene, so it is left alone.") from None
            text = "" if is_json(self.path) else decoded(content)
            self._outline = Outline.of(document or {}, "objects", text)
        self.content = content

    def save(self, scene: Scene) -> None:
        """Write the scene, and keep the objects and poses that a person has put in the file."""
        self.read()
        self.write(self.merged(scene))

    def merged(self, scene: Scene) -> Scene:
        kept = {item.id: item for item in self.scene.objects if item.is_users}
        taken = {item.id for item in scene.objects} | kept.keys()
        # An entry without an id goes by its position, which may be another one here.
        by_place = {(item.label, item.center): item for item in kept.values()}
        added = []
        for item in scene.objects:
            theirs = by_place.get((item.label, item.center)) or kept.get(item.id)
            if theirs is None:
                added.append(item)
            elif _is_same_thing(item, theirs):
                kept[theirs.id] = replace(theirs, unconfirmed=item.unconfirmed)
            else:
                added.append(replace(item, id=_unused(item.id, taken)))
        return replace(
            scene,
            objects=[*kept.values(), *added],
            robot=scene.robot or self.scene.robot,
            speaker=scene.speaker or self.scene.speaker,
            floor_z=self.scene.floor_z if scene.floor_z is None else scene.floor_z,
        )

    def write(self, scene: Scene) -> None:
        """Make the file hold just this scene, unless it has changed since it was read."""
        new, old = {item.id: item for item in scene.objects}, iter(self.scene.objects)
        entries, objects = [], []
        for passage in self._outline.entries:
            if passage.value:
                before = next(old)
                if item := new.pop(before.id, None):
                    objects.append(item)
                    passage = passage if item == before else passage.holding(_entry(item))
                else:
                    passage = passage.removed()
            entries.append(passage)
        entries += [Passage(_entry(item)) for item in new.values()]
        scene = replace(scene, objects=[*objects, *new.values()])
        if scene == replace(self.scene, map=scene.map) and self.content.strip():
            return
        outline = self._outline.holding(self._heading(scene), entries)
        content = (outline.as_json() if is_json(self.path) else outline.as_yaml()).encode()
        if self._on_disk() != self.content:
            raise InputError(f"{self.path} is being edited, so it is left alone.")
        with self._explained():
            write_atomically(self.path, content)
        self.content, self.scene, self._outline = content, scene, outline

    def back_up(self, content: bytes) -> Path:
        with self._explained():
            return back_up(self.path, content)

    def _heading(self, scene: Scene) -> dict[str, Any]:
        """The values of the keys other than `objects`. Those that stand stay as they were typed."""
        values: dict[str, Any] = {"version": VERSION}
        for key in ("floor_z", "robot", "speaker"):
            value = getattr(scene, key)
            if value == getattr(self.scene, key) and key in self._outline.keys:
                value = self._outline.keys[key].value
            values[key] = asdict(value) if isinstance(value, Pose2D) else value
        return values

    def _on_disk(self) -> bytes:
        with self._explained():
            return _content(self.path) if self.path.exists() else b""

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(f"cannot write {self.path}: {error.strerror}") from None


def _content(path: Path) -> bytes:
    with contextlib.suppress(OSError):  # reading will name the cause
        if path.is_fifo() or path.is_char_device():  # it would never end
            raise InputError(f"{path} is not a file")
    return read_bytes(path)


def _is_same_thing(ours: SceneObject, theirs: SceneObject) -> bool:
    """Whether a person's object is ours, renamed or moved."""
    return ours.label == theirs.label or math.dist(ours.center, theirs.center) < SAME_PLACE


def _unused(name: str, taken: set[str]) -> str:
    while name in taken:
        name += "+"
    taken.add(name)
    return name


def _entry(item: SceneObject) -> dict[str, Any]:
    values = {key: getattr(item, key) for key in _OBJECT_KEYS}
    return {key: value for key, value in values.items() if value is not None and value is not False}


def _scene(document: Any, path: Path) -> Scene:
    try:
        entries = keyed(document, _SCENE_KEYS, "a scene")
        if str(entries.get("version", VERSION)) not in (str(VERSION), f"{VERSION}.0"):
            raise InputError(
                f"its version is {entries['version']}, and this release reads {VERSION}"
            )
        objects = _objects(entries.get("objects", []))
        _refuse_centimetres(objects)
        robot, speaker = (_pose(entries.get(key), key) for key in ("robot", "speaker"))
        return Scene(objects, robot, speaker, entries.get("floor_z"))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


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
        SceneObject(**{"id": _unused(f"added-{number}", taken), **entry})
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
