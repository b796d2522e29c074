"""From `command` to `goal_pose` between processes, in a real scan and on a 2,000 x 2,000 map."""

import contextlib
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import psutil

from benchmarks.speed import inputs
from benchmarks.speed.in_python import dense_cloud
from benchmarks.speed.timing import timed
from languagerefer_ros import Grounder, InputError, Pose2D, Scene, save_scene
from languagerefer_ros.messages.camera import map_message
from languagerefer_ros.messages.inputs import detections_message, transform_message
from languagerefer_ros.messages.plain import to_ros
from languagerefer_ros.messages.scenes import read_scene
from languagerefer_ros.navigation.goal import choose_goal
from languagerefer_ros.navigation.space import clearances, drawn, obstacles
from languagerefer_ros.nodes.subscriptions import LATCHED
from languagerefer_ros.parameters import CORE_NODES
from languagerefer_ros.sandbox.client import Client
from languagerefer_ros.sandbox.processes import private_namespace, private_ros, running

COMMANDS, POINTS = 80, 250_000  # 20 bytes each
BUILDING_AT, MAP_AT = (45.0, 0.0, 0.0), (35.0, 0.0)


def _commands(scene: Scene, texts: list[str]) -> list[str]:
    """Those that come to a goal. Footprints are drawn as solid, which shuts many objects in."""
    grounder, chosen = Grounder.load(), []
    for text in texts:
        answer = grounder.ground(scene, text)
        with contextlib.suppress(InputError):
            if answer.target and answer.confidence > 0.8 and choose_goal(scene, answer.target):
                chosen.append(text)
    chosen = chosen[:COMMANDS]
    timed(
        f"`ground` alone, {len(chosen)} commands",
        (partial(grounder.ground, scene, t) for t in chosen),
    )
    return chosen


def _roomiest_place(room: Scene) -> Pose2D:
    centres = np.array([item.center[:2] for item in room.objects])
    grid = drawn(obstacles(room.objects, 0.0, 1.2), centres, 0.0, 0.0)
    clearance = clearances(grid)
    return Pose2D(*grid.places(np.argwhere(clearance == clearance.max())[0]))


def _building(split: str) -> Scene:
    objects = inputs.building(split, 2000)[0][0].objects
    shift = BUILDING_AT - np.mean([(*item.center[:2], 0.0) for item in objects], axis=0)
    return Scene([replace(item, center=tuple(item.center + shift)) for item in objects])


def command_to_goal(split: str, in_building: bool) -> None:
    (room, texts), others = inputs.busy_scan(split), _building(split) if in_building else Scene([])
    solids = obstacles([*room.objects, *others.objects], 0.0, 1.2)
    grid, robot = drawn(solids, np.array([MAP_AT]), 50.0, 0.0), _roomiest_place(room)
    namespace, rng = private_namespace(), np.random.default_rng(0)
    with private_ros(), tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        save_scene(others, path := Path(folder, "scene.yaml"))
        log, arguments = (
            stack.enter_context(tempfile.TemporaryFile()),
            ["-p", f"scene_file:={path}"],
        )
        nodes = [stack.enter_context(running(n, namespace, arguments, log)) for n in CORE_NODES]
        client = Client(namespace)
        client.send("tf_static", transform_message("base_link", robot, client.header()), LATCHED, 3)
        client.send("map", map_message(grid, client.header()), LATCHED, 2)
        clouds = [to_ros(dense_cloud(room, POINTS, rng, client.header())) for _ in range(5)]
        detections = detections_message(room.objects, client.header())

        def publish() -> None:
            cloud = clouds[rng.integers(len(clouds))]
            cloud.header = detections.header = client.header()
            client.send("segmented_cloud", cloud, 2)
            client.send("detections", detections)

        def command(text: str) -> None:
            client.heard["goal_pose"].clear()
            if client.say(text).status == "grounded":
                client.wait_for(lambda: client.heard["goal_pose"], "a goal")

        def commands(chosen: list[str]) -> Iterator[Callable[[], None]]:
            for text in chosen:
                client.pause(rng.uniform(0.1, 0.2))
                yield partial(command, text)

        for _ in range(8):
            publish()
            client.pause(2.0)
        client.say("hello")
        seen = read_scene(client.heard["objects"][-1], "map")
        print(f"{len(seen.objects):,} objects")
        chosen = _commands(replace(seen, robot=robot, map=grid), texts)
        timed("`command` to `goal_pose`", commands(chosen[::2]))
        client.create_timer(0.1, publish)
        timed("the same, with 5 MB clouds at 10 Hz", commands(chosen[1::2]))
        print("the nodes, MB:", [psutil.Process(n.pid).memory_info().rss >> 20 for n in nodes])
