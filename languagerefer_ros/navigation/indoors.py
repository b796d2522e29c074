"""Whether a place that no map vouches for is inside the building."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy import ndimage
from scipy.spatial import ConvexHull, KDTree

from languagerefer_ros.rooms.walls import MAX_THICKNESS, sealed
from languagerefer_ros.scene.footprints import Footprints
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import STRUCTURE_LABELS, SceneObject
from languagerefer_ros.scene.occupancy import OccupancyMap

WALL_GOES_ON = 2.0  # metres past each end of the piece that was seen
WITNESS_RANGE = 4.0  # metres from a wall within which furniture tells which side is the room
CLEARLY_ASIDE = 0.2  # metres from a wall's line; what is nearer may hang on either side of it
STRAY_SHARE = 0.1  # of the furniture, that may have been seen through a door or a window
MIN_PIECE = 0.35  # metres; a shorter piece of wall has no sure direction
_ALONG_WALLS = frozenset(
    {"wall", "window", "curtain", "curtains", "blinds", "picture", "painting", "radiator"}
)
_SQUARE = np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)])


def hull_distances(places: Array, points: Array, start: Array, radius: float) -> Array:
    """Metres from the convex hull of the points and the robot to each place; negative inside."""
    sides = ConvexHull(np.concatenate([points - start, radius * _SQUARE])).equations
    return ((places - start) @ sides[:, :2].T + sides[:, 2]).max(axis=1)


def behind_outer_walls(
    places: Array, objects: Sequence[SceneObject], target: SceneObject, start: Array
) -> Array:
    """Which places are beyond the line of a wall that has the whole room on its other side.

    Walls are seen in pieces, and between the pieces are windows, curtains and gaps.
    """
    pieces = [item for item in objects if _is_piece_of_wall(item)]
    furniture = [o for o in objects if o.name not in STRUCTURE_LABELS | _ALONG_WALLS]
    centres = np.array([item.center[:2] for item in furniture]).reshape(-1, 2)
    behind = np.zeros(len(places), bool)
    for first, last in Footprints(pieces).centre_lines():
        middle, length = (first + last) / 2, np.hypot(*(last - first))
        along = (last - first) / length
        witnesses = centres[np.hypot(*(centres - middle).T) < length / 2 + WITNESS_RANGE] - middle
        beside = np.abs((places - middle) @ along) < length / 2 + WALL_GOES_ON
        for outward in (along[::-1] * (1, -1), along[::-1] * (-1, 1)):
            target_offset = (target.center[:2] - middle) @ outward
            if target.name in _ALONG_WALLS and abs(target_offset) < MAX_THICKNESS:
                target_offset = 0.0  # a window's or a curtain's box may bulge to either side
            if _is_outward(witnesses @ outward, target_offset, (start - middle) @ outward):
                behind |= beside & ((places - middle) @ outward > 0)
    return behind


def _is_piece_of_wall(item: SceneObject) -> bool:
    thickness, length = sorted(item.size[:2])
    is_flat = thickness < min(MAX_THICKNESS, length / 2)
    return item.name in _ALONG_WALLS and is_flat and length >= MIN_PIECE


def _is_outward(furniture: Array, target: float, robot: float) -> bool:
    """Whether a side of a wall is outside the target's room, by offsets in metres to that side."""
    if target > CLEARLY_ASIDE or (robot > 0 and target > -CLEARLY_ASIDE):
        return False
    outside = np.count_nonzero(furniture > CLEARLY_ASIDE)
    return bool(outside <= STRAY_SHARE * len(furniture))


def free_edge(grid: OccupancyMap) -> Array:
    """The centres of the known free cells that border on other cells, N x 2."""
    free = ~(grid.occupied | grid.unknown)
    return grid.places(np.argwhere(free & ~ndimage.binary_erosion(free)))


def in_view_of(places: Array, free: Array, grid: OccupancyMap) -> Array:
    """Which places have nothing occupied between them and the nearest of the `free` ones.

    The others are in the shadow of a wall, or of furniture that may hide one.
    """
    _, nearest = KDTree(free).query(places)
    return ~grid.highest_along(sealed(grid.occupied), places, free[nearest])
