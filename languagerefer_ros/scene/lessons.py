"""What a person has taught, as a change to a scene."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from languagerefer_ros.scene.objects import Scene, SceneObject
from languagerefer_ros.scene.places import Room, Spot, name_key


@dataclass(frozen=True)
class Lesson:
    """Applying it twice does the same as applying it once."""

    objects: tuple[SceneObject, ...] = ()  # with their new labels or names
    rooms: tuple[Room, ...] = ()
    spots: tuple[Spot, ...] = ()
    forgotten: tuple[str, ...] = ()  # names of rooms and spots

    def applied_to(self, scene: Scene) -> Scene:
        names = [room.name for room in self.rooms] + [spot.name for spot in self.spots]
        gone = set(map(name_key, [*names, *self.forgotten]))
        rooms = [r for r in scene.rooms if name_key(r.name) not in gone]
        spots = [spot for spot in scene.spots if name_key(spot.name) not in gone]
        objects = {item.id: item for item in (*scene.objects, *self.objects)}
        return replace(
            scene,
            objects=list(objects.values()),
            rooms=[*rooms, *self.rooms],
            spots=[*spots, *self.spots],
        )


def has_learned(scene: Scene, lessons: Sequence[Lesson]) -> bool:
    """Whether these lessons, in this order, would change no name in the scene."""
    taught = scene
    for lesson in lessons:
        taught = lesson.applied_to(taught)
    return _names(taught) == _names(scene)


def _names(scene: Scene) -> set[object]:
    return {*scene.places, *((item.id, item.label, item.also_called) for item in scene.objects)}
