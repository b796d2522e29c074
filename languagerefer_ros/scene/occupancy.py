"""An occupancy map or a costmap, placed anywhere and turned any way."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from languagerefer_ros.scene.geometry import Array, extremes, turned

INSCRIBED, LETHAL = 99, 100
LIKELY_OCCUPIED = 50
_INFLATED_TO_BARE = 5  # in a costmap, inscribed cells line nearly every edge of an obstacle
_LINES_AT_ONCE = 500
_SAMPLES_PER_CELL = 1.5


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
        if not (self.cells == INSCRIBED).any():
            return LIKELY_OCCUPIED
        lethal, cheap = self.cells == LETHAL, (self.cells >= 0) & (self.cells < INSCRIBED)
        bare = np.count_nonzero(lethal[1:] & cheap[:-1]) + np.count_nonzero(lethal[:-1] & cheap[1:])
        inflated = np.count_nonzero(lethal[1:] & (self.cells[:-1] == INSCRIBED))
        return LETHAL if inflated > _INFLATED_TO_BARE * bare else LIKELY_OCCUPIED

    @cached_property
    def occupied(self) -> Array:
        return self.cells >= self.threshold

    @cached_property
    def unknown(self) -> Array:
        return self.cells < 0

    def indices(self, xy: Array) -> Array:
        """Row and column of each place, which may lie off the map."""
        return np.floor(self._in_cells(xy)).astype(np.int64)

    def _in_cells(self, xy: Array) -> Array:
        return turned(xy - self.origin[:2], -self.origin[2])[..., ::-1] / self.resolution

    def places(self, indices: Array) -> Array:
        """The centre of each cell."""
        local = (indices[..., ::-1] + 0.5) * self.resolution
        return turned(local, self.origin[2]) + self.origin[:2]

    def at(self, layer: Array, xy: Array) -> Array:
        """Values at each place of an array of the map's shape. Off the map, zero or False."""
        indices = self.indices(xy)
        nearest = indices.clip(0, np.array(layer.shape) - 1)
        on_map = (indices == nearest).all(axis=-1)
        return np.where(on_map, layer[nearest[..., 0], nearest[..., 1]], layer.dtype.type(0))

    def highest_along(self, layer: Array, starts: Array, ends: Array) -> Array:
        """The greatest value of `layer` on each line from N x 2 starts to their ends."""
        if not len(starts):
            return np.zeros(0, layer.dtype)
        rows, columns = self.window(np.concatenate([starts, ends]), 0.0)
        padded = np.pad(layer[rows, columns], 1)  # lines that leave the map run along this border
        corner = rows.start - 1, columns.start - 1
        first, last = ((self._in_cells(xy) - corner).T.astype(np.float32) for xy in (starts, ends))
        lengths = np.hypot(*(last - first))
        highest = np.zeros(len(starts), layer.dtype)
        # Lines of about one length share their number of samples.
        for lines in np.array_split(lengths.argsort(), len(starts) // _LINES_AT_ONCE + 1):
            samples = int(lengths[lines].max(initial=0) * _SAMPLES_PER_CELL) + 2
            shares = np.linspace(0, 1, samples, dtype=np.float32)
            ys, xs = (
                (a[lines] + shares[:, None] * (b - a)[lines]).clip(0, size - 1).astype(np.int32)
                for a, b, size in zip(first, last, padded.shape, strict=True)
            )
            highest[lines] = padded.take(ys * padded.shape[1] + xs).max(axis=0)
        return highest

    def window(self, xy: Array, margin: float) -> tuple[slice, slice]:
        """Rows and columns within `margin` metres of the rectangle around these places."""
        (least, most), extra = extremes(self.indices(xy)), int(margin / self.resolution) + 1
        low = (least - extra).clip(0, self.cells.shape).tolist()
        high = (most + extra + 1).clip(0, self.cells.shape).tolist()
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
