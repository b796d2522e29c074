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
RADIANS_A_METRE = 1.8  # it turns so much in the time that a metre takes


def turn(start: Pose2D, angle: float, step: float) -> list[Pose2D]:
    """Poses one tick apart, where a tick's drive is `step` metres."""
    count = math.ceil(abs(angle) / (step * RADIANS_A_METRE))
    return [
        Pose2D(start.x, start.y, wrap(start.yaw + angle * (i + 1) / count)) for i in range(count)
    ]


def drive(grid: OccupancyMap, start: Pose2D, goal: Pose2D, step: float) -> list[Pose2D] | None:
    """Likewise; None if there is no way."""
    corners = _path(grid, np.array([start.x, start.y]), np.array([goal.x, goal.y]))
    if corners is None:
        return None
    poses = [start]
    for here, there in pairwise(corners):
        if (length := math.dist(here, there)) > 1e-3:
            heading = math.atan2(*(there - here)[::-1])
            poses += turn(poses[-1], wrap(heading - poses[-1].yaw), step)
            places = np.linspace(here, there, math.ceil(length / step) + 1)[1:]
            poses += [Pose2D(x, y, heading) for x, y in places]
    return poses + turn(poses[-1], wrap(goal.yaw - poses[-1].yaw), step)


def _path(grid: OccupancyMap, start: Array, goal: Array) -> list[Array] | None:
    clearance = ndimage.distance_transform_edt(grid.cells == 0) * grid.resolution
    fits = clearance >= RADIUS
    if not grid.at(fits, np.array([start, goal])).all():
        return None
    cells, cost = np.arange(fits.size).reshape(fits.shape), 1 + 4 * (0.6 - clearance).clip(min=0)
    sources = np.concatenate([cells[:-1].ravel(), cells[:, :-1].ravel()])
    targets = np.concatenate([cells[1:].ravel(), cells[:, 1:].ravel()])
    free = fits.flat[sources] & fits.flat[targets]
    links = sparse.csr_array(
        (cost.flat[sources[free]], (sources[free], targets[free])), (fits.size, fits.size)
    )
    first, last = (cells[tuple(grid.indices(place))] for place in (start, goal))
    lengths, towards_goal = dijkstra(links, False, last, return_predecessors=True)
    if math.isinf(lengths[first]):
        return None
    trail = [first]
    while trail[-1] != last:
        trail.append(towards_goal[trail[-1]])
    places = [*grid.places(np.column_stack(np.unravel_index(trail, fits.shape)))[1:-1], goal]
    corners = [start]
    for place, following in pairwise(places):
        if not grid.at(
            clearance >= RADIUS + 0.08, np.linspace(corners[-1], following, 80)[8:-8]
        ).all():
            corners += [place] * (math.dist(place, corners[-1]) > 0.15)
    return [*corners, goal]
