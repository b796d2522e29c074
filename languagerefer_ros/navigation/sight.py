"""What lies between a place and the target, so that no goal is behind a wall."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from scipy import ndimage

from languagerefer_ros.scene import walls
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import STRUCTURE_LABELS, SceneObject
from languagerefer_ros.scene.occupancy import OccupancyMap

MIN_SHORT_WALL = 0.5  # metres; a smaller blot on the map is a leg or a post
MAX_SHORT_WALL_THICKNESS = 0.3  # a thicker blot may as well be furniture that was not detected
MIN_SHORT_RUN = 0.15  # metres of a short wall that must show beside the furniture against it
FLAT = 0.12  # metres; something thinner, such as a picture, explains no occupied cell
DOOR_DEPTH = 0.3  # metres before a door or a window within which a wall is its own
SHORTFALLS = (0.0, 0.04, 0.08, 0.15, 0.25)  # metres by which a line may stop before the centre
ENOUGH_PLACES = 10  # fewer see the target only through a chink


class Obstruction(IntEnum):
    """The worst thing on a line of sight. Furniture is none: one can look over a table."""

    NONE = 0
    FRINGE = 1  # cells just outside a box: the furniture itself, or a wall that it stands against
    CLUTTER = 2  # cells that no box explains
    SHORT_WALL = 3
    WALL = 4


class Sight:
    def __init__(
        self, target: SceneObject, around: Sequence[SceneObject], grid: OccupancyMap | None
    ) -> None:
        self._target, self._labelled_walls = target, walls.Walls(around, None)
        self._grid = grid if grid is not None and grid.occupied.any() else None
        self._cells = _obstructions(self._grid, around) if self._grid else np.zeros(0, np.uint8)

    def from_known(self, places: Array) -> tuple[Array, Array]:
        """Which places are on the target's side of the walls, and each one's obstruction.

        Something on a wall may have its centre within that wall. Then its side is the one from
        which a line of sight gets closest. A "short wall" that hides the target from everywhere is
        the outline of what it stands on.
        """
        if walls.is_in_wall(self._target):
            return self.from_unknown(places)
        # The target's own depth keeps its centre that much farther from a wall.
        depth = min(self._target.size[:2]) / 2
        likely = [s for s in SHORTFALLS if s == 0 or s <= SHORTFALLS[-1] - depth + FLAT / 2]
        found: dict[float, Array] = {}
        for limit, shortfalls in ((Obstruction.SHORT_WALL, likely), (Obstruction.WALL, SHORTFALLS)):
            for shortfall in shortfalls:
                if shortfall not in found:
                    found[shortfall] = self._towards_centre(places, shortfall)
                seen = found[shortfall] < limit
                if np.count_nonzero(seen) >= ENOUGH_PLACES:
                    return seen, found[shortfall]
        return seen, found[shortfall]

    def from_unknown(self, places: Array) -> tuple[Array, Array]:
        """Likewise, but with no benefit of the doubt."""
        if walls.is_in_wall(self._target):  # a door may be reached from either side
            faces = places - self._target.offsets(places)
            found = self._along(places, _short_of(faces, places, DOOR_DEPTH))
        else:
            found = self._towards_centre(places, SHORTFALLS[1])
        return found < Obstruction.SHORT_WALL, found

    def _towards_centre(self, places: Array, shortfall: float) -> Array:
        return self._along(places, _short_of(np.array(self._target.center[:2]), places, shortfall))

    def _along(self, starts: Array, ends: Array) -> Array:
        found = np.zeros(len(starts), np.uint8)
        if self._grid is not None:
            found = self._grid.highest_along(self._cells, starts, ends)
        found[self._labelled_walls.between(starts, ends)] = Obstruction.WALL
        return found


def _short_of(ends: Array, starts: Array, shortfall: float) -> Array:
    rays = ends - starts
    lengths = np.hypot(*rays.T).clip(min=1e-9)
    return starts + rays * (1 - shortfall / lengths).clip(min=0)[:, None]


def _obstructions(grid: OccupancyMap, objects: Sequence[SceneObject]) -> Array:
    """An `Obstruction` for each cell."""
    furniture = [
        item
        for item in objects
        if item.name not in STRUCTURE_LABELS and not walls.is_in_wall(item)
        if min(item.size[:2]) > FLAT
    ]
    distances = walls.furniture_distances(grid, furniture)
    lengths = walls.blot_lengths(grid.occupied, grid.resolution)
    bare = grid.occupied & np.isinf(distances)
    width = int(MAX_SHORT_WALL_THICKNESS / grid.resolution) + 2
    thick = ndimage.maximum_filter(ndimage.minimum_filter(bare, width | 1), (width | 1) + 2)
    long_walls = bare & (lengths >= walls.MIN_LENGTH)
    short_walls = bare & (lengths >= MIN_SHORT_WALL) & ~thick & ~long_walls
    runs = walls.StraightRuns(grid, long_walls | short_walls)
    layers = {
        Obstruction.FRINGE: grid.occupied & (distances > grid.resolution / 2),
        Obstruction.CLUTTER: bare,
        Obstruction.SHORT_WALL: short_walls | runs.through(short_walls | long_walls, MIN_SHORT_RUN),
        Obstruction.WALL: long_walls | runs.through(long_walls, walls.MIN_RUN),
    }
    cells = np.zeros(grid.cells.shape, np.uint8)
    for obstruction, layer in layers.items():
        cells[walls.sealed(layer)] = obstruction
    return cells
