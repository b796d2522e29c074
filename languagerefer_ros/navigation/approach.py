"""What a kind of destination asks of a pose: how far it may be, and what makes it a good one."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from languagerefer_ros.navigation.space import FLOOR_COVERINGS
from languagerefer_ros.parameters import NavigatorParameters
from languagerefer_ros.scene.destinations import NearObject, NearPoint
from languagerefer_ros.scene.geometry import Array, angles_between
from languagerefer_ros.scene.objects import Pose2D, SceneObject
from languagerefer_ros.scene.places import outside_by

EXTRA_REACH = 0.9  # metres beyond `goal_distance` that still count as being at the object
FAR_REACH = 2.5  # metres from an object that will do, where no way leads nearer
MIN_GAP = 0.05  # metres between the robot and the target
SIDE_WIDTH = math.radians(35)  # either way of a side's bearing
WIDEST_SIDE = math.radians(44)  # where nothing within that is free; beyond lies the next side
DISTANCE_ERROR = 0.15  # metres by which a distance that was asked for may be missed
ON_THE_POINT = 0.06  # metres; a cell this near stands for the point itself
POINT_SIZE = (0.01, 0.01, 0.01)

# A cost of 1 is as bad as standing a metre off `goal_distance`. The weights were set by hand.
OFF_MIDDLE_COST = 0.3  # a radian away from the middle of one of the target's sides
OFF_FRONT_COST = 0.7  # a radian away from its front, or from the side that was asked for
OFF_POINT_COST = 3.0  # a metre from a point; it outweighs the wish for room to spare
OFF_AREA_COST = 6.0  # a metre outside the area around it


@dataclass(frozen=True)
class Approach:
    target: SceneObject  # for a point, a speck that is no obstacle
    reach: float  # metres from the target's box to the farthest place that will do
    min_gap: float  # and to the nearest
    costs: Callable[[Array], Array]  # of N x 2 places; infinite where one will not do
    pose_at: Callable[[Array], Pose2D]


def approach_to(
    destination: NearObject | NearPoint, start: Array, parameters: NavigatorParameters
) -> Approach:
    if isinstance(destination, NearObject):
        return _to_object(destination, parameters, SIDE_WIDTH)
    return _to_point(destination, start)


def second_best(
    destination: NearObject | NearPoint, start: Array, parameters: NavigatorParameters
) -> Approach | None:
    """For a picture over a bed, or a crowded room. None where the order leaves no such choice."""
    if isinstance(destination, NearPoint):
        wider = replace(destination, reach=destination.reach + FAR_REACH)
        return _to_point(wider, start) if destination.outline else None
    approach = _to_object(destination, parameters, WIDEST_SIDE)
    if destination.bearing is not None:
        return approach
    is_exact = destination.distance is not None
    return None if is_exact or approach.reach >= FAR_REACH else replace(approach, reach=FAR_REACH)


def _to_object(
    destination: NearObject, parameters: NavigatorParameters, side_width: float
) -> Approach:
    target = destination.target
    min_gap = 0.0 if target.name in FLOOR_COVERINGS else parameters.robot_radius + MIN_GAP
    distance = parameters.goal_distance
    if destination.distance is not None:
        distance = max(destination.distance, min_gap)
    side = target.front_yaw if destination.bearing is None else destination.bearing

    def costs(places: Array) -> Array:
        from_edge, from_centre = target.offsets(places), places - target.center[:2]
        missed = np.abs(np.hypot(*from_edge.T) - distance)
        total: Array = missed + OFF_MIDDLE_COST * angles_between(from_centre, from_edge)
        if side is not None:
            off_side = angles_between(from_centre, np.array([math.cos(side), math.sin(side)]))
            total += OFF_FRONT_COST * off_side
            if destination.bearing is not None:
                total[off_side > side_width] = np.inf
        if destination.distance is not None:
            total[missed > DISTANCE_ERROR] = np.inf
        return total

    def facing_it(place: Array) -> Pose2D:
        return Pose2D(place[0], place[1], _bearing(place, np.array(target.center[:2])))

    reach = max(distance, parameters.robot_radius) + EXTRA_REACH
    return Approach(target, reach, min_gap, costs, facing_it)


def _to_point(destination: NearPoint, start: Array) -> Approach:
    point = np.array([destination.x, destination.y])

    def costs(places: Array) -> Array:
        total: Array = OFF_POINT_COST * np.hypot(*(places - point).T)
        if destination.outline:
            total += OFF_AREA_COST * outside_by(destination.outline, places).clip(min=0)
        return total

    def pose_at(place: Array) -> Pose2D:
        if destination.yaw is None:
            return Pose2D(place[0], place[1], _bearing(start, place))
        x, y = point if math.dist(place, point) < ON_THE_POINT else place
        return Pose2D(x, y, destination.yaw)

    speck = SceneObject("", (destination.x, destination.y, 0.0), POINT_SIZE)
    return Approach(speck, destination.reach, 0.0, costs, pose_at)


def _bearing(start: Array, end: Array) -> float:
    return math.atan2(end[1] - start[1], end[0] - start[0])
