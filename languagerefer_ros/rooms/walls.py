"""What separates rooms: objects labelled as walls, and what a map shows besides furniture."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from languagerefer_ros.scene.footprints import Footprints
from languagerefer_ros.scene.geometry import Array, evenly, lengths_of, turned
from languagerefer_ros.scene.objects import STRUCTURE_LABELS, SceneObject
from languagerefer_ros.scene.occupancy import OccupancyMap

MAX_THICKNESS = 0.7  # a thicker "wall" is a box around a corner, and says little
MIN_HEIGHT = 0.8  # a lower one is a beam or a ledge
MIN_LENGTH = 2.0  # a shorter blot on the map is furniture that was not detected
DOORS = frozenset({"door", "doors", "doorframe", "door frame", "doorway", "sliding door"})
_IN_WALLS = DOORS | {"window", "window frame"}
MAX_FURNITURE_WIDTH = (
    4.0  # metres; a box that is wider both ways holds a room, or a scan's stray bits
)
ON_WALL = 0.3  # a wall this near a flat object's centre may be the one that it hangs on
MIN_RUN = 0.5  # metres of bare wall from which a straight line is continued behind furniture
BOX_ERROR = 0.05  # metres, besides one cell, by which furniture on a map may outgrow its box
_LINES_AT_ONCE, _MOST_LINES = 512, 4096  # more than the first are sorted into districts
_DISTRICT = 8.0  # metres
_TOUCHING = np.ones((3, 3), bool)
_SAME_ROW = np.array([[0, 0, 0], [1, 1, 1], [0, 0, 0]], bool)
_CELLS_FOR_HEADING = 4000
_COARSE_DEGREES, _COARSE_CELLS = 5, 4  # the steps of the first search for the walls' heading


def is_wall(item: SceneObject) -> bool:
    if item.name != "wall":
        return False
    thickness, length = sorted(item.size[:2])
    return thickness < min(MAX_THICKNESS, length / 2) and item.size[2] >= MIN_HEIGHT


def is_in_wall(item: SceneObject) -> bool:
    """Whether it belongs to the rooms on both sides."""
    return item.name == "wall" or item.name in _IN_WALLS


def is_furniture(item: SceneObject) -> bool:
    """Whether it is a thing in a room, and not a part of the building."""
    is_building = item.name in STRUCTURE_LABELS or is_in_wall(item)
    return not is_building and min(item.size[:2]) < MAX_FURNITURE_WIDTH


class Walls:
    def __init__(self, objects: Sequence[SceneObject], grid: OccupancyMap | None) -> None:
        self._lines = Footprints(list(filter(is_wall, objects))).centre_lines()
        self._low, self._high = self._lines.min(axis=1).T.copy(), self._lines.max(axis=1).T.copy()
        self._grid = grid if grid and grid.cells.size else None
        self._cells = _wall_cells(self._grid, objects) if self._grid else np.zeros(0, bool)

    def between(self, starts: Array, ends: Array) -> Array:
        """For N x 2 starts and ends, whether a wall crosses the line from one to the other."""
        blocked = np.zeros(len(starts), bool)
        for rows in _districts(starts, ends) if len(self._lines) else ():
            blocked[rows] = self._crossed(*(xy.take(rows, 0).T.copy() for xy in (starts, ends)))
        if self._grid and self._cells.any():
            clear = ~blocked
            blocked[clear] = self._grid.highest_along(self._cells, starts[clear], ends[clear])
        return blocked

    def separate(self, first: SceneObject, second: SceneObject) -> bool:
        """Whether a wall stands between them, other than one that either hangs on or is set in."""
        return bool(self.separating(first, [second])[0])

    def separating(self, item: SceneObject, others: Sequence[SceneObject]) -> Array:
        """`separate`, for each of the others."""
        start = np.array(item.center[:2])
        ends = np.array([other.center[:2] for other in others]).reshape(-1, 2)
        steps = steps_off_wall(start, ends)
        is_flat = np.array([min(one.size[:2]) < ON_WALL for one in (item, *others)])[:, None]
        return self.between(start + steps * is_flat[0], ends - steps * is_flat[1:])

    def _crossed(self, starts: Array, ends: Array) -> Array:
        """Which lines a wall among the objects crosses. Points are columns here: 2 x N."""
        low, high = np.minimum(starts, ends).min(axis=1), np.maximum(starts, ends).max(axis=1)
        reaches = (self._high >= low[:, None]) & (self._low <= high[:, None])
        near = self._lines[reaches[0] & reaches[1]]
        tips, tails = near[:, 0].T, near[:, 1].T
        return (_parts(tips, tails, starts, ends) & _meets(starts, ends, tips, tails)).any(axis=0)


def steps_off_wall(starts: Array, ends: Array) -> Array:
    """ON_WALL along each line, or half of a shorter one: N x 2."""
    lines = ends - starts
    return lines * (ON_WALL / lengths_of(lines).clip(2 * ON_WALL))[:, None]


def _districts(starts: Array, ends: Array) -> list[Array]:
    """The lines' numbers, in groups that lie close together and so meet the same few walls."""
    if len(starts) <= _LINES_AT_ONCE:
        return [np.arange(len(starts))] if len(starts) else []
    squares = np.floor((starts + ends) / (2 * _DISTRICT)).astype(int).T
    squares -= squares.min(axis=1, keepdims=True)
    keys = squares[0] * (squares[1].max() + 1) + squares[1]
    order = keys.argsort()
    edges = np.union1d(np.flatnonzero(np.diff(keys[order])) + 1, range(0, len(keys), _MOST_LINES))
    return np.split(order, edges[1:])


def _normals(starts: Array, ends: Array) -> tuple[Array, Array]:
    """Each line's normal (2 x N), and its offset along that."""
    normals = (ends - starts)[::-1] * [[1], [-1]]
    return normals, normals[0] * starts[0] + normals[1] * starts[1]


def _parts(tips: Array, tails: Array, starts: Array, ends: Array) -> Array:
    """Walls x lines: whether the line's ends lie on either side of the wall, were it endless."""
    normals, offsets = _normals(tips, tails)
    return (normals.T @ starts - offsets[:, None]) * (normals.T @ ends - offsets[:, None]) < 0


def _meets(starts: Array, ends: Array, tips: Array, tails: Array) -> Array:
    """Walls x lines: whether the line, were it endless, would pass between the wall's ends."""
    normals, offsets = _normals(starts, ends)
    return (tips.T @ normals - offsets) * (tails.T @ normals - offsets) <= 0


def _wall_cells(grid: OccupancyMap, objects: Sequence[SceneObject]) -> Array:
    """Long stretches of occupied cells that no furniture explains, continued behind furniture."""
    furniture = list(filter(is_furniture, objects))
    is_bare = np.isinf(furniture_distances(grid, furniture))
    walls = marked(grid, is_bare & (blot_lengths(grid) >= MIN_LENGTH))
    return sealed(walls | StraightRuns(grid, walls).through(walls, MIN_RUN))


def furniture_distances(grid: OccupancyMap, furniture: Sequence[SceneObject]) -> Array:
    """For each occupied cell, metres to the box that explains it, and infinity if none does."""
    places = grid.places(np.argwhere(grid.occupied))
    _, rows, found = Footprints(furniture).near(places, BOX_ERROR + grid.resolution)
    distances, farthest_first = np.full(len(places), np.inf), np.argsort(-found)
    distances[rows[farthest_first]] = found[farthest_first]  # a cell keeps the last value given
    return distances


def blot_lengths(grid: OccupancyMap) -> Array:
    """For each occupied cell, the extent in metres of its connected component."""
    blots, _ = ndimage.label(grid.occupied, _TOUCHING)
    lengths = [max(axis.stop - axis.start for axis in box) for box in ndimage.find_objects(blots)]
    return (np.array([0, *lengths]) * grid.resolution)[blots[grid.occupied]]


def marked(grid: OccupancyMap, flags: Array) -> Array:
    """A flag for each occupied cell, laid out in the map's shape."""
    cells = np.zeros_like(grid.occupied)
    cells[grid.occupied] = flags
    return cells


def sealed(cells: Array) -> Array:
    """Filled in where two cells touch only at their corners, so that no line slips between."""
    cells = cells.copy()
    cells[:-1, 1:] |= cells[:-1, :-1] & cells[1:, 1:]
    cells[:-1, :-1] |= cells[:-1, 1:] & cells[1:, :-1]
    return cells


class StraightRuns:
    """The edges of what is occupied, cut into straight runs along and across the `walls`."""

    def __init__(self, grid: OccupancyMap, walls: Array) -> None:
        self._resolution = grid.resolution
        self._edges = np.zeros_like(walls)
        self._runs: list[Array] = []  # for each of the two directions, each edge cell's run
        if walls.any():
            inner = ndimage.binary_erosion(grid.occupied, _TOUCHING, border_value=1)
            self._edges = grid.occupied & ~inner
        if (self._edges & walls).any():
            heading = _heading(evenly(np.argwhere(self._edges & walls), _CELLS_FOR_HEADING))
            aligned = turned(np.argwhere(self._edges), -heading)
            first, second = np.rint(aligned - aligned.min(axis=0)).astype(int).T
            self._runs = [_row_runs(first, second), _row_runs(second, first)]

    def through(self, walls: Array, min_length: float) -> Array:
        """The cells of every run that holds at least `min_length` metres of `walls`."""
        is_wall_cell = walls[self._edges]
        in_line = np.zeros_like(is_wall_cell)
        for runs in self._runs:
            lengths = np.bincount(runs, weights=is_wall_cell) * self._resolution
            in_line |= lengths[runs] >= min_length
        cells = np.zeros_like(walls)
        cells[self._edges] = in_line
        return cells


def _row_runs(rows: Array, columns: Array) -> Array:
    """For each cell, the number of its unbroken run within a row."""
    image = np.zeros((rows.max() + 1, columns.max() + 1), bool)
    image[rows, columns] = True
    # Widened by a cell, since a wall that is not along the grid is a staircase.
    image[:-1] |= image[1:]
    image[:, :-1] |= image[:, 1:]
    runs: Array = ndimage.label(image, _SAME_ROW)[0][rows, columns]
    return runs


def _heading(indices: Array) -> float:
    """The angle of the axes along which these cells line up best, to the degree."""
    angles = np.radians(np.arange(0, 90, _COARSE_DEGREES))
    coarse = angles[_alignment(indices / _COARSE_CELLS, angles).argmax()]
    angles = coarse + np.radians(np.arange(-_COARSE_DEGREES, _COARSE_DEGREES + 1))
    return float(angles[_alignment(indices, angles).argmax()])


def _alignment(points: Array, angles: Array) -> Array:
    """For each angle, the sum of squared counts in the Hough bins along it and across it."""
    both = np.concatenate([angles, angles + np.pi / 2])
    along = np.stack([np.cos(both), np.sin(both)], axis=1) @ points.T
    bins = np.rint(along - along.min(axis=1, keepdims=True)).astype(int)
    return np.array([(np.bincount(row) ** 2).sum() for row in bins]).reshape(2, -1).sum(axis=0)
