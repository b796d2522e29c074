"""Whether a goal still fits its destination, in a scene that has changed since it was chosen."""

import math
from dataclasses import replace

import numpy as np

from languagerefer_ros.navigation.drive import Leg
from languagerefer_ros.navigation.goal import is_blocked
from languagerefer_ros.parameters import NavigatorParameters
from languagerefer_ros.scene.destinations import NearObject, NearPoint
from languagerefer_ros.scene.objects import Scene

MOVED = 0.4  # metres; a box's centre shifts by less as more of the object comes into view


def updated(stop: NearObject | NearPoint, scene: Scene) -> NearObject | NearPoint | None:
    """With its object as it is now, or the one that it was merged into. None if that has gone."""
    if isinstance(stop, NearPoint):
        return stop
    target, place = stop.target, np.array(stop.target.center[:2])
    same = (item for item in scene.objects if item.id == target.id)
    merged = (o for o in scene.objects if o.name == target.name and o.distances(place) == 0)
    found = next(same, None) or next(merged, None)
    return replace(stop, target=found) if found else None


def change(
    leg: Leg, stop: NearObject | NearPoint, scene: Scene, parameters: NavigatorParameters
) -> str:
    """Why the leg needs another goal, as a sentence; empty if it does not. `stop` is up to date."""
    target = stop.target if isinstance(stop, NearObject) else None
    before = leg.stop.target if isinstance(leg.stop, NearObject) else None
    if target and before and math.dist(target.center[:2], before.center[:2]) > MOVED:
        return f"The {target.name} is not quite where I thought."
    # A step may rightly end nearer to something than any goal that we would choose.
    if not leg.is_step and is_blocked(scene, leg.goal, target, parameters):
        return f"My place at {stop.name} is blocked."
    return ""
