"""Rooms, errands, lessons and questions in a home, alone and beside a building of 2,000 objects."""

import tempfile
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np

from benchmarks.home.homes import assembled
from benchmarks.speed import inputs
from benchmarks.speed.command_line import time_command
from benchmarks.speed.live import live_robot
from benchmarks.speed.over_ros import time_commands
from benchmarks.speed.timing import timed
from languagerefer_ros import Grounder, Guide, Pose2D, Scene, save_scene
from languagerefer_ros.language.wording import is_landmark

HOMES = 2  # the last is used; it has five rooms
THINGS = 6  # that are spoken of
SPOTS = ("charger", "meeting point", "drop zone", "bay")
OTHER_NAMES = ("grandma's heirloom", "anna's present", "tom's favourite")


def home_and_sentences(split: str, in_building: bool) -> tuple[Scene, dict[str, list[str]]]:
    """The robot stands in the corridor. The sentences are by kind."""
    *_, home = assembled(split, HOMES)
    assert home.corridor
    rooms = [region.kind for region in home.regions]
    counts = Counter(item.name for item in home.scene.objects)
    alone = [o for o in home.scene.objects if counts[o.name] == 1 and is_landmark(o)]
    placed = [
        (item.name, region.kind)
        for item in sorted(alone, key=lambda item: -np.prod(item.size))[:THINGS]
        for region in home.regions
        if item.id in region.object_ids
    ]
    things = [f"the {name} in the {room}" for name, room in placed]
    sentences = {
        "a room": [f"go to the {room}" for room in rooms] + [f"go to {thing}" for thing in things],
        "an errand": [f"go to {first} and then to {then}" for first, then in pairwise(things)],
        "a question": [
            *(f"where is the {name}" for name, _ in placed),
            *(f"how many chairs are in the {room}" for room in rooms),
        ],
        "a lesson": [
            *(f"remember this spot as the {spot}" for spot in SPOTS),
            *(f"{old} is {new}" for old, new in zip(things, OTHER_NAMES, strict=False)),
        ],
    }
    objects = [*home.scene.objects, *(inputs.neighbours(split) if in_building else ())]
    return replace(home.scene, objects=objects, robot=Pose2D(*home.corridor)), sentences


def in_python(split: str, in_building: bool) -> None:
    scene, sentences = home_and_sentences(split, in_building)
    guide, name = Guide(scene, Grounder.load()), f"Python, {len(scene.objects):,} objects"
    timed(f"{name}: the first order, to a room", [partial(guide.tell, sentences["a room"][-1])])
    for kind, texts in sentences.items():
        timed(f"{name}: {kind}", (partial(guide.tell, text) for text in texts))


def on_command_line(split: str, in_building: bool) -> None:
    """One sentence of each kind in one run, since nearly all of the time goes to starting."""
    scene, sentences = home_and_sentences(split, in_building)
    with tempfile.TemporaryDirectory() as folder:
        save_scene(scene, path := Path(folder, "home.yaml"))
        name = f"ground, {len(scene.objects):,} objects, one of each kind"
        time_command(name, "ground", path, *(texts[0] for texts in sentences.values()))


def over_ros(split: str, in_building: bool) -> None:
    scene, sentences = home_and_sentences(split, in_building)
    assert scene.robot
    with live_robot(scene.robot, scene.map, scene) as robot:
        robot.wait_for_objects(len(scene.objects))
        robot.command(sentences["a room"][-1])  # the first takes a while to connect
        for kind, texts in sentences.items():
            time_commands(f"ROS, {len(scene.objects):,} objects: {kind}", robot, texts)
