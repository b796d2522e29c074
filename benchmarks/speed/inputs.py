"""Test rooms and their sentences, none of which is said twice."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

import numpy as np

from benchmarks.building import packed
from languagerefer_ros import Scene
from languagerefer_ros.cli.arguments import DATA
from languagerefer_ros.training.data.references import load_nr3d
from languagerefer_ros.training.data.rooms import load_points, load_rooms
from languagerefer_ros.training.data.scenes import labelled_scene, unlabelled_scene
from languagerefer_ros.training.reference.generator.sentences import random_pose

ABOUT_33 = range(29, 38)


def sentences() -> dict[str, list[str]]:
    by_scan: dict[str, dict[str, None]] = {}
    for reference in load_nr3d(DATA, "test"):
        by_scan.setdefault(reference.scan, {})[reference.text] = None
    return {scan: list(texts) for scan, texts in by_scan.items()}


def visits() -> Iterator[list[tuple[Scene, str]]]:
    """Six sentences in each room of about 33 objects, with the robot somewhere new for each."""
    texts, rng = sentences(), np.random.default_rng(0)
    for scan, room in load_rooms(DATA, "test").items():
        if len(room) in ABOUT_33 and scan in texts:
            scene = labelled_scene(room)
            yield [(replace(scene, robot=random_pose(room.boxes, rng)), t) for t in texts[scan][:6]]


def scans() -> list[Scene]:
    """Those of about 33 objects that have points."""
    rooms = [
        (s, room) for s, room in load_rooms(DATA, "test").items() if len(room) in range(26, 41)
    ]
    scenes = (unlabelled_scene(DATA, scan, room) for scan, room in rooms)
    return [scene for scene in scenes if scene.objects[1].points is not None]


def busiest_scan() -> tuple[Scene, list[str]]:
    """The room with points that has the most sentences, with its true labels, and those."""
    texts, rooms = sentences(), load_rooms(DATA, "test")
    scan = max((s for s in texts if load_points(DATA, s)), key=lambda scan: len(texts[scan]))
    named = zip(unlabelled_scene(DATA, scan, rooms[scan]).objects, rooms[scan].labels, strict=True)
    return Scene([replace(o, label=name) for o, name in named if o.points is not None]), texts[scan]


def building(count: int) -> list[tuple[Scene, str]]:
    """About `count` objects, and 40 sentences, each said in the room that it is about."""
    texts = sentences()
    rooms = [
        (s, room) for s, room in load_rooms(DATA, "test").items() if s in texts and len(room) >= 18
    ]
    rooms = [min(rooms, key=lambda entry: len(entry[1]))] if count <= 20 else rooms
    totals = accumulate(len(room) for _, room in rooms)
    scenes = packed(
        {s: room for (s, room), total in zip(rooms, totals, strict=True) if total <= count * 1.03}
    )
    whole = Scene([item for scene in scenes.values() for item in scene.objects])
    said = [(n, scan, text) for scan in scenes for n, text in enumerate(texts[scan])]
    return [(replace(whole, robot=scenes[scan].robot), text) for _, scan, text in sorted(said)[:40]]
