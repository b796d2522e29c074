"""A box world for a depth camera, played through the first two stages."""

import math

import numpy as np
import pytest
from builders import header, tf_message
from vision_msgs.msg import Detection2D, Detection2DArray

from languagerefer_ros import SceneObject
from languagerefer_ros.messages import camera, plain
from languagerefer_ros.messages.transforms import TransformBuffer
from languagerefer_ros.parameters import LabelerParameters, SegmentParameters
from languagerefer_ros.pipeline.camera.segmentation import Segmentation
from languagerefer_ros.pipeline.perception import Perception
from languagerefer_ros.scene.rigid import planar
from languagerefer_ros.simulation.depth_camera import INTRINSICS, SHAPE, DepthCamera
from languagerefer_ros.simulation.point_camera import MOUNT

# DepthCamera needs one object with points.
SPECK = SceneObject("speck", (0, 0, -9), (1, 1, 1), points=np.array([[0.0, 0.0, -9.0]]))


class Robot:
    """It stands at `pose` in odom. Objects without a label are in no mask."""

    def __init__(self, labeler):
        self._transforms, self._segmentation = TransformBuffer(), Segmentation(SegmentParameters())
        self.perception = Perception(LabelerParameters(), labeler, self._transforms)
        self.now, self.pose, self.odom_in_map = 1.0, planar(0, 0), np.eye(4)
        self._transforms.add(tf_message("base_link", "camera", MOUNT, 0), static=True)

    def wait(self, seconds):
        self.now += seconds
        self._transforms.add(tf_message("map", "odom", self.odom_in_map, self.now))
        self._transforms.add(tf_message("odom", "base_link", self.pose, self.now))
        self.perception.step(self.now)

    def look(self, objects, views=1, *, spoil=None, period=0.5):
        """`spoil(depth, instances)` may change the images. Instances count `objects` from 1."""
        depth, instances = DepthCamera([*objects, SPECK]).images(self.pose @ MOUNT)
        named = {number: item for number, item in enumerate(objects, 1) if item.label}
        instances[~np.isin(instances, list(named))] = 0
        if spoil:
            spoil(depth, instances)
        found = [
            Detection2D(id=str(number), results=plain.to_ros(plain.hypotheses(item.label_scores)))
            for number, item in named.items()
        ]
        for _ in range(views):
            self.wait(period)
            stamp = header(self.now, "camera")
            messages = {
                "camera_info": camera.info_message(INTRINSICS, SHAPE, stamp),
                "depth": camera.image_message(depth, "16UC1", stamp),
                "detections_2d": Detection2DArray(header=stamp, detections=found),
                "instances": camera.image_message(instances, "16UC1", stamp),
            }
            for name, message in messages.items():
                self._segmentation.add(name, message, self.now - 1)
            cloud, boxes = self._segmentation.take(self.now)
            self.perception.add_cloud(cloud, self.now)
            self.perception.add_boxes(boxes, self.now)
            self.perception.step(self.now)

    def knows(self, item, within=0.35):
        """The published objects at that one's place."""
        objects = self.perception.scene.objects
        return [other for other in objects if math.dist(other.center, item.center) < within]


@pytest.fixture
def robot(labeler):
    return Robot(labeler)
