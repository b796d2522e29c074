"""A building's objects, grouped into rooms: the models were trained on one room at a time."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree

from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import SceneObject
from languagerefer_ros.scene.occupancy import OccupancyMap
from languagerefer_ros.scene.walls import Walls, is_in_wall

MAX_MEMBERS = 140  # the fullest scanned room has 132 objects
MAX_SPAN = 18.0  # metres across the largest
REACH = 7.0  # objects farther apart say nothing about each other
NEIGHBOURS = 48
ON_WALL = 0.3  # a wall this near an object may be the one that it hangs on
SHUT_OFF = 0.75  # the share of lines of sight that a wall cuts between two rooms
NOOK = 12  # a group of fewer objects may be just a corner of a room


def neighbourhoods(objects: Sequence[SceneObject], grid: OccupancyMap | None = None) -> list[Array]:
    """Indices of each room's objects. Walls, doors and windows may be in more than one."""
    places = np.array([item.center[:2] for item in objects])
    shared = np.array([is_in_wall(item) for item in objects])
    compact = could_be_one_room(places)
    if (~shared).sum() < max(2, len(objects) / 4):
        shared[:] = False
    if len(objects) == 1:
        return [np.arange(1)]
    walls = Walls(objects, grid and grid.around(places, 2.0))
    inner = np.flatnonzero(~shared)
    pairs, weights = _affinities(places[inner], walls, _floors(objects, places[inner]), compact)
    rooms = [inner[group] for group in _cluster(places[inner], pairs, weights)]
    rooms = _without_nooks(rooms, places, walls, compact)
    if compact and len(rooms) == 1:
        return [np.arange(len(objects))]
    return _with_shared(rooms, np.flatnonzero(shared), objects, places)


def could_be_one_room(places: Array) -> bool:
    return len(places) <= MAX_MEMBERS and _span(places) <= MAX_SPAN


def _span(places: Array) -> float:
    # Twice the radius is the same however the scene is turned.
    return 2 * float(np.hypot(*(places - places.mean(axis=0)).T).max())


def _floors(objects: Sequence[SceneObject], places: Array) -> Array:
    """For each place, the room-sized floor that it is over, or -1."""
    floor = np.full(len(places), -1)
    floors = [item for item in objects if item.name == "floor" and min(item.size[:2]) > 1.2]
    for number, item in enumerate(sorted(floors, key=lambda item: item.size[0] * item.size[1])):
        floor[item.distances(places) < 0.2] = number
    return floor


def _affinities(places: Array, walls: Walls, floor: Array, compact: bool) -> tuple[Array, Array]:
    """Pairs of objects, and how strongly each speaks for one room (positive) or for two."""
    count = len(places) if compact else min(NEIGHBOURS, len(places))
    distances, others = KDTree(places).query(places, list(range(1, count + 1)))
    close = np.argwhere(distances < (np.inf if compact else REACH))
    low, high = np.sort([close[:, 0], others[tuple(close.T)]], axis=0)
    first, second = np.divmod(np.unique((low * len(places) + high)[low < high]), len(places))
    apart = np.hypot(*(places[first] - places[second]).T)
    weights = np.ones(len(apart)) if compact else 1 - apart / REACH
    if not compact:
        weights[
            (floor[first] != floor[second]) & (np.minimum(floor[first], floor[second]) >= 0)
        ] = -0.5
    crossed = np.flatnonzero(walls.between(places[first], places[second]))
    clearly = _clearly_parted(places[first[crossed]], places[second[crossed]], walls)
    weights[crossed] = np.where(clearly, -0.5, -0.1)
    return np.column_stack([first, second]), weights.round(6)


def _cluster(places: Array, pairs: Array, weights: Array) -> list[list[int]]:
    """Join groups, the most akin first, while what joins them outweighs what parts them.

    So the few lines of sight through a door lose to the many that the wall cuts.
    """
    groups = {index: [index] for index in range(len(places))}
    links: dict[int, dict[int, float]] = defaultdict(dict)
    for (a, b), weight in zip(pairs.tolist(), weights.tolist(), strict=True):
        links[a][b] = links[b][a] = weight
    queue = [(-w, a, b) for a in links for b, w in links[a].items() if a < b and w > 0]
    heapq.heapify(queue)
    while queue:
        _, a, b = heapq.heappop(queue)
        if a not in groups or b not in groups:
            continue
        joined = groups.pop(a), groups.pop(b)
        members = joined[0] + joined[1]
        if not could_be_one_room(places[members]):
            groups[a], groups[b] = joined
            continue
        new = len(places) + len(links)
        for other in (links[a].keys() | links[b].keys()) & groups.keys():
            weight = links[a].get(other, 0.0) + links[b].get(other, 0.0)
            links[new][other] = links[other][new] = weight
            if weight > 0:
                heapq.heappush(queue, (-weight / (len(members) * len(groups[other])), other, new))
        groups[new], links[new] = members, links[new]
    return list(groups.values())


def _clearly_parted(starts: Array, ends: Array, walls: Walls) -> Array:
    step = (ends - starts) * (ON_WALL / np.hypot(*(ends - starts).T).clip(2 * ON_WALL))[:, None]
    return walls.between(starts + step, ends - step)


def _without_nooks(rooms: list[Array], places: Array, walls: Walls, compact: bool) -> list[Array]:
    """A group joins the larger one beside it, unless a wall clearly shuts it off."""
    rooms = sorted(rooms, key=len, reverse=True)
    for index in range(len(rooms) - 1, 0, -1):
        if len(rooms[index]) >= NOOK and not compact:
            break
        nook, larger = places[rooms[index]], np.concatenate(rooms[:index])
        gaps = KDTree(nook).query(places[larger])[0]
        room_of = np.repeat(np.arange(index), [len(room) for room in rooms[:index]])
        hidden = {}
        for host in np.unique(room_of[gaps <= gaps.min() + 1.0]).tolist():
            starts, ends = np.broadcast_arrays(nook[:, None], places[rooms[host]][None])
            hidden[host] = _clearly_parted(starts.reshape(-1, 2), ends.reshape(-1, 2), walls).mean()
        host = min(hidden, key=hidden.__getitem__)
        fits = compact or (gaps.min() < 2 and len(rooms[host]) + len(nook) <= MAX_MEMBERS)
        if fits and hidden[host] < SHUT_OFF:
            rooms[host] = np.concatenate([rooms[host], rooms.pop(index)])
    return rooms


def _with_shared(
    rooms: list[Array], shared: Array, objects: Sequence[SceneObject], places: Array
) -> list[Array]:
    """Each wall, door or window joins the nearest room, and any that is about as near."""
    inner = np.concatenate(rooms)
    room_of = np.repeat(np.arange(len(rooms)), [len(room) for room in rooms])
    members = [room.tolist() for room in rooms]
    for index in shared:
        distances = objects[index].distances(places[inner])
        for room in np.unique(room_of[distances <= distances.min() + 0.6]):
            members[room].append(index)
    return sorted((np.sort(room) for room in members), key=lambda room: int(room[0]))
