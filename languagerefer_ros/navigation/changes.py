"""Whether a goal still fits its target, in a scene that has changed since it was chosen."""

import math

import numpy as np

from languagerefer_ros.navigation.drive import Drive
from languagerefer_ros.navigation.goal import is_blocked
from languagerefer_ros.parameters import NavigatorParameters
from languagerefer_ros.scene.objects import Scene, SceneObject

MOVED = 0.4  # metres; a box's centre shifts by less as more of the object comes into view


def target_now(scene: Scene, target: SceneObject) -> SceneObject | None:
    """The same object, or the one that it was merged into; None if it has gone."""
    for item in scene.objects:
        if item.id == target.id:
            return item
    place = np.array(target.center[:2])
    alike = (item for item in scene.objects if item.name == target.name)
    return next((item for item in alike if item.distances(place) == 0), None)


def change(drive: Drive, target: SceneObject, scene: Scene, parameters: NavigatorParameters) -> str:
    """Why the drive needs another goal, as a sentence; empty if it does not."""
    if math.dist(target.center[:2], drive.target.center[:2]) > MOVED:
        return f"The {target.name} is not quite where I thought."
    if is_blocked(scene, drive.goal, target, parameters):
        return f"My place by the {target.name} is blocked."
    return ""
