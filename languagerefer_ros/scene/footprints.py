"""The footprints of many objects at once."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from scipy.spatial import KDTree

from languagerefer_ros.scene.geometry import Array, turned
from languagerefer_ros.scene.objects import SceneObject


class Footprints:
    def __init__(self, objects: Sequence[SceneObject]) -> None:
        rows = np.array([(*o.center[:2], *o.size[:2], o.yaw) for o in objects]).reshape(-1, 5)
        self._centres, self._halves, self._yaws = rows[:, :2], rows[:, 2:4] / 2, rows[:, 4]

    def centre_lines(self) -> Array:
        """Along each one's longer side: objects x 2 ends x 2."""
        longer_in_x = self._halves[:, :1] > self._halves[:, 1:]
        half = turned(np.where(np.hstack([longer_in_x, ~longer_in_x]), self._halves, 0), self._yaws)
        return np.stack([self._centres + half, self._centres - half], axis=1)

    def near(self, places: Array, margins: float | Array) -> tuple[Array, Array, Array]:
        """For each of N x 2 places in an object's margin: both numbers, and the distance."""
        margins = np.broadcast_to(margins, self._yaws.shape)
        tree = KDTree(places, 64, balanced_tree=False, compact_nodes=False)
        radii = np.hypot(*self._halves.T) + margins
        found = tree.query_ball_point(self._centres, radii, return_sorted=False)
        counts = [len(rows) for rows in found]
        numbers = np.arange(len(found)).repeat(counts)
        rows = np.fromiter(chain.from_iterable(found), int, len(numbers))
        x, y = (places.take(rows, 0) - self._centres.repeat(counts, 0)).T
        cos, sin = np.cos(self._yaws).repeat(counts), np.sin(self._yaws).repeat(counts)
        half_x, half_y = self._halves.T.repeat(counts, 1)
        along = (np.abs(cos * x + sin * y) - half_x).clip(min=0)
        across = (np.abs(cos * y - sin * x) - half_y).clip(min=0)
        distances = np.sqrt(along * along + across * across)
        within = distances <= margins.repeat(counts)
        return numbers[within], rows[within], distances[within]
