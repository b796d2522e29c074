"""segment_node: depth and instance images in, `segmented_cloud` and `detections` out."""

import time
from functools import partial
from typing import Any

from sensor_msgs.msg import Image, PointCloud2
from tf2_msgs.msg import TFMessage
from vision_msgs.msg import Detection2DArray, Detection3DArray

from languagerefer_ros.messages.plain import to_ros
from languagerefer_ros.messages.transforms import TransformBuffer
from languagerefer_ros.nodes.base_node import BaseNode
from languagerefer_ros.nodes.camera_topics import follow_camera
from languagerefer_ros.parameters import SegmentParameters
from languagerefer_ros.pipeline.camera.segmentation import Segmentation

PUBLISH_EVERY = 0.05  # seconds
QUEUE, TF_QUEUE = 10, 100  # messages


class SegmentNode(BaseNode[SegmentParameters]):
    def __init__(self) -> None:
        super().__init__("segment_node", SegmentParameters)
        transforms = TransformBuffer()
        self._stage = Segmentation(self.settings, transforms)
        self._clouds = self.create_publisher(PointCloud2, "segmented_cloud", 2)
        self._detections = self.create_publisher(Detection3DArray, "detections", QUEUE)
        follow_camera(self, self._receive)
        for name, kind in (("instances", Image), ("detections_2d", Detection2DArray)):
            self.follow(kind, name, partial(self._receive, name), QUEUE)
        # A camera's own frames are fixed to each other, so the busy `tf` is not needed.
        self.follow(TFMessage, "tf_static", partial(transforms.add, static=True), TF_QUEUE)
        self.every(PUBLISH_EVERY, self._publish)
        self.get_logger().info("The segmenter is ready.")

    def _receive(self, name: str, message: Any) -> None:
        self._stage.add(name, message, time.monotonic())

    def _publish(self) -> None:
        if made := self._stage.take(time.monotonic()):
            cloud, detections = made
            self._clouds.publish(to_ros(cloud))
            self._detections.publish(to_ros(detections))

    def problem(self) -> str:
        return self._stage.problem
