"""Whole homes with known rooms: a scanned house, and homes put together from scanned rooms."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import ndimage

from languagerefer_ros import Pose2D, Scene, SceneObject
from languagerefer_ros.cli.arguments import DATA
from languagerefer_ros.navigation.space import clearances, drawn, obstacles
from languagerefer_ros.rooms.walls import DOORS, is_furniture
from languagerefer_ros.scene.geometry import turned
from languagerefer_ros.scene.occupancy import LETHAL, OccupancyMap
from languagerefer_ros.scene.room_frame import RoomFrame, footprint
from languagerefer_ros.training.data.rooms import load_rooms
from languagerefer_ros.training.data.scenes import labelled_scene
from languagerefer_ros.training.rooms.kinds import scan_kinds

PLANS = (
    ("living room", "kitchen", "bedroom", "bathroom"),
    ("bedroom", "bathroom", "office", "kitchen", "living room"),
    ("kitchen", "bedroom", "living room", "bedroom", "bathroom", "office"),
)
WALL, DOOR, DOOR_DEPTH, CORRIDOR = 0.1, 1.0, 0.6, 1.5  # metres
ROBOT_HEIGHT, ROBOT_ROOM = 1.2, 0.3
_SPOKEN = {"livingroom": "living room", "familyroom": "living room", "corridor": "hallway"}
_SPOKEN |= {"toilet": "bathroom"}


@dataclass(frozen=True)
class Region:
    kind: str
    box: SceneObject
    object_ids: frozenset[str]


@dataclass(frozen=True)
class Home:
    name: str
    scene: Scene  # with a map, and the robot's floor
    regions: list[Region]  # of the robot's storey
    starts: dict[Region, Pose2D]  # the free place nearest to its middle, if it has one
    corridor: tuple[float, float] | None = None  # a place in it


def house(name: str) -> Iterator[Home]:
    """Each storey of `matterport` or `loft`. The map is drawn from the boxes that the robot could
    hit and from thin walls; a wall's box is left open at doors."""
    table = pd.read_csv(DATA / f"homes/{name}_objects.csv")
    things = [_box(row, "object", row.raw_label) for row in table.itertuples()]
    regions = []
    for row in pd.read_csv(DATA / f"homes/{name}_regions.csv").itertuples():
        ids = frozenset(map(str, table.object_id[table.region_id == row.region_id]))
        kind = _SPOKEN.get(row.region_label, row.region_label)
        regions.append(Region(kind, _box(row, "region", kind), ids))
    levels = {round(region.box.center[2] / 3.3) for region in regions}
    for level in sorted(levels):
        own = [region for region in regions if round(region.box.center[2] / 3.3) == level]
        floor_z = float(np.median([region.box.bottom for region in own]))
        solids = obstacles(things, floor_z + 0.1, ROBOT_HEIGHT)
        doors = [item for item in solids if "door" in item.name]
        grid = _map([item for item in solids if item not in doors], doors)
        scene = Scene(things, floor_z=floor_z, map=grid)
        yield Home(f"{name} {level}", scene, own, _starts(grid, own))


def assembled(split: str, count: int) -> Iterator[Home]:
    """Scanned rooms on both sides of a corridor, wall to wall, and turned in the map.

    Each room is turned so that its own door opens on the corridor. The objects are the scans', with
    whatever pieces of wall they have; only the map shows the whole walls.
    """
    rng, rooms, kinds = np.random.default_rng(0), load_rooms(DATA, split), scan_kinds(DATA, split)
    for number in range(count):
        plan, yaw = PLANS[number % len(PLANS)], rng.uniform(-np.pi, np.pi)
        things, walls, doors, regions, ends = [], [], [], [], [0.0, 0.0]
        for place, kind in enumerate(plan):
            scans = rng.permutation([scan for scan in kinds if kinds[scan] == kind])
            modules = (_module(labelled_scene(rooms[scan], fronts=True)) for scan in scans)
            module = next(filter(None, modules), None)
            if module is None:
                continue
            side, outer = place % 2, module.size + WALL
            middle = np.array([ends[side] + outer[0] / 2, (CORRIDOR + outer[1]) / 2])
            ends[side] += outer[0]
            # The other side's rooms are turned half round, and so run the other way.
            shift, turn = (*(middle * ((-1, 1) if side else (1, 1))), 0), yaw + side * np.pi
            own = [_placed(replace(o, id=f"{place}/{o.id}"), shift, turn) for o in module.objects]
            box = _placed(
                SceneObject(kind, (0, 0, 1.2), (module.size[0], module.size[1], 2.4)), shift, turn
            )
            regions.append(Region(kind, box, frozenset(item.id for item in own)))
            things += own
            walls += [_placed(wall, shift, turn) for wall in _walls_around(np.zeros(2), outer)]
            doors.append(_placed(module.doorway, shift, turn))
        corridor = _walls_around(np.array([max(ends) / 2, 0]), np.array([max(ends), CORRIDOR]))
        walls += [_placed(wall, (0, 0, 0), yaw) for wall in corridor]
        grid = _map([*walls, *_furniture(things)], doors)
        scene = Scene(things, floor_z=0.0, map=grid)
        x, y = turned(np.array([max(ends) / 2, 0]), yaw)
        yield Home(f"home {number}", scene, regions, _starts(grid, regions), (x, y))


@dataclass(frozen=True)
class _Module:
    """A room about the origin, with its floor at zero and its door towards -y."""

    objects: list[SceneObject]
    size: np.ndarray
    doorway: SceneObject


def _module(scan: Scene) -> _Module | None:
    """None unless a robot can come in through one of its doors."""
    frame = RoomFrame(0.0, (0.0, 0.0, 0.0))
    boxes = frame.boxes(scan.objects)
    centre, size = footprint(boxes)
    shift = (*-centre, -np.quantile([item.bottom for item in scan.objects], 0.1))
    for quarter in range(4):
        objects = [_placed(item, shift, quarter * np.pi / 2) for item in scan.objects]
        turned_size = size[::-1] if quarter % 2 else size
        edge = -turned_size[1] / 2
        for door in (o for o in objects if o.name in DOORS and o.center[1] < edge + DOOR_DEPTH):
            doorway = SceneObject("doorway", (door.center[0], edge, 1), (DOOR, 3 * WALL, 2))
            grid = _map([*_walls_around(np.zeros(2), turned_size), *_furniture(objects)], [doorway])
            parts, _ = ndimage.label(clearances(grid) > ROBOT_ROOM)
            free = grid.places(np.argwhere(parts > 0))
            inside = free[(np.abs(free) < turned_size / 2).all(axis=1)]
            outside = grid.at(parts, np.array([door.center[0], edge - 0.5]))
            if len(inside) and outside and np.mean(grid.at(parts, inside) == outside) > 0.5:
                return _Module(objects, turned_size, doorway)
    return None


def _furniture(objects: list[SceneObject]) -> list[SceneObject]:
    """Doors are taken to be open."""
    return obstacles(list(filter(is_furniture, objects)), 0.0, ROBOT_HEIGHT)


def _box(row: object, prefix: str, label: str) -> SceneObject:
    def value(name: str) -> float:
        return float(getattr(row, f"{prefix}_bbox_{name}"))

    center = value("cx"), value("cy"), value("cz")
    size = value("xlength"), value("ylength"), value("zlength")
    return SceneObject(str(getattr(row, f"{prefix}_id")), center, size, value("heading"), label)


def _placed(item: SceneObject, shift: object, yaw: float) -> SceneObject:
    center = turned(np.add(item.center, np.asarray(shift)), yaw)
    front = None if item.front_yaw is None else item.front_yaw + yaw
    return replace(item, center=tuple(center), yaw=item.yaw + yaw, front_yaw=front)


def _walls_around(middle: np.ndarray, size: np.ndarray) -> list[SceneObject]:
    (x, y), (length, width) = middle, size
    along = [((x, y + side * width / 2, 1.2), (length, WALL, 2.4)) for side in (1, -1)]
    across = [((x + side * length / 2, y, 1.2), (WALL, width, 2.4)) for side in (1, -1)]
    return [SceneObject("wall", center, extent, label="wall") for center, extent in along + across]


def _map(solids: list[SceneObject], doors: list[SceneObject]) -> OccupancyMap:
    corners = np.concatenate([item.corners for item in solids])
    grid = drawn(solids, corners, 1.0, 0.0)
    is_open = drawn(doors, corners, 1.0, 0.0).cells == LETHAL
    return replace(grid, cells=np.where(is_open, 0, grid.cells).astype(np.int8))


def _starts(grid: OccupancyMap, regions: list[Region]) -> dict[Region, Pose2D]:
    parts, _ = ndimage.label(clearances(grid) > ROBOT_ROOM)
    free = grid.places(np.argwhere(parts > 0))
    starts = {}
    for region in regions:
        inside = free[region.box.distances(free) == 0]
        if len(inside):
            numbers = grid.at(parts, inside)
            inside = inside[numbers == np.bincount(numbers).argmax()]
            starts[region] = Pose2D(*inside[np.hypot(*(inside - region.box.center[:2]).T).argmin()])
    return starts
