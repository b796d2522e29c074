"""Where the pixels of a depth image lie in the colour camera's picture."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from languagerefer_ros.scene import rigid
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.vision.masks import resized


@dataclass(frozen=True)
class Registration:
    xyz: Array  # rows x columns x 3 in the depth's optical frame; zero where there is no point
    picture_shape: tuple[int, ...]
    pixels: tuple[Array, Array]  # each point's row and column in the picture

    @classmethod
    def aligned(cls, xyz: Array, picture_shape: tuple[int, ...], stride: int) -> Registration:
        """For every `stride`th pixel of depth that the driver has aligned to the picture."""
        rows, columns = np.ogrid[: xyz.shape[0], : xyz.shape[1]]
        return cls(xyz, picture_shape, (rows * stride, columns * stride))

    @classmethod
    def projected(
        cls, xyz: Array, picture_shape: tuple[int, ...], intrinsics: Array, to_picture: Array
    ) -> Registration:
        """For depth from another lens. `to_picture` takes points into the picture's frame.

        Points outside the picture are dropped, since the segmenter has not seen them.
        """
        moved = rigid.apply(to_picture, xyz)
        is_ahead = (xyz[..., 2] > 0) & (moved[..., 2] > 0)
        rays = moved[..., :2] / np.where(is_ahead, moved[..., 2], 1)[..., None]
        places = np.rint(rays * intrinsics[:2] + intrinsics[2:])[..., ::-1]
        is_seen = (is_ahead & ((places >= 0) & (places < picture_shape)).all(axis=-1))[..., None]
        places = np.where(is_seen, places, 0).astype(int)
        return cls(np.where(is_seen, xyz, 0), picture_shape, (places[..., 0], places[..., 1]))

    def sampled(self, image: Array, what: str) -> Array:
        """Each point's pixel of an image that shows the picture, at any scale."""
        return resized(image, self.picture_shape, what)[self.pixels]
