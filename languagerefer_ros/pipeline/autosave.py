"""Keeping `scene_file` and the robot's memory in step, while a person may be editing the file."""

from __future__ import annotations

import contextlib
import time
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from languagerefer_ros.errors import InputError
from languagerefer_ros.files.scene_files import SceneFile, load_scene
from languagerefer_ros.scene.lessons import Lesson
from languagerefer_ros.scene.objects import Scene

if TYPE_CHECKING:
    from languagerefer_ros.pipeline.perception import Perception

PERIOD = 5.0  # seconds between two looks at the file
SETTLING = 1.0  # seconds after a change on disk, in which an editor may still be writing


class Autosave:
    def __init__(self, path: str, perception: Perception) -> None:
        """Load the file into `perception`, or create it."""
        self._file, self._perception = SceneFile(path), perception
        # What was learned while the file could not be written waits here.
        self._spare = self.path.with_name(f"{self.path.stem}.unsaved{self.path.suffix}")
        self._due = 0.0
        self._lessons: list[Lesson] = []  # not yet saved; they overrule what the file says
        self.problem = ""
        self._file.read()
        if not self._file.content.strip():
            self._file.write(Scene([]))
        self.reload()
        if self._spare.exists():
            self._file.back_up(self._file.content)
            perception.reset(self._file.merged(load_scene(self._spare)))

    @property
    def path(self) -> Path:
        return self._file.path

    def reload(self) -> None:
        """Replace all that is remembered by what the file holds."""
        self._file.read()
        self._perception.reset(self._file.scene)
        self._as_loaded = self._file.content
        self._first_saved: dict[str, float] = {}  # by id, of what was learned since

    def learn(self, lesson: Lesson) -> None:
        """Save it at once: the person has been told that it is learned."""
        self._lessons.append(lesson)
        with contextlib.suppress(InputError):  # `problem` tells of it
            self.save()

    def step(self, now: float) -> None:
        if now >= self._due and not self._is_being_written():
            self._due = now + PERIOD
            with contextlib.suppress(InputError):  # `problem` tells of it
                self.save()

    def save(self) -> None:
        """Take in what a person has changed in the file, then write what the robot has learned."""
        try:
            self._take_edits()
            if self._perception.map_has_changed and self._as_loaded:
                # It may be the robot that is lost, and then it forgets things that are there.
                self._file.back_up(self._as_loaded)
                self._as_loaded = b""
            scene = self._file.merged(self._perception.scene_to_store())
            for lesson in self._lessons:
                scene = lesson.applied_to(scene)
            if self._file.scene.floor_z is not None:
                scene = replace(scene, floor_z=self._file.scene.floor_z)
            new_ids = {item.id for item in scene.objects} - {o.id for o in self._file.scene.objects}
            self._file.write(scene)
            self._lessons.clear()
            known = self._perception.scene
            if (known.rooms, known.spots) != (scene.rooms, scene.spots):
                self._perception.set_places(scene.rooms, scene.spots)
            self._first_saved |= dict.fromkeys(new_ids, time.monotonic())
        except InputError as error:
            self.problem = f"The scene is not saved: {str(error).rstrip('.')}.{self._set_aside()}"
            raise InputError(self.problem) from None
        self.problem = ""
        with contextlib.suppress(OSError):  # mostly there is none
            self._spare.unlink()

    def back_up(self) -> Path | None:
        """Keep a copy of all that is known, before it is replaced. None if none can be written."""
        with contextlib.suppress(InputError):
            self.save()
        with contextlib.suppress(InputError):
            return self._file.back_up(self._file.content)
        return None

    def _take_edits(self) -> None:
        before = {item.id: item for item in self._file.scene.objects}
        comments = self._file.content.count(b"#")
        places_before = set(self._file.scene.places)
        self._file.read()
        if deleted := places_before - set(self._file.scene.places):
            self._perception.learn(Lesson(forgotten=tuple(place.name for place in deleted)))
        after = {item.id: item for item in self._file.scene.objects}
        edited = [item for item in after.values() if before.get(item.id) != item]
        removed = before.keys() - after.keys()
        self._first_saved = {i: t for i, t in self._first_saved.items() if i in before}
        if edited or self._file.content.count(b"#") != comments:
            # An editor saves the text that it opened, which lacks all that was learned since.
            opened = max((self._first_saved.get(i, 0.0) for i in after), default=0.0)
            removed = {i for i in removed if self._first_saved.get(i, 0.0) <= opened}
        if edited or removed:
            self._perception.edit(edited, removed)

    def _set_aside(self) -> str:
        """Save what the robot has learned beside the file, and say where."""
        scene = self._perception.scene_to_store()
        taught = {item.id for lesson in self._lessons for item in lesson.objects}
        learned = [item for item in scene.objects if not item.is_users or item.id in taught]
        try:
            SceneFile(self._spare).save(replace(scene, objects=learned))
        except InputError:
            return ""
        return f" Until that is mended, what the robot learns is kept in {self._spare}."

    def _is_being_written(self) -> bool:
        try:
            return 0 <= time.time() - self.path.stat().st_mtime < SETTLING
        except OSError:
            return False
