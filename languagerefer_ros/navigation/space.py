"""Where the robot fits, and which of those places it can drive to."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage

from languagerefer_ros.rooms.walls import DOORS, MAX_FURNITURE_WIDTH, is_in_wall, is_wall
from languagerefer_ros.scene.geometry import Array, turned
from languagerefer_ros.scene.objects import STRUCTURE_LABELS, SceneObject
from languagerefer_ros.scene.occupancy import INSCRIBED, LETHAL, OccupancyMap

RESOLUTION = 0.05  # of the grid drawn where there is no map
STEP = 0.06  # metres; the robot rolls over anything lower
DOORWAY_DEPTH = 0.6  # metres by which a wall may be thicker than its door
BACK_OUT = 0.3  # metres beyond its radius that a robot parked too close may go to get clear
_BACK_OUT_SAMPLES = 48
_HALF_A_CELL = 0.51  # a little over, so that the thinnest box leaves a trace
FLOOR_COVERINGS = frozenset({"floor mat", "mat", "rug", "carpet"})
_OPEN = FLOOR_COVERINGS | {"doorframe", "door frame", "doorway"}


def obstacles(objects: Sequence[SceneObject], floor_z: float, height: float) -> list[SceneObject]:
    """The objects that the robot's body could hit."""
    return [
        item
        for item in objects
        if item.top > floor_z + STEP and item.bottom < floor_z + height and item.name not in _OPEN
        if item.name not in STRUCTURE_LABELS or is_wall(item)
        if min(item.size[:2]) < MAX_FURNITURE_WIDTH
    ]


def drawn(objects: Sequence[SceneObject], places: Array, margin: float, yaw: float) -> OccupancyMap:
    """A map of the objects' footprints around these places, free everywhere else."""
    local = turned(places, -yaw)
    low, high = local.min(axis=0) - margin, local.max(axis=0) + margin
    shape = np.ceil((high - low) / RESOLUTION).astype(int)[::-1]
    x, y = turned(low, yaw)
    empty = OccupancyMap(np.zeros(shape, np.int8), RESOLUTION, (x, y, yaw), LETHAL)
    return replace(empty, cells=np.where(_covered(empty, objects), LETHAL, empty.cells))


def drawn_with_doorways(
    objects: Sequence[SceneObject], places: Array, margin: float, yaw: float
) -> OccupancyMap:
    """Likewise, but open at each door: a wall's box takes in its doorways."""
    doors = [item for item in objects if item.name in DOORS]
    if not doors:
        return drawn(objects, places, margin, yaw)
    grid = drawn([item for item in objects if not is_in_wall(item)], places, margin, yaw)
    walls = _covered(grid, [item for item in objects if is_in_wall(item)])
    walls &= ~_covered(grid, [_doorway(door) for door in doors])
    return replace(grid, cells=np.where(walls, LETHAL, grid.cells))


def _doorway(door: SceneObject) -> SceneObject:
    length, width, height = door.size
    if length > width:
        return replace(door, size=(length, width + DOORWAY_DEPTH, height))
    return replace(door, size=(length + DOORWAY_DEPTH, width, height))


def with_unknown_open(grid: OccupancyMap, objects: Sequence[SceneObject]) -> OccupancyMap:
    """The map with its unknown cells free, except for those under these objects."""
    cells = grid.cells.clip(min=0)
    cells[grid.unknown & _covered(grid, objects)] = LETHAL
    return replace(grid, cells=cells, occupied_from=grid.threshold)


def with_own_place_known(grid: OccupancyMap, start: Array, radius: float) -> OccupancyMap:
    """No sensor sees the floor under the robot, but it is free."""
    if not grid.unknown[grid.window(start[None], radius)].any():
        return grid
    indices, places = grid.near(start[None], radius + grid.resolution)
    under = tuple(indices[np.hypot(*(places - start).T) <= radius + 2 * grid.resolution].T)
    cells = grid.cells.copy()
    cells[under] = cells[under].clip(min=0)
    return replace(grid, cells=cells, occupied_from=grid.threshold)


def _covered(grid: OccupancyMap, objects: Sequence[SceneObject]) -> Array:
    covered = np.zeros(grid.cells.shape, bool)
    middle = grid.places(np.array(covered.shape) / 2)
    half_diagonal = math.hypot(*covered.shape) * grid.resolution / 2
    for item in objects:
        if rough_distance(item, middle) <= half_diagonal + 2 * grid.resolution:
            indices, centres = grid.near(item.corners, grid.resolution)
            inside = item.distances(centres) <= grid.resolution * _HALF_A_CELL
            covered[tuple(indices[inside].T)] = True
    return covered


def rough_distance(item: SceneObject, place: Sequence[float] | Array) -> float:
    """At most the distance from a place to the footprint, and quick to work out."""
    x, y, _ = item.center
    return math.hypot(x - place[0], y - place[1]) - math.hypot(item.size[0], item.size[1]) / 2


def clearances(grid: OccupancyMap) -> Array:
    """Metres from each cell's centre to the edge of what is occupied, unknown or off the map."""
    free = np.pad(~(grid.occupied | grid.unknown), 1)
    cells_away: Array = ndimage.distance_transform_edt(free)[1:-1, 1:-1]
    return (cells_away - 0.5) * grid.resolution


@dataclass(frozen=True)
class Space:
    """The robot's configuration space. Unknown cells are closed to it."""

    grid: OccupancyMap
    radius: float
    regions: Array  # cells with one number above zero are connected; the robot fits in no others
    own_region: int  # zero if the robot is in none

    @classmethod
    def of(cls, grid: OccupancyMap, start: Array, radius: float) -> Space:
        too_near = _dilated(grid.occupied | grid.unknown, radius / grid.resolution + 0.5)
        regions, _ = ndimage.label(~too_near & (grid.cells < INSCRIBED))
        return cls(grid, radius, regions, _starting_region(grid, regions, start, radius))

    def reaches(self, places: Array) -> Array:
        return (self.grid.at(self.regions, places) == self.own_region) & (self.own_region > 0)

    def may_reach_from_outside(self, places: Array) -> bool:
        """Whether a way to any of the places might lead round outside this part of the map."""
        width = math.ceil(self.radius / self.grid.resolution) + 2
        regions = self.regions
        rims = regions[:width], regions[-width:], regions[:, :width], regions[:, -width:]
        at_rim = np.unique(np.concatenate([rim[rim > 0] for rim in rims]))
        theirs = self.grid.at(regions, places)
        return self.own_region in at_rim and bool(np.isin(theirs, at_rim).any())


def _dilated(cells: Array, radius: float) -> Array:
    """What is nearer than `radius` cells to a true cell, or to the outside of the array.

    The disc is laid down row by row, which is many times faster than a distance transform.
    """
    reach, (height, width) = math.ceil(radius) - 1, cells.shape
    padded = np.pad(cells, reach, constant_values=True)
    widened, half_width = padded[:, reach : reach + width].copy(), 0
    dilated = np.zeros_like(cells)
    for row in range(reach, -1, -1):
        while math.hypot(row, half_width + 1) < radius:
            half_width += 1
            for shift in (reach - half_width, reach + half_width):
                widened |= padded[:, shift : shift + width]
        for shift in (reach - row, reach + row):
            dilated |= widened[shift : shift + height]
    return dilated


def _starting_region(grid: OccupancyMap, regions: Array, start: Array, radius: float) -> int:
    """A robot that is parked too close to something first backs out, though not through it."""
    if under := int(grid.at(regions, start)):
        return under
    indices, places = grid.near(start[None], radius + BACK_OUT)
    found = regions[tuple(indices.T)]
    places, found = places[found > 0], found[found > 0]
    if not len(found):
        return 0
    distances = np.hypot(*(places - start).T)
    ways = np.linspace(np.broadcast_to(start, places.shape), places, _BACK_OUT_SAMPLES)
    crossed = grid.at(grid.occupied, ways)
    # Cells under the robot itself are its own trace, or the box of a table that it is under.
    blocked = (crossed & ~np.logical_and.accumulate(crossed)).any(axis=0)
    distances[blocked | (distances > radius + BACK_OUT)] = np.inf
    return int(found[distances.argmin()]) if np.isfinite(distances.min()) else 0
