"""What separates rooms: objects labelled as walls, and what a map shows besides furniture."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from languagerefer_ros.scene.footprints import Footprints
from languagerefer_ros.scene.geometry import Array, evenly, extremes, turned
from languagerefer_ros.scene.objects import STRUCTURE_LABELS, SceneObject
from languagerefer_ros.scene.occupancy import OccupancyMap

MAX_THICKNESS = 0.7  # a thicker "wall" is a box around a corner, and says little
MIN_HEIGHT = 0.8  # a lower one is a beam or a ledge
MIN_LENGTH = 2.0  # a shorter blot on the map is furniture that was not detected
_IN_WALLS = frozenset({"door", "doors", "doorframe", "doorway", "window"})
_LINES_AT_ONCE, _DISTRICT = 1024, 8.0  # lines that start in one square meet the same few walls
_TOUCHING = np.ones((3, 3), bool)


def is_wall(item: SceneObject) -> bool:
    if item.name != "wall":
        return False
    thickness, length = sorted(item.size[:2])
    return thickness < min(MAX_THICKNESS, length / 2) and item.size[2] >= MIN_HEIGHT


def is_in_wall(item: SceneObject) -> bool:
    """Whether it belongs to the rooms on both sides."""
    return item.name == "wall" or item.name in _IN_WALLS


class Walls:
    def __init__(self, objects: Sequence[SceneObject], grid: OccupancyMap | None) -> None:
        self._lines = Footprints(list(filter(is_wall, objects))).centre_lines()
        self._low, self._high = self._lines.min(axis=1), self._lines.max(axis=1)
        self._grid = grid if grid and grid.cells.size else None
        self._cells = _wall_cells(self._grid, objects) if self._grid else np.zeros(0, bool)

    def between(self, starts: Array, ends: Array) -> Array:
        """For N x 2 starts and ends, whether a wall crosses the line from one to the other."""
        blocked = np.zeros(len(starts), bool)
        order = np.lexsort((starts // _DISTRICT).T)
        for first in range(0, len(starts) if len(self._lines) else 0, _LINES_AT_ONCE):
            rows = order[first : first + _LINES_AT_ONCE]
            blocked[rows[self._crossed(starts[rows], ends[rows])]] = True
        if self._grid and self._cells.any():
            blocked[~blocked] = self._grid.crosses(self._cells, starts[~blocked], ends[~blocked])
        return blocked

    def _crossed(self, starts: Array, ends: Array) -> Array:
        """The numbers of the lines that a wall among the objects crosses."""
        low, high = extremes(np.concatenate([starts, ends]))
        near = self._lines[((self._high >= low) & (self._low <= high)).all(axis=1)]
        first, normals = near[:, 0], (near[:, 1] - near[:, 0])[:, ::-1] * [1, -1]
        offsets = (normals * first).sum(axis=1, keepdims=True)
        across = (normals @ starts.T - offsets) * (normals @ ends.T - offsets) < 0
        wall, line = np.divmod(np.flatnonzero(across), len(starts))
        (x, y), (dx, dy) = starts.T.take(line, 1), (ends - starts).T.take(line, 1)
        corners = near.transpose(1, 2, 0).take(wall, 2)
        sides = dx * (corners[:, 1] - y) - dy * (corners[:, 0] - x)
        return line[sides[0] * sides[1] <= 0]


def _wall_cells(grid: OccupancyMap, objects: Sequence[SceneObject]) -> Array:
    """Long stretches of occupied cells that no furniture explains, continued behind furniture."""
    furniture = [o for o in objects if o.name not in STRUCTURE_LABELS and not is_in_wall(o)]
    bare, indices = grid.occupied.copy(), np.argwhere(grid.occupied)
    _, furnished, _ = Footprints(furniture).near(grid.places(indices), 0.05 + grid.resolution)
    bare[tuple(indices[furnished].T)] = False
    walls = bare & _long(grid.occupied, grid.resolution)
    if not walls.any():
        return walls
    rim = grid.occupied & ~ndimage.binary_erosion(grid.occupied, _TOUCHING, border_value=1)
    walls |= _straight_runs(rim, walls, grid.resolution)
    # A line of sight must not slip between two cells that touch at their corners.
    walls[:-1, 1:] |= walls[:-1, :-1] & walls[1:, 1:]
    walls[:-1, :-1] |= walls[:-1, 1:] & walls[1:, :-1]
    return walls


def _long(cells: Array, resolution: float) -> Array:
    blots, _ = ndimage.label(cells, _TOUCHING)
    lengths = [max(axis.stop - axis.start for axis in box) for box in ndimage.find_objects(blots)]
    return (np.array([0, *lengths]) * resolution >= MIN_LENGTH)[blots]


def _straight_runs(cells: Array, walls: Array, resolution: float) -> Array:
    """Those of `cells` that lie in one straight line with half a metre of `walls`."""
    indices = np.argwhere(cells)
    certain, runs = walls[cells], np.zeros_like(cells)
    if not certain.any():
        return runs
    sample, angles = evenly(indices[certain], 4000), np.radians(np.arange(90))
    coarse = angles[::5][_sharpness(sample, angles[::5], 4).argmax()]
    angles = coarse + np.radians(np.arange(-5, 6))
    sharpness = _sharpness(sample, angles, 1)
    for along, across in (bins := _binned(indices, angles[np.argmax(sharpness)]).T, bins[::-1]):
        line = np.zeros((across.max() + 1, along.max() + 1), bool)
        line[across, along] = True
        # Widened by a cell, since a wall that is not along the grid is a staircase.
        line = ndimage.binary_dilation(line, np.ones((2, 2), bool)) | line
        run = ndimage.label(line, [[0, 0, 0], [1, 1, 1], [0, 0, 0]])[0][across, along]
        runs[tuple(indices[np.bincount(run, certain)[run] * resolution >= 0.5].T)] = True
    return runs


def _sharpness(indices: Array, angles: Array, cell: int) -> Array:
    """For each angle, how much the cells crowd into rows and columns."""
    turns = np.exp(1j * np.concatenate([angles, angles + np.pi / 2]))
    along = (turns[:, None] * (indices @ [1, 1j] / cell)).real
    bins = np.rint(along - along.min(axis=1, keepdims=True)).astype(int)
    return np.array([(np.bincount(row) ** 2).sum() for row in bins]).reshape(2, -1).sum(axis=0)


def _binned(indices: Array, angle: float) -> Array:
    points = turned(indices, angle)
    return np.rint(points - points.min(axis=0)).astype(int)
