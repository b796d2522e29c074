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

POLYGON_POINTS = 3  # at least
BYTES_A_PIXEL = 2


def converted(message: DetectionArray, width: int, height: int) -> tuple[Image, Detection2DArray]:
    """yolo_ros gives each mask as a polygon, in the pixels of the camera's own picture."""
    masked = [found for found in message.detections if len(found.mask.data) >= POLYGON_POINTS]
    # The small are drawn last, so that a cup is not lost in its table.
    masked.sort(key=lambda found: -found.bbox.size.x * found.bbox.size.y)
    picture, labels = Picture.new("I", (width, height)), Detection2DArray(header=message.header)
    for number, found in enumerate(masked, 1):
        ImageDraw.Draw(picture).polygon([(point.x, point.y) for point in found.mask.data], number)
        result = ObjectHypothesisWithPose()
        result.hypothesis.class_id, result.hypothesis.score = found.class_name, found.score
        labels.detections.append(Detection2D(id=str(number), results=[result]))
    image = Image(header=message.header, width=width, height=height, step=BYTES_A_PIXEL * width)
    image.encoding, image.data = "16UC1", array.array("B", np.array(picture, "<u2").tobytes())
    return image, labels


def main() -> None:
    rclpy.init()
    node = rclpy.create_node("yolo_ros_adapter")
    images = node.create_publisher(Image, "instances", 10)
    labels = node.create_publisher(Detection2DArray, "detections_2d", 10)

    size = None  # the picture's, which only a mask tells

    def forward(message: DetectionArray) -> None:
        nonlocal size
        for found in message.detections:
            if found.mask.width:
                size = found.mask.width, found.mask.height
        if size:  # a frame without masks counts too: it shows that an object has gone
            image, detections = converted(message, *size)
            labels.publish(detections)
            images.publish(image)
        elif message.detections:
            text = "The detections have no masks. Use a segmentation model, such as yolov8m-seg.pt."
            node.get_logger().warning(text, once=True)

    node.create_subscription(DetectionArray, "yolo/detections", forward, 10)
    with contextlib.suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(node)


if __name__ == "__main__":
    main()
