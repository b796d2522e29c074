"""From `command` to `goal_pose` between processes, in a real scan and on a 2,000 x 2,000 map."""

import contextlib
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from sensor_msgs.msg import Image

from benchmarks.speed import inputs, sensors
from benchmarks.speed.live import START_WAIT, Robot, live_robot
from benchmarks.speed.timing import Timing, timed
from languagerefer_ros import Grounder, InputError, Pose2D, Scene
from languagerefer_ros.messages.scenes import read_scene
from languagerefer_ros.navigation.goal import choose_goal
from languagerefer_ros.navigation.space import clearances, drawn, obstacles
from languagerefer_ros.sandbox.processes import running

COMMANDS = 40  # for each row
SURE = 0.8  # the confidence from which a sentence is taken for a command
PAUSE = (0.1, 0.2)  # seconds before each
CLOUD_RATE, SETTLING = 10, 4.0  # clouds a second; seconds until their objects stop changing
MAP_AT, MAP_MARGIN = (35.0, 0.0), 50.0


def _commands(scene: Scene, texts: list[str]) -> tuple[list[str], Timing]:
    """Those that come to a goal, and their time in `ground`. Solid footprints shut many in."""
    grounder, chosen = Grounder.load(), []
    for text in texts:
        answer = grounder.ground(scene, text)
        with contextlib.suppress(InputError):
            if answer.target and answer.confidence > SURE and choose_goal(scene, answer.target):
                chosen.append(text)
        if len(chosen) == COMMANDS:
            break
    jobs = (partial(grounder.ground, scene, text) for text in chosen)
    return chosen, timed(f"`ground` alone, {len(chosen)} commands", jobs)


def _roomiest_place(room: Scene) -> Pose2D:
    centres = np.array([item.center[:2] for item in room.objects])
    grid = drawn(obstacles(room.objects, 0.0, 1.2), centres, 0.0, 0.0)
    clearance = clearances(grid)
    return Pose2D(*grid.places(np.argwhere(clearance == clearance.max())[0]))


def time_commands(name: str, robot: Robot, texts: list[str]) -> Timing:
    rng, outcomes = np.random.default_rng(0), Counter[str]()

    def jobs() -> Iterator[Callable[[], None]]:
        for text in texts:
            robot.client.pause(rng.uniform(*PAUSE))
            yield lambda text=text: outcomes.update([robot.command(text)])  # type: ignore[misc]

    timing = timed(name, jobs())
    print(f"  {dict(outcomes)}")
    return timing


@contextlib.contextmanager
def _detecting(robot: Robot, split: str) -> Iterator[list[Image]]:
    """A camera's real frames through detector_node and segment_node. Gives the masks that come."""
    masks: list[Image] = []
    robot.client.create_subscription(Image, "instances", masks.append, 10)
    with (
        tempfile.TemporaryFile() as log,
        running("detector_node", robot.namespace, log=log),
        running("segment_node", robot.namespace, log=log),
        sensors.publishing(sensors.camera, robot.namespace, inputs.camera_folder(split)),
    ):
        robot.client.wait_for(lambda: masks, "the detector's first masks", START_WAIT)
        masks.clear()
        yield masks


def command_to_goal(split: str, in_building: bool) -> None:
    (room, texts), others = inputs.busy_scan(split), inputs.neighbours(split) if in_building else []
    solids = obstacles([*room.objects, *others], 0.0, 1.2)
    grid, pose = drawn(solids, np.array([MAP_AT]), MAP_MARGIN, 0.0), _roomiest_place(room)
    with live_robot(pose, grid, Scene(others)) as robot:
        clouds = partial(sensors.publishing, sensors.clouds, robot.namespace, room, CLOUD_RATE)
        with clouds():
            robot.wait_for_objects(len(others) + len(room.objects) // 2)
            robot.client.pause(SETTLING)
        seen = read_scene(robot.client.heard["objects"][-1], "map")
        print(f"{len(seen.objects):,} objects")
        chosen, alone = _commands(replace(seen, robot=pose, map=grid), texts)

        def row(name: str) -> None:
            timing = time_commands(name, robot, chosen)
            print(f"  p95 is {timing.p95 / alone.p95:.1f} times that of `ground`")

        robot.command(chosen[-1])  # the first takes a while to connect
        row("`command` to `goal_pose`")
        with clouds():
            row("the same, with 5 MB clouds at 10 Hz")
        with _detecting(robot, split) as masks:
            row("the same, with the detector running")
            print(f"  the detector looked at {len(masks)} views meanwhile")
        print("the three core nodes, MB:", robot.megabytes())
