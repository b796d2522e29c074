"""Whether goals are free and reachable, by a check that shares no code with the navigator.

Each scan with points becomes a map, turned by 30 degrees: a cell is occupied where a point lies
between 0.1 and 1.2 m above the floor, free within the scan's outline, and unknown outside it. The
robot starts at the freest spot. Every object but walls, floors and ceilings is a target.

Each target is asked for four times: with that map; with a young map, of one laser scan from the
start; with no map; and with no map and neither walls nor floor among the objects.

The check walks a disc over the map. It calls a target reachable if the disc can get within
`NEAR` of its box, clear of all boxes, with no point of a wall in the line to the box's centre.
"""

import math
from argparse import ArgumentParser
from collections import Counter, defaultdict, deque
from dataclasses import replace

import numpy as np
from scipy.spatial import Delaunay, KDTree

from languagerefer_ros.cli.arguments import DATA
from languagerefer_ros.navigation.goal import UnreachableError, choose_goal
from languagerefer_ros.parameters import NavigatorParameters
from languagerefer_ros.scene.geometry import Array, turned
from languagerefer_ros.scene.objects import Pose2D, Scene, SceneObject
from languagerefer_ros.scene.occupancy import OccupancyMap
from languagerefer_ros.training.data.rooms import ScannedRoom, load_points, load_rooms
from languagerefer_ros.training.data.scenes import labelled_scene
from languagerefer_ros.training.evaluation import Trial, moved

RADIUS, CELL, TURN, NEAR = NavigatorParameters.robot_radius, 0.05, math.radians(30), 1.2
STRUCTURE = ("wall", "floor", "ceiling")
RAYS, LASER_RANGE = 180, 4.0


class Check:
    """Everything here is in the scan's own frame, where boxes lie along the axes."""

    def __init__(self, room: ScannedRoom, clouds: dict[int, Array]) -> None:
        self.room, every = room, np.concatenate(list(clouds.values()))
        low = turned(every[:, :2], TURN).min(axis=0) - 0.5
        shape = np.ceil((turned(every[:, :2], TURN).max(axis=0) + 0.5 - low) / CELL).astype(int)
        self.centres = turned((np.moveaxis(np.indices(shape), 0, -1) + 0.5) * CELL + low, -TURN)
        self.outline = Delaunay(every[:, :2])
        cells = np.where(self.outline.find_simplex(self.centres) >= 0, 0, -1)
        body = every[(every[:, 2] > room.floor_z + 0.1) & (every[:, 2] < room.floor_z + 1.2)]
        cells[tuple(((turned(body[:, :2], TURN) - low) / CELL).astype(int).T)] = 100
        self.map = OccupancyMap(cells.T.astype(np.int8), CELL, (low[0], low[1], 0.0))
        self.solid = KDTree(self.centres[cells != 0])
        clearance = self.solid.query(self.centres)[0] - CELL / 2
        start = np.unravel_index(clearance.argmax(), clearance.shape)
        self.start = self.centres[start]
        self.reached = self.centres[
            _flood(clearance >= RADIUS - 1e-9, (int(start[0]), int(start[1])))
        ]
        walls = [cloud[:, :2] for index, cloud in clouds.items() if room.classes[index] == "wall"]
        self.walls = KDTree(np.concatenate([np.full((1, 2), 1e6), *walls]))

    def young_map(self) -> OccupancyMap:
        """Known only along each ray, up to the first cell that is not free."""
        angles, steps = np.linspace(0, math.tau, RAYS), np.arange(0, LASER_RANGE, CELL / 2)
        cells = np.full_like(self.map.cells, -1)
        for direction in np.stack([np.cos(angles), np.sin(angles)], axis=1):
            ray = turned(self.start, TURN) + steps[:, None] * direction
            for column, row in ((ray - self.map.origin[:2]) / CELL).astype(int).tolist():
                cells[row, column] = self.map.cells[row, column]
                if cells[row, column] != 0:
                    break
        return replace(self.map, cells=cells)

    def gap(self, places: Array, index: int) -> Array:
        box = self.room.boxes[index]
        return np.linalg.norm((np.abs(places - box[:2]) - box[3:5] / 2).clip(min=0), axis=-1)

    def is_reachable(self, target: int) -> bool:
        gaps = self.gap(self.reached, target)
        places = self.reached[(gaps <= NEAR) & (gaps >= RADIUS + 0.05)]
        for index, (_, _, z, _, _, height) in enumerate(
            self.room.boxes - [0, 0, self.room.floor_z, 0, 0, 0]
        ):
            if (
                self.room.classes[index] not in STRUCTURE
                and z - height / 2 < 1.2
                and z + height / 2 > 0.06
            ):
                places = places[self.gap(places, index) >= RADIUS]
        return not all(self.wall_between(place, target) for place in places[::3])

    def wall_between(self, place: Array, target: int) -> bool:
        line = np.linspace(place, self.room.boxes[target, :2], 80)
        line = line[self.gap(line, target) > 0.2]  # a picture is close to its own wall
        return bool((self.walls.query(line)[0] < 0.03).sum() >= 2)

    def faults(self, goal: Pose2D, target: int) -> list[str]:
        place = turned(np.array([goal.x, goal.y]), -TURN)
        dx, dy = self.room.boxes[target, :2] - place
        tests = {
            "not free": self.solid.query(place)[0] - CELL / 2 < RADIUS - 1e-6,
            "not reachable": np.linalg.norm(self.reached - place, axis=1).min() > CELL * 0.75,
            "outside the scan": self.outline.find_simplex(place) < 0,
            "not facing": math.cos(goal.yaw - TURN - math.atan2(dy, dx)) < 0.99,
            "past wall points": self.wall_between(place, target),
        }
        return [name for name, failed in tests.items() if failed]


def _flood(open_cells: Array, start: tuple[int, int]) -> Array:
    reached, queue = np.zeros_like(open_cells), deque([start])
    while queue:
        i, j = queue.pop()
        if open_cells[i, j] and not reached[i, j]:
            reached[i, j] = True
            queue += [(i + 1, j), (i - 1, j), (i, j + 1), (i, j - 1)]
    return reached


def measure(split: str, every: int = 1) -> dict[str, Counter[str]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    scans = [
        (room, clouds)
        for scan, room in load_rooms(DATA, split).items()
        if (clouds := load_points(DATA, scan))
    ]
    for room, clouds in scans[::every]:
        check = Check(room, clouds)
        scene = moved(labelled_scene(room, fronts=True), Trial(DATA, turn=TURN))
        scene = replace(scene, robot=Pose2D(*turned(check.start, TURN)))
        targets = np.flatnonzero(~np.isin(room.classes, STRUCTURE)).tolist()
        settings = {
            "map": replace(scene, map=check.map),
            "young map": replace(scene, map=check.young_map()),
            "no map": scene,
            "no map, no walls": replace(scene, objects=[scene.objects[i] for i in targets]),
        }
        for index in targets:
            reachable = check.is_reachable(index)
            for name, setting in settings.items():
                counts[name].update(_findings(check, setting, scene.objects[index], reachable))
    return counts


def _findings(check: Check, scene: Scene, target: SceneObject, reachable: bool) -> list[str]:
    findings = ["targets", "reachable"] if reachable else ["targets"]
    try:
        goal = choose_goal(scene, target)
    except UnreachableError:
        return findings
    if reachable:
        findings.append("reachable with a goal")
    kind = "goals said to be unmapped" if goal.crosses_unknown else "goals"
    faults = check.faults(goal.pose, int(target.id))
    return [*findings, kind, *(f"{kind}: {fault}" for fault in faults)]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="test")
    for name, counts in measure(parser.parse_args().split).items():
        share = counts["reachable with a goal"] / counts["reachable"]
        print(f"{name}: a goal for {share:.1%} of the reachable")
        for finding, count in sorted(counts.items()):
            print(f"  {count:5} {finding}")


if __name__ == "__main__":
    main()
