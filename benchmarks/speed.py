"""Time through each interface, in the demo's room and in buildings made of copies of it."""

import contextlib
import itertools
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from languagerefer_ros import Grounder, Labeler, Scene, save_scene
from languagerefer_ros.messages.inputs import transform_message
from languagerefer_ros.nodes.client import Client
from languagerefer_ros.nodes.sandbox import private_namespace, private_ros, running
from languagerefer_ros.nodes.subscriptions import LATCHED
from languagerefer_ros.parameters import CORE_NODES
from languagerefer_ros.simulation.room import furnished_room

SENTENCES = [
    f"{verb} the {thing}"
    for verb in ("go to", "please drive over to", "head for", "could you move to", "find")
    for thing in ("chair by the window", "bed", "lamp next to the bed", "fridge", "couch", "door")
]


def report(name: str, jobs: Iterable[Callable[[], object]]) -> None:
    times = []
    for job in jobs:
        start = time.perf_counter()
        job()
        times.append((time.perf_counter() - start) * 1000)
    print(f"{name:<52} p50 {np.median(times):6.0f} ms   p95 {np.quantile(times, 0.95):6.0f} ms")


def copies(room: Scene, count: int) -> Scene:
    places = itertools.islice(itertools.product(range(0, 100, 10), repeat=2), count)
    objects = [
        replace(
            item, id=f"{item.id} {x} {y}", center=tuple(np.add(item.center, [x, y, 0])), points=None
        )
        for x, y in places
        for item in room.objects
    ]
    return replace(room, objects=objects)


def through_ros(scene: Scene, path: Path) -> None:
    namespace = private_namespace()
    with private_ros(), tempfile.TemporaryFile() as log, contextlib.ExitStack() as stack:
        for node in CORE_NODES:
            stack.enter_context(running(node, namespace, ["-p", f"scene_file:={path}"], log))
        client = Client(namespace)
        assert scene.robot
        client.send(
            "tf_static", transform_message("base_link", scene.robot, client.header()), LATCHED, 3
        )
        client.say("hello")

        def command(text: str) -> None:
            client.heard["goal_pose"].clear()
            client.say(text)
            client.wait_for(lambda: client.heard["goal_pose"], "a goal")

        report(
            "ROS, `command` to `goal_pose`, 22 objects", (partial(command, s) for s in SENTENCES)
        )


def main() -> None:
    room, labeler, grounder = furnished_room(), Labeler.load(), Grounder.load()
    report("Labeler.label, 22 objects with points", [partial(labeler.label, room)] * 10)
    room = labeler.label(room)
    for count in (1, 9, 91):
        name = f"Grounder.ground, {count * len(room.objects):,} objects"
        scenes = [copies(room, count) for _ in range(3)]
        report(f"{name}, a new scene", (partial(grounder.ground, s, "the bed") for s in scenes))
        report(name, (partial(grounder.ground, scenes[-1], text) for text in SENTENCES))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "scene.yaml")
        save_scene(room, path)
        through_ros(room, path)
        for arguments in (["--help"], ["ground", str(path), "the bed"]):
            command = [sys.executable, "-m", "languagerefer_ros.cli", *arguments]
            report(f"languagerefer {arguments[0]}", [partial(subprocess.check_output, command)] * 3)


if __name__ == "__main__":
    main()
