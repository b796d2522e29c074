"""The places beside a target where the robot could stand, and how good each one is."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from languagerefer_ros.navigation import indoors
from languagerefer_ros.navigation.approach import Approach
from languagerefer_ros.navigation.sight import Obstruction, Sight
from languagerefer_ros.navigation.space import (
    RESOLUTION,
    clearances,
    rough_distance,
    with_unknown_open,
)
from languagerefer_ros.parameters import NavigatorParameters
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import STRUCTURE_LABELS, Scene, SceneObject
from languagerefer_ros.scene.occupancy import OccupancyMap

WIGGLE_ROOM = 0.1  # metres around the robot that are better left free
CONTEXT = 1.5  # metres of the map beyond the farthest candidate that show what is a wall
ROOM_RANGE = 8.0  # metres from the target within which objects outline its room
MIN_OUTLINE_OBJECTS = 5  # fewer outline no room
HULL_INSET = 0.1  # metres; what is seen of a room ends at its walls, where no robot stands

# Added to the costs of an approach, in the same unit. The weights were set by hand.
TIGHTNESS_COST = 2.0  # a metre of wiggle room that is missing
TRAVEL_COST = 0.1  # a metre from the robot
OUTSIDE_COST = 5.0  # a metre outside all that has been seen
UNKNOWN_COST = 1.0  # for a place whose own cell is unknown
OBSTRUCTION_COSTS = {  # all but the fringe outweigh standing at the target's back
    Obstruction.NONE: 0.0,
    Obstruction.FRINGE: 0.4,
    Obstruction.CLUTTER: 2.5,
    Obstruction.SHORT_WALL: 3.0,
    Obstruction.WALL: math.inf,
}


@dataclass(frozen=True)
class Candidates:
    places: Array  # N x 2
    costs: Array

    def where(self, keep: Array) -> Candidates:
        return Candidates(self.places[keep], self.costs[keep])

    def plus(self, costs: Array) -> Candidates:
        return Candidates(self.places, self.costs + costs)


def is_left_to_map(item: SceneObject, scene: Scene) -> bool:
    """A wall's box takes in its doorways, which a map shows."""
    return scene.map is not None and item.name == "wall"


@dataclass(frozen=True)
class Surroundings:
    scene: Scene
    approach: Approach
    solids: Sequence[SceneObject]
    start: Array  # where the robot is
    parameters: NavigatorParameters

    @property
    def target(self) -> SceneObject:
        return self.approach.target

    @property
    def reach(self) -> float:
        return self.approach.reach

    @property
    def margin(self) -> float:
        """Metres around the target that a grid must cover."""
        return self.reach + self.parameters.robot_radius + CONTEXT

    def known_candidates(self, grid: OccupancyMap) -> Candidates:
        """Those in the free cells of the map, or of the grid that is drawn in its place."""
        places, clearance = self._free_places(grid)
        if self.scene.map is None:
            inside = self._likely_indoors(places)
            places, clearance = places[inside], clearance[inside]
        seen, obstructions = self._sight.from_known(places)
        found = self._fitting(places[seen], clearance[seen], obstructions[seen])
        if self.scene.map is None and len(self._room) >= MIN_OUTLINE_OBJECTS:
            return found.plus(OUTSIDE_COST * self._outside(found.places))
        return found

    def unknown_candidates(self, grid: OccupancyMap) -> Candidates:
        """Those that may reach into unknown cells, on the near side of all that has been seen."""
        grid = grid.around(np.vstack([self.target.corners, self.start]), self.margin)
        places, clearance = self._free_places(with_unknown_open(grid, self._nearby_solids))
        seen, obstructions = self._sight.from_unknown(places)
        found = self._fitting(places[seen], clearance[seen], obstructions[seen])
        free = np.vstack([indoors.free_edge(grid), self.start])
        is_plausible = (
            (self._outside(found.places, free) == 0)
            & indoors.in_view_of(found.places, free, grid)
            & ~indoors.behind_outer_walls(found.places, self._room, self.target, self.start)
        )
        is_free = ~grid.at(grid.unknown, found.places)
        return found.plus(np.where(is_free, 0, UNKNOWN_COST)).where(is_free | is_plausible)

    def _likely_indoors(self, places: Array) -> Array:
        """Without a map, the objects alone say where the room ends."""
        inside = ~indoors.behind_outer_walls(places, self._room, self.target, self.start)
        # Furniture alone may be a table and its chairs in the middle of a hall.
        has_structure = any(item.name in STRUCTURE_LABELS for item in self._room)
        if has_structure and len(self._room) >= MIN_OUTLINE_OBJECTS:
            from_robot = np.hypot(*(places - self.start).T)
            on_near_side = from_robot < math.dist(self.start, self.target.center[:2])
            inside &= on_near_side | (self._outside(places) == 0)
        return inside

    def _outside(self, places: Array, *more_points: Array) -> Array:
        """Metres by which places fall short of being well inside all that has been seen."""
        points = np.vstack([*(item.corners for item in self._room), *more_points])
        distances = indoors.hull_distances(places, points, self.start, self.parameters.robot_radius)
        return (distances + HULL_INSET).clip(min=0)

    def _free_places(self, grid: OccupancyMap) -> tuple[Array, Array]:
        """Cells within reach of the target that are not hard against something, and their room."""
        corners, radius = self.target.corners, self.parameters.robot_radius
        grid = grid.around(corners, self.reach + radius + WIGGLE_ROOM + grid.resolution)
        if not grid.cells.size:
            return np.zeros((0, 2)), np.zeros(0)
        stride = max(1, round(RESOLUTION / grid.resolution))
        clearance = clearances(grid)[::stride, ::stride]
        is_free = clearance > radius / 2
        places = grid.places(np.argwhere(is_free) * stride)
        distances = self.target.distances(places)
        beside = ((distances > 0) | (self.approach.min_gap == 0)) & (distances <= self.reach)
        return places[beside], clearance[is_free][beside]

    def _fitting(self, places: Array, clearance: Array, obstructions: Array) -> Candidates:
        radius = self.parameters.robot_radius
        fits = (clearance >= radius) & (self.target.distances(places) >= self.approach.min_gap)
        rows = np.flatnonzero(fits)
        # A map may show only a table's legs, so the goal also keeps clear of every box.
        for item in self._nearby_solids:
            if not is_left_to_map(item, self.scene):
                rows = rows[item.distances(places[rows]) >= radius]
        hidden = np.array([OBSTRUCTION_COSTS[kind] for kind in Obstruction])[obstructions[rows]]
        costs = self._costs(places[rows], clearance[rows])
        return Candidates(places[rows], costs + hidden).where(np.isfinite(costs))

    def _costs(self, places: Array, clearance: Array) -> Array:
        lacking = (self.parameters.robot_radius + WIGGLE_ROOM - clearance).clip(min=0)
        travel = np.hypot(*(places - self.start).T)
        return self.approach.costs(places) + TIGHTNESS_COST * lacking + TRAVEL_COST * travel

    @cached_property
    def _sight(self) -> Sight:
        whole = self.scene.map
        grid = whole.around(self.target.corners, self.reach + CONTEXT) if whole else None
        return Sight(self.target, self._within(self.margin, self._room), grid)

    @cached_property
    def _nearby_solids(self) -> list[SceneObject]:
        return self._within(self.reach + self.parameters.robot_radius, self.solids)

    @cached_property
    def _room(self) -> list[SceneObject]:
        near = self._within(max(ROOM_RANGE, self.margin), self.scene.objects)
        return [self.target, *(item for item in near if item.id != self.target.id)]

    def _within(self, limit: float, objects: Sequence[SceneObject]) -> list[SceneObject]:
        """Those whose footprints may be so near to the target's."""
        centre, reach = self.target.center, limit + math.hypot(*self.target.size[:2]) / 2
        return [item for item in objects if rough_distance(item, centre) < reach]
