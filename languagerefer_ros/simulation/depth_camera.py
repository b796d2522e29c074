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
_NOTHING = 2**30
_DOTS = ((NEAR, 0.8, 13), (0.8, 1.3, 9), (1.3, 2.2, 5), (2.2, FAR, 3))  # pixels a point, by depth


class DepthCamera:
    def __init__(self, objects: Sequence[SceneObject]) -> None:
        """Objects without points are drawn as boxes along the axes, above a floor at zero."""
        numbered = list(enumerate(objects, 1))
        clouds = {number: item.points for number, item in numbered if item.points is not None}
        self._points = np.concatenate([cloud[:, :3] for cloud in clouds.values()])
        self._owners = np.repeat(list(clouds), [len(cloud) for cloud in clouds.values()])
        self._boxes = [(number, item) for number, item in numbered if item.points is None]
        self._rays = back_projected(np.ones(SHAPE, np.float32), INTRINSICS)

    def images(self, pose: Array) -> tuple[Array, Array]:
        """Millimetres, and instances numbered from 1, for the optical frame's pose."""
        nearest = np.minimum(self._solids(pose), self._dots(pose))
        nearest[nearest >> 8 > FAR * 1000] = 0
        return (nearest >> 8).astype(np.uint16), (nearest & 255).astype(np.uint16)

    def _solids(self, pose: Array) -> Array:
        rays = np.moveaxis(self._rays @ pose[:3, :3].T.astype(np.float32), -1, 0)
        steps = 1 / np.where(np.abs(rays) < 1e-6, 1e-6, rays)
        nearest = _packed(-pose[2, 3] * steps[2], steps[2] < 0, 0)
        for number, item in self._boxes:
            faces = np.subtract(item.center, pose[:3, 3]) + np.outer([-0.5, 0.5], item.size)
            first, second = faces.astype(np.float32)[..., None, None] * steps
            enters, leaves = np.minimum(first, second).max(0), np.maximum(first, second).min(0)
            nearest = np.minimum(nearest, _packed(enters, (enters > 0) & (enters < leaves), number))
        return nearest

    def _dots(self, pose: Array) -> Array:
        points = rigid.apply(np.linalg.inv(pose), self._points)
        depth = points[:, 2]
        pixels = np.rint(
            points[:, :2] / depth.clip(NEAR)[:, None] * INTRINSICS[:2] + INTRINSICS[2:]
        )
        inside = ((pixels >= 0) & (pixels < SHAPE[::-1])).all(axis=1)
        layers = []
        for near, far, size in _DOTS:
            rows, layer = inside & (depth > near) & (depth <= far), np.full(SHAPE, _NOTHING)
            at = tuple(pixels[rows, ::-1].astype(int).T)
            np.minimum.at(layer, at, _packed(depth[rows], rows[rows], self._owners[rows]))
            layers.append(ndimage.minimum_filter(layer, size))
        return np.min(layers, axis=0)


def _packed(depth: Array, hit: Array, owner: Array | int) -> Array:
    """Depth and owner in one number, so that the nearest surface is the least."""
    return np.where(hit, (depth.clip(0, 99) * 1000).astype(int) << 8 | owner, _NOTHING)
