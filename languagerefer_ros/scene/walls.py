"""What separates rooms: objects labelled as walls, and what a map shows besides furniture."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from languagerefer_ros.scene.geometry import Array, evenly, turned
from languagerefer_ros.scene.objects import STRUCTURE_LABELS, SceneObject
from languagerefer_ros.scene.occupancy import OccupancyMap

MAX_THICKNESS = 0.7  # a thicker "wall" is a box around a corner, and says little
MIN_HEIGHT = 0.8  # a lower one is a beam or a ledge
MIN_LENGTH = 2.0  # a shorter blot on the map is furniture that was not detected
_IN_WALLS = frozenset({"door", "doors", "doorframe", "doorway", "window"})
_TOUCHING = np.ones((3, 3), bool)


def is_wall(item: SceneObject) -> bool:
    thickness, length = sorted(item.size[:2])
    slab = thickness < min(MAX_THICKNESS, length / 2) and item.size[2] >= MIN_HEIGHT
    return item.name == "wall" and slab


def is_in_wall(item: SceneObject) -> bool:
    """Whether it belongs to the rooms on both sides."""
    return item.name == "wall" or item.name in _IN_WALLS


class Walls:
    def __init__(self, objects: Sequence[SceneObject], grid: OccupancyMap | None) -> None:
        self._lines = [_centre_line(item) for item in objects if is_wall(item)]
        self._grid = grid if grid and grid.cells.size else None
        self._cells = _wall_cells(self._grid, objects) if self._grid else np.zeros(0, bool)

    def between(self, starts: Array, ends: Array) -> Array:
        """For N x 2 starts and ends, whether a wall crosses the line from one to the other."""
        blocked = np.zeros(len(starts), bool)
        low, high = np.minimum(starts, ends).T.copy(), np.maximum(starts, ends).T.copy()
        for line in self._lines:
            (x0, y0), (x1, y1) = line.min(axis=0), line.max(axis=0)
            near = np.flatnonzero(
                (high[0] >= x0) & (low[0] <= x1) & (high[1] >= y0) & (low[1] <= y1)
            )
            a, b, (c, d) = starts[near], ends[near], line
            blocked[near] |= (_side(c, d, a) * _side(c, d, b) < 0) & (
                _side(a, b, c) * _side(a, b, d) <= 0
            )
        if self._grid and self._cells.any():
            blocked[~blocked] = self._grid.crosses(self._cells, starts[~blocked], ends[~blocked])
        return blocked


def _side(a: Array, b: Array, point: Array) -> Array:
    line, to_point = b - a, point - a
    return line[..., 0] * to_point[..., 1] - line[..., 1] * to_point[..., 0]


def _centre_line(wall: SceneObject) -> Array:
    half = [wall.size[0] / 2, 0] if wall.size[0] > wall.size[1] else [0, wall.size[1] / 2]
    return wall.center[:2] + turned(np.array([half, half]) * [[1], [-1]], wall.yaw)


def _wall_cells(grid: OccupancyMap, objects: Sequence[SceneObject]) -> Array:
    """Long stretches of occupied cells that no furniture explains, continued behind furniture."""
    furnished = np.zeros(grid.cells.shape, bool)
    for item in objects:
        if item.name not in STRUCTURE_LABELS and not is_in_wall(item):
            margin = 0.05 + grid.resolution
            indices, places = grid.near(item.corners, margin)
            furnished[tuple(indices[item.distances(places) <= margin].T)] = True
    bare = grid.occupied & ~furnished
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
