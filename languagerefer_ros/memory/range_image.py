"""What a sensor saw in each direction, so that any place can be looked up in a view."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage

from languagerefer_ros.scene.geometry import Array

# What a view shows at a place. From zero up, it is the number of the sighting that is there.
BACKGROUND = -1  # a surface that is in no sighting
EMPTY = -2  # nothing, and a surface behind
NO_RETURN = -3  # nothing, and nothing behind either
HIDDEN = -4  # something is in front

DENSE_POINTS = 10_000  # a cloud with so many fills the fine cells, so a gap is missing depth
FINE_CELL, COARSE_CELL = math.radians(1), math.radians(2)
SURFACE_MARGIN, SURFACE_MARGIN_A_METRE = 0.04, 0.02  # within which a place is on a surface
EMPTY_MARGIN = 0.15  # metres by which a surface must lie behind an empty place
_SIGHTING_LEAD = 0.03  # metres, so that a sighting's point wins over its copy among all points


def polar(points: Array, pose: Array) -> tuple[Array, Array]:
    """Azimuth and elevation (2 x N), and range, from a pose with x ahead and z up."""
    local = pose[:3, :3].T @ points[:, :3].T  # 3 x N, since numpy is slow along rows of three
    local -= pose[:3, :3].T @ pose[:3, 3:]
    x, y, z = local
    level = np.sqrt(x * x + y * y)
    return np.array([np.arctan2(y, x), np.arctan2(z, level)]), np.sqrt(level * level + z * z)


@dataclass(frozen=True, eq=False)
class RangeImage:
    pose: Array  # x ahead and z up
    cell: float  # radians
    corner: Array  # the azimuth and elevation of the first cell, 2 x 1
    ranges: Array  # of the nearest surface in each cell; infinite where there is none
    clear_to: Array  # the least of those in and around each cell
    owners: Array  # the sighting that the nearest surface is in, or BACKGROUND

    @classmethod
    def of(cls, pose: Array, angles: Array, ranges: Array, owners: Array) -> RangeImage:
        """From `polar`'s output for a view's points."""
        is_dense = len(ranges) >= DENSE_POINTS
        cell = FINE_CELL if is_dense else COARSE_CELL
        # A border without returns stands for all directions outside the image.
        corner = angles.min(axis=1, keepdims=True, initial=0) - 2.5 * cell
        cells = ((angles - corner) / cell).astype(int)
        shape = tuple(cells.max(axis=1, initial=0) + 3)
        flat = np.ravel_multi_index(tuple(cells), shape)
        ranks = ranges - _SIGHTING_LEAD * np.sign(owners - BACKGROUND)
        best = np.full(math.prod(shape), np.inf)
        np.minimum.at(best, flat, ranks)
        winners = np.flatnonzero(ranks == best[flat])
        nearest, nearest_owners = np.full(shape, np.inf, np.float32), np.zeros(shape, np.int16)
        nearest.put(flat[winners], ranges[winners])
        nearest_owners.put(flat[winners], owners[winners])
        clear_to = ndimage.minimum_filter(nearest, 3)
        if is_dense:
            clear_to[np.isinf(nearest)] = np.inf
        return cls(pose, cell, corner, nearest, clear_to, nearest_owners)

    def at(self, points: Array) -> Array:
        """What the view shows at each of N x 3 places."""
        return self.along(*polar(points, self.pose))

    def along(self, angles: Array, ranges: Array) -> Array:
        cells = ((angles - self.corner) / self.cell).astype(int)
        flat = np.ravel_multi_index(tuple(cells), self.ranges.shape, mode="clip")
        clear_to = self.clear_to.take(flat)
        shown = np.where(clear_to > ranges + EMPTY_MARGIN, EMPTY, HIDDEN)
        shown[np.isinf(clear_to)] = NO_RETURN
        margin = SURFACE_MARGIN + SURFACE_MARGIN_A_METRE * ranges
        nearest = self.ranges.take(flat)
        if self.cell == FINE_CELL:  # too near a surface to be sure that it is empty
            shown[(shown == HIDDEN) & (nearest > ranges)] = BACKGROUND
        on_surface = np.abs(nearest - ranges) < margin
        return np.where(on_surface, self.owners.take(flat), shown)

    def moved(self, motion: Array) -> RangeImage:
        return replace(self, pose=motion @ self.pose)
