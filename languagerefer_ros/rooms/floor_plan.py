"""A building's rooms as people speak of them: each with a kind, an outline, and perhaps a name."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial import ConvexHull
from scipy.spatial.distance import cdist

from languagerefer_ros.rooms.dining import dining_area
from languagerefer_ros.rooms.division import find_rooms
from languagerefer_ros.rooms.kinds import load_model
from languagerefer_ros.rooms.walls import is_furniture
from languagerefer_ros.rooms.zones import MIN_OBJECTS, without_strays, zones
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import Pose2D, Scene, SceneObject
from languagerefer_ros.scene.places import Room

UNNAMED, DINING_ROOM = "room", "dining room"
_EATEN_IN = ("kitchen", "living room")
NAMED_FROM = 0.5  # the probability from which a room goes by its kind
SAME_KIND = 0.5  # the probability from which two parts are taken to be of one kind
JOINING_GAP = 2.0  # metres between two parts of one kind that are taken for one room
ALCOVE = 1.3  # metres across; so little behind a wall is a shower or a closet, and no second room
MOSTLY_OPEN = 0.5  # the share of lines of sight between them that no wall may cut
ROOM_REACH = 4.0  # metres from its nearest object that a place can still be in a room
SAME_ROOM = 0.6  # metres by which a door or a window may be farther from a second room
MARGIN = 0.25  # metres around an object's centre that an outline takes in at least
_SQUARE = np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)])


class FloorPlan:
    def __init__(self, scene: Scene, weights: str = "") -> None:
        self._objects, self._model = scene.objects, load_model(weights)
        self._places = np.array([item.center[:2] for item in scene.objects]).reshape(-1, 2)
        self._members: list[Array] = []  # each room's furniture
        self.rooms: list[Room] = []
        if scene.objects:
            self.division = find_rooms(scene)
            self._counts = self._model.counts(scene.objects)
            parts = self._joined(self._zones())
            self._members = [rows for rows in parts if self._is_a_room(rows)] or parts
            self.rooms = [self._room(rows) for rows in self._members]
            self._add_loose_objects()
            self._add_dining_areas()
        self._owners = {
            scene.objects[row].id: number
            for number, rows in enumerate(self._members)
            for row in rows
        }
        for taught in scene.rooms:
            self._name(taught)

    def room_at(self, x: float, y: float, z: float | None) -> Room | None:
        number = self._number_at(x, y, z)
        return None if number is None else self.rooms[number]

    def room_around(self, pose: Pose2D | None, z: float | None) -> Room | None:
        return self.room_at(pose.x, pose.y, z) if pose else None

    def room_of(self, item: SceneObject) -> Room | None:
        """Of a door between two rooms, either."""
        if (number := self._owners.get(item.id)) is not None:
            return self.rooms[number]
        return next((room for room in self.rooms if item.id in room.object_ids), None)

    def storeys_up(self, what: Room | SceneObject) -> int:
        """How many storeys above the robot's it is. Negative below."""
        if not self._objects:
            return 0
        storeys = self.division.storeys
        storey = (
            storeys.at(what.center[2]) if isinstance(what, Room) else storeys.numbers([what])[0]
        )
        return int(storey) - self.division.own_storey

    def _zones(self) -> list[Array]:
        found = []
        for members in self.division.members:
            rows = members[[is_furniture(self._objects[row]) for row in members]]
            if len(rows):
                walls = self.division.walls_by_storey[self.division.storey_of[rows[0]]]
                parts = zones(
                    [self._objects[row] for row in rows], self._counts[rows], walls, self._model
                )
                found += [
                    rows[zone][part]
                    for zone in parts
                    for part in without_strays(self._places[rows[zone]], walls)
                ]
        return found

    def _joined(self, parts: list[Array]) -> list[Array]:
        """A screen or a cupboard may have cut one room in two."""
        if not parts:
            return []
        kinds = np.array([self._kinds(rows) for rows in parts])
        is_one = np.triu(kinds @ kinds.T > SAME_KIND, 1)
        for a, b in np.argwhere(is_one).tolist():
            is_one[a, b] = self._adjoin(parts[a], parts[b])
        count, groups = connected_components(is_one, directed=False)
        return [
            np.concatenate([parts[i] for i in np.flatnonzero(groups == g)]) for g in range(count)
        ]

    def _adjoin(self, rows: Array, others: Array) -> bool:
        storey, other_storey = self.division.storey_of[[rows[0], others[0]]]
        distances = cdist(self._places[rows], self._places[others])
        if storey != other_storey or distances.min() > JOINING_GAP:
            return False
        if min(np.ptp(self._places[part], axis=0).max() for part in (rows, others)) < ALCOVE:
            return True
        return self._are_open(rows, others)

    def _are_open(self, rows: Array, others: Array) -> bool:
        """Whether they are near, with no wall between them for the most part."""
        storey, other_storey = self.division.storey_of[[rows[0], others[0]]]
        first, second = np.nonzero(
            cdist(self._places[rows], self._places[others]) < 2 * JOINING_GAP
        )
        if storey != other_storey or not len(first):
            return False
        walls = self.division.walls_by_storey[storey]
        is_cut = walls.between(self._places[rows[first]], self._places[others[second]])
        return bool(is_cut.mean() < MOSTLY_OPEN)

    def _is_a_room(self, rows: Array) -> bool:
        """A stray picture is none, but a lone bed is."""
        return len(rows) >= MIN_OBJECTS or self._kinds(rows).max() >= NAMED_FROM

    def _kinds(self, rows: Array) -> Array:
        return self._model.probabilities(self._counts[rows].sum(axis=0))

    def _room(self, rows: Array) -> Room:
        kinds = dict(zip(self._model.kinds, self._kinds(rows).tolist(), strict=True))
        likeliest = max(kinds, key=kinds.__getitem__)
        points = [self._objects[row].corners for row in rows]
        points += [self._places[row] + MARGIN * _SQUARE for row in rows]
        hull = ConvexHull(np.concatenate(points))
        outline = hull.points[hull.vertices]
        storey = int(self.division.storey_of[rows[0]])
        floor = self.division.storeys.floors[storey]
        x, y = _centroid(outline)
        return Room(
            likeliest if kinds[likeliest] >= NAMED_FROM else UNNAMED,
            (x, y, float(floor)),
            tuple(map(tuple, outline.tolist())),
            kinds,
            frozenset(self._objects[row].id for row in rows),
            named_by_user=False,
        )

    def _add_loose_objects(self) -> None:
        """Each wall, door, window or stray joins the nearest room, and any about as near."""
        if not self._members:
            return
        rows, owners = self._furniture()
        added: list[set[str]] = [set() for _ in self.rooms]
        places, storeys = np.asfortranarray(self._places[rows]), self.division.storey_of[rows]
        for row in np.setdiff1d(np.arange(len(self._objects)), rows).tolist():
            item = self._objects[row]
            is_level = storeys == self.division.storey_of[row]
            distances = np.where(is_level, item.distances(places), np.inf)
            if not is_furniture(item) or distances.min() < JOINING_GAP:
                for owner in set(owners[distances < distances.min() + SAME_ROOM].tolist()):
                    added[owner].add(item.id)
        self.rooms = [
            replace(room, object_ids=room.object_ids | ids)
            for room, ids in zip(self.rooms, added, strict=True)
        ]

    def _add_dining_areas(self) -> None:
        """A table in an open plan is in a dining room, and in the kitchen or living room too."""
        numbered = list(enumerate(zip(self.rooms, self._members, strict=True)))
        dining = [rows for _, (room, rows) in numbered if room.name == DINING_ROOM]
        for number, (room, rows) in numbered:
            if room.name not in _EATEN_IN:
                continue
            beside = [others for others in dining if self._are_open(rows, others)]
            if room.name == "kitchen" and beside:
                tables = {self._objects[row].id for row in np.concatenate(beside)}
                self.rooms[number] = replace(room, object_ids=room.object_ids | tables)
            area = None if dining else dining_area([self._objects[row] for row in rows])
            if area is not None:
                kinds = {DINING_ROOM: NAMED_FROM}
                self.rooms.append(replace(self._room(rows[area]), name=DINING_ROOM, kinds=kinds))

    def _furniture(self) -> tuple[Array, Array]:
        """Its rows in the scene, and the number of each one's room."""
        sizes = [len(rows) for rows in self._members]
        return np.concatenate(self._members), np.repeat(np.arange(len(sizes)), sizes)

    def _number_at(self, x: float, y: float, z: float | None) -> int | None:
        """The room whose furniture is nearest with no wall between, by inverse square distance."""
        if not self._members:
            return None
        storey, here = self.division.storeys.at(z), np.array([x, y])
        rows, owners = self._furniture()
        distances = np.hypot(*(self._places[rows] - here).T)
        near = np.flatnonzero((distances < ROOM_REACH) & (self.division.storey_of[rows] == storey))
        if not len(near):
            return None
        walls = self.division.walls_by_storey[storey]
        near = near[~walls.between(np.tile(here, (len(near), 1)), self._places[rows[near]])]
        votes = np.bincount(owners[near], (distances[near] + 2 * MARGIN) ** -2.0)
        return int(votes.argmax()) if len(near) else None

    def _name(self, taught: Room) -> None:
        """A place that no found room holds, or that has a name already, is a room of its own."""
        number = self._number_at(*taught.center)
        if number is None:
            self.rooms.append(taught)
        elif self.rooms[number].named_by_user:
            self.rooms.append(replace(self.rooms[number], name=taught.name, center=taught.center))
        else:
            self.rooms[number] = replace(self.rooms[number], name=taught.name, named_by_user=True)


def _centroid(polygon: Array) -> Sequence[float]:
    """The mean of the centroids of a fan of triangles, weighted by their areas."""
    first, second = polygon[1:-1] - polygon[0], polygon[2:] - polygon[0]
    areas = first[:, 0] * second[:, 1] - first[:, 1] * second[:, 0]
    return (polygon[0] + np.average((first + second) / 3, axis=0, weights=areas)).tolist()
