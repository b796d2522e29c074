"""The views that were kept: to look through for a new name, and to show an object in."""

from __future__ import annotations

import io
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw

from languagerefer_ros.scene import rigid
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import SceneObject
from languagerefer_ros.vision.findings import Proposals
from languagerefer_ros.vision.masks import back_projected
from languagerefer_ros.vision.view_choice import LOOKS_A_PLACE, is_near

MOST_VIEWS = 500  # of about 0.4 MB each; the oldest go first
PICTURE_SIZE = 640, 640  # pixels, at most
NEAREST = 0.1  # metres from the camera, within which nothing is in view
PORTRAIT_SIZE = 240, 240
PORTRAIT_MARGIN = 0.25  # of the object's size in the picture
LEAST_PORTRAIT_PIXELS = 12  # of a view's depth
BOX_MARGIN = 0.02  # metres around a box, within which depth belongs to it


@dataclass(frozen=True, eq=False)
class DepthView:
    depth: Array  # metres, aligned to the picture and coarser than it
    intrinsics: Array  # fx, fy, cx and cy of `depth`
    pose: Array  # of the optical frame, in the map

    def points(self) -> Array:
        """Rows x columns x 3, in the map."""
        return rigid.apply(self.pose, back_projected(self.depth, self.intrinsics))

    def faces(self, item: SceneObject) -> bool:
        """Whether the object's centre is in the picture, and nothing hides it."""
        x, y, z = rigid.apply(np.linalg.inv(self.pose), np.array(item.center))
        if z < NEAREST:
            return False
        fx, fy, cx, cy = self.intrinsics
        row, column = round(fy * y / z + cy), round(fx * x / z + cx)
        if not (0 <= row < self.depth.shape[0] and 0 <= column < self.depth.shape[1]):
            return False
        return bool(self.depth[row, column] > z - max(item.size) / 2 - NEAREST)

    def pixels_in(self, item: SceneObject) -> Array:
        """Which pixels show a surface within the object's box."""
        points = self.points()
        height = np.abs(points[..., 2] - item.center[2]) <= item.size[2] / 2 + BOX_MARGIN
        return height & (item.distances(points) <= BOX_MARGIN) & (self.depth > 0)


@dataclass(frozen=True, eq=False)
class KeptView:
    jpeg: bytes
    geometry: DepthView
    proposals: Proposals | None  # None where another segmenter did the looking

    def picture(self) -> Array:
        return np.asarray(Image.open(io.BytesIO(self.jpeg)))


class Album:
    def __init__(self) -> None:
        self.views: list[KeptView] = []

    def add(self, picture: Array, geometry: DepthView, proposals: Proposals | None = None) -> None:
        """Only the latest few views of a place stay, so that what has gone is not found again."""
        here = [view for view in self.views if is_near(view.geometry.pose, geometry.pose)]
        if len(here) >= LOOKS_A_PLACE:
            self.views.remove(here[0])
        self.views.append(
            KeptView(_jpeg(Image.fromarray(picture), PICTURE_SIZE), geometry, proposals)
        )
        del self.views[:-MOST_VIEWS]

    def portrait(self, item: SceneObject) -> bytes | None:
        """A JPEG of the object in a frame, from the view that shows the most of it."""
        shown = [(v, v.geometry.pixels_in(item)) for v in self.views if v.geometry.faces(item)]
        shown = [(view, mask) for view, mask in shown if mask.sum() >= LEAST_PORTRAIT_PIXELS]
        if not shown:
            return None
        view, mask = max(shown, key=lambda pair: pair[1].sum())
        picture, (rows, columns) = Image.fromarray(view.picture()), np.nonzero(mask)
        scale = picture.width / mask.shape[1]
        low = np.array([columns.min(), rows.min()]) * scale
        high = np.array([columns.max() + 1, rows.max() + 1]) * scale
        ImageDraw.Draw(picture).rectangle([*low, *high], outline="yellow", width=3)
        margin = PORTRAIT_MARGIN * max(*(high - low), PORTRAIT_SIZE[0])
        left, top = np.maximum(low - margin, 0)
        right, bottom = np.minimum(high + margin, picture.size)
        return _jpeg(picture.crop((left, top, right, bottom)), PORTRAIT_SIZE)


def _jpeg(picture: Image.Image, most: tuple[int, int]) -> bytes:
    picture.thumbnail(most)
    buffer = io.BytesIO()
    picture.save(buffer, "JPEG", quality=85)
    return buffer.getvalue()
