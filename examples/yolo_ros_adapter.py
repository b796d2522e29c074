#!/usr/bin/env python3
"""yolo_ros's masks as the `instances` and `detections_2d` that segment_node reads."""

import array
import contextlib

import numpy as np
import rclpy
from PIL import Image as Picture
from PIL import ImageDraw
from rclpy.executors import ExternalShutdownException
from sensor_msgs.msg import Image
from vision_msgs.msg import Detection2D, Detection2DArray, ObjectHypothesisWithPose
from yolo_msgs.msg import DetectionArray


def converted(message: DetectionArray) -> tuple[Image, Detection2DArray] | None:
    masked = [found for found in message.detections if len(found.mask.data) >= 3]
    if not masked:
        return None
    # The small are drawn last, so that a cup is not lost in its table.
    masked.sort(key=lambda found: -found.bbox.size.x * found.bbox.size.y)
    width, height = masked[0].mask.width, masked[0].mask.height
    picture, labels = Picture.new("I", (width, height)), Detection2DArray(header=message.header)
    for number, found in enumerate(masked, 1):
        ImageDraw.Draw(picture).polygon([(point.x, point.y) for point in found.mask.data], number)
        result = ObjectHypothesisWithPose()
        result.hypothesis.class_id, result.hypothesis.score = found.class_name, found.score
        labels.detections.append(Detection2D(id=str(number), results=[result]))
    image = Image(header=message.header, width=width, height=height, step=2 * width)
    image.encoding, image.data = "16UC1", array.array("B", np.array(picture, "<u2").tobytes())
    return image, labels


def main() -> None:
    rclpy.init()
    node = rclpy.create_node("yolo_ros_adapter")
    images = node.create_publisher(Image, "instances", 10)
    labels = node.create_publisher(Detection2DArray, "detections_2d", 10)

    def forward(message: DetectionArray) -> None:
        if both := converted(message):
            labels.publish(both[1])
            images.publish(both[0])

    node.create_subscription(DetectionArray, "yolo/detections", forward, 10)
    with contextlib.suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(node)


if __name__ == "__main__":
    main()
