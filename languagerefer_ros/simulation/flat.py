"""A furnished flat: a living room, a bedroom and a kitchen."""

import math

import numpy as np

from languagerefer_ros.memory.sighting import Box
from languagerefer_ros.scene import rigid
from languagerefer_ros.scene.objects import Pose2D, Scene, SceneObject
from languagerefer_ros.simulation import furniture as make

START = Pose2D(6.6, 4.6, 0.0)
LOOKOUTS = (START, Pose2D(6.8, 2.2, 0.0), Pose2D(3.0, 3.6, math.pi))  # one in each room
_WOOD, _BLUE, _WHITE = (140, 100, 62), (52, 74, 120), (205, 205, 200)
_PLAIN_BOXES = (
    "counter",
    "door",
    "microwave",
    "night stand",
    "refrigerator",
    "tv",
    "wardrobe",
    "window",
)
_WALL_THICKNESS = 0.1
# Each from x0, y0 to x1, y1. The gaps at x = 5.2 are doorways.
_WALLS = (
    (0, 0, 5.2, 0),
    (0, 7, 5.2, 7),
    (0, 0, 0, 7),
    (5.2, 0, 5.2, 1.3),
    (5.2, 2.5, 5.2, 4.0),
    (5.2, 5.2, 5.2, 7),
    (5.2, 0, 9.2, 0),
    (5.2, 3.4, 9.2, 3.4),
    (5.2, 7, 9.2, 7),
    (9.2, 0, 9.2, 3.4),
    (9.2, 3.4, 9.2, 7),
)


def furnished_flat() -> Scene:
    """Labelled objects, with points unless they are plain boxes. An id starts with the label."""
    pieces = {
        # points, x, y, z, the way it faces in degrees, colour
        "window": (make.window(), 2.6, 6.78, 0.9, -90, (170, 182, 190)),
        "door": (make.door(), 4.1, 0.07, 0, 90, (150, 118, 80)),
        "chair, by the window": (make.chair(), 2.6, 6.25, 0, -90, (150, 48, 42)),
        "desk": (make.table(0.7, 1.4, 0.75), 0.43, 4.3, 0, 0, (176, 146, 104)),
        "monitor": (make.monitor(), 0.28, 4.3, 0.75, 0, (32, 32, 36)),
        "chair, at the desk": (make.chair(), 1.1, 4.3, 0, 180, _BLUE),
        "bookshelf": (make.bookshelf(), 4.96, 6.1, 0, 180, (120, 92, 66)),
        "couch": (make.couch(), 1.5, 0.55, 0, 90, (96, 104, 96)),
        "coffee table": (make.table(0.55, 1.05, 0.43), 1.5, 1.65, 0, 90, _WOOD),
        "bed": (make.bed(), 8.04, 6.1, 0, 180, (165, 160, 170)),
        "pillow": (make.pillow(), 8.75, 6.1, 0.6, 180, (215, 212, 205)),
        "night stand": (make.cupboard(0.45, 0.5, 0.6), 8.9, 4.95, 0, 180, _WOOD),
        "lamp": (make.lamp(), 8.9, 4.95, 0.6, 0, (220, 205, 170)),
        "wardrobe": (make.cupboard(0.55, 1.0, 1.9), 5.85, 6.64, 0, -90, _WOOD),
        "refrigerator": (make.cupboard(0.72, 0.75, 1.72), 8.76, 0.47, 0, 180, _WHITE),
        "counter": (make.cupboard(0.6, 1.6, 0.9), 8.83, 1.75, 0, 180, (176, 146, 104)),
        "trash can": (make.trash_can(), 8.9, 3.0, 0, 0, (70, 72, 74)),
        "microwave": (make.cupboard(0.38, 0.5, 0.3), 8.9, 1.3, 0.9, 180, (60, 60, 62)),
        "tv": (make.cupboard(0.08, 1.1, 0.65), 0.1, 2.4, 0.8, 0, (25, 25, 28)),
        "table": (make.table(0.8, 1.2, 0.75), 6.5, 0.5, 0, 90, _WOOD),
    }
    objects = [
        SceneObject(
            f"wall, {number}",
            ((x0 + x1) / 2, (y0 + y1) / 2, make.WALL_HEIGHT / 2),
            (x1 - x0 + _WALL_THICKNESS, y1 - y0 + _WALL_THICKNESS, make.WALL_HEIGHT),
            label="wall",
            color=(205, 200, 188),
        )
        for number, (x0, y0, x1, y1) in enumerate(_WALLS)
    ]
    for name, (shape, x, y, z, degrees, color) in pieces.items():
        points = rigid.apply(rigid.planar(x, y, math.radians(degrees)), np.add(shape, [0, 0, z]))
        box, label = Box.around(points, 0.0), name.partition(",")[0]
        objects.append(
            SceneObject(
                name,
                tuple(box.center),
                tuple(box.size),
                label=label,
                color=color,
                points=None if label in _PLAIN_BOXES else points,
            )
        )
    return Scene(objects, START, floor_z=0.0)
