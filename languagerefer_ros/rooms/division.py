"""A building's objects, grouped into rooms: the models were trained on one room at a time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from languagerefer_ros.rooms.storeys import Storeys
from languagerefer_ros.rooms.walls import Walls, is_in_wall, steps_off_wall
from languagerefer_ros.scene.footprints import Footprints
from languagerefer_ros.scene.geometry import Array, lengths_of
from languagerefer_ros.scene.objects import Scene, SceneObject
from languagerefer_ros.scene.occupancy import OccupancyMap

MAX_MEMBERS = 140  # the fullest scanned room has 132 objects
MAX_SPAN = 18.0  # metres across the largest
REACH = 7.0  # objects farther apart say nothing about each other
MAP_MARGIN = 4.0  # metres of the map around the objects, in which walls are looked for
NEIGHBOURS = 48
SHUT_OFF = 0.75  # the share of lines of sight that a wall cuts between two rooms
ABOUT_AS_NEAR = 0.6  # metres
NOOK = 12  # a group of fewer objects may be just a corner of a room
NOOK_REACH = 2.0  # metres from a larger group, within which it may be that one's corner
HOST_MARGIN = 1.0  # metres farther than the nearest group that another may be, and take it in


@dataclass(frozen=True)
class Division:
    members: list[Array]  # each room's rows in the scene; a wall, door or window may be in several
    storeys: Storeys
    storey_of: Array  # for each object
    own_storey: int  # the robot's, which is the one that the map shows
    walls_by_storey: dict[int, Walls]

    @property
    def walls(self) -> Walls:
        return self.walls_by_storey[self.own_storey]


def find_rooms(scene: Scene) -> Division:
    """The rooms of a scene that has objects, by its storeys, its walls and its map."""
    return _division(tuple(scene.objects), scene.map, scene.floor_z)


@lru_cache(1)  # the reference model and the floor plan both need a new scene's
def _division(
    every: tuple[SceneObject, ...], whole_map: OccupancyMap | None, floor_z: float | None
) -> Division:
    storeys = Storeys.of(every)
    storey_of, own = storeys.numbers(every), storeys.at(floor_z)
    members, walls = [], {own: Walls([], None)}
    for storey in np.unique(storey_of).tolist():
        rows = np.flatnonzero(storey_of == storey)
        objects = [every[row] for row in rows.tolist()]
        places = np.array([item.center[:2] for item in objects])
        grid = whole_map.around(places, MAP_MARGIN) if whole_map and storey == own else None
        walls[storey] = Walls(objects, grid)
        members += [rows[room] for room in _members(objects, walls[storey])]
    return Division(members, storeys, storey_of, own, walls)


def _members(objects: Sequence[SceneObject], walls: Walls) -> list[Array]:
    places = np.array([item.center[:2] for item in objects])
    shared = np.array([is_in_wall(item) for item in objects])
    compact = could_be_one_room(places)
    if (~shared).sum() < max(2, len(objects) / 4):
        shared[:] = False
    if len(objects) == 1:
        return [np.arange(1)]
    inner = np.flatnonzero(~shared)
    pairs, weights = _affinities(places[inner], walls, _floors(objects, places[inner]), compact)
    if compact and (weights > 0).all():  # no wall parts anything
        return [np.arange(len(objects))]
    rooms = [inner[group] for group in _cluster(places[inner], pairs, weights)]
    rooms = _without_nooks(rooms, places, walls, compact)
    if compact and len(rooms) == 1:
        return [np.arange(len(objects))]
    return _with_shared(rooms, np.flatnonzero(shared), objects, places)


def could_be_one_room(places: Array) -> bool:
    return bool(_fit_in_a_room(places, np.zeros(len(places), int))[0])


def _fit_in_a_room(places: Array, groups: Array) -> Array:
    """For each group's number. Twice its radius is the same however the scene is turned."""
    counts = np.bincount(groups)
    x, y = (axis - np.bincount(groups, axis)[groups] / counts[groups] for axis in places.T)
    outliers = np.bincount(groups, 2 * np.hypot(x, y) > MAX_SPAN)
    return (counts <= MAX_MEMBERS) & (outliers == 0)


def _floors(objects: Sequence[SceneObject], places: Array) -> Array:
    """For each place, the room-sized floor that it is over, or -1."""
    floor = np.full(len(places), -1)
    floors = [item for item in objects if item.name == "floor" and min(item.size[:2]) > 1.2]
    floors.sort(key=lambda item: item.size[0] * item.size[1])
    numbers, rows, _ = Footprints(floors).near(places, 0.2)
    np.maximum.at(floor, rows, numbers)
    return floor


def _affinities(places: Array, walls: Walls, floor: Array, compact: bool) -> tuple[Array, Array]:
    """Pairs of objects (2 x N), and how strongly each speaks for one room (positive) or for two."""
    count = len(places) if compact else min(NEIGHBOURS, len(places))
    first, second = _neighbours(places, count, np.inf if compact else REACH)
    starts, ends = places.take(first, 0), places.take(second, 0)
    apart = lengths_of(ends - starts)
    weights = 1 - apart / (1000 if compact else REACH)  # in a small scene it only breaks ties
    if not compact:
        weights[
            (floor[first] != floor[second]) & (np.minimum(floor[first], floor[second]) >= 0)
        ] = -0.5
    crossed = np.flatnonzero(walls.between(starts, ends))
    clearly = _clearly_parted(starts.take(crossed, 0), ends.take(crossed, 0), walls)
    weights[crossed] = np.where(clearly, -0.5, -0.1)
    return np.array([first, second]), weights.round(6)


def _neighbours(places: Array, count: int, reach: float) -> tuple[Array, Array]:
    """Each pair once, in order, of which one is among the other's `count` nearest within reach."""
    distances, others = (part.ravel() for part in KDTree(places).query(places, count))
    own = np.repeat(np.arange(len(places)), count)
    low, high = np.minimum(own, others), np.maximum(own, others)
    keys = np.sort((low * len(places) + high)[(low < high) & (distances < reach)])
    is_new = np.diff(keys, prepend=-1) > 0  # np.unique takes several times as long
    return np.divmod(keys[is_new], len(places))


def _cluster(places: Array, pairs: Array, weights: Array) -> list[Array]:
    """Join groups that are each other's most akin, while what joins them outweighs what parts them.

    So the few lines of sight through a door lose to the many that the wall cuts.
    """
    count = len(places)
    groups = np.arange(count)  # each goes by the number of its first object
    while (drawn := np.flatnonzero(weights > 0)).size:
        sizes, links = np.bincount(groups), pairs[:, drawn]
        kinship = (weights[drawn] / (sizes[links[0]] * sizes[links[1]])).round(6)
        rank = np.rint(kinship * 1e6).astype(np.int64) * len(weights) + drawn  # no two are equal
        best = np.zeros(count, np.int64)
        np.maximum.at(best, links.ravel(), np.tile(rank, 2))
        mutual = drawn[(best[links[0]] == rank) & (best[links[1]] == rank)]
        low, high = pairs[:, mutual]
        renamed = np.arange(count)
        renamed[high] = low
        too_large = ~_fit_in_a_room(places, renamed[groups])[low]
        renamed[high[too_large]], weights[mutual[too_large]] = high[too_large], -np.inf
        groups, (low, high) = renamed[groups], renamed[pairs]
        keys = (np.minimum(low, high) * count + np.maximum(low, high))[low != high]
        keys, link = np.unique(keys, return_inverse=True)
        pairs, weights = np.array(np.divmod(keys, count)), np.bincount(link, weights[low != high])
    return [np.flatnonzero(groups == group) for group in np.unique(groups)]


def _clearly_parted(starts: Array, ends: Array, walls: Walls) -> Array:
    step = steps_off_wall(starts, ends)
    return walls.between(starts + step, ends - step)


def _without_nooks(rooms: list[Array], places: Array, walls: Walls, compact: bool) -> list[Array]:
    """A group joins the larger one beside it, unless a wall clearly shuts it off."""
    rooms = sorted(rooms, key=len, reverse=True)
    room_of = np.full(len(places), len(rooms))
    for number, rows in enumerate(rooms):
        room_of[rows] = number
    for index in range(len(rooms) - 1, 0, -1):
        if len(rooms[index]) >= NOOK and not compact:
            break
        nook = places[rooms[index]]
        gaps = np.where(room_of < index, cdist(nook, places).min(axis=0), np.inf)
        if gaps.min() >= NOOK_REACH and not compact:
            continue
        hosts = sorted(set(room_of[gaps <= gaps.min() + HOST_MARGIN].tolist()))
        hidden = _hidden_shares(nook, [places[rooms[host]] for host in hosts], walls)
        host = hosts[hidden.argmin()]
        fits = compact or len(rooms[host]) + len(nook) <= MAX_MEMBERS
        if fits and hidden.min() < SHUT_OFF:
            room_of[rooms[index]] = host
            rooms[host] = np.concatenate([rooms[host], rooms.pop(index)])
    return rooms


def _hidden_shares(nook: Array, rooms: Sequence[Array], walls: Walls) -> Array:
    """For each room's places, the share of the lines from the nook's that a wall clearly cuts."""
    ends, sizes = np.concatenate(rooms), [len(room) for room in rooms]
    is_cut = _clearly_parted(np.tile(nook, (len(ends), 1)), ends.repeat(len(nook), 0), walls)
    lines = np.array(sizes) * len(nook)
    return np.bincount(np.arange(len(rooms)).repeat(lines), is_cut) / lines


def _with_shared(
    rooms: list[Array], shared: Array, objects: Sequence[SceneObject], places: Array
) -> list[Array]:
    """Each wall, door or window joins the nearest room, and any that is about as near."""
    inner = np.concatenate(rooms)
    room_of = np.repeat(np.arange(len(rooms)), [len(room) for room in rooms])
    footprints = Footprints([objects[index] for index in shared])
    to_centres = KDTree(places[inner]).query(places[shared])[0]
    numbers, rows, distances = footprints.near(places[inner], to_centres + ABOUT_AS_NEAR)
    least = np.full(len(shared), np.inf)
    np.minimum.at(least, numbers, distances)
    joins = distances <= least[numbers] + ABOUT_AS_NEAR
    guests, hosts = shared[numbers[joins]], room_of[rows[joins]]
    members = (np.union1d(room, guests[hosts == number]) for number, room in enumerate(rooms))
    return sorted(members, key=lambda room: int(room[0]))
