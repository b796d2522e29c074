"""Where to stand: free, reachable, on the object's side of any wall, and facing it."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from languagerefer_ros.errors import InputError
from languagerefer_ros.limits import MAX_MAP_CELLS
from languagerefer_ros.navigation.approach import Approach, approach_to, second_best
from languagerefer_ros.navigation.candidates import Candidates, Surroundings, is_left_to_map
from languagerefer_ros.navigation.space import (
    RESOLUTION,
    Space,
    drawn,
    drawn_with_doorways,
    obstacles,
    rough_distance,
    with_own_place_known,
    with_unknown_open,
)
from languagerefer_ros.parameters import NavigatorParameters
from languagerefer_ros.rooms.walls import Walls, is_in_wall
from languagerefer_ros.scene.destinations import NearObject, NearPoint
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import Pose2D, Scene, SceneObject
from languagerefer_ros.scene.occupancy import INSCRIBED, OccupancyMap
from languagerefer_ros.scene.places import outside_by
from languagerefer_ros.scene.room_frame import floor_height

JITTER = 0.02  # metres by which a box or a map may close in on a goal without blocking it
ROOM_MARGIN = 0.5  # metres by which a room may reach beyond the outline of its furniture
MARGIN_GROWTH = 3  # how much farther each search for a way round looks than the one before
MAX_DRAWN_MARGIN = 30.0  # metres; without a map, no longer way round is looked for
MAX_DRAWN_CELLS = MAX_MAP_CELLS / 4


class UnreachableError(InputError):
    """No pose will do. The text says why."""


@dataclass(frozen=True)
class Goal:
    pose: Pose2D
    crosses_unknown: bool  # the pose, or every way to it, is in cells that the map does not know
    shortfall: float | None = None  # metres to the object, if no way leads to its side


def choose_goal(
    scene: Scene,
    destination: SceneObject | NearObject | NearPoint,
    parameters: NavigatorParameters | None = None,
) -> Goal:
    """A pose for `scene.robot`, by `scene.map`, or by the objects' footprints if there is none.

    Best is a known place with a known way to it, then one with an unknown way, and last an unknown
    place that is likely to be indoors. Failing those, a known place farther off will do.
    """
    parameters = parameters or NavigatorParameters()
    if scene.robot is None:
        raise UnreachableError("I do not know where I am")
    if isinstance(destination, SceneObject):
        destination = NearObject.of(destination)
    start = np.array([scene.robot.x, scene.robot.y])
    approach = approach_to(destination, start, parameters)
    try:
        return _goal_for(approach, destination, scene, start, parameters)
    except UnreachableError:
        wider = second_best(destination, start, parameters)
        goal = _goal_for(wider, destination, scene, start, parameters) if wider else None
        if goal is None or goal.crosses_unknown:
            raise
    place = np.array([goal.pose.x, goal.pose.y])
    if isinstance(destination, NearObject):
        gap = float(destination.target.distances(place))
        return replace(goal, shortfall=gap if gap > approach.reach else None)
    if outside_by(destination.outline, place[None])[0] > ROOM_MARGIN:
        raise UnreachableError("no free path leads into it")
    return goal


def _goal_for(
    approach: Approach,
    destination: NearObject | NearPoint,
    scene: Scene,
    start: Array,
    parameters: NavigatorParameters,
) -> Goal:
    target = approach.target
    solids = solids_around(
        scene, target if isinstance(destination, NearObject) else None, parameters
    )
    surroundings = Surroundings(scene, approach, solids, start, parameters)
    ends, margin = np.concatenate([target.corners, start[None]]), surroundings.margin

    is_next_door = scene.map is None and _is_walled_off(target, start, solids)

    def known_part(margin: float) -> OccupancyMap:
        if scene.map is None:
            return _drawn_part(solids, ends, margin, target.yaw, open_doors=is_next_door)
        part = scene.map.around(ends, margin)
        if not part.cells.size:
            raise UnreachableError("it and I are off the map")
        return with_own_place_known(part, start, parameters.robot_radius)

    def open_part(margin: float) -> OccupancyMap:
        return with_unknown_open(known_part(margin), solids)

    known_ways = _Ways(known_part, scene.map, start, parameters.robot_radius, margin)
    grid = known_ways.space.grid
    tried = known = surroundings.known_candidates(grid)
    if (place := known_ways.best_of(known)) is not None:
        return Goal(approach.pose_at(place), crosses_unknown=False)
    ways = known_ways
    if scene.map is not None and scene.map.unknown.any():
        ways = _Ways(open_part, scene.map, start, parameters.robot_radius, margin)
        if (place := ways.best_of(known)) is None:
            unknown = surroundings.unknown_candidates(grid)
            place, tried = ways.best_of(unknown), unknown if len(unknown.places) else known
        if place is not None:
            return Goal(approach.pose_at(place), crosses_unknown=True)
    if not ways.space.own_region:
        raise UnreachableError("I am not in free space on the map")
    if not len(tried.places):
        where = (
            "beside it"
            if isinstance(destination, NearObject) and destination.bearing is None
            else "there"
        )
        raise UnreachableError(f"there is no free space {where}")
    raise UnreachableError("no free path leads to it")


class _Ways:
    """Searches ever larger parts of the map, since most ways stay near the robot and the target."""

    def __init__(
        self,
        part: Callable[[float], OccupancyMap],
        whole: OccupancyMap | None,
        start: Array,
        radius: float,
        margin: float,
    ) -> None:
        self._part, self._whole, self._start, self._margin = part, whole, start, margin
        self.space = Space.of(part(margin), start, radius)

    def best_of(self, candidates: Candidates) -> Array | None:
        """The cheapest place that the robot can drive to."""
        places = candidates.places
        while not (reachable := self.space.reaches(places)).any():
            if self._is_whole() or not self.space.may_reach_from_outside(places):
                return None
            self._margin *= MARGIN_GROWTH
            self.space = Space.of(self._part(self._margin), self._start, self.space.radius)
        # Rounded, so that a tie falls the same way on every machine.
        best: Array = places[reachable][candidates.costs[reachable].round(6).argmin()]
        return best

    def _is_whole(self) -> bool:
        if self._whole is None:
            return self._margin > MAX_DRAWN_MARGIN
        return self.space.grid.cells.size == self._whole.cells.size


def _drawn_part(
    solids: Sequence[SceneObject], ends: Array, margin: float, yaw: float, *, open_doors: bool
) -> OccupancyMap:
    if ((np.ptp(ends, axis=0).max() + 2 * margin) / RESOLUTION) ** 2 > MAX_DRAWN_CELLS:
        raise UnreachableError("it is too far away to find a path without a map")
    draw = drawn_with_doorways if open_doors else drawn
    return draw(solids, ends, margin, yaw)


def _is_walled_off(target: SceneObject, start: Array, solids: Sequence[SceneObject]) -> bool:
    """Only then are doors taken to be open. Within one room they would lead out of the building."""
    others = (item for item in solids if item.id != target.id and is_in_wall(item))
    robot = SceneObject("robot", (start[0], start[1], 0.0), (1.0, 1.0, 1.0))
    return Walls([replace(item, label="wall") for item in others], None).separate(robot, target)


def is_blocked(
    scene: Scene,
    goal_pose: Pose2D,
    target: SceneObject | None,
    parameters: NavigatorParameters | None = None,
) -> bool:
    """Whether the robot has ceased to fit at a goal. The way there is not looked at."""
    parameters = parameters or NavigatorParameters()
    place, radius = np.array([goal_pose.x, goal_pose.y]), parameters.robot_radius
    for item in solids_around(scene, target, parameters):
        if rough_distance(item, (goal_pose.x, goal_pose.y)) > radius:
            continue
        if not is_left_to_map(item, scene) and item.distances(place) < radius - JITTER:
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


def solids_around(
    scene: Scene, target: SceneObject | None, parameters: NavigatorParameters
) -> list[SceneObject]:
    """What the robot could hit. The target may be newer than the scene, or not in it."""
    objects = list(scene.objects)
    if target is not None:
        objects = [target, *(item for item in objects if item.id != target.id)]
    if not objects:
        return []
    floor_z = floor_height(np.array([item.bottom for item in objects]), scene.floor_z)
    return obstacles(objects, floor_z, parameters.robot_height)
