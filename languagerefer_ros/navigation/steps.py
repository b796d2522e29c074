"""Small moves: "forward two feet", "turn left". The whole straight line must be free."""

from __future__ import annotations

import math

import numpy as np
from scipy.spatial import KDTree

from languagerefer_ros.navigation.candidates import is_left_to_map
from languagerefer_ros.navigation.goal import JITTER, Goal, UnreachableError, solids_around
from languagerefer_ros.parameters import NavigatorParameters
from languagerefer_ros.rooms.walls import DOORS
from languagerefer_ros.scene.destinations import Step
from languagerefer_ros.scene.geometry import Array, turned, wrap
from languagerefer_ros.scene.objects import Pose2D, Scene
from languagerefer_ros.scene.occupancy import OccupancyMap

LONGEST = 20.0  # metres; more is likelier a slip than a wish
SAMPLING = 0.02  # metres between the places of the line that are checked


def step_goal(scene: Scene, robot: Pose2D, step: Step, parameters: NavigatorParameters) -> Goal:
    start, length = np.array([robot.x, robot.y]), math.hypot(step.forward, step.left)
    if not length <= LONGEST:
        raise UnreachableError(f"I move at most {LONGEST:.0f} metres in one step")
    end = start + turned(np.array([step.forward, step.left]), robot.yaw)
    pose = Pose2D(end[0], end[1], wrap(step.turn if step.is_heading else robot.yaw + step.turn))
    if length == 0:
        return Goal(pose, crosses_unknown=False)
    line, radius = (
        np.linspace(start, end, math.ceil(length / SAMPLING) + 1),
        parameters.robot_radius,
    )
    for item in solids_around(scene, None, parameters):
        is_mapped = is_left_to_map(item, scene) or (
            scene.map and item.name in DOORS
        )  # open or shut
        if not is_mapped and _comes_too_near(item.distances(line), radius):
            raise UnreachableError(f"the {item.name} is in the way")
    if scene.map is None:
        return Goal(pose, crosses_unknown=False)
    _check_map(scene.map, line, radius)
    return Goal(pose, crosses_unknown=bool(scene.map.at(scene.map.unknown, line)[-1]))


def _check_map(whole: OccupancyMap, line: Array, radius: float) -> None:
    rows_and_columns = whole.indices(line[-1])
    if (rows_and_columns < 0).any() or (rows_and_columns >= whole.cells.shape).any():
        raise UnreachableError("that is off the map")
    grid = whole.around(line, 2 * radius)
    occupied = grid.places(np.argwhere(grid.occupied))
    # What the map shows under the robot is the robot's own trace.
    occupied = occupied[np.hypot(*(occupied - line[0]).T) > radius / 2]
    if len(occupied) and _comes_too_near(KDTree(occupied).query(line)[0], radius):
        raise UnreachableError("something on the map is in the way")


def _comes_too_near(distances: Array, radius: float) -> bool:
    """A robot that is parked too close may move along or away, but no closer."""
    return bool(distances.min() < min(radius, distances[0]) - JITTER)
