"""The demo: the live nodes and a simulated robot, given commands one after another."""

from __future__ import annotations

import contextlib
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace

from languagerefer_ros.demo.animation import Moment
from languagerefer_ros.errors import ModelError
from languagerefer_ros.messages.basics import rigid_motion
from languagerefer_ros.messages.interfaces import read_answer
from languagerefer_ros.messages.scenes import read_room, read_scene
from languagerefer_ros.nodes.simulator import READY
from languagerefer_ros.parameters import CORE_NODES
from languagerefer_ros.sandbox.client import Client
from languagerefer_ros.sandbox.processes import private_namespace, private_ros, running
from languagerefer_ros.sandbox.watcher import Watcher
from languagerefer_ros.scene.rigid import pose_of

SCRIPT = (
    "go to the kitchen",
    "remember this spot as the charger",
    "where is the lamp?",
    "go to the chair",
    "the one by the window",
    "go to the bedroom lamp, and then to the charger",
)
FRAME_TIME, MOST_MOMENTS = 0.5, 400
READING_TIME = 2.0  # seconds for which an answer stays before the next command


class Visit:
    def __init__(self, client: Client) -> None:
        self._client, self._watcher = client, Watcher(client)
        self._printed = 0
        self.moments: list[Moment] = []
        client.create_timer(FRAME_TIME, self._record)
        client.create_timer(0.1, self._print)

    def look_around(self) -> list[str]:
        self._client.wait_for(lambda: self._watcher.status == READY, "the robot's tour", 300)
        return sorted({item.label for item in self._client.heard["objects"][-1].objects})

    def say(self, text: str, *, wait: bool = True) -> None:
        """With `wait`, until the robot has arrived."""
        reports = self._client.heard["navigation"]
        earlier = len(reports)
        grounded = self._client.say(text).status == "grounded"
        self._client.pause(READING_TIME if wait else 0.2)
        if wait and grounded and reports[earlier:]:
            self._client.wait_for(lambda: reports[-1].status != "sent", "the drive's end", 120)
            self._client.pause(FRAME_TIME * 2)

    def pause(self, seconds: float) -> None:
        self._client.pause(seconds)

    def _print(self) -> None:
        for reply in self._client.heard["reply"][self._printed :]:
            print(f"  robot: {reply.data}", flush=True)
            self._printed += 1

    def _record(self) -> None:
        heard, watcher = self._client.heard, self._watcher
        del heard["objects"][:-1], heard["rooms"][:-1]
        if not (heard["objects"] and watcher.latest("color") and watcher.latest("depth")):
            return
        scene = replace(read_scene(heard["objects"][-1], "map"), robot=watcher.robot)
        rooms = [read_room(room) for listed in heard["rooms"][-1:] for room in listed.rooms]
        moment = Moment(
            replace(scene, rooms=rooms), watcher.latest("color"), watcher.latest("depth")
        )
        for grounding in heard["grounding"][-1:]:
            reply = heard["reply"][-1].data if heard["reply"] else ""
            moment = replace(
                moment, text=grounding.text, reply=reply, answer=read_answer(grounding)
            )
        for goal in (r.goal.pose for r in heard["navigation"][-1:] if r.status == "sent"):
            moment = replace(moment, goal=pose_of(rigid_motion(goal.position, goal.orientation)))
        self.moments = [*self.moments[-MOST_MOMENTS:], moment]


@contextlib.contextmanager
def visit(more_nodes: Sequence[str] = ()) -> Iterator[Visit]:
    namespace, names = (
        private_namespace(),
        (*CORE_NODES, "segment_node", "simulator_node", *more_nodes),
    )
    with private_ros(), tempfile.TemporaryFile("w+") as log, contextlib.ExitStack() as stack:
        nodes = [stack.enter_context(running(node, namespace, log=log)) for node in names]
        client = Client(namespace)
        stack.callback(client.destroy_node)

        def check_nodes() -> None:
            if any(node.poll() is not None for node in nodes):
                log.seek(0)
                raise ModelError(f"a node has ended:\n{log.read()}")

        client.create_timer(0.5, check_nodes)
        yield Visit(client)
