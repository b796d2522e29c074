"""What a running robot offers, seen by a node that publishes nothing."""

import time
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import rclpy
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy.node import Node
from rclpy.qos import ReliabilityPolicy
from sensor_msgs.msg import CameraInfo, Image
from tf2_msgs.msg import TFMessage

from languagerefer_ros.doctor.camera import check_camera
from languagerefer_ros.doctor.findings import Finding, fault, fine, remark
from languagerefer_ros.errors import InputError
from languagerefer_ros.messages.transforms import TransformBuffer
from languagerefer_ros.nodes.subscriptions import Follower
from languagerefer_ros.parameters import CORE_NODES, FrameParameters, LabelerParameters
from languagerefer_ros.replay.storage import Topic

SOURCES = {
    "segmented_cloud": "sensor_msgs/msg/PointCloud2",
    "detections": "vision_msgs/msg/Detection3DArray",
    "boxes": "vision_msgs/msg/BoundingBox3DArray",
}
RAW, COMPRESSED = "sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage"
CAMERA_KINDS = {RAW: Image, COMPRESSED: Image, "sensor_msgs/msg/CameraInfo": CameraInfo}
KEPT_IMAGES = 30  # of a topic
SEARCH_PERIOD = 0.2  # seconds between two looks for new publishers


def survey(namespace: str, frames: LabelerParameters, seconds: float) -> list[Finding]:
    rclpy.init(args=[])
    try:
        node, transforms = Node("languagerefer_doctor", namespace=namespace), TransformBuffer()
        statuses: dict[str, Any] = {}
        followers = [
            Follower(node, TFMessage, topic, partial(transforms.add, static="static" in topic), 100)
            for topic in {"tf", "tf_static", "/tf", "/tf_static"}
        ]
        node.create_subscription(
            DiagnosticArray,
            "/diagnostics",
            lambda m: statuses.update({s.name: s for s in m.status}),
            10,
        )
        camera: dict[Topic, deque[Any]] = {}
        end, next_search = time.monotonic() + seconds, 0.0
        while time.monotonic() < end:
            rclpy.spin_once(node, timeout_sec=0.05)
            if time.monotonic() > next_search:
                next_search = time.monotonic() + SEARCH_PERIOD
                for name, kind in _camera_topics(node) - camera.keys():
                    kept = camera[name, kind] = deque(maxlen=KEPT_IMAGES)
                    followers.append(Follower(node, CAMERA_KINDS[kind], name, kept.append, 5))
                for follower in followers:
                    follower.follow()
        return [
            *_nodes(node, statuses),
            *_topics(node),
            *_camera(node, camera, transforms, frames),
            _transform(transforms, frames),
        ]
    finally:
        rclpy.shutdown()


def _nodes(node: Node, statuses: dict[str, Any]) -> Iterator[Finding]:
    for name in (*CORE_NODES, "voice_node", "segment_node", "detector_node"):
        status = statuses.get(f"{node.get_namespace().rstrip('/')}/{name}")
        if status and status.level != DiagnosticStatus.OK:
            yield fault(name, status.message, "docs/robot.md lists these messages.")
        elif status:
            yield fine(name, status.message)
        elif name in CORE_NODES:
            advice = "Run ground.launch.py; check ROS_DOMAIN_ID and --namespace."
            yield fault(name, "It is not running.", advice)


def _camera_topics(node: Node) -> set[Topic]:
    """A driver compresses only what somebody subscribes to, so raw topics come first."""
    published = {
        (name, kind)
        for name, kinds in node.get_topic_names_and_types()
        for kind in kinds
        if kind in CAMERA_KINDS and node.count_publishers(name)
    }
    raw = {name for name, kind in published if kind == RAW}
    followed = _followed_by(node, "segment_node")
    return {
        (name, kind)
        for name, kind in published
        if name in followed or kind != COMPRESSED or name.rpartition("/")[0] not in raw
    }


def _camera(
    node: Node,
    topics: Mapping[Topic, Sequence[Any]],
    transforms: TransformBuffer,
    parameters: LabelerParameters,
) -> Iterator[Finding]:
    """Nothing where a 3D segmenter feeds the labeler, for then the camera is not our concern."""
    followed = _followed_by(node, "segment_node")
    heard = {topic: messages for topic, messages in topics.items() if messages}
    is_fed = any(node.count_publishers(topic) for topic in _sources(node))
    has_own_masks = followed and not _followed_by(node, "detector_node")
    if not has_own_masks and (followed or (heard and not is_fed)):
        yield from check_camera(heard, followed, transforms, parameters)


def _followed_by(node: Node, name: str) -> dict[str, list[str]]:
    """The topics that one of our nodes subscribes to, after remapping, with their types."""
    if (name, node.get_namespace()) not in node.get_node_names_and_namespaces():
        return {}
    return dict(node.get_subscriber_names_and_types_by_node(name, node.get_namespace()))


def _sources(node: Node) -> dict[str, str]:
    """The labeler's topics of objects, with their types."""
    followed = _followed_by(node, "labeler_node").items()
    remapped = {
        name: kind for name, kinds in followed for kind in kinds if kind in SOURCES.values()
    }
    return remapped or {node.resolve_topic_name(name): kind for name, kind in SOURCES.items()}


def _topics(node: Node) -> Iterator[Finding]:
    topics = _sources(node)
    offered = [(t, p) for t in topics for p in node.get_publishers_info_by_topic(t)]
    for topic, publisher in offered:
        lossy = publisher.qos_profile.reliability == ReliabilityPolicy.BEST_EFFORT
        if publisher.topic_type != topics[topic]:
            yield fault(topic, f"It is {publisher.topic_type}.", f"Publish {topics[topic]}.")
        elif lossy and topics[topic] == SOURCES["segmented_cloud"]:
            yield remark(
                topic, "Its QoS is best effort, which loses large clouds.", "Make it reliable."
            )
        else:
            yield fine(topic, f"From {publisher.node_name}.")
    if not offered:
        others = [
            n for n, kinds in node.get_topic_names_and_types() if {*kinds} & {*SOURCES.values()}
        ]
        named = ", ".join(name for name in others if node.count_publishers(name))
        advice = (
            f"Remap one to {named}." if named else "Launch with camera:=true, or start a segmenter."
        )
        yield fault("topics", f"Nothing publishes {', '.join(topics)}.", advice)


def _transform(transforms: TransformBuffer, frames: FrameParameters) -> Finding:
    try:
        transforms.lookup(frames.map_frame, frames.base_frame)
    except InputError as error:
        return fault("TF", str(error), "Start localisation, or set map_frame and base_frame.")
    return fine("TF", f"{frames.base_frame} is in {frames.map_frame}.")
