"""Objects as the messages that a segmenter and a base would publish."""

import array
from collections.abc import Sequence
from typing import Any

import numpy as np
from geometry_msgs.msg import Transform, TransformStamped
from sensor_msgs.msg import PointCloud2, PointField
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage
from vision_msgs import msg as vision

from languagerefer_ros.messages.interfaces import pose, vector
from languagerefer_ros.scene.objects import Pose2D, SceneObject

_POINT = np.dtype([("xyz", "<f4", 3), ("rgb", "<u4"), ("instance", "<u4")])


def cloud_message(objects: Sequence[SceneObject], header: Header) -> Any:
    """Their points, with instances numbered from 1."""
    parts = [np.zeros(0, _POINT)]
    for number, item in enumerate(objects, 1):
        if item.points is not None:
            part = np.zeros(len(item.points), _POINT)
            part["xyz"], part["instance"] = item.points[:, :3], number
            part["rgb"] = np.rint(item.color or (0, 0, 0)) @ [1 << 16, 1 << 8, 1]
            parts.append(part)
    points = np.concatenate(parts)
    kinds = dict.fromkeys(("x", "y", "z", "rgb"), PointField.FLOAT32) | {
        "instance": PointField.UINT32
    }
    return PointCloud2(
        header=header,
        height=1,
        width=len(points),
        fields=[
            PointField(name=name, offset=4 * i, datatype=kind, count=1)
            for i, (name, kind) in enumerate(kinds.items())
        ],
        point_step=_POINT.itemsize,
        row_step=points.nbytes,
        data=array.array("B", points.tobytes()),  # from an ndarray, rclpy checks every byte
    )


def detections_message(objects: Sequence[SceneObject], header: Header) -> Any:
    """Their boxes, and labels where they have any."""
    detections = [
        vision.Detection3D(
            header=header,
            id=str(number),
            bbox=vision.BoundingBox3D(center=pose(*item.center, item.yaw), size=vector(*item.size)),
            results=[
                vision.ObjectHypothesisWithPose(
                    hypothesis=vision.ObjectHypothesis(class_id=name, score=score)
                )
                for name, score in (item.names.items() if item.label else ())
            ],
        )
        for number, item in enumerate(objects, 1)
    ]
    return vision.Detection3DArray(header=header, detections=detections)


def transform_message(child: str, place: Pose2D, header: Header) -> Any:
    transform = Transform(
        translation=vector(place.x, place.y, 0), rotation=pose(0, 0, 0, place.yaw).orientation
    )
    return TFMessage(
        transforms=[TransformStamped(header=header, child_frame_id=child, transform=transform)]
    )
