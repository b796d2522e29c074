"""What lies between a place and the target, so that no goal is behind a wall."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from enum import IntEnum

import numpy as np
from scipy import ndimage

from languagerefer_ros.rooms import walls
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import STRUCTURE_LABELS, SceneObject
from languagerefer_ros.scene.occupancy import OccupancyMap

MIN_SHORT_WALL = 0.5  # metres; a smaller blot on the map is a leg or a post
MAX_SHORT_WALL_THICKNESS = 0.3  # a thicker blot may as well be furniture that was not detected
MIN_SHORT_RUN = 0.15  # metres of a short wall that must show beside the furniture against it
FLAT = 0.12  # metres; something thinner, such as a picture, explains no occupied cell
DOOR_DEPTH = 0.3  # metres before a door or a window within which a wall is its own
SHORTFALLS = (0.0, 0.04, 0.08, 0.15, 0.25)  # metres by which a line may stop before the centre
FACE_ERROR = 0.04  # metres by which the map may show a face before its box does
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
        attempts = []
        for ends in self._aims(places):
            found = self._along(places, ends)
            if np.count_nonzero(seen := found < Obstruction.SHORT_WALL) >= ENOUGH_PLACES:
                return seen, found
            attempts.append(found)
        for found in attempts:
            if np.count_nonzero(seen := found < Obstruction.WALL) >= ENOUGH_PLACES:
                break
        return seen, found

    def from_unknown(self, places: Array) -> tuple[Array, Array]:
        """Likewise, but with no benefit of the doubt."""
        if walls.is_in_wall(self._target):  # a door may be reached from either side
            ends = _short_of(places - self._target.offsets(places), places, DOOR_DEPTH)
        else:
            ends = _short_of(np.array(self._target.center[:2]), places, FACE_ERROR)
        found = self._along(places, ends)
        return found < Obstruction.SHORT_WALL, found

    def _aims(self, places: Array) -> Iterator[Array]:
        """Ends for the lines of sight, ever farther from the target's centre."""
        centre, depth = np.array(self._target.center[:2]), min(self._target.size[:2])
        # Only a flat thing's centre can be deep in a wall; a box may be flush with one.
        deepest = SHORTFALLS[-1] if depth <= 2 * FLAT else depth / 2
        for shortfall in SHORTFALLS:
            if shortfall <= deepest:
                yield _short_of(centre, places, shortfall)
        if depth > 2 * FLAT:
            yield _short_of(places - self._target.offsets(places), places, FACE_ERROR)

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
    lengths, bare = walls.blot_lengths(grid), walls.marked(grid, np.isinf(distances))
    long_walls = bare & walls.marked(grid, lengths >= walls.MIN_LENGTH)
    is_short = (lengths >= MIN_SHORT_WALL) & (lengths < walls.MIN_LENGTH)
    short_walls = bare & walls.marked(grid, is_short) & ~_thick_parts(bare, grid.resolution)
    runs = walls.StraightRuns(grid, long_walls | short_walls)
    layers = {
        Obstruction.FRINGE: walls.marked(grid, distances > grid.resolution / 2),
        Obstruction.CLUTTER: bare,
        Obstruction.SHORT_WALL: short_walls | runs.through(short_walls | long_walls, MIN_SHORT_RUN),
        Obstruction.WALL: long_walls | runs.through(long_walls, walls.MIN_RUN),
    }
    cells = np.zeros(grid.cells.shape, np.uint8)
    for obstruction, layer in layers.items():
        cells[walls.sealed(layer)] = obstruction
    return cells


def _thick_parts(cells: Array, resolution: float) -> Array:
    """The morphological opening by a square that no short wall holds, and one cell around it."""
    half = math.ceil(MAX_SHORT_WALL_THICKNESS / resolution / 2)
    cores = ndimage.minimum_filter(cells, 2 * half + 1)
    thick: Array = ndimage.maximum_filter(cores, 2 * (half + 1) + 1)
    return thick
