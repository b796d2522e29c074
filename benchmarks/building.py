"""Grounding in a building: 60 real rooms, packed side by side, turned and far from the origin."""

import time
from argparse import ArgumentParser
from collections import defaultdict
from dataclasses import replace

import numpy as np

from languagerefer_ros import Grounder, Pose2D, Scene
from languagerefer_ros.cli.arguments import DATA
from languagerefer_ros.language.names import covered
from languagerefer_ros.scene.geometry import turned
from languagerefer_ros.scene.room_frame import footprint
from languagerefer_ros.training.data.references import load_nr3d
from languagerefer_ros.training.data.rooms import ScannedRoom, load_rooms
from languagerefer_ros.training.data.scenes import labelled_scene
from languagerefer_ros.training.evaluation import Trial, moved

ROOMS, ROW_LENGTH, GAP, TURN = 60, 50.0, 0.3, 0.5


def packed(rooms: dict[str, ScannedRoom]) -> dict[str, Scene]:
    """Each room in its place, with the robot in its middle. An id is the scan and the object."""
    scenes, x, y, row_depth = {}, 0.0, 0.0, 0.0
    for scan, room in rooms.items():
        centre, size = footprint(room.boxes)
        if x + size[0] > ROW_LENGTH:
            x, y, row_depth = 0.0, y + row_depth + GAP, 0.0
        middle = np.array([x, y]) + size / 2 + 500
        dx, dy = turned(middle - centre, TURN)
        scene = moved(labelled_scene(room), Trial(DATA, turn=TURN, shift=(dx, dy, 0.0)))
        objects = [replace(item, id=f"{scan}/{item.id}") for item in scene.objects]
        scenes[scan] = Scene(objects, Pose2D(*turned(middle, TURN)))
        x, row_depth = x + size[0] + GAP, max(row_depth, size[1])
    return scenes


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="test")
    parser.add_argument("--sentences", type=int, default=4, help="a room")
    args = parser.parse_args()
    references, rooms = load_nr3d(DATA, args.split), load_rooms(DATA, args.split)
    scans = sorted({reference.scan for reference in references})[:ROOMS]
    scenes = packed({scan: rooms[scan] for scan in scans})
    building = Scene([item for scene in scenes.values() for item in scene.objects])
    asked = [
        r for scan in scans for r in [r for r in references if r.scan == scan][: args.sentences]
    ]
    grounder, hits, seconds = Grounder.load(), defaultdict(list), []

    def best(scene: Scene, scan: str, text: str) -> str:
        return (
            grounder.ground(replace(scene, robot=scenes[scan].robot), text).candidates[0].object.id
        )

    for r in asked:
        hits["Nr3D, each room alone"].append(
            best(scenes[r.scan], r.scan, r.text) == f"{r.scan}/{r.targets[0]}"
        )
    for r in asked:
        start = time.perf_counter()
        found = best(building, r.scan, r.text)
        seconds.append(time.perf_counter() - start)
        hits["Nr3D, in the building"].append(found == f"{r.scan}/{r.targets[0]}")
        hits["Nr3D, an answer in the robot's room"].append(found.startswith(r.scan))
    for scan in scans:
        if covered("trash can", rooms[scan].labels).any():
            hits['"the trash can" is the room\'s own'].append(
                best(building, scan, "the trash can").startswith(scan)
            )
    print(f"{len(scans)} rooms, {len(building.objects):,} objects")
    print(f"first sentence {seconds[0]:.2f} s, later ones {np.median(seconds):.2f} s")
    for name, values in hits.items():
        print(f"{name:<40}{np.mean(values):6.1%}  of {len(values)}")


if __name__ == "__main__":
    main()
