"""A node's subscriptions to a depth camera."""

from collections.abc import Callable
from functools import partial
from typing import Any

from sensor_msgs.msg import CameraInfo, Image

from languagerefer_ros.messages.compressed import camera_namespace
from languagerefer_ros.nodes.base_node import BaseNode

QUEUE = 10  # messages
_KINDS = {
    "color": Image,
    "depth": Image,
    "camera_info": CameraInfo,
    "depth_camera_info": CameraInfo,
}


def follow_camera(node: BaseNode[Any], receive: Callable[[str, Any], None]) -> None:
    """`receive` takes an input's name and its message."""
    for name, kind in _KINDS.items():
        node.follow(kind, name, partial(receive, name), QUEUE)
    # A driver publishes its depth camera's calibration beside the depth image.
    beside_depth = f"{camera_namespace(node.resolve_topic_name('depth'))}/camera_info"
    if beside_depth != node.resolve_topic_name("camera_info"):
        node.follow(CameraInfo, beside_depth, partial(receive, "depth_camera_info"))
