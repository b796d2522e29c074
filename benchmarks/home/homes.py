"""Whole homes with known rooms: a scanned house, and homes put together from scanned rooms."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from languagerefer_ros import Pose2D, Scene, SceneObject
from languagerefer_ros.cli.arguments import DATA
from languagerefer_ros.navigation.space import clearances, drawn, obstacles
from languagerefer_ros.scene.geometry import turned
from languagerefer_ros.scene.objects import STRUCTURE_LABELS
from languagerefer_ros.scene.occupancy import LETHAL, OccupancyMap
from languagerefer_ros.scene.room_frame import footprint
from languagerefer_ros.training.data.rooms import load_rooms
from languagerefer_ros.training.data.scenes import labelled_scene
from languagerefer_ros.training.rooms.kinds import scan_kinds

PLANS = (
    ("living room", "kitchen", "bedroom", "bathroom"),
    ("bedroom", "bathroom", "office", "kitchen", "living room"),
    ("kitchen", "bedroom", "living room", "bedroom", "bathroom", "office"),
)
WALL, DOOR, CORRIDOR = 0.1, 1.0, 1.5  # metres
ROBOT_HEIGHT, ROBOT_ROOM = 1.2, 0.35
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

    The objects are the scans' own, with whatever pieces of wall they have. Only the map shows the
    whole walls, with a doorway to the corridor.
    """
    rng, rooms = np.random.default_rng(0), load_rooms(DATA, split)
    kinds = scan_kinds(DATA, split)
    for number in range(count):
        plan, yaw = PLANS[number % len(PLANS)], rng.uniform(-np.pi, np.pi)
        things, walls, doors, regions, ends = [], [], [], [], [0.0, 0.0]
        for place, kind in enumerate(plan):
            scan = rng.choice([scan for scan in kinds if kinds[scan] == kind and scan in rooms])
            centre, size = footprint(rooms[scan].boxes)
            side, outer = (1, -1)[place % 2], size + WALL
            middle = np.array([ends[place % 2] + outer[0] / 2, side * (CORRIDOR + outer[1]) / 2])
            ends[place % 2] += outer[0]
            floor = np.quantile(rooms[scan].boxes[:, 2] - rooms[scan].boxes[:, 5] / 2, 0.1)
            own = [
                _placed(replace(item, id=f"{place}/{item.id}"), [*(middle - centre), -floor], yaw)
                for item in labelled_scene(rooms[scan], fronts=True).objects
            ]
            things += own
            box = SceneObject(kind, (*middle, 1.2), (*size, 2.4))
            regions.append(Region(kind, _placed(box, (0, 0, 0), yaw), frozenset(o.id for o in own)))
            walls += _walls_around(middle, outer)
            doors.append(SceneObject("door", (middle[0], side * CORRIDOR / 2, 1), (DOOR, 0.6, 2)))
        walls += _walls_around(np.array([max(ends) / 2, 0]), np.array([max(ends), CORRIDOR]))
        walls, doors = ([_placed(o, (0, 0, 0), yaw) for o in part] for part in (walls, doors))
        furniture = [item for item in things if item.name not in STRUCTURE_LABELS]
        grid = _map([*walls, *obstacles(furniture, 0.0, ROBOT_HEIGHT)], doors)
        scene = Scene(things, floor_z=0.0, map=grid)
        yield Home(f"home {number}", scene, regions, _starts(grid, regions))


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
    free = grid.places(np.argwhere(clearances(grid) > ROBOT_ROOM))
    starts = {}
    for region in regions:
        inside = free[region.box.distances(free) == 0]
        if len(inside):
            starts[region] = Pose2D(*inside[np.hypot(*(inside - region.box.center[:2]).T).argmin()])
    return starts
