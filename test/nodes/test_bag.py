"""A recording published to the live nodes gives what its replay gives."""

import math

import pytest
from live import ALL, System
from nav_msgs.msg import OccupancyGrid
from sensor_msgs.msg import PointCloud2
from tf2_msgs.msg import TFMessage
from vision_msgs.msg import Detection3DArray

from languagerefer_ros.messages.basics import rigid_motion, xyz
from languagerefer_ros.nodes.subscriptions import LATCHED
from languagerefer_ros.replay.bag import read_bag
from languagerefer_ros.replay.player import Player
from languagerefer_ros.scene.rigid import pose_of

OUTLETS = {
    "map": (OccupancyGrid, LATCHED, 2),
    "tf_static": (TFMessage, LATCHED, 3),
    "tf": (TFMessage, 100, 3),
    "segmented_cloud": (PointCloud2, 10, 1),
    "detections": (Detection3DArray, 10, 1),
}


def test_office_map(ros, data):
    bag = data / "bags/office_map"
    replayed = list(Player().play(read_bag(bag)))
    expected = [result.goal for result in replayed if result.goal]
    with System().start(*ALL) as system:
        outlets = {topic: system.outlet(topic, *outlet) for topic, outlet in OUTLETS.items()}
        system.wait_for(lambda: system.log().count("is ready") == 3, "the models")
        for record in read_bag(bag):
            if record.input == "command":
                system.pause(0.1)
                system.say(record.message.data)
            else:
                outlets[record.input].publish(record.raw)
                system.pause(0.005)
            if record.input == "detections":  # before a command, this would leave TF stale
                system.await_delivery(*outlets.values())
                system.wait_for(system.labels, "objects")
                system.await_nodes()
        system.wait_for(lambda: len(system.heard["goal_pose"]) >= len(expected), "the goals")
        system.pause(1.0)
        groundings, goals = system.heard["grounding"], list(system.heard["goal_pose"])
    assert [g.status for g in groundings] == [result.answer.status for result in replayed]
    for grounding, result in zip(groundings, replayed, strict=True):
        assert (
            math.dist(
                xyz(grounding.candidates[0].object.center),
                result.answer.candidates[0].object.center,
            )
            < 1e-6
        )
    assert len(goals) == len(expected) > 0
    for message, goal in zip(goals, expected, strict=True):
        live = pose_of(rigid_motion(message.pose.position, message.pose.orientation))
        assert (live.x, live.y, live.yaw) == pytest.approx((goal.x, goal.y, goal.yaw), abs=1e-6)
