"""Where to stand: free, reachable, on the object's side of any wall, and facing it."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from languagerefer_ros.errors import InputError
from languagerefer_ros.limits import MAX_MAP_CELLS
from languagerefer_ros.navigation.space import RESOLUTION, Space, drawn, obstacles
from languagerefer_ros.parameters import NavigatorParameters
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import Pose2D, Scene, SceneObject
from languagerefer_ros.scene.occupancy import INSCRIBED, OccupancyMap
from languagerefer_ros.scene.room import floor_height
from languagerefer_ros.scene.walls import Walls, is_in_wall

EXTRA_REACH = 0.9  # metres beyond `goal_distance` that still count as being at the object
WIGGLE_ROOM = 0.1
JITTER = 0.02  # metres by which a box or a map may close in on a goal without blocking it


class UnreachableError(InputError):
    """No pose will do. The text says why."""


@dataclass(frozen=True)
class Goal:
    pose: Pose2D
    crosses_unknown: bool  # the pose, or every way to it, is in cells that the map does not know


def choose_goal(
    scene: Scene, target: SceneObject, parameters: NavigatorParameters | None = None
) -> Goal:
    """A pose for `scene.robot`, by `scene.map`, or by the objects' footprints if there is none."""
    parameters = parameters or NavigatorParameters()
    if scene.robot is None:
        raise UnreachableError("I do not know where I am")
    start, radius = np.array([scene.robot.x, scene.robot.y]), parameters.robot_radius
    reach = max(parameters.goal_distance, radius) + EXTRA_REACH
    objects = [target, *(item for item in scene.objects if item.id != target.id)]
    solids = _solids(scene, target, parameters)
    around = [item for item in objects if _gap(item, target) < reach + radius + 2.0]
    ends = np.concatenate([target.corners, start[None]])

    # Most goals are found in the part of the map around the robot and the target.
    margin, spots = reach + radius + 1.5, None
    while True:
        grid = _part_of_map(scene, solids, ends, margin, target.yaw)
        space = Space.of(grid, start, radius)
        if not space.reachable.any():
            raise UnreachableError("I am not in free space on the map")
        if spots is None:
            spots = _spots(space, target, around, solids, scene.map is not None, reach, radius)
        if not len(spots):
            raise UnreachableError("there is no free space beside it")
        reachable = spots[grid.at(space.reachable, spots)]
        whole = grid.cells.size == scene.map.cells.size if scene.map else margin > 30
        if len(reachable):
            break
        if whole or not space.reaches_edge(radius):
            raise UnreachableError("no free path leads to it")
        margin *= 3
    clearance = space.clearance[tuple(grid.indices(reachable).T)]
    x, y = reachable[_costs(reachable, clearance, target, start, parameters).round(6).argmin()]
    return Goal(Pose2D(x, y, math.atan2(target.center[1] - y, target.center[0] - x)), False)


def is_blocked(
    scene: Scene,
    goal_pose: Pose2D,
    target: SceneObject,
    parameters: NavigatorParameters | None = None,
) -> bool:
    """Whether the robot has ceased to fit at a goal. The way there is not looked at."""
    parameters = parameters or NavigatorParameters()
    place, radius = np.array([goal_pose.x, goal_pose.y]), parameters.robot_radius
    for item in _solids(scene, target, parameters):
        within_reach = math.dist(item.center[:2], place) < math.hypot(*item.size[:2]) / 2 + radius
        left_to_the_map = scene.map is not None and item.name == "wall"
        if within_reach and not left_to_the_map and item.distances(place) < radius - JITTER:
            return True
    return scene.map is not None and _is_taken(scene.map, place, scene.robot, radius)


def _is_taken(whole: OccupancyMap, place: Array, robot: Pose2D | None, radius: float) -> bool:
    """Whether the map shows something, other than the robot itself, in a disc at `place`."""
    grid = whole.around(place[None], radius + whole.resolution)
    if not grid.cells.size:
        return False
    occupied = grid.places(np.argwhere(grid.occupied))
    inscribed = bool(grid.at(grid.cells == INSCRIBED, place))
    if robot is not None:
        here, body = np.array([robot.x, robot.y]), radius + grid.resolution
        occupied = occupied[np.linalg.norm(occupied - here, axis=1) > body]
        # A costmap inflates the robot's own trace like any other obstacle.
        inscribed = inscribed and math.dist(here, place) > body + radius
    clearances = np.linalg.norm(occupied - place, axis=1) - grid.resolution / 2
    return inscribed or bool((clearances < radius - JITTER).any())


def _solids(
    scene: Scene, target: SceneObject, parameters: NavigatorParameters
) -> list[SceneObject]:
    objects = [target, *(item for item in scene.objects if item.id != target.id)]
    floor_z = floor_height(np.array([item.bottom for item in objects]), scene.floor_z)
    return obstacles(objects, floor_z, parameters.robot_height)


def _gap(item: SceneObject, other: SceneObject) -> float:
    """At most the distance between their footprints."""
    apart = math.dist(item.center[:2], other.center[:2])
    return apart - (math.hypot(*item.size[:2]) + math.hypot(*other.size[:2])) / 2


def _part_of_map(
    scene: Scene, solids: list[SceneObject], ends: Array, margin: float, yaw: float
) -> OccupancyMap:
    if scene.map is None:
        if (np.ptp(ends, axis=0).max() + 2 * margin) ** 2 > MAX_MAP_CELLS * RESOLUTION**2 / 4:
            raise UnreachableError("it is too far away to find a path without a map")
        return drawn(solids, ends, margin, yaw)
    grid = scene.map.around(ends, margin)
    if not grid.cells.size:
        raise UnreachableError("it and I are off the map")
    return grid


def _spots(
    space: Space,
    target: SceneObject,
    around: list[SceneObject],
    solids: list[SceneObject],
    mapped: bool,
    reach: float,
    radius: float,
) -> Array:
    """Places beside the target where the robot fits, with no wall between."""
    grid = space.grid
    indices, places = grid.near(target.corners, reach)
    stride = max(1, round(RESOLUTION / grid.resolution))
    distances, clearance = target.distances(places), space.clearance[tuple(indices.T)]
    free = (
        (indices % stride == 0).all(axis=1)
        & (distances <= reach)
        & (distances > 0)
        & (clearance > radius / 2)
    )
    places, fits = places[free], ((clearance >= radius) & (distances >= radius + 0.05))[free]
    walls = Walls(around, grid.around(target.corners, reach + 1.5) if mapped else None)
    spots = places[_in_sight(places, target, walls) & fits]
    # A map may show only a table's legs, so the goal also keeps clear of every box.
    for item in solids:
        if _gap(item, target) < reach + radius and not (mapped and item.name == "wall"):
            spots = spots[item.distances(spots) >= radius]
    return spots


def _in_sight(places: Array, target: SceneObject, walls: Walls) -> Array:
    """Which places are on the target's side of the walls.

    Something on a wall may have its centre within that wall. Then its side is the one from which
    a line of sight gets closest.
    """
    rays = target.center[:2] - places
    lengths = np.hypot(*rays.T)[:, None]
    if is_in_wall(target):  # a door may be reached from either side
        to_face = -target.offsets(places)
        share = 1 - 0.3 / np.hypot(*to_face.T).clip(min=0.3)
        return ~walls.between(places, places + to_face * share[:, None])
    for short in (0.0, 0.04, 0.08, 0.15, 0.25):
        seen = ~walls.between(places, places + rays * (1 - short / lengths).clip(min=0))
        if seen.sum() >= 10:
            break
    return seen


def _costs(
    spots: Array,
    clearance: Array,
    target: SceneObject,
    start: Array,
    parameters: NavigatorParameters,
) -> Array:
    from_edge, from_centre = target.offsets(spots) @ [1, 1j], (spots - target.center[:2]) @ [1, 1j]
    costs: Array = np.abs(np.abs(from_edge) - parameters.goal_distance)
    costs += 0.3 * np.abs(np.angle(from_centre / from_edge))  # the middle of a side
    costs += 2.0 * (parameters.robot_radius + WIGGLE_ROOM - clearance).clip(min=0)
    costs += 0.1 * np.hypot(*(spots - start).T)
    if target.front_yaw is not None:
        costs += 0.7 * np.abs(np.angle(from_centre * np.exp(-1j * target.front_yaw)))
    return costs
