"""Rooms and their sentences, none of which is said twice. Profile on `dev` alone."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import numpy as np

from benchmarks.building import packed
from languagerefer_ros import Scene, SceneObject
from languagerefer_ros.cli.arguments import DATA
from languagerefer_ros.training.data.references import load_nr3d
from languagerefer_ros.training.data.rooms import load_points, load_rooms
from languagerefer_ros.training.data.scenes import labelled_scene, unlabelled_scene
from languagerefer_ros.training.reference.generator.sentences import random_pose

# Numbers of objects. Of `test`, as many rooms lie below 33 as above, and the code has never been
# profiled on them, as it once was on the sizes between and on each room's first sentences.
ROOM_SIZES = {"test": [27, 28, *range(38, 43)], "dev": list(range(26, 42))}
SCAN_SIZES = {"test": [*range(20, 23), *range(41, 50)], "dev": list(range(23, 46))}
SENTENCES_A_VISIT = 9
LEAST_OBJECTS = 18  # of a room in a building
NUDGE = 0.001  # metres
NEIGHBOURS_AT = (50.0, 0.0, 0.0)
CAMERA_SCANS = {"test": "scene0378_00", "dev": "scene0113_00"}  # an office, and a lounge


def sentences(split: str) -> dict[str, list[str]]:
    """Each scan's, from the last to the first."""
    by_scan: dict[str, dict[str, None]] = {}
    for reference in load_nr3d(DATA, split):
        by_scan.setdefault(reference.scan, {})[reference.text] = None
    return {scan: list(reversed(texts)) for scan, texts in by_scan.items()}


def visits(split: str) -> Iterator[list[tuple[Scene, str]]]:
    """Sentences in each room, with the robot somewhere new for each."""
    texts, rng = sentences(split), np.random.default_rng(0)
    for scan, room in load_rooms(DATA, split).items():
        if len(room) in ROOM_SIZES[split] and scan in texts:
            scene, said = labelled_scene(room), texts[scan][:SENTENCES_A_VISIT]
            yield [(replace(scene, robot=random_pose(room.boxes, rng)), text) for text in said]


def scans(split: str) -> list[Scene]:
    """Rooms that have points, and no labels."""
    rooms = [
        (s, room) for s, room in load_rooms(DATA, split).items() if len(room) in SCAN_SIZES[split]
    ]
    scenes = (unlabelled_scene(DATA, scan, room) for scan, room in rooms)
    return [scene for scene in scenes if scene.objects[1].points is not None]


def busy_scan(split: str) -> tuple[Scene, list[str]]:
    """The room with points that has the second most sentences, with its true labels, and those."""
    texts, rooms = sentences(split), load_rooms(DATA, split)
    scan = sorted((s for s in texts if load_points(DATA, s)), key=lambda s: len(texts[s]))[-2]
    named = zip(unlabelled_scene(DATA, scan, rooms[scan]).objects, rooms[scan].labels, strict=True)
    return Scene([replace(o, label=name) for o, name in named if o.points is not None]), texts[scan]


def building(split: str, count: int) -> list[tuple[Scene, str]]:
    """About `count` objects, and 40 sentences, each said in the room that it is about."""
    texts = sentences(split)
    every = reversed(load_rooms(DATA, split).items())
    rooms = [(scan, room) for scan, room in every if len(room) >= LEAST_OBJECTS]
    rooms.sort(key=lambda entry: entry[0] not in texts)
    rooms = [next(entry for entry in rooms if len(entry[1]) <= count)] if count <= 20 else rooms
    totals = accumulate(len(room) for _, room in rooms)
    scenes = packed(
        {s: room for (s, room), total in zip(rooms, totals, strict=True) if total <= count * 1.03}
    )
    whole = Scene([item for scene in scenes.values() for item in scene.objects])
    said = [(n, scan, text) for scan in scenes for n, text in enumerate(texts.get(scan, ()))]
    return [(replace(whole, robot=scenes[scan].robot), text) for _, scan, text in sorted(said)[:40]]


def nudged(scene: Scene, times: int) -> Scene:
    """With every object moved a little, so that nothing worked out for `scene` holds."""
    step = np.array([NUDGE * times, 0.0, 0.0])
    return replace(
        scene, objects=[replace(o, center=tuple(o.center + step)) for o in scene.objects]
    )


def neighbours(split: str) -> list[SceneObject]:
    """A building of about 2,000 objects, beside whatever lies about the origin."""
    objects = building(split, 2000)[0][0].objects
    shift = NEIGHBOURS_AT - np.mean([(*item.center[:2], 0.0) for item in objects], axis=0)
    return [replace(item, center=tuple(item.center + shift)) for item in objects]


def camera_folder(split: str) -> Path:
    """Posed frames of a real room."""
    return DATA / "camera" / CAMERA_SCANS[split]
