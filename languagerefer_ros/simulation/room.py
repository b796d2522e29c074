"""A furnished studio, turned and shifted in the map as real rooms are."""

import math

import numpy as np

from languagerefer_ros.memory.sighting import Box
from languagerefer_ros.scene import rigid
from languagerefer_ros.scene.objects import Scene, SceneObject
from languagerefer_ros.simulation import furniture as make

PLACEMENT = rigid.planar(4.0, -2.0, math.radians(20))
SCAN_NOISE = 0.006  # metres
_WALL, _WOOD, _BLUE = (205, 200, 188), (140, 100, 62), (52, 74, 120)


def furnished_room() -> Scene:
    """Unlabelled objects with coloured points. An id says what the object was built as."""
    pieces = {
        # points, x, y, z, the way it faces in degrees, colour
        "floor": (make.floor(6.4, 5.0), 0, 0, 0, 0, (130, 112, 92)),
        "west wall": (make.wall(5.0), -3.2, 0, 0, 0, _WALL),
        "east wall": (make.wall(5.0), 3.2, 0, 0, 180, _WALL),
        "south wall": (make.wall(6.4), 0, -2.5, 0, 90, _WALL),
        "north wall": (make.wall(6.4), 0, 2.5, 0, -90, _WALL),
        "window": (make.window(), 0.2, 2.5, 0.9, -90, (170, 182, 190)),
        "door": (make.door(), -0.3, -2.5, 0, 90, (150, 118, 80)),
        "bed": (make.bed(), -2.1, 1.5, 0, 0, (165, 160, 170)),
        "pillow": (make.pillow(), -2.8, 1.5, 0.6, 0, (215, 212, 205)),
        "night stand": (make.cupboard(0.45, 0.5, 0.6), -2.95, 0.4, 0, 0, _WOOD),
        "lamp": (make.lamp(), -2.95, 0.4, 0.6, 0, (220, 205, 170)),
        "couch": (make.couch(), -2.05, -2.03, 0, 90, (96, 104, 96)),
        "coffee table": (make.table(0.55, 1.05, 0.43), -2.05, -0.95, 0, 90, _WOOD),
        "chair by the window": (make.chair(), 0.3, 2.0, 0, -90, (150, 48, 42)),
        "desk": (make.table(0.7, 1.4, 0.75), 2.83, 1.6, 0, 180, (176, 146, 104)),
        "monitor": (make.monitor(), 2.98, 1.6, 0.75, 180, (32, 32, 36)),
        "chair at the desk": (make.chair(), 2.15, 1.6, 0, 0, _BLUE),
        "trash can": (make.trash_can(), 2.95, 0.6, 0, 0, (70, 72, 74)),
        "bookshelf": (make.bookshelf(), 3.02, -0.5, 0, 180, (120, 92, 66)),
        "refrigerator": (make.cupboard(0.72, 0.75, 1.72), 2.8, -2.1, 0, 180, (205, 205, 200)),
        "table": (make.table(0.8, 0.8, 0.75), 1.1, -2.0, 0, 90, _WOOD),
        "chair at the table": (make.chair(), 1.1, -1.4, 0, -90, _BLUE),
    }
    rng, objects = np.random.default_rng(0), []
    for name, (shape, x, y, z, degrees, color) in pieces.items():
        pose = PLACEMENT @ rigid.planar(x, y, math.radians(degrees))
        points = rigid.apply(pose, shape + rng.normal([0, 0, z], SCAN_NOISE, shape.shape))
        box = Box.around(points, rigid.yaw_of(PLACEMENT))
        painted = np.hstack([points, np.broadcast_to(color, points.shape)])
        objects.append(
            SceneObject(name, tuple(box.center), tuple(box.size), box.yaw, points=painted)
        )
    return Scene(objects, robot=rigid.pose_of(PLACEMENT @ rigid.planar(-0.3, -1.3, math.pi / 2)))
