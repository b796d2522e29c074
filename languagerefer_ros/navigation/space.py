"""Where the robot fits, and which of those places it can drive to."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from languagerefer_ros.scene.geometry import Array, turned
from languagerefer_ros.scene.objects import STRUCTURE_LABELS, SceneObject
from languagerefer_ros.scene.occupancy import INSCRIBED, LETHAL, OccupancyMap
from languagerefer_ros.scene.walls import is_wall

RESOLUTION = 0.05  # of the grid drawn where there is no map
STEP = 0.06  # metres; the robot rolls over anything lower
_OPEN = frozenset({"doorframe", "doorway", "floor mat", "mat", "rug", "carpet"})


def obstacles(objects: Sequence[SceneObject], floor_z: float, height: float) -> list[SceneObject]:
    """The objects that the robot's body could hit."""
    return [
        item
        for item in objects
        if item.top > floor_z + STEP and item.bottom < floor_z + height and item.name not in _OPEN
        if item.name not in STRUCTURE_LABELS or is_wall(item)
    ]


def drawn(objects: Sequence[SceneObject], places: Array, margin: float, yaw: float) -> OccupancyMap:
    """A map of the objects' footprints around these places, free everywhere else."""
    local = turned(places, -yaw)
    low, high = local.min(axis=0) - margin, local.max(axis=0) + margin
    shape = np.ceil((high - low) / RESOLUTION).astype(int)[::-1]
    x, y = turned(low, yaw)
    grid = OccupancyMap(np.zeros(shape, np.int8), RESOLUTION, (x, y, yaw), LETHAL)
    for item in objects:
        indices, centres = grid.near(item.corners, RESOLUTION)
        grid.cells[tuple(indices[item.distances(centres) <= RESOLUTION * 0.51].T)] = LETHAL
    return grid


@dataclass(frozen=True)
class Space:
    grid: OccupancyMap
    clearance: Array  # metres from each cell's centre to the edge of what is occupied or unknown
    reachable: Array

    @classmethod
    def of(cls, grid: OccupancyMap, start: Array, radius: float) -> Space:
        solid = grid.occupied | (grid.cells < 0)
        # Beyond the edge nothing is known either.
        cells_away = ndimage.distance_transform_edt(np.pad(~solid, 1))[1:-1, 1:-1]
        clearance = (cells_away - 0.5) * grid.resolution
        fits = (clearance >= radius) & (grid.cells < INSCRIBED)
        regions, _ = ndimage.label(fits)
        region = _starting_region(grid, regions, start, radius)
        return cls(grid, clearance, fits & (regions == region))

    def reaches_edge(self, radius: float) -> bool:
        """Whether a way round might lie outside this part of the map."""
        rim = math.ceil(radius / self.grid.resolution) + 2
        return bool(self.reachable.sum() > self.reachable[rim:-rim, rim:-rim].sum())


def _starting_region(grid: OccupancyMap, regions: Array, start: Array, radius: float) -> int:
    """A robot that is parked too close to something first backs out, though not through it."""
    indices, places = grid.near(start[None], radius + 0.3)
    found = regions[tuple(indices.T)]
    if (under := found[(indices == grid.indices(start)).all(axis=1)]).any():
        return int(under[0])
    places, found = places[found > 0], found[found > 0]
    if not len(found):
        return 0
    distances = np.hypot(*(places - start).T)
    crossed = grid.at(grid.occupied, np.linspace(np.broadcast_to(start, places.shape), places, 48))
    # Cells under the robot itself are its own trace, or the box of a table that it is under.
    blocked = (crossed & ~np.logical_and.accumulate(crossed)).any(axis=0)
    distances[blocked | (distances > radius + 0.3)] = np.inf
    return int(found[distances.argmin()]) if np.isfinite(distances.min()) else 0
