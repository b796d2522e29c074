"""The demo's script: show the live nodes the room, then give them commands."""

import contextlib
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from languagerefer_ros.demo.room import furnished_room
from languagerefer_ros.errors import ModelError
from languagerefer_ros.messages import inputs
from languagerefer_ros.messages.basics import rigid_motion
from languagerefer_ros.messages.interfaces import read_answer, read_scene
from languagerefer_ros.nodes.client import Client
from languagerefer_ros.nodes.sandbox import private_namespace, private_ros, running
from languagerefer_ros.nodes.subscriptions import LATCHED
from languagerefer_ros.parameters import NODES
from languagerefer_ros.pipeline.result import Result
from languagerefer_ros.scene.objects import Scene
from languagerefer_ros.scene.rigid import pose_of

COMMANDS = (
    "go to the chair by the window",
    "could you drive over to the lamp next to the bed",
    "facing the window, go to the chair on the right",
    "go to the sofa",
    "go to the chair",
    "go to the piano",
)


def visit(commands: Sequence[str]) -> Iterator[Result]:
    room, namespace = furnished_room(), private_namespace()
    with private_ros(), tempfile.TemporaryFile("w+") as log, contextlib.ExitStack() as stack:
        nodes = [stack.enter_context(running(node, namespace, log=log)) for node in NODES]
        client = Client(namespace)
        stack.callback(client.destroy_node)

        def check_nodes() -> None:
            if any(node.poll() is not None for node in nodes):
                log.seek(0)
                raise ModelError(f"a node has ended:\n{log.read()}")

        client.create_timer(0.5, check_nodes)
        assert room.robot
        header = client.header()
        client.send(
            "tf_static", inputs.transform_message("base_link", room.robot, header), LATCHED, 3
        )
        cloud, boxes = (
            inputs.cloud_message(room.objects, header),
            inputs.detections_message(room.objects, header),
        )
        client.outlet("detections", type(boxes))
        client.send("segmented_cloud", cloud)
        client.send("detections", boxes)
        client.wait_for(lambda: client.heard["objects"], "the labelled objects")
        scene = replace(read_scene(client.heard["objects"][-1], "map"), robot=room.robot)
        for text in commands:
            yield _result(client, scene, text)


def _result(client: Client, scene: Scene, text: str) -> Result:
    client.heard["navigation"].clear()
    result = Result(text, scene, read_answer(client.say(text)))
    if not result.answer.target:
        return result

    def reports() -> list[Any]:
        return [s for s in client.heard["navigation"] if s.text == text and s.status != "cancelled"]

    try:
        client.wait_for(reports, "the navigator", 5.0)
    except TimeoutError:
        return replace(result, no_goal="The same command again starts no new drive.")
    report = reports()[0]
    if report.status != "sent":
        return replace(result, no_goal=report.message)
    return replace(
        result, goal=pose_of(rigid_motion(report.goal.pose.position, report.goal.pose.orientation))
    )
