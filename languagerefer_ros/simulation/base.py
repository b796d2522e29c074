"""A base that turns on the spot and drives straight, with a planner that knows the true map."""

import math
from itertools import pairwise

import numpy as np
from scipy import ndimage, sparse
from scipy.sparse.csgraph import dijkstra

from languagerefer_ros.scene.geometry import Array, wrap
from languagerefer_ros.scene.objects import Pose2D
from languagerefer_ros.scene.occupancy import OccupancyMap

RADIUS = 0.2
TURN_PER_METRE = 1.8  # radians that it turns in the time of a metre's drive
MIN_LEG = 1e-3  # metres; a shorter leg has no heading
# The planner prefers open floor: a cell costs more for each metre that it lacks of this clearance.
PREFERRED_CLEARANCE, COST_PER_MISSING_METRE = 0.6, 4
# A shortcut is checked at evenly spaced samples, but not near its ends, which may be tight.
SHORTCUT_CLEARANCE = RADIUS + 0.08
SHORTCUT_SAMPLES, UNCHECKED_END_SAMPLES = 80, 8
MIN_WAYPOINT_SPACING = 0.15


def turn(start: Pose2D, angle: float, step: float) -> list[Pose2D]:
    """The pose after each tick of a turn on the spot. In one tick the base drives `step` metres."""
    count = math.ceil(abs(angle) / (step * TURN_PER_METRE))
    return [
        Pose2D(start.x, start.y, wrap(start.yaw + angle * (i + 1) / count)) for i in range(count)
    ]


def drive(grid: OccupancyMap, start: Pose2D, goal: Pose2D, step: float) -> list[Pose2D] | None:
    """The pose at each tick of a drive to the goal, or None if there is no path."""
    waypoints = _waypoints(grid, np.array([start.x, start.y]), np.array([goal.x, goal.y]))
    if waypoints is None:
        return None
    poses = [start]
    for here, there in pairwise(waypoints):
        if (length := math.dist(here, there)) > MIN_LEG:
            dx, dy = there - here
            heading = math.atan2(dy, dx)
            poses += turn(poses[-1], wrap(heading - poses[-1].yaw), step)
            places = np.linspace(here, there, math.ceil(length / step) + 1)[1:]
            poses += [Pose2D(x, y, heading) for x, y in places]
    return poses + turn(poses[-1], wrap(goal.yaw - poses[-1].yaw), step)


def _waypoints(grid: OccupancyMap, start: Array, goal: Array) -> list[Array] | None:
    """The cheapest path through the cells, shortened to straight legs wherever there is room."""
    clearance = ndimage.distance_transform_edt(grid.cells == 0) * grid.resolution
    path = _cheapest_path(grid, clearance, start, goal)
    if path is None:
        return None
    is_open, waypoints = clearance >= SHORTCUT_CLEARANCE, [start]
    for place, following in pairwise([*path[1:-1], goal]):
        shortcut = np.linspace(waypoints[-1], following, SHORTCUT_SAMPLES)
        is_clear = grid.at(is_open, shortcut[UNCHECKED_END_SAMPLES:-UNCHECKED_END_SAMPLES]).all()
        if not is_clear and math.dist(place, waypoints[-1]) > MIN_WAYPOINT_SPACING:
            waypoints.append(place)
    return [*waypoints, goal]


def _cheapest_path(grid: OccupancyMap, clearance: Array, start: Array, goal: Array) -> Array | None:
    """Dijkstra's algorithm on four-connected cells. The places of the path's cells, N x 2."""
    fits = clearance >= RADIUS
    if not grid.at(fits, np.array([start, goal])).all():
        return None
    cells = np.arange(fits.size).reshape(fits.shape)
    cost = 1 + COST_PER_MISSING_METRE * (PREFERRED_CLEARANCE - clearance).clip(min=0)
    sources = np.concatenate([cells[:-1].ravel(), cells[:, :-1].ravel()])
    targets = np.concatenate([cells[1:].ravel(), cells[:, 1:].ravel()])
    free = fits.flat[sources] & fits.flat[targets]
    edges = sparse.csr_array(
        (cost.flat[sources[free]], (sources[free], targets[free])), (fits.size, fits.size)
    )
    first, last = (cells[tuple(grid.indices(place))] for place in (start, goal))
    costs, towards_goal = dijkstra(edges, directed=False, indices=last, return_predecessors=True)
    if math.isinf(costs[first]):
        return None
    path = [first]
    while path[-1] != last:
        path.append(towards_goal[path[-1]])
    return grid.places(np.column_stack(np.unravel_index(path, fits.shape)))
