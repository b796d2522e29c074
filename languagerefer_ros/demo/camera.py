"""A simulated depth camera with a perfect segmenter, for objects given as points."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import ndimage

from languagerefer_ros.scene import rigid
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import SceneObject
from languagerefer_ros.scene.sighting import Body, Box, Sighting, View

_PITCH = 0.2
# The optical frame (z ahead, y down) on the robot: 1.1 m up, looking a little down.
MOUNT = np.array(
    [
        [0.0, -math.sin(_PITCH), math.cos(_PITCH), 0.1],
        [-1.0, 0.0, 0.0, 0.0],
        [0.0, -math.cos(_PITCH), -math.sin(_PITCH), 1.1],
        [0.0, 0.0, 0.0, 1.0],
    ]
)
COLUMNS, ROWS, FOCAL = 96, 72, 52.0
NEAR, FAR = 0.3, 6.0
LEAST_POINTS = 30


def photograph(objects: Sequence[SceneObject], camera: Array) -> list[SceneObject]:
    """The part of each object that a camera at this pose sees, in the camera's optical frame."""
    to_camera = np.linalg.inv(camera)
    clouds = [rigid.apply(to_camera, item.points) for item in objects if item.points is not None]
    owners = np.repeat(np.arange(len(clouds)), [len(cloud) for cloud in clouds])
    points = np.concatenate(clouds)
    depth = points[:, 2]
    pixels = np.floor(points[:, :2] / depth.clip(NEAR)[:, None] * FOCAL + [COLUMNS / 2, ROWS / 2])
    seen = (depth > NEAR) & (depth < FAR) & ((pixels >= 0) & (pixels < [COLUMNS, ROWS])).all(axis=1)
    at = tuple(pixels[seen].astype(int).T)
    nearest = np.full((COLUMNS, ROWS), np.inf)
    np.minimum.at(nearest, at, depth[seen])
    # Points are sparse, so each hides a little more than its own pixel.
    seen[seen] = depth[seen] < ndimage.minimum_filter(nearest, 3)[at] + 0.1 + 0.05 * depth[seen]
    parts = []
    for number, item in enumerate(item for item in objects if item.points is not None):
        part = points[seen & (owners == number)]
        if len(part) >= LEAST_POINTS:
            box = Box.around(part, 0.0)
            parts.append(
                replace(item, center=tuple(box.center), size=tuple(box.size), yaw=0.0, points=part)
            )
    return parts


def view(
    objects: Sequence[SceneObject], base: Array, stamp: float, error: Array | None = None
) -> tuple[View, list[str]]:
    """What perception would make of a photograph, and the ids of the objects in it.

    `error` is the motion from the true map to the one that the robot believes in.
    """
    believed = base if error is None else error @ base
    sensor, parts = believed @ MOUNT, photograph(objects, base @ MOUNT)
    clouds = [rigid.apply(sensor, part.points) for part in parts if part.points is not None]
    sightings = [
        Sighting("", Body.measured(cloud), part.names if part.label else {})
        for part, cloud in zip(parts, clouds, strict=True)
    ]
    points = np.concatenate([np.zeros((0, 3)), *(cloud[:, :3] for cloud in clouds)])
    return View(stamp, sightings, points, sensor, "camera", believed), [part.id for part in parts]
