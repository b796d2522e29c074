"""The dining area of a kitchen or a living room: a table, its chairs, and what is at them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import SceneObject

AT_THE_TABLE = 0.6  # metres from its edge to a chair's centre
IN_THE_AREA = 1.4  # and to that of anything else that belongs to it
LEAST_CHAIRS = {"dining table": 2, "table": 3, "kitchen table": 3}


def dining_area(furniture: Sequence[SceneObject]) -> Array | None:
    """The rows of the table with most chairs and of the things around it, if there is one."""
    places = np.array([item.center[:2] for item in furniture])
    is_chair = np.array([item.name.endswith("chair") for item in furniture])
    seated = {
        item: np.count_nonzero(is_chair & (item.distances(places) < AT_THE_TABLE))
        for item in furniture
        if item.name in LEAST_CHAIRS
    }
    tables = [table for table, chairs in seated.items() if chairs >= LEAST_CHAIRS[table.name]]
    if not tables:
        return None
    return np.flatnonzero(max(tables, key=seated.__getitem__).distances(places) < IN_THE_AREA)
