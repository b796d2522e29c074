"""segment_node: depth and instance images in, `segmented_cloud` and `detections` out."""

import time
from functools import partial
from typing import Any

from sensor_msgs.msg import CameraInfo, Image, PointCloud2
from vision_msgs.msg import Detection2DArray, Detection3DArray

from languagerefer_ros.messages.plain import to_ros
from languagerefer_ros.nodes.base_node import BaseNode
from languagerefer_ros.parameters import SegmentParameters
from languagerefer_ros.pipeline.segmentation import INPUTS, Segmentation


class SegmentNode(BaseNode[SegmentParameters]):
    def __init__(self) -> None:
        super().__init__("segment_node", SegmentParameters)
        self._stage = Segmentation(self.settings)
        self._clouds = self.create_publisher(PointCloud2, "segmented_cloud", 2)
        self._detections = self.create_publisher(Detection3DArray, "detections", 10)
        kinds = {"camera_info": CameraInfo, "detections_2d": Detection2DArray}
        for name in INPUTS:
            self.follow(kinds.get(name, Image), name, partial(self._receive, name), 10)
        self.every(0.05, self._publish)
        self.get_logger().info("The segmenter is ready.")

    def _receive(self, name: str, message: Any) -> None:
        self._stage.add(name, message, time.monotonic())

    def _publish(self) -> None:
        if made := self._stage.take(time.monotonic()):
            self._clouds.publish(to_ros(made[0]))
            self._detections.publish(to_ros(made[1]))

    def problem(self) -> str:
        return self._stage.problem
