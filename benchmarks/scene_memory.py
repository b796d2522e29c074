"""How many objects scene memory splits or merges: in `bedroom_drive`, and on simulated drives.

Each remembered object stands for the true object that most of its points belong to. A true object
that was detected in three frames or more is split if several stand for it, and merged or lost if
none does.
"""

import math
from argparse import ArgumentParser
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import yaml
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from languagerefer_ros.cli.arguments import DATA
from languagerefer_ros.memory.scene_memory import SceneMemory
from languagerefer_ros.messages.basics import stamp_and_frame
from languagerefer_ros.messages.clouds import read_cloud
from languagerefer_ros.messages.transforms import TransformBuffer
from languagerefer_ros.replay.bag import Record, read_bag
from languagerefer_ros.replay.player import Player
from languagerefer_ros.scene import rigid
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.simulation import point_camera
from languagerefer_ros.training.data.references import load_nr3d
from languagerefer_ros.training.data.rooms import load_points, load_rooms
from languagerefer_ros.training.data.scenes import unlabelled_scene

DRIVES = ("exact", "drift", "jitter", "jump", "hidden jump")
_RED = 3  # the column of a point that simulated drives use for its true object


def tally(remembered: list[int], detected: Counter[int]) -> Counter[str]:
    copies = [remembered.count(index) for index, frames in detected.items() if frames >= 3]
    return Counter(
        {
            "objects": len(copies),
            "split": sum(n > 1 for n in copies),
            "merged or lost": copies.count(0),
        }
    )


def bedroom_drive() -> Counter[str]:
    bag = DATA / "bags/bedroom_drive"
    points, owners = _scan_in_map(bag)
    tree = KDTree(points)

    def owner(cloud: Array) -> int:
        return int(np.bincount(owners[tree.query(cloud[:, :3])[1]]).argmax())

    transforms = TransformBuffer()
    clouds: list[Record] = []
    detected: Counter[int] = Counter()
    for record in read_bag(bag):
        if record.input.startswith("tf"):
            transforms.add(record.message, static=record.input == "tf_static")
        while clouds and record.time > clouds[0].time + 0.3:
            message = clouds.pop(0).message
            (stamp, frame), cloud = stamp_and_frame(message, "cloud"), read_cloud(message)
            placed = rigid.apply(transforms.lookup("map", frame, stamp), cloud.points)
            numbers = set(np.unique(cloud.instances if cloud.instances is not None else 0)) - {0}
            detected.update({owner(placed[cloud.instances == number]) for number in numbers})
        clouds += [record] * (record.input == "segmented_cloud")
    player = Player()
    player.watch(read_bag(bag))
    return tally(
        [owner(track.body.cloud) for track in player.perception.memory.tracks.values()], detected
    )


def _scan_in_map(bag: Path) -> tuple[Array, Array]:
    """The bag's scan, found by its sentences and placed by their targets' expected centres."""
    expected = {
        c["text"]: c["center"]
        for c in yaml.safe_load((bag / "expected.yaml").read_bytes())["commands"]
    }
    said = [reference for reference in load_nr3d(DATA, "dev") if reference.text in expected]
    scan = Counter(reference.scan for reference in said).most_common(1)[0][0]
    boxes = load_rooms(DATA, "dev")[scan].boxes
    source, target = np.array(
        [(boxes[r.targets[0], :3], expected[r.text]) for r in said if r.scan == scan]
    ).transpose(1, 0, 2)
    turn, _ = Rotation.align_vectors(target - target.mean(0), source - source.mean(0))
    clouds = load_points(DATA, scan)
    points = turn.apply(np.concatenate(list(clouds.values())) - source.mean(0)) + target.mean(0)
    return points, np.repeat(list(clouds), [len(cloud) for cloud in clouds.values()])


def simulated(split: str, drive: str) -> Counter[str]:
    """Two turns on the spot, a metre apart, in each scan with points. No ids, no labels."""
    total: Counter[str] = Counter()
    for scan, room in load_rooms(DATA, split).items():
        objects = [
            # A colour's fraction is lost on the product, and tells us whose point it is.
            replace(
                item,
                points=np.hstack(
                    [
                        item.points,
                        np.tile(
                            np.add(item.color, [int(item.id) / 1000, 0, 0]), (len(item.points), 1)
                        ),
                    ]
                ),
            )
            for item in unlabelled_scene(DATA, scan, room).objects
            if item.points is not None and item.color is not None
        ]
        if not objects:
            continue
        rng, memory = np.random.default_rng(0), SceneMemory(5000)
        detected: Counter[int] = Counter()
        for step in range(28):
            place = np.array([0.3, 0.4]) * (1 if step < 14 else -1)
            base = rigid.planar(place[0], place[1], step * math.tau / 13)
            error = _error(drive, step, rng)
            view, shown = point_camera.view(objects, base, step * 0.5, error)
            memory.add(replace(view, odometry=error if drive in ("drift", "jump") else None))
            detected.update(map(int, shown))
        reds = [
            track.body.points[:, _RED]
            for track in memory.tracks.values()
            if track.body.points is not None
        ]
        total += tally(
            [int(np.bincount(np.rint(red % 1 * 1000).astype(int)).argmax()) for red in reds],
            detected,
        )
    return total


def _error(drive: str, step: int, rng: np.random.Generator) -> Array:
    if drive == "drift":
        return rigid.planar(0.07 * step / 27, 0.07 * step / 27, math.radians(3) * step / 27)
    if drive == "jitter":
        return rigid.planar(
            rng.uniform(-0.05, 0.05), rng.uniform(-0.05, 0.05), math.radians(rng.uniform(-1.5, 1.5))
        )
    return rigid.planar(0.3, -0.4) if "jump" in drive and step >= 17 else np.eye(4)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="test")
    parser.add_argument("drives", nargs="*", default=("bedroom_drive", *DRIVES))
    args = parser.parse_args()
    for drive in args.drives:
        counts = bedroom_drive() if drive == "bedroom_drive" else simulated(args.split, drive)
        share = (counts["split"] + counts["merged or lost"]) / counts["objects"]
        print(f"{drive:<14} {dict(counts)}: {share:.1%}", flush=True)


if __name__ == "__main__":
    main()
