"""Messages as plain Python values, which need no ROS and read like rclpy's."""

import array
import math
from collections.abc import Mapping, Sequence
from importlib import import_module
from types import SimpleNamespace
from typing import Any

import numpy as np

from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import SceneObject

_FLOAT32, _UINT32 = 7, 6
_POINT = np.dtype([("xyz", "<f4", 3), ("rgb", "<u4"), ("instance", "<u4")])


class Plain(SimpleNamespace):
    """`kind` is a type's name, such as geometry_msgs/Point."""

    def __init__(self, kind: str, **fields: Any) -> None:
        super().__init__(kind=kind, **fields)


def to_ros(value: Any) -> Any:
    if isinstance(value, list):
        return [to_ros(entry) for entry in value]
    if not isinstance(value, Plain):
        return value
    package, name = value.kind.split("/")
    fields = {key: to_ros(entry) for key, entry in vars(value).items() if key != "kind"}
    return getattr(import_module(f"{package}.msg"), name)(**fields)


def pose(x: float, y: float, z: float, yaw: float) -> Plain:
    """Every number passes through `float`: rclpy silently corrupts others in a float64 field."""
    turn = {"x": 0.0, "y": 0.0, "z": math.sin(yaw / 2), "w": math.cos(yaw / 2)}
    return Plain(
        "geometry_msgs/Pose",
        position=Plain("geometry_msgs/Point", x=float(x), y=float(y), z=float(z)),
        orientation=Plain("geometry_msgs/Quaternion", **turn),
    )


def vector(x: float, y: float, z: float) -> Plain:
    return Plain("geometry_msgs/Vector3", x=float(x), y=float(y), z=float(z))


def cloud(xyz: Array, rgb: Array | None, instances: Array, header: Any) -> Plain:
    points = np.zeros(len(xyz), _POINT)
    points["xyz"], points["instance"] = xyz, instances
    if rgb is not None:
        points["rgb"] = np.rint(rgb) @ [1 << 16, 1 << 8, 1]
    kinds = dict.fromkeys(("x", "y", "z", "rgb"), _FLOAT32) | {"instance": _UINT32}
    return Plain(
        "sensor_msgs/PointCloud2",
        header=header,
        height=1,
        width=len(points),
        fields=[
            Plain("sensor_msgs/PointField", name=name, offset=4 * i, datatype=kind, count=1)
            for i, (name, kind) in enumerate(kinds.items())
        ],
        is_bigendian=False,
        point_step=_POINT.itemsize,
        row_step=points.nbytes,
        data=array.array("B", points.tobytes()),  # from an ndarray, rclpy checks every byte
        is_dense=True,
    )


def hypotheses(scores: Mapping[str, float]) -> list[Plain]:
    return [
        Plain(
            "vision_msgs/ObjectHypothesisWithPose",
            hypothesis=Plain("vision_msgs/ObjectHypothesis", class_id=name, score=float(score)),
        )
        for name, score in scores.items()
    ]


def _scores(item: SceneObject) -> Mapping[str, float]:
    """A detector's own scores are passed on as they are, since they say how sure it was."""
    if item.label_scores and not item.named_by_user:
        return item.label_scores
    return item.names if item.label else {}


def detections(objects: Sequence[SceneObject], header: Any) -> Plain:
    """Their ids and boxes, and labels where they have any."""
    found = [
        Plain(
            "vision_msgs/Detection3D",
            header=header,
            id=item.id,
            bbox=Plain(
                "vision_msgs/BoundingBox3D",
                center=pose(*item.center, item.yaw),
                size=vector(*item.size),
            ),
            results=hypotheses(_scores(item)),
        )
        for item in objects
    ]
    return Plain("vision_msgs/Detection3DArray", header=header, detections=found)
