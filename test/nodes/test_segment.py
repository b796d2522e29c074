"""segment_node, fed as camera drivers feed it."""

import numpy as np
import pytest
from builders import compressed_message, header, tf_message
from live import System
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data
from sensor_msgs.msg import Image, PointCloud2

from languagerefer_ros.messages import camera
from languagerefer_ros.messages.clouds import read_cloud
from languagerefer_ros.nodes.subscriptions import LATCHED, Follower
from languagerefer_ros.pipeline.camera.camera_frames import OPTICAL_IN_BODY

SHAPE = (60, 80)
REALSENSE = QoSProfile(depth=5, durability=DurabilityPolicy.TRANSIENT_LOCAL)


def test_compressed_images_in_a_body_frame(ros):
    stamp = header(1, "camera_link")
    depth, color = np.full(SHAPE, 2000, np.uint16), np.full((*SHAPE, 3), (200, 9, 0), np.uint8)
    messages = {
        "tf_static": tf_message("camera_link", "lens", OPTICAL_IN_BODY),
        "camera_info": camera.info_message(np.array([70.0, 70, 40, 30]), SHAPE, stamp),
        # One as if remapped to the compressed topic, and one where image_transport puts it.
        "color": compressed_message(color, "rgb8; png compressed bgr8", stamp),
        "depth/compressedDepth": compressed_message(
            depth, "16UC1; compressedDepth", stamp, bytes(12)
        ),
        "instances": camera.image_message(np.ones(SHAPE, np.uint8), "mono8", stamp),
    }
    with System().start("segment_node") as system:
        clouds = []
        system.create_subscription(PointCloud2, "segmented_cloud", clouds.append, 10)
        outlets = {t: system.create_publisher(type(m), t, LATCHED) for t, m in messages.items()}
        system.wait_for(
            lambda: all(outlet.get_subscription_count() for outlet in outlets.values()), "the node"
        )
        system.await_nodes()
        for topic, message in messages.items():
            outlets[topic].publish(message)
        system.wait_for(lambda: clouds, "a cloud")
    assert clouds[0].header.frame_id == "lens"
    assert read_cloud(clouds[0]).points[:, 2:].mean(axis=0) == pytest.approx([2, 200, 9, 0])


@pytest.mark.parametrize(
    ("offers", "subscriptions"), [([REALSENSE], 1), ([REALSENSE, 10, qos_profile_sensor_data], 3)]
)
def test_each_frame_is_delivered_once(ros, offers, subscriptions):
    with System() as system:
        stamps = []
        follower = Follower(system, Image, "color", lambda m: stamps.append(m.header.stamp.sec), 10)
        outlets = [system.create_publisher(Image, "color", qos) for qos in offers]
        for number in range(1, 7):
            outlets[0].publish(Image(header=header(number)))
            system.wait_for(lambda number=number: number in stamps, "the frame")
            follower.follow()
            system.pause(0.1)
        assert outlets[0].get_subscription_count() == subscriptions
    assert stamps == [1, 2, 3, 4, 5, 6]
