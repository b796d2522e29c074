"""The detector's masks and boxes, as the messages that any 2D segmenter would publish."""

import array
from collections.abc import Sequence
from typing import Any

import numpy as np

from languagerefer_ros.messages.plain import Plain, hypotheses
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.vision.findings import NamedBox


def instances_message(instances: Array, header: Any) -> Plain:
    return plain_image(instances.astype(np.uint8), "mono8", header)


def plain_image(pixels: Array, encoding: str, header: Any) -> Plain:
    return Plain(
        "sensor_msgs/Image",
        header=header,
        height=pixels.shape[0],
        width=pixels.shape[1],
        encoding=encoding,
        is_bigendian=0,
        step=pixels[0].nbytes,
        data=array.array("B", pixels.tobytes()),
    )


def labels_message(boxes: Sequence[NamedBox], shape: tuple[int, ...], header: Any) -> Plain:
    """Numbered from 1, with boxes in the pixels of a picture of this shape."""
    detections = [
        Plain(
            "vision_msgs/Detection2D",
            header=header,
            id=str(number),
            bbox=_box(box.corners.reshape(2, 2) * (shape[1], shape[0])),
            results=hypotheses(box.scores),
        )
        for number, box in enumerate(boxes, 1)
    ]
    return Plain("vision_msgs/Detection2DArray", header=header, detections=detections)


def _box(corners: Array) -> Plain:
    (x, y), (width, height) = corners.mean(axis=0).tolist(), (corners[1] - corners[0]).tolist()
    centre = Plain("vision_msgs/Pose2D", position=Plain("vision_msgs/Point2D", x=x, y=y))
    return Plain("vision_msgs/BoundingBox2D", center=centre, size_x=width, size_y=height)
