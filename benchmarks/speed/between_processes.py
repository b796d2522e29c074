"""The nodes over ROS, and the command line."""

import contextlib
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import psutil

from benchmarks.speed import inputs
from benchmarks.speed.in_python import dense_cloud
from benchmarks.speed.timing import timed
from languagerefer_ros import Grounder, Labeler, Scene, save_scene
from languagerefer_ros.errors import InputError
from languagerefer_ros.messages.camera import map_message
from languagerefer_ros.messages.inputs import transform_message
from languagerefer_ros.messages.interfaces import read_scene
from languagerefer_ros.messages.plain import to_ros
from languagerefer_ros.navigation.goal import choose_goal
from languagerefer_ros.navigation.space import drawn, obstacles
from languagerefer_ros.nodes.client import Client
from languagerefer_ros.nodes.sandbox import private_namespace, private_ros, running
from languagerefer_ros.nodes.subscriptions import LATCHED
from languagerefer_ros.parameters import CORE_NODES
from languagerefer_ros.scene.objects import Pose2D
from languagerefer_ros.simulation.room import furnished_room

VERBS = ("go to", "please drive over to", "head for", "could you move to", "find", "now go to")


def _commands(scene: Scene) -> list[str]:
    """Those that come to a goal."""
    grounder, texts = Grounder.load(), []
    for name in (
        name for name, count in Counter(o.name for o in scene.objects).items() if count == 1
    ):
        for text in (f"{verb} the {name}" for verb in VERBS):
            answer = grounder.ground(scene, text)
            with contextlib.suppress(InputError):
                if answer.target and answer.confidence > 0.9 and choose_goal(scene, answer.target):
                    texts.append(text)
    timed("Grounder.ground on these commands", (partial(grounder.ground, scene, t) for t in texts))
    return texts


def over_ros() -> None:
    scan = furnished_room()
    namespace, rng = private_namespace(), np.random.default_rng(0)
    grid = drawn(
        obstacles(Labeler.load().label(scan).objects, 0.0, 1.2), np.zeros((1, 2)), 50.0, 0.0
    )
    assert scan.robot
    x, y = scan.robot.x, scan.robot.y
    with private_ros(), tempfile.TemporaryFile() as log, contextlib.ExitStack() as stack:
        nodes = [stack.enter_context(running(node, namespace, log=log)) for node in CORE_NODES]
        client = Client(namespace)
        client.send(
            "tf_static", transform_message("base_link", Pose2D(x, y), client.header()), LATCHED, 3
        )
        client.send("map", map_message(grid, client.header()), LATCHED, 2)
        clouds = [to_ros(dense_cloud(scan, 250_000, rng, client.header())) for _ in range(5)]
        for cloud in clouds:
            client.send("segmented_cloud", cloud, 2)
            client.pause(2.0)
        client.say("hello")
        seen = read_scene(client.heard["objects"][-1], "map")
        texts = _commands(replace(seen, robot=Pose2D(x, y), map=grid))

        def command(text: str) -> None:
            client.heard["goal_pose"].clear()
            if client.say(text).status == "grounded":
                client.wait_for(lambda: client.heard["goal_pose"], "a goal")

        def commands(chosen: list[str]) -> Iterator[Callable[[], None]]:
            for text in chosen:
                client.pause(rng.uniform(0.1, 0.2))
                yield partial(command, text)

        def publish() -> None:
            cloud = clouds[rng.integers(len(clouds))]
            cloud.header = client.header()
            client.send("segmented_cloud", cloud)

        timed("`command` to `goal_pose`, a 2,000 x 2,000 map", commands(texts[::2]))
        client.create_timer(0.1, publish)
        timed("the same, with 5 MB clouds at 10 Hz", commands(texts[1::2]))
        print(
            "the three nodes, MB:", [psutil.Process(n.pid).memory_info().rss >> 20 for n in nodes]
        )


def command_line() -> None:
    with tempfile.TemporaryDirectory() as folder:
        labelled, blank = Path(folder, "labelled.yaml"), Path(folder, "blank.yaml")
        save_scene(next(inputs.visits())[0][0], labelled)
        save_scene(inputs.scans()[0], blank)
        for arguments in (
            ["--help"],
            ["ground", labelled, "the door"],
            ["ask", labelled, "is there a door"],
            ["label", blank],
        ):
            command = [sys.executable, "-m", "languagerefer_ros.cli", *map(str, arguments)]
            timed(f"languagerefer {arguments[0]}", [partial(subprocess.check_output, command)] * 3)
