"""The parts of an open plan: a kitchen may be one end of a room, with no wall around it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from languagerefer_ros.rooms.kinds import KindModel
from languagerefer_ros.rooms.walls import Walls
from languagerefer_ros.scene.geometry import Array

NEARBY = 1.5  # metres: the width of the Gaussian by which an object's neighbours tell its zone
ADJOINING = 2.5  # metres between two objects of one zone
MIN_OBJECTS = 3
SURE = 0.6  # the probability of its kind that a zone needs
ONE_PURPOSE = 6.5  # metres across a room in which a desk or a couch makes no zone of its own
_FITTED = frozenset({"kitchen", "bathroom", "laundry room"})  # zones in a room of any size


@dataclass(frozen=True)
class Zone:
    rows: Array
    kinds: Array  # probabilities


def zones(places: Array, counts: Array, walls: Walls, model: KindModel) -> list[Zone]:
    """One room's furniture, at N x 2 `places` with these label `counts`, in one zone or more."""
    whole = Zone(np.arange(len(places)), model.probabilities(counts.sum(axis=0)))
    distances = cdist(places, places)
    is_large = distances.max() > ONE_PURPOSE
    first, second = np.nonzero(np.triu(distances < 2 * ADJOINING, 1))
    is_hidden = walls.between(places[first], places[second])
    distances[first[is_hidden], second[is_hidden]] = np.inf
    distances = np.maximum(distances, distances.T)

    local = model.probabilities(np.exp(-((distances / NEARBY) ** 2) / 2) @ counts).argmax(axis=1)
    count, groups = connected_components((local[:, None] == local) & (distances < ADJOINING))
    cores = []
    for rows in (np.flatnonzero(groups == group) for group in range(count)):
        kinds = model.probabilities(counts[rows].sum(axis=0))
        if len(rows) >= MIN_OBJECTS and kinds.max() >= SURE:
            cores.append(Zone(rows, kinds))
    names = {model.kinds[core.kinds.argmax()] for core in cores}
    if len(cores) < 2 or not (is_large or (len(names) > 1 and names & _FITTED)):
        return [whole]

    # Each other object joins the nearest core, and one that it can see if there is any.
    distances = np.where(np.isinf(distances), cdist(places, places) + ONE_PURPOSE, distances)
    nearest = np.argmin([distances[core.rows].min(axis=0) for core in cores], axis=0)
    members = [np.flatnonzero(nearest == number) for number in range(len(cores))]
    return [Zone(rows, model.probabilities(counts[rows].sum(axis=0))) for rows in members]
