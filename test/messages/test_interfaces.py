import json
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from builders import header
from languagerefer_ros.msg import Grounding, NavigationStatus, PerceptionState
from rclpy.serialization import deserialize_message, serialize_message

from languagerefer_ros import Status
from languagerefer_ros.messages import interfaces, scenes
from languagerefer_ros.navigation.drive import DriveStatus
from languagerefer_ros.pipeline import progress
from languagerefer_ros.replay.storage import typestore


def over_the_wire(message):
    return deserialize_message(serialize_message(message), type(message))


def test_a_scene_and_an_answer_cross_the_wire_unchanged(labelled, grounder):
    message = over_the_wire(scenes.scene_message(labelled, header()))
    assert scenes.read_scene(message, "map").objects == labelled.objects
    answer = grounder.ground(labelled, "go to the bed")
    message = over_the_wire(interfaces.grounding_message("", answer, header()))
    assert interfaces.read_answer(message) == replace(answer, stops=answer.route)


def test_the_messages_name_every_status():
    assert all(getattr(Grounding, status.name) == status for status in Status)
    assert all(getattr(NavigationStatus, status.name) == status for status in DriveStatus)
    states = progress.PerceptionState
    assert all(getattr(PerceptionState, state.name) == state for state in states)


@pytest.mark.parametrize(
    ("name", "published"),
    [
        ("vision_msgs/msg/Detection3DArray", "RIHS01_793f5eab9595ac1c"),
        ("tf2_msgs/msg/TFMessage", "RIHS01_e369d0f05a23ae52"),
    ],
)
def test_stand_in_types_have_the_real_hashes(name, published):
    package, path = name.split("/", 1)
    built = json.loads(Path(sys.prefix, "share", package, f"{path}.json").read_text())
    assert built["type_hashes"][0]["hash_string"].startswith(published)
    assert typestore().hash_rihs01(name).startswith(published)
