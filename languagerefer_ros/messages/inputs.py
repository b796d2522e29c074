"""Objects as the messages that a segmenter and a base would publish."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from std_msgs.msg import Header

from languagerefer_ros.messages import plain
from languagerefer_ros.messages.camera import mount_message
from languagerefer_ros.scene.objects import Pose2D, SceneObject
from languagerefer_ros.scene.rigid import planar


def cloud_message(objects: Sequence[SceneObject], header: Header) -> Any:
    """Their points, with instances numbered from 1."""
    clouds = [np.zeros((0, 3)) if o.points is None else o.points[:, :3] for o in objects]
    numbers = np.repeat(np.arange(len(objects)), [len(points) for points in clouds]).astype(int)
    colors = np.array([item.color or (0, 0, 0) for item in objects]).reshape(-1, 3)
    xyz = np.concatenate([np.zeros((0, 3)), *clouds])
    return plain.to_ros(plain.cloud(xyz, colors[numbers], numbers + 1, header))


def detections_message(objects: Sequence[SceneObject], header: Header) -> Any:
    """Their boxes, numbered likewise."""
    numbered = [replace(item, id=str(number)) for number, item in enumerate(objects, 1)]
    return plain.to_ros(plain.detections(numbered, header))


def transform_message(child: str, place: Pose2D, header: Header) -> Any:
    return mount_message(child, planar(place.x, place.y, place.yaw), header)
