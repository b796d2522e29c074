import pytest
from builders import header
from rclpy.serialization import serialize_message
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from std_msgs.msg import String

from languagerefer_ros.messages.inputs import detections_message, transform_message
from languagerefer_ros.messages.interfaces import goal_message
from languagerefer_ros.replay.storage import typestore


@pytest.fixture(scope="session")
def record(tmp_path_factory):
    """Writes (topic, seconds, message) as a bag."""

    def record(messages, storage="MCAP", compression=None):
        path, store, topics = tmp_path_factory.mktemp("bags") / "bag", typestore(), {}
        writer = Writer(path, version=8, storage_plugin=StoragePlugin[storage])
        if compression:
            writer.set_compression(CompressionMode[compression], CompressionFormat.ZSTD)
        with writer:
            for topic, seconds, message in messages:
                kind = f"{type(message).__module__.split('.')[0]}/msg/{type(message).__name__}"
                if topic not in topics:
                    topics[topic] = writer.add_connection(topic, kind, typestore=store)
                writer.write(topics[topic], round(seconds * 1e9), serialize_message(message))
        return path

    return record


@pytest.fixture(scope="session")
def visit(labelled):
    said = ("go to the bed", "go to the chair", "the one by the window", "go to the piano")
    return [
        ("/r1/tf_static", 100, transform_message("base_link", labelled.robot, header(100))),
        ("/detector/output", 100, detections_message(labelled.objects, header(100))),
        ("/r1/goal_pose", 101, goal_message(labelled.robot, header(101))),
        *(("/r1/command", 102 + i, String(data=text)) for i, text in enumerate(said)),
    ]
