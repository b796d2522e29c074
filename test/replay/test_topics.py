"""Finding our inputs in what drivers record."""

import numpy as np
import pytest
from builders import compressed_message, grid, header, map_message, tf_message
from map_msgs.msg import OccupancyGridUpdate
from rclpy.serialization import deserialize_message, serialize_message
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from sensor_msgs.msg import CameraInfo

from languagerefer_ros import InputError
from languagerefer_ros.messages import camera
from languagerefer_ros.messages.inputs import cloud_message, detections_message
from languagerefer_ros.replay.bag import is_bag, open_bag, read_bag
from languagerefer_ros.replay.storage import typestore


def image(encoding, frame="color_optical"):
    return camera.image_message(np.ones((2, 2, 4), np.uint8), encoding, header(1, frame))


def packed(format, frame="color_optical"):
    return compressed_message(np.ones((2, 2), np.uint8), format, header(1, frame))


def info(frame="color_optical"):
    return camera.info_message(np.array([5.0, 5, 1, 1]), (2, 2), header(1, frame))


def plain_cloud():
    message = cloud_message([], header())
    message.fields.pop()
    return message


REALSENSE = {
    "/camera/color/image_raw": image("rgb8"),
    "/camera/color/image_raw/compressed": packed("rgb8; jpeg compressed bgr8"),
    "/camera/color/camera_info": info(),
    "/camera/aligned_depth_to_color/image_raw/compressed": packed("16UC1; jpeg compressed mono8"),
    "/camera/aligned_depth_to_color/image_raw/compressedDepth": packed("16UC1; compressedDepth"),
    "/camera/aligned_depth_to_color/camera_info": info(),
    "/camera/depth/image_rect_raw": image("16UC1", "depth_optical"),
    "/camera/depth/camera_info": info("depth_optical"),
    "/camera/infra1/image_rect_raw": image("mono8", "depth_optical"),
    "/camera/depth/color/points": plain_cloud(),
    "/yolo/dbg_image": image("bgr8"),
}
OAK = {
    "/oak/rgb/image_raw": image("bgr8"),
    "/oak/rgb/image_rect": image("bgr8"),
    "/oak/rgb/camera_info": info(),
    "/oak/stereo/image_raw": image("16UC1"),
    "/oak/stereo/camera_info": info(),
}
ZED = {
    "/zed/rgb/image_rect_color": image("bgra8", "left"),
    "/zed/rgb/camera_info": info("left"),
    "/zed/right/image_rect_color": image("bgra8", "right"),
    "/zed/right/camera_info": info("right"),
    "/zed/depth/depth_registered": image("32FC1", "left"),
    "/zed/confidence/confidence_map": image("32FC1", "left"),
}


def chosen(record, messages, **given):
    with open_bag(record([(topic, 1, m) for topic, m in messages.items()]), given) as bag:
        return {name: topic for (topic, _), name in bag.inputs.items()}, bag


@pytest.mark.parametrize(
    ("messages", "color", "depth"),
    [
        (REALSENSE, "color/image_raw", "aligned_depth_to_color/image_raw/compressedDepth"),
        (OAK, "rgb/image_rect", "stereo/image_raw"),
        (ZED, "rgb/image_rect_color", "depth/depth_registered"),
    ],
)
def test_a_drivers_own_topics(record, messages, color, depth):
    topics, bag = chosen(record, messages)
    within = {name: topic.split("/", 2)[2] for name, topic in topics.items()}
    beside_color = f"{color.split('/')[0]}/camera_info"
    assert within == {"color": color, "depth": depth, "camera_info": beside_color}
    assert bag.needs_detector


def test_depth_that_is_not_aligned_comes_with_its_own_info(record):
    topics, _ = chosen(record, {t: m for t, m in REALSENSE.items() if "aligned" not in t})
    assert topics["depth"] == "/camera/depth/image_rect_raw"
    assert topics["camera_info"] == "/camera/color/camera_info"
    assert topics["depth_camera_info"] == "/camera/depth/camera_info"


def test_two_cameras_are_a_choice(record):
    rear = {"/rear/rgb/image": image("rgb8", "rear"), "/rear/depth/image": image("32FC1", "rear")}
    both = rear | {"/rear/rgb/camera_info": info("rear")} | REALSENSE
    del both["/camera/color/image_raw/compressed"]
    with pytest.raises(InputError, match="any of /camera/color/image_raw, /rear/rgb/image"):
        chosen(record, both)
    topics, _ = chosen(record, both, color="/rear/rgb/image")
    assert all(topic.startswith("/rear") for topic in topics.values())


def test_masks_come_before_a_plain_cloud_and_after_a_segmented_one(record):
    messages = REALSENSE | {"/segmenter/instances": image("16UC1")}
    topics, bag = chosen(record, messages)
    assert (set(topics), bag.needs_detector) == (
        {"instances", "depth", "color", "camera_info"},
        False,
    )
    topics, _ = chosen(record, messages | {"/objects": cloud_message([], header())})
    assert topics == {"segmented_cloud": "/objects"}


def test_tf_alone_opens_and_a_costmap_has_its_own_updates(record):
    messages = {"/tf": tf_message("map", "base_link", np.eye(4))}
    for name in ("/global_costmap/costmap", "/local_costmap/costmap"):
        messages |= {name: map_message(grid()), f"{name}_updates": OccupancyGridUpdate()}
    topics, bag = chosen(record, messages)
    assert (topics["map_updates"], bag.shows_objects) == ("/global_costmap/costmap_updates", False)


def test_a_ros_1_bag_gives_ros_2_messages(tmp_path):
    path, kind, types = tmp_path / "old.bag", "sensor_msgs/msg/", get_typestore(Stores.ROS1_NOETIC)
    with rosbag1.Writer(path) as writer:
        for topic, message in OAK.items():
            name = kind + type(message).__name__
            raw = typestore().cdr_to_ros1(serialize_message(message), name)
            writer.write(writer.add_connection(topic, name, typestore=types), 1, raw)
    (found,) = [found for found in read_bag(path) if found.input == "camera_info"]
    assert is_bag(path)
    assert (found.message.k[0], deserialize_message(found.raw, CameraInfo)) == (5.0, info())


def test_an_older_vision_msgs_is_named(tmp_path):
    types = get_typestore(Stores.ROS2_FOXY)
    for name, fields in {
        "ObjectHypothesisWithPose": "string id\nfloat64 score",
        "Detection3D": "ObjectHypothesisWithPose[] results",
        "Detection3DArray": "std_msgs/Header header\nDetection3D[] detections",
    }.items():
        types.register(get_types_from_msg(fields, f"vision_msgs/msg/{name}"))
    with rosbag2.Writer(tmp_path / "bag", version=8) as writer:
        topic = writer.add_connection("/found", "vision_msgs/msg/Detection3DArray", typestore=types)
        writer.write(topic, 1, serialize_message(detections_message([], header())))
    with pytest.raises(InputError, match="/found has an older definition"):
        list(read_bag(tmp_path / "bag"))
