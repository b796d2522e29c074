"""Depth and instance images of a scene, as from a camera with a perfect segmenter."""

from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from languagerefer_ros.scene import rigid
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import SceneObject
from languagerefer_ros.vision.masks import back_projected

SHAPE = (180, 240)
INTRINSICS = np.array([140.0, 140.0, 119.5, 89.5])  # fx, fy, cx, cy
NEAR, FAR = 0.3, 8.0
# A z-buffer entry holds the depth in millimetres above the instance's number, so that the minimum
# of two entries is the nearer surface together with its instance.
_INSTANCE_RANGE = 256
_NO_HIT = 2**30
_MAX_STORED_DEPTH = 99  # metres, which keeps every entry below _NO_HIT
_FLOOR_INSTANCE = 0
_MIN_RAY_COMPONENT = 1e-6  # against division by zero
# A point is drawn as a square: for each range of depths, the square's side in pixels.
_SPLAT_SIZES = ((NEAR, 0.8, 13), (0.8, 1.3, 9), (1.3, 2.2, 5), (2.2, FAR, 3))


class DepthCamera:
    def __init__(self, objects: Sequence[SceneObject]) -> None:
        """Objects without points are drawn as boxes along the axes, above a floor at zero."""
        numbered = list(enumerate(objects, 1))
        clouds = {number: item.points for number, item in numbered if item.points is not None}
        self._points = np.concatenate([cloud[:, :3] for cloud in clouds.values()])
        self._instances = np.repeat(list(clouds), [len(cloud) for cloud in clouds.values()])
        self._boxes = [(number, item) for number, item in numbered if item.points is None]
        self._rays = back_projected(np.ones(SHAPE, np.float32), INTRINSICS)

    def images(self, pose: Array) -> tuple[Array, Array]:
        """Millimetres, and instances numbered from 1, for the optical frame's pose."""
        z_buffer = np.minimum(self._cast_rays(pose), self._splat_points(pose))
        millimetres, instances = np.divmod(z_buffer, _INSTANCE_RANGE)
        too_far = millimetres > FAR * 1000
        millimetres[too_far], instances[too_far] = 0, 0
        return millimetres.astype(np.uint16), instances.astype(np.uint16)

    def _cast_rays(self, pose: Array) -> Array:
        """The z-buffer of the floor and the boxes, by the slab method."""
        rotation, position = pose[:3, :3], pose[:3, 3]
        rays = np.moveaxis(self._rays @ rotation.T.astype(np.float32), -1, 0)  # (3, rows, columns)
        inverse_rays = 1 / np.where(np.abs(rays) < _MIN_RAY_COMPONENT, _MIN_RAY_COMPONENT, rays)
        points_down = inverse_rays[2] < 0
        floor = _entries(-position[2] * inverse_rays[2], _FLOOR_INSTANCE)
        z_buffer = np.where(points_down, floor, _NO_HIT)
        for number, item in self._boxes:
            faces = np.subtract(item.center, position) + np.outer([-0.5, 0.5], item.size)
            to_low, to_high = faces.astype(np.float32)[..., None, None] * inverse_rays
            enters = np.minimum(to_low, to_high).max(axis=0)
            leaves = np.maximum(to_low, to_high).min(axis=0)
            hits = (enters > 0) & (enters < leaves)
            z_buffer = np.minimum(z_buffer, np.where(hits, _entries(enters, number), _NO_HIT))
        return z_buffer

    def _splat_points(self, pose: Array) -> Array:
        """The z-buffer of the objects that have points."""
        points = rigid.apply(np.linalg.inv(pose), self._points)
        depth = points[:, 2]
        focal_lengths, principal_point = INTRINSICS[:2], INTRINSICS[2:]
        pixels = points[:, :2] / depth.clip(NEAR)[:, None] * focal_lengths + principal_point
        columns, rows = np.rint(pixels).astype(int).T
        height, width = SHAPE
        in_image = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
        layers = []
        for near, far, side in _SPLAT_SIZES:
            drawn = in_image & (depth > near) & (depth <= far)
            layer = np.full(SHAPE, _NO_HIT)
            entries = _entries(depth[drawn], self._instances[drawn])
            np.minimum.at(layer, (rows[drawn], columns[drawn]), entries)
            layers.append(ndimage.minimum_filter(layer, side))
        return np.min(layers, axis=0)


def _entries(depth: Array, instance: Array | int) -> Array:
    millimetres = (depth.clip(0, _MAX_STORED_DEPTH) * 1000).astype(int)
    return millimetres * _INSTANCE_RANGE + instance
