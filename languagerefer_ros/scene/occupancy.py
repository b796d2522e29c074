"""An occupancy map or a costmap, placed anywhere and turned any way."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from languagerefer_ros.scene.geometry import Array, turned

UNKNOWN, INSCRIBED, LETHAL = -1, 99, 100
LIKELY_OCCUPIED = 50


@dataclass(frozen=True, eq=False)
class OccupancyMap:
    """`cells[row, column]` as in nav_msgs/OccupancyGrid; `origin` is the corner's x, y and yaw."""

    cells: Array
    resolution: float
    origin: tuple[float, float, float]
    occupied_from: int | None = None  # by default, judged from the cells

    @cached_property
    def threshold(self) -> int:
        """The lowest value that is an obstacle. A costmap's lower values only mark nearness."""
        if self.occupied_from is not None:
            return self.occupied_from
        lethal, cheap = self.cells == LETHAL, (self.cells >= 0) & (self.cells < INSCRIBED)
        bare = np.count_nonzero(lethal[1:] & cheap[:-1]) + np.count_nonzero(lethal[:-1] & cheap[1:])
        inflated = np.count_nonzero(lethal[1:] & (self.cells[:-1] == INSCRIBED))
        return LETHAL if inflated > 5 * bare else LIKELY_OCCUPIED

    @cached_property
    def occupied(self) -> Array:
        return self.cells >= self.threshold

    def indices(self, xy: Array) -> Array:
        """Row and column of each place, which may lie off the map."""
        local = turned(xy - self.origin[:2], -self.origin[2]) / self.resolution
        return np.floor(local[..., ::-1]).astype(np.int64)

    def places(self, indices: Array) -> Array:
        """The centre of each cell."""
        local = (indices[..., ::-1] + 0.5) * self.resolution
        return turned(local, self.origin[2]) + self.origin[:2]

    def at(self, layer: Array, xy: Array) -> Array:
        """Values at each place of a boolean array of the map's shape. Off the map, False."""
        indices = self.indices(xy)
        nearest = indices.clip(0, np.array(layer.shape) - 1)
        return layer[nearest[..., 0], nearest[..., 1]] & (indices == nearest).all(axis=-1)

    def window(self, xy: Array, margin: float) -> tuple[slice, slice]:
        """Rows and columns within `margin` metres of the rectangle around these places."""
        indices, extra = self.indices(xy), int(margin / self.resolution) + 1
        low = (indices.min(axis=0) - extra).clip(0, self.cells.shape).tolist()
        high = (indices.max(axis=0) + extra + 1).clip(0, self.cells.shape).tolist()
        return slice(low[0], high[0]), slice(low[1], high[1])

    def around(self, xy: Array, margin: float) -> OccupancyMap:
        rows, columns = self.window(xy, margin)
        x, y = self.places(np.array([rows.start, columns.start]) - 0.5)
        origin = (x, y, self.origin[2])
        return OccupancyMap(self.cells[rows, columns], self.resolution, origin, self.threshold)

    def near(self, corners: Array, margin: float) -> tuple[Array, Array]:
        """Indices (N x 2) and centres of the cells in `window`."""
        indices = np.mgrid[self.window(corners, margin)].reshape(2, -1).T
        return indices, self.places(indices)

    def patched(self, row: int, column: int, patch: Array) -> OccupancyMap:
        cells = self.cells.copy()
        cells[row : row + patch.shape[0], column : column + patch.shape[1]] = patch
        return replace(self, cells=cells)
