"""Real frames, played to live nodes that have nothing but the camera."""

import math

import pytest
from live import ALL, System
from photographs import DISTANCE, photograph_frames
from rclpy.duration import Duration
from sensor_msgs.msg import Image
from std_msgs.msg import String

from languagerefer_ros.files.posed_frames import read_posed_frames
from languagerefer_ros.messages.basics import xyz
from languagerefer_ros.messages.camera import image_message, info_message, mount_message
from languagerefer_ros.scene.objects import Pose2D
from languagerefer_ros.vision.view_choice import LOOK_SPACING

BED, BED_FRAMES = (-0.3, -2.5), ("27", "33", "39", "45", "186", "192")
PHOTOGRAPH_X = 6.0


def send(system, frame):
    header, depth = system.header("camera_optical"), frame.depth()
    in_map = system.header()
    in_map.stamp = header.stamp
    system.send("tf", mount_message("camera_optical", frame.pose, in_map), listeners=4)
    system.send("camera_info", info_message(frame.intrinsics, depth.shape, header), listeners=2)
    system.send("depth", image_message(depth, "16UC1", header), listeners=2)
    # DDS takes seconds to make up for a lost message, and each of these is sent only once.
    for topic in ("tf", "camera_info", "depth"):
        assert system.outlet(topic, None).wait_for_all_acked(Duration(seconds=30))
    system.pause(0.3)
    system.send("color", image_message(frame.color(), "rgb8", header), listeners=2)


def show(system, frames):
    """Each frame until the detector has looked at it."""
    masks = []
    subscription = system.create_subscription(Image, "instances", masks.append, 10)
    system.wait_for(subscription.get_publisher_count, "the detector")
    for frame in frames:
        system.pause(LOOK_SPACING)
        masks.clear()
        send(system, frame)
        system.wait_for(lambda: masks, f"the masks of frame {frame.name}")


@pytest.fixture(scope="module")
def system(ros):
    with System().start(*ALL, "segment_node", "detector_node") as system:
        system.wait_for(lambda: system.log().count("is ready") == 5, "the models", 300)
        yield system


def test_real_frames_give_the_right_goal(data, system):
    system.place_robot(Pose2D(0.0, 0.0))
    frames = read_posed_frames(data / "camera/scene0000_00")
    show(system, [frame for frame in frames if frame.name in BED_FRAMES])
    system.wait_for(lambda: "bed" in system.labels(), "the bed")
    system.await_nodes()
    grounding = system.say("go to the bed")
    assert grounding.status == "grounded"
    assert math.dist(xyz(grounding.target.center)[:2], BED) < 0.5
    system.wait_for(lambda: system.heard["goal_pose"], "the goal")
    assert 1.0 < math.dist(xyz(system.heard["goal_pose"][0].pose.position)[:2], BED) < 2.5


def test_a_new_name_is_looked_for_and_a_stop_does_not_wait(system, tmp_path):
    show(system, photograph_frames(tmp_path, PHOTOGRAPH_X))
    system.wait_for(system.labels, "objects")
    system.forget()
    grounding = system.say("go to the flag")
    assert grounding.status in ("grounded", "ambiguous")
    found = grounding.candidates[0].object
    assert found.label == "flag"
    assert found.center.x == pytest.approx(PHOTOGRAPH_X + DISTANCE, abs=0.1)
    assert "I am looking for any flag" in system.replies()[0]

    system.forget()
    for text in ("go to the canoe", "stop"):
        system.send("command", String(data=text))
    groundings = system.heard["grounding"]
    system.wait_for(lambda: len(groundings) == 2, "both answers")
    assert [grounding.text for grounding in groundings] == ["go to the canoe", "stop"]
    assert groundings[1].status == "cancelled" and not system.heard["target_pose"]
