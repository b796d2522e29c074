"""Whether goals are free and reachable, by a check that shares no code with the navigator.

Each scan with points becomes a map, turned by 30 degrees: a cell is occupied where a point lies
between 0.1 and 1.2 m above the floor, free within the scan's outline, and unknown outside it. The
robot starts at the freest spot. Every object but walls, floors and ceilings is a target.

The check walks a disc over the map. It calls a target reachable if the disc can get within
`NEAR` of its box, clear of all boxes, with no point of a wall in the line to the box's centre.
"""

import math
from argparse import ArgumentParser
from collections import Counter, deque
from dataclasses import replace

import numpy as np
from scipy.spatial import Delaunay, KDTree

from languagerefer_ros.cli.arguments import DATA
from languagerefer_ros.navigation.goal import UnreachableError, choose_goal
from languagerefer_ros.parameters import NavigatorParameters
from languagerefer_ros.scene.geometry import Array, turned
from languagerefer_ros.scene.objects import Pose2D
from languagerefer_ros.scene.occupancy import OccupancyMap
from languagerefer_ros.training.evaluation import Trial, moved
from languagerefer_ros.training.rooms import Room, load_points, load_rooms
from languagerefer_ros.training.scenes import labelled_scene

RADIUS, CELL, TURN, NEAR = NavigatorParameters.robot_radius, 0.05, math.radians(30), 1.2
STRUCTURE = ("wall", "floor", "ceiling")


class Check:
    """Everything here is in the scan's own frame, where boxes lie along the axes."""

    def __init__(self, room: Room, clouds: dict[int, Array]) -> None:
        self.room, every = room, np.concatenate(list(clouds.values()))
        low = turned(every[:, :2], TURN).min(axis=0) - 0.5
        shape = np.ceil((turned(every[:, :2], TURN).max(axis=0) + 0.5 - low) / CELL).astype(int)
        self.centres = turned((np.moveaxis(np.indices(shape), 0, -1) + 0.5) * CELL + low, -TURN)
        cells = np.where(Delaunay(every[:, :2]).find_simplex(self.centres) >= 0, 0, -1)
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
            "not reachable": np.linalg.norm(self.reached - place, axis=1).min() > 1e-6,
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


def measure(split: str, every: int = 1) -> Counter[str]:
    counts: Counter[str] = Counter()
    scans = [
        (room, clouds)
        for scan, room in load_rooms(DATA, split).items()
        if (clouds := load_points(DATA, scan))
    ]
    for room, clouds in scans[::every]:
        check = Check(room, clouds)
        scene = moved(labelled_scene(room, fronts=True), Trial(DATA, turn=TURN))
        scene = replace(scene, robot=Pose2D(*turned(check.start, TURN)), map=check.map)
        counts["scans"] += 1
        for index in np.flatnonzero(~np.isin(room.classes, STRUCTURE)).tolist():
            reachable = check.is_reachable(index)
            counts.update(["targets"] + ["reachable"] * reachable)
            try:
                goal = choose_goal(scene, scene.objects[index]).pose
            except UnreachableError:
                continue
            counts.update(
                ["goals", *["reachable with a goal"] * reachable, *check.faults(goal, index)]
            )
    return counts


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="test")
    counts = measure(parser.parse_args().split)
    print(dict(counts))
    print(
        f"A goal for {counts['reachable with a goal'] / counts['reachable']:.1%} of the reachable."
    )


if __name__ == "__main__":
    main()
