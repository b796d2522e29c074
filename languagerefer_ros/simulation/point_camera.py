"""A simulated depth camera with a perfect segmenter, for objects given as points."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import ndimage

from languagerefer_ros.memory.sighting import Body, Box, Sighting, View
from languagerefer_ros.scene import rigid
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import SceneObject

COLUMNS, ROWS, FOCAL = 96, 72, 52.0
NEAR, FAR = 0.3, 6.0
LEAST_POINTS = 30
MOUNT_AHEAD = 0.1  # metres from the base's origin
# A point is seen if it lies at most so far behind the nearest one in its part of the image.
DEPTH_TOLERANCE, DEPTH_TOLERANCE_PER_METRE = 0.1, 0.05
OCCLUSION_PIXELS = 3  # points are sparse, so each hides a square of this side


def mount(height: float, pitch: float) -> Array:
    """The optical frame (z ahead, y down) on a robot, looking down by `pitch`."""
    cos, sin = math.cos(pitch), math.sin(pitch)
    return np.array(
        [[0, -sin, cos, MOUNT_AHEAD], [-1, 0, 0, 0], [0, -cos, -sin, height], [0, 0, 0, 1]]
    )


MOUNT = mount(height=1.1, pitch=0.2)


def visible(points: Array) -> Array:
    """Which points, given in the optical frame, are in the image and not hidden by others."""
    depth = points[:, 2]
    indices = np.flatnonzero((depth > NEAR) & (depth < FAR))
    pixels = np.floor(points[indices, :2] / depth[indices, None] * FOCAL + [COLUMNS / 2, ROWS / 2])
    in_image = ((pixels >= 0) & (pixels < [COLUMNS, ROWS])).all(axis=1)
    indices = indices[in_image]
    depth = depth[indices]
    columns, rows = pixels[in_image].astype(int).T
    flat_pixels = columns * ROWS + rows  # minimum.at is fastest in one dimension
    z_buffer = np.full(COLUMNS * ROWS, np.inf)
    np.minimum.at(z_buffer, flat_pixels, depth)
    nearest = ndimage.minimum_filter(z_buffer.reshape(COLUMNS, ROWS), OCCLUSION_PIXELS)
    limit = nearest[columns, rows] + DEPTH_TOLERANCE + DEPTH_TOLERANCE_PER_METRE * depth
    seen = np.zeros(len(points), bool)
    seen[indices] = depth < limit
    return seen


def photograph(objects: Sequence[SceneObject], camera: Array) -> list[SceneObject]:
    """The part of each object that a camera at this pose sees, in the camera's optical frame."""
    to_camera = np.linalg.inv(camera)
    clouds = [rigid.apply(to_camera, item.points) for item in objects if item.points is not None]
    owners = np.repeat(np.arange(len(clouds)), [len(cloud) for cloud in clouds])
    points = np.concatenate(clouds)
    seen = visible(points)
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
