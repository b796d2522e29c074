"""Scene files: YAML that people can edit. docs/scenes.md describes the format."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, TypeVar

from languagerefer_ros.errors import InputError
from languagerefer_ros.files.atomic import back_up, is_there, write_atomically
from languagerefer_ros.files.documents import (
    decoded,
    is_json,
    parsed,
    read_bytes,
    user_path,
)
from languagerefer_ros.files.outline import Outline, Passage
from languagerefer_ros.files.scene_entries import (
    object_entry,
    room_entry,
    scene_of,
    spot_entry,
    unused_id,
    version_for,
)
from languagerefer_ros.limits import MAX_OBJECTS
from languagerefer_ros.scene.objects import Pose2D, Scene, SceneObject
from languagerefer_ros.scene.places import Room, Spot, name_key

Place = TypeVar("Place", bound=Room | Spot)

SAME_PLACE = 0.5  # metres between the centres of a renamed object and the robot's own version


def load_scene(path: str | Path) -> Scene:
    path = user_path(path)
    if (document := parsed(_content(path), path, MAX_OBJECTS)) is None:
        raise InputError(f"{path} is empty")
    return scene_of(document, path)


def save_scene(scene: Scene, path: str | Path) -> None:
    """Write all but the points and the map. JSON if the name ends in .json, else YAML.

    The file's comments stay. If a person's object or name leaves it, the old file is kept as .bak.
    """
    file = SceneFile(path)
    file.read()
    lost_ids = {o.id for o in file.scene.objects if o.is_users} - {o.id for o in scene.objects}
    if lost_ids or set(file.scene.places) - set(scene.places):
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
                self.scene = Scene([]) if document is None else scene_of(document, self.path)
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
                added.append(replace(item, id=unused_id(item.id, taken)))
        return replace(
            scene,
            objects=[*kept.values(), *added],
            rooms=_by_name(self.scene.rooms, scene.rooms),
            spots=_by_name(self.scene.spots, scene.spots),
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
                    passage = passage if item == before else passage.holding(object_entry(item))
                else:
                    passage = passage.removed()
            entries.append(passage)
        entries += [Passage(object_entry(item)) for item in new.values()]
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
        values: dict[str, Any] = {"version": version_for(scene)}
        for key in ("floor_z", "robot", "speaker"):
            value = getattr(scene, key)
            if value == getattr(self.scene, key) and key in self._outline.keys:
                value = self._outline.keys[key].value
            values[key] = asdict(value) if isinstance(value, Pose2D) else value
        for key, entry_of in (("rooms", room_entry), ("spots", spot_entry)):
            places = getattr(scene, key)
            if places == getattr(self.scene, key) and key in self._outline.keys:
                values[key] = self._outline.keys[key].value
            else:
                values[key] = [entry_of(place) for place in places] or None
        return values

    def _on_disk(self) -> bytes:
        with self._explained():
            return _content(self.path) if is_there(self.path) else b""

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


def _by_name(theirs: Sequence[Place], ours: Sequence[Place]) -> list[Place]:
    """The file's places, and those of ours whose names it lacks."""
    names = {name_key(place.name) for place in theirs}
    return [*theirs, *(place for place in ours if name_key(place.name) not in names)]


def _is_same_thing(ours: SceneObject, theirs: SceneObject) -> bool:
    """Whether a person's object is ours, renamed or moved."""
    return ours.label == theirs.label or math.dist(ours.center, theirs.center) < SAME_PLACE
