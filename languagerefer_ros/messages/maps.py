"""nav_msgs/OccupancyGrid, and the map_msgs/OccupancyGridUpdate patches of a costmap."""

import math
from dataclasses import astuple, replace
from functools import lru_cache
from typing import Any

import numpy as np

from languagerefer_ros.errors import InputError
from languagerefer_ros.limits import MAX_MAP_CELLS, refuse_above
from languagerefer_ros.messages.basics import frame_name, rigid_motion, tilt_of
from languagerefer_ros.messages.transforms import TransformBuffer
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.occupancy import OccupancyMap
from languagerefer_ros.scene.rigid import planar, pose_of

FINEST, COARSEST = 0.001, 10.0  # metres a cell
MAX_TILT = math.radians(20)
_ADVICE = "Set the costmap's always_send_full_costmap to true, or use map_server's map as `map`."
ONLY_UPDATES = f"Updates of the map have come, but not the map itself. {_ADVICE}"


class LatestMap:
    """The newest map with its updates, or what is wrong with it."""

    def __init__(self, map_frame: str) -> None:
        self._map_frame = self._frame = map_frame
        self._grid: OccupancyMap | None = None
        self._moved = lru_cache(1)(replace)  # one instance for one pose: rooms are kept by it
        self.problem = ""

    def set(self, message: Any) -> None:
        info = message.info
        try:
            if not FINEST <= info.resolution <= COARSEST:
                raise InputError(f"its resolution is {info.resolution:g} m")
            origin = rigid_motion(info.origin.position, info.origin.orientation, may_be_unset=True)
            _refuse_tilted(origin, "its origin")
            cells = _cells(message.data, info.height, info.width)
        except InputError as error:
            self._grid, self.problem = None, f"The map cannot be used: {error}."
            return
        self._grid = OccupancyMap(cells, float(info.resolution), astuple(pose_of(origin)))
        self._frame, self.problem = frame_name(message.header.frame_id) or self._map_frame, ""

    def update(self, message: Any) -> None:
        if self._grid is None:
            self.problem = self.problem or ONLY_UPDATES
            return
        rows, columns = self._grid.cells.shape
        try:
            if not (
                0 <= message.x <= columns - message.width
                and 0 <= message.y <= rows - message.height
            ):
                raise InputError("it reaches past the map's edge")
            patch = _cells(message.data, message.height, message.width)
        except InputError as error:
            # Nav2 latches its first costmap, which a late reader gets even after the map has grown.
            self._grid, self.problem = None, f"A map update does not fit: {error}. {_ADVICE}"
            return
        self._grid, self.problem = self._grid.patched(message.y, message.x, patch), ""

    def get(self, transforms: TransformBuffer) -> OccupancyMap | None:
        """The map in the map frame; None only if neither a map nor an update has come."""
        if self._grid is None and self.problem:
            raise InputError(self.problem)
        if self._grid is None or self._frame == self._map_frame:
            return self._grid
        origin = transforms.lookup(self._map_frame, self._frame) @ planar(*self._grid.origin)
        _refuse_tilted(origin, f"The map's frame {self._frame}")
        return self._moved(self._grid, origin=astuple(pose_of(origin)))


def _refuse_tilted(origin: Array, what: str) -> None:
    if (tilt := tilt_of(origin)) > MAX_TILT:
        raise InputError(f"{what} is not upright, but tilted by {math.degrees(tilt):.0f} degrees")


def _cells(data: Any, rows: int, columns: int) -> Array:
    refuse_above(MAX_MAP_CELLS, rows * columns, "cells")
    if len(data) != rows * columns or len(data) == 0:
        raise InputError(f"it has {len(data):,} cells, and its size is {columns} x {rows}")
    return np.asarray(data, np.int8).reshape(rows, columns)
