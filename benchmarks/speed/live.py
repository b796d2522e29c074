"""The three core nodes in processes of their own, around a robot that stands still."""

import contextlib
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import psutil

from languagerefer_ros import Pose2D, Scene, save_scene
from languagerefer_ros.messages.camera import map_message
from languagerefer_ros.messages.inputs import transform_message
from languagerefer_ros.nodes.subscriptions import LATCHED
from languagerefer_ros.parameters import CORE_NODES
from languagerefer_ros.sandbox.client import Client
from languagerefer_ros.sandbox.processes import private_namespace, private_ros, running
from languagerefer_ros.scene.occupancy import OccupancyMap

START_WAIT = 180.0  # seconds, which a first start needs for its exports


@dataclass(frozen=True)
class Robot:
    client: Client
    namespace: str
    nodes: list[subprocess.Popen[bytes]]

    def megabytes(self) -> list[int]:
        return [psutil.Process(node.pid).memory_info().rss >> 20 for node in self.nodes]

    def wait_for_objects(self, count: int) -> None:
        """Until the labeler has so many, and the grounder has found rooms among its objects."""
        heard = self.client.heard
        self.client.wait_for(
            lambda: (
                heard["rooms"] and heard["objects"] and len(heard["objects"][-1].objects) >= count
            ),
            f"{count} objects",
            START_WAIT,
        )

    def command(self, text: str) -> str:
        """Its status, once the goal has come too, or the word that there is none."""
        heard = self.client.heard
        heard["goal_pose"].clear()
        heard["navigation"].clear()
        status: str = self.client.say(text).status
        if status == "grounded":
            self.client.wait_for(lambda: heard["goal_pose"] or self._has_no_goal(), "a goal")
            return "a goal" if heard["goal_pose"] else "unreachable"
        return status

    def _has_no_goal(self) -> bool:
        return any(report.status == "unreachable" for report in self.client.heard["navigation"])


@contextlib.contextmanager
def live_robot(
    pose: Pose2D, grid: OccupancyMap | None = None, known: Scene | None = None
) -> Iterator[Robot]:
    """`known` is what its scene file holds."""
    namespace = private_namespace()
    with private_ros(), tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        # The same words twice in a row must start a drive too.
        log, arguments = stack.enter_context(tempfile.TemporaryFile()), ["-p", "repeat_window:=0.0"]
        if known:
            save_scene(known, path := Path(folder, "scene.yaml"))
            arguments += ["-p", f"scene_file:={path}"]
        nodes = [stack.enter_context(running(n, namespace, arguments, log)) for n in CORE_NODES]
        client = Client(namespace)
        client.send("tf_static", transform_message("base_link", pose, client.header()), LATCHED, 3)
        if grid:
            client.send("map", map_message(grid, client.header()), LATCHED, 2)
        yield Robot(client, namespace, nodes)
