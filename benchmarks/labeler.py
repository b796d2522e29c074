"""The labeler on the objects that have points, under the conditions that a robot meets."""

import math
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from scipy.spatial import KDTree

from languagerefer_ros.cli.arguments import DATA
from languagerefer_ros.labeling.labeler import Labeler, likeliest_fronts
from languagerefer_ros.memory.scene_memory import SceneMemory
from languagerefer_ros.memory.sighting import Body, Box, Sighting, View
from languagerefer_ros.scene import rigid
from languagerefer_ros.scene.geometry import Array, evenly, wrap
from languagerefer_ros.scene.objects import Scene, SceneObject
from languagerefer_ros.scene.room_frame import RoomFrame, room_heading
from languagerefer_ros.simulation import point_camera
from languagerefer_ros.training.data.rooms import ScannedRoom, load_rooms
from languagerefer_ros.training.data.scenes import unlabelled_scene
from languagerefer_ros.training.evaluation import Trial, moved

VIEWS = 8  # of a turn on the spot
BLEED = 0.05  # the most of an object's points that may be its neighbours'

Hits = Iterator[tuple[str, bool]]  # a condition, and whether one object was right under it


def whole_scans(
    labeler: Labeler, scene: Scene, room: ScannedRoom, rng: np.random.Generator
) -> Hits:
    def each(change: Callable[[SceneObject], SceneObject]) -> Scene:
        return replace(scene, objects=[change(item) for item in scene.objects])

    def along_the_map(item: SceneObject) -> SceneObject:
        return (
            item if item.points is None else _fitted(item.id, Body.measured(item.points), 0.0, item)
        )

    turned = moved(scene, Trial(DATA, turn=rng.uniform(0, math.tau)))
    conditions = {
        "whole scan": scene,
        "any heading": turned,
        "any heading, boxes along the map": replace(
            turned, objects=list(map(along_the_map, turned.objects))
        ),
        "no colour": each(lambda item: replace(item, color=None)),
        "100 points": each(
            lambda o: o if o.points is None else replace(o, points=evenly(o.points, 100))
        ),
    }
    rows = [row for row, item in enumerate(scene.objects) if item.points is not None]
    for name, varied in conditions.items():
        labelled = labeler.label(varied).objects
        yield from ((name, labelled[row].label == room.classes[row]) for row in rows)
    frame = RoomFrame.of(scene.objects)
    with torch.no_grad():
        shape, context, has_points = labeler.evidence(scene.objects, frame)
        fronts = labeler.fusion(shape, context, has_points)[1].softmax(-1).numpy()
    for row in rows:
        for name, (logits, _) in (("PointNet++ alone", shape), ("context alone", context)):
            yield name, labeler.classes[int(logits[row].argmax())] == room.classes[row]
        (alone,) = labeler.label(Scene([scene.objects[row]], floor_z=room.floor_z)).objects
        yield "one object alone", alone.label == room.classes[row]
        if not math.isnan(room.fronts[row]):
            error = frame.heading + likeliest_fronts(fronts)[0][row] - room.fronts[row]
            yield "best guess at the front within 45 degrees", abs(wrap(error)) < math.pi / 4


def camera_views(
    labeler: Labeler, scene: Scene, room: ScannedRoom, rng: np.random.Generator
) -> Hits:
    """A turn at the spot of the scan that is farthest from everything."""
    objects = [item for item in scene.objects if item.points is not None]
    clouds = {item.id: item.points for item in objects if item.points is not None}
    every = np.concatenate(list(clouds.values()))
    low, high = np.quantile(every[:, :2], [0.2, 0.8], axis=0)
    spots = rng.uniform(low, high, (200, 2))
    body = every[(every[:, 2] > room.floor_z + 0.2) & (every[:, 2] < room.floor_z + 1.3), :2]
    x, y = spots[KDTree(body).query(spots)[0].argmax()]
    memory, well_seen, tree = SceneMemory(5000), set(), KDTree(every)
    for step in range(VIEWS):
        sensor = rigid.planar(x, y, step * math.tau / VIEWS) @ point_camera.MOUNT
        parts = {
            p.id: p.points for p in point_camera.photograph(objects, sensor) if p.points is not None
        }
        bodies = {}
        for name, points in parts.items():
            others = np.concatenate([points[:0], *(p for n, p in parts.items() if n != name)])
            near = others[KDTree(points).query(others)[0] < 0.08]
            mixed = np.concatenate([points, evenly(near, int(len(points) * BLEED))])
            # Depth noise grows with the square of the range, as a stereo camera's does.
            mixed *= 1 + rng.normal(0, 0.002, (len(mixed), 1)) * mixed[:, 2:]
            color = np.broadcast_to(room.colors[int(name)], mixed.shape)
            bodies[name] = Body.measured(np.hstack([rigid.apply(sensor, mixed), color]))
        enough = {name for name, points in parts.items() if len(points) >= len(clouds[name]) / 3}
        well_seen |= enough
        for item in _labelled(labeler, bodies, room):
            if item.id in enough:
                yield "one view, a third visible", item.label == room.classes[int(item.id)]
        memory.add(View(step, [Sighting("", body) for body in bodies.values()], sensor=sensor))
    owners = np.repeat(list(clouds), [len(cloud) for cloud in clouds.values()])
    tracks = sorted(memory.tracks.values(), key=lambda track: len(track.body.cloud))
    merged = _labelled(labeler, {track.id: track.body for track in tracks}, room)
    labels = {
        Counter(owners[tree.query(track.body.probes)[1]]).most_common(1)[0][0]: item.label
        for track, item in zip(tracks, merged, strict=True)
    }
    whole = labeler.label(scene).objects
    for name in well_seen:
        yield "a turn on the spot, merged", labels.get(name) == room.classes[int(name)]
        yield (
            "the same objects in the whole scan",
            whole[int(name)].label == room.classes[int(name)],
        )


def _fitted(name: str, body: Body, heading: float, like: SceneObject | None = None) -> SceneObject:
    box = Box.around(body.cloud, heading)
    color = like.color if like else None if body.color is None else tuple(body.color)
    return SceneObject(
        name, tuple(box.center), tuple(box.size), heading, color=color, points=body.cloud
    )


def _labelled(
    labeler: Labeler, bodies: dict[str, Body], room: ScannedRoom
) -> Sequence[SceneObject]:
    heading = room_heading([body.probes[:, :2] for body in bodies.values()]) if bodies else 0.0
    objects = [_fitted(name, body, heading) for name, body in bodies.items()]
    return labeler.label(Scene(objects, floor_z=room.floor_z)).objects


def real_colour(labeler: Labeler, path: Path, room: ScannedRoom) -> Hits:
    with np.load(path) as stored:
        points, ids = np.hstack([stored["xyz_mm"] / 1000, stored["rgb"]]), stored["object_id"]
    real, painted = {}, {}
    for row in np.flatnonzero(np.bincount(ids[ids >= 0]) >= 30).tolist():
        own: Array = points[ids == row]
        real[str(row)] = Body.measured(own)
        painted[str(row)] = Body.measured(
            np.hstack([own[:, :3], np.broadcast_to(room.colors[row], (len(own), 3))])
        )
    for first, second in zip(
        _labelled(labeler, real, room), _labelled(labeler, painted, room), strict=True
    ):
        yield "real colour gives the label that painted colour gives", first.label == second.label


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="test")
    parser.add_argument("--weights")
    args = parser.parse_args()
    labeler, rng = Labeler.load(weights=args.weights), np.random.default_rng(0)
    hits: list[tuple[str, bool]] = []
    for scan, room in load_rooms(DATA, args.split).items():
        scene = unlabelled_scene(DATA, scan, room)
        if any(item.points is not None for item in scene.objects):
            hits += [
                *whole_scans(labeler, scene, room, rng),
                *camera_views(labeler, scene, room, rng),
            ]
    rooms = {
        scan: room
        for split in ("train", "dev", "test")
        for scan, room in load_rooms(DATA, split).items()
    }
    for path in sorted((DATA / "scannet/colour_scans").glob("*.npz")):
        hits += real_colour(labeler, path, rooms[path.stem])
    for name, count in Counter(name for name, _ in hits).items():
        print(f"{name:<55}{hits.count((name, True)) / count:6.1%}  of {count:,}")


if __name__ == "__main__":
    main()
