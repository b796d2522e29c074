"""The storeys of a building, found from the levels on which its furniture stands."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import Scene, SceneObject

MIN_SPACING = 2.2  # metres between two floors
LEVEL = 0.2  # metres by which the undersides of things on one floor differ
MIN_HEIGHT = 0.6  # metres; what is less tall may lie on a wardrobe or hang from the ceiling
MIN_STANDING = 3  # things, that make a level a floor
SLAB = 0.15  # metres below its floor that an object's centre may lie
INTO_STOREY = 0.7  # metres from a floor or a ceiling to a height that is surely in its own storey
MIN_FLOOR_WIDTH = 2.0  # metres; a narrower floor may be a landing
BASE_SLACK = 0.5  # metres below its floor that a robot or a taught place may seem to be


@dataclass(frozen=True)
class Storeys:
    floors: Array  # their heights, ascending; one at least

    _last: ClassVar[tuple[Sequence[SceneObject], Storeys] | None] = None

    @classmethod
    def of(cls, objects: Sequence[SceneObject]) -> Storeys:
        """One command asks this several times of a scene's objects, so the last answer is kept."""
        last = cls._last
        if last is None or last[0] is not objects:
            last = cls._last = tuple(objects), cls._found_in(objects)
        return last[1]

    @classmethod
    def _found_in(cls, objects: Sequence[SceneObject]) -> Storeys:
        """The peaks of the histogram of undersides, the highest peak first."""
        levels = [item.bottom for item in objects if item.size[2] >= MIN_HEIGHT]
        levels += [item.center[2] for item in objects if _is_floor(item)] * MIN_STANDING
        bottoms = np.sort(levels)
        floors: list[float] = []
        while len(bottoms):
            low, high = (bottoms.searchsorted(bottoms + side) for side in (-LEVEL, LEVEL))
            peak = (high - low).argmax()
            if floors and high[peak] - low[peak] < MIN_STANDING:
                break
            floors.append(float(np.median(bottoms[low[peak] : high[peak]])))
            bottoms = bottoms[np.abs(bottoms - floors[-1]) >= MIN_SPACING]
        return cls(np.sort(floors or [min((item.bottom for item in objects), default=0.0)]))

    def __len__(self) -> int:
        return len(self.floors)

    def numbers(self, objects: Sequence[SceneObject]) -> Array:
        """Each object's storey, from 0 at the lowest."""
        heights = [_height(item) for item in objects]
        return (self.floors.searchsorted(heights, side="right") - 1).clip(min=0)

    def at(self, z: float | None) -> int:
        """The storey of a base at this height. Unless it is known, the map's own level is meant."""
        return max(int(self.floors.searchsorted((z or 0.0) + BASE_SLACK, side="right")) - 1, 0)


def with_base_at(scene: Scene, base_z: float) -> Scene:
    """Where there are several storeys, the height of the robot's base says which it is on."""
    return replace(scene, floor_z=base_z) if len(Storeys.of(scene.objects)) > 1 else scene


def own_storey(scene: Scene) -> Scene:
    """Without the objects above and below the robot's storey."""
    storeys = Storeys.of(scene.objects)
    if len(storeys) == 1:
        return scene
    own = storeys.at(scene.floor_z)
    rows = np.flatnonzero(storeys.numbers(scene.objects) == own)
    objects = [scene.objects[row] for row in rows.tolist()]
    return replace(scene, objects=objects, floor_z=float(storeys.floors[own]))


def _is_floor(item: SceneObject) -> bool:
    return (
        item.name == "floor" and min(item.size[:2]) >= MIN_FLOOR_WIDTH and item.size[2] < MIN_HEIGHT
    )


def _height(item: SceneObject) -> float:
    if item.name == "floor":
        return item.center[2] + INTO_STOREY
    if "ceiling" in item.name:
        return item.center[2] - INTO_STOREY
    return item.center[2] + SLAB
