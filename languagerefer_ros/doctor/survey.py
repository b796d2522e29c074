"""What a running robot offers, seen by a node that publishes nothing."""

import time
from collections.abc import Iterator
from functools import partial
from typing import Any

import rclpy
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy.node import Node
from rclpy.qos import ReliabilityPolicy
from tf2_msgs.msg import TFMessage

from languagerefer_ros.doctor.findings import Finding, fault, fine, remark
from languagerefer_ros.errors import InputError
from languagerefer_ros.messages.transforms import TransformBuffer
from languagerefer_ros.nodes.subscriptions import Follower
from languagerefer_ros.parameters import CORE_NODES, FrameParameters

SOURCES = {
    "segmented_cloud": "sensor_msgs/msg/PointCloud2",
    "detections": "vision_msgs/msg/Detection3DArray",
    "boxes": "vision_msgs/msg/BoundingBox3DArray",
}


def survey(namespace: str, frames: FrameParameters, seconds: float) -> list[Finding]:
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
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            rclpy.spin_once(node, timeout_sec=0.05)
            for follower in followers:
                follower.follow()
        return [*_nodes(node, statuses), *_topics(node), _transform(transforms, frames)]
    finally:
        rclpy.shutdown()


def _nodes(node: Node, statuses: dict[str, Any]) -> Iterator[Finding]:
    for name in (*CORE_NODES, "voice_node", "segment_node"):
        status = statuses.get(f"{node.get_namespace().rstrip('/')}/{name}")
        if status and status.level != DiagnosticStatus.OK:
            yield fault(name, status.message, "docs/robot.md lists these messages.")
        elif status:
            yield fine(name, status.message)
        elif name in CORE_NODES:
            advice = "Run ground.launch.py; check ROS_DOMAIN_ID and --namespace."
            yield fault(name, "It is not running.", advice)


def _topics(node: Node) -> Iterator[Finding]:
    """Remapping is followed by asking what the labeler subscribes to."""
    topics = {node.resolve_topic_name(name): kind for name, kind in SOURCES.items()}
    if ("labeler_node", node.get_namespace()) in node.get_node_names_and_namespaces():
        followed = node.get_subscriber_names_and_types_by_node("labeler_node", node.get_namespace())
        topics = {
            name: kind for name, kinds in followed for kind in kinds if kind in SOURCES.values()
        } or topics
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
            f"Remap one to {named}." if named else "Start your segmenter, or use segment:=true."
        )
        yield fault("topics", f"Nothing publishes {', '.join(topics)}.", advice)


def _transform(transforms: TransformBuffer, frames: FrameParameters) -> Finding:
    try:
        transforms.lookup(frames.map_frame, frames.base_frame)
    except InputError as error:
        return fault("TF", str(error), "Start localisation, or set map_frame and base_frame.")
    return fine("TF", f"{frames.base_frame} is in {frames.map_frame}.")
