"""The parts of an open plan: a kitchen may be one end of a room, with no wall around it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.spatial.distance import cdist

from languagerefer_ros.rooms.kinds import KindModel
from languagerefer_ros.rooms.walls import Walls
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import SceneObject

NEARBY = 1.5  # metres: the width of the Gaussian by which an object's neighbours tell its zone
ADJOINING = 2.5  # metres between two objects of one zone
MIN_OBJECTS = 3
SURE = 0.6  # the probability of its kind that a zone needs
IN_SIGHT = 0.35  # the share of a zone's objects that an object must see to be with them
MOSTLY_HIDDEN = 0.5  # the share of lines of sight that walls cut
ONE_PURPOSE = 6.5  # metres across a room in which a desk or a couch makes no zone of its own
_FITTED = frozenset({"kitchen", "bathroom", "laundry room"})  # zones in a room of any size


def zones(
    furniture: Sequence[SceneObject], counts: Array, walls: Walls, model: KindModel
) -> list[Array]:
    """One room's furniture, with these label `counts`, as each zone's rows."""
    places = np.array([item.center[:2] for item in furniture])
    distances, sees = cdist(places, places), np.ones((len(places), len(places)), bool)
    first, second = np.triu_indices(len(places), 1)
    sees[first, second] = sees[second, first] = ~walls.between(places[first], places[second])

    cores = _cores(distances, sees, counts, model)
    cores = _with_beds(cores, furniture, counts, model)
    is_large = distances.max() > ONE_PURPOSE
    if not is_large:  # the table of a small kitchen belongs to it
        cores = [rows for rows in cores if _kind(counts[rows], model) != "dining room"]
    kinds = {_kind(counts[rows], model) for rows in cores}
    if not cores or not (is_large or (len(kinds) > 1 and kinds & _FITTED)):
        return [np.arange(len(places))]

    # What a wall hides from every core is a room whose few objects say little of its kind.
    in_sight = np.array([sees[rows].mean(axis=0) >= IN_SIGHT for rows in cores])
    apart = np.setdiff1d(np.flatnonzero(~in_sight.any(axis=0)), np.concatenate(cores))
    cores += [apart[rows] for rows in _groups(sees[np.ix_(apart, apart)], 1)]

    # Each object joins the nearest core, and one that it can see if there is any.
    costs = [
        distances[rows].min(axis=0) + ONE_PURPOSE * (sees[rows].mean(axis=0) < IN_SIGHT)
        for rows in cores
    ]
    nearest = np.argmin(costs, axis=0)
    return [np.flatnonzero(nearest == number) for number in np.unique(nearest)]


def without_strays(places: Array, walls: Walls) -> list[Array]:
    """A zone's rows, and apart from them each distant group that it sees only through a door."""
    groups = sorted(_groups(cdist(places, places) < ADJOINING, 1), key=len, reverse=True)
    main, strays = groups[0], []
    for rows in groups[1:]:
        starts, ends = np.repeat(rows, len(groups[0])), np.tile(groups[0], len(rows))
        if walls.between(places[starts], places[ends]).mean() >= MOSTLY_HIDDEN:
            strays.append(rows)
        else:
            main = np.concatenate([main, rows])
    return [main, *strays]


def _cores(distances: Array, sees: Array, counts: Array, model: KindModel) -> list[Array]:
    """Adjoining objects whose surroundings suggest one kind of room, and do so surely."""
    nearness = sees * np.exp(-((distances / NEARBY) ** 2) / 2)
    local = model.probabilities(nearness @ counts).argmax(axis=1)
    groups = _groups((local[:, None] == local) & sees & (distances < ADJOINING), MIN_OBJECTS)
    return [rows for rows in groups if model.probabilities(counts[rows].sum(axis=0)).max() >= SURE]


def _with_beds(
    cores: list[Array], furniture: Sequence[SceneObject], counts: Array, model: KindModel
) -> list[Array]:
    """A bed makes a bedroom, though the many small things of a bathroom are near."""
    if any(_kind(counts[rows], model) == "bedroom" for rows in cores):
        return cores
    beds = [row for row, item in enumerate(furniture) if item.names.get("bed", 0.0) >= SURE]
    others = (np.setdiff1d(rows, beds) for rows in cores)
    return [rows for rows in others if len(rows)] + [np.array([row]) for row in beds]


def _kind(counts: Array, model: KindModel) -> str:
    return model.kinds[model.probabilities(counts.sum(axis=0)).argmax()]


def _groups(links: Array, least: int) -> list[Array]:
    """The connected components of at least so many objects. `links` is symmetric.

    Each object takes the lowest number among those linked to it, until nothing changes. On so few,
    that is done before scipy has built its sparse matrix.
    """
    numbers = np.arange(len(links))
    while len(links):
        lowest = np.where(links, numbers, numbers[:, None]).min(axis=1)
        if np.array_equal(lowest, numbers):
            break
        numbers = lowest
    groups = (np.flatnonzero(numbers == number) for number in sorted(set(numbers.tolist())))
    return [rows for rows in groups if len(rows) >= least]
