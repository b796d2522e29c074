"""Whatever is published at the labeler and the grounder, they say what is wrong and carry on."""

import math
from dataclasses import replace

import numpy as np
import pytest
from builders import LAYOUTS, by_id, header, repacked, tf_message, thing
from geometry_msgs.msg import PoseStamped
from languagerefer_ros.srv import Ground, SceneFile
from live import ALL, System
from rcl_interfaces.srv import DescribeParameters
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import PointCloud2
from std_msgs.msg import String
from std_srvs.srv import Trigger
from visualization_msgs.msg import MarkerArray

from languagerefer_ros import load_scene
from languagerefer_ros.messages.inputs import cloud_message, detections_message
from languagerefer_ros.messages.interfaces import pose
from languagerefer_ros.nodes.subscriptions import LATCHED
from languagerefer_ros.scene.rigid import planar
from languagerefer_ros.simulation import point_camera
from languagerefer_ros.simulation.room import PLACEMENT


@pytest.fixture(scope="module")
def running(ros, room):
    with System().start(*ALL) as system:
        system.place_robot(room.robot)
        system.outlet("segmented_cloud", PointCloud2)
        system.outlet("detections", type(detections_message([], header())))
        yield system


@pytest.fixture
def system(running):
    assert running.call(Trigger, "clear_scene").success
    running.wait_for(lambda: not running.labels(), "an empty scene")
    running.forget()
    return running


def show(system, objects, stamp=None):
    stamp = stamp or system.header()
    system.send("segmented_cloud", cloud_message(objects, stamp))
    system.send("detections", detections_message(objects, stamp))


def refused(system, text, status, cause):
    for _ in range(10):  # the labeler's status may reach the grounder later than it reached us
        grounding = system.say(text)
        system.pause(0.3)
        assert (grounding.status, grounding.text, grounding.target.id) == (status, text, "")
        if cause in grounding.message:
            break
    assert cause in grounding.message
    system.wait_for(lambda: system.replies()[-1:] == [grounding.message], "the reply")
    assert not system.heard["goal_pose"]


def test_faults_are_named_and_then_a_command_gets_its_goal(system, room):
    refused(system, "", "invalid", "empty")
    refused(system, "chair " * 100_000, "invalid", "too long")
    refused(system, "go to the bed", "no_scene", "not seen any objects")

    show(system, room.objects, system.header("unknown_camera"))
    system.await_status("no transform from unknown_camera to map")
    refused(system, "go to the bed", "no_scene", "no transform from unknown_camera to map")
    system.wait_for(
        lambda: any("unknown_camera" in s.message for s in system.diagnostics), "diagnostics"
    )

    cloud = cloud_message(room.objects, system.header())
    cloud.data = cloud.data[:1000]
    system.send("segmented_cloud", cloud)
    system.await_status("truncated")
    refused(system, "go to the bed", "no_scene", "truncated")

    show(system, room.objects)
    system.wait_for(system.labels, "objects")
    system.await_nodes()
    grounding, chair = (
        system.say("go to the chair by the window"),
        by_id(room, "chair by the window"),
    )
    report = system.await_navigation("sent")
    system.wait_for(lambda: system.heard["goal_pose"] and system.heard["target_pose"], "the poses")
    (goal,), (target,) = system.heard["goal_pose"], system.heard["target_pose"]
    assert (grounding.status, goal.header.frame_id, report.goal.pose) == (
        "grounded",
        "map",
        goal.pose,
    )
    assert (target.pose.position.x, target.pose.position.y) == pytest.approx(
        chair.center[:2], abs=0.01
    )
    assert 0.3 < chair.distances(np.array([[goal.pose.position.x, goal.pose.position.y]]))[0] < 1.0


@pytest.mark.parametrize("layout", LAYOUTS)
def test_cloud_layouts(system, room, layout):
    points = by_id(room, "chair by the window").points[:800].copy()
    points[5, 0], points[6, 2] = np.nan, np.inf
    message = repacked(points, np.ones(800), **LAYOUTS[layout])
    message.row_step *= layout != "plain"
    system.send("segmented_cloud", message)
    system.wait_for(system.labels, "objects")
    (chair,) = system.heard["objects"][-1].objects
    assert list(chair.color) == pytest.approx(points[0, 3:].tolist())
    assert (chair.center.x, chair.center.y) == pytest.approx(points[100:, :2].mean(axis=0), abs=0.2)


def test_empty_clouds_millimetres_and_other_clocks_are_named(system, room):
    system.send("segmented_cloud", cloud_message([], header(0)))
    system.await_status("empty")
    scaled = [
        replace(item, points=item.points * [1000, 1000, 1000, 1, 1, 1]) for item in room.objects
    ]
    system.send("segmented_cloud", cloud_message(scaled, header(0)))
    system.await_status("millimetres")
    for tick in range(10):  # as a simulator goes on sending; DDS may drop a new publisher's first
        system.send("tf", tf_message("map", "simulated", planar(0, 0), 12 + tick / 10), listeners=3)
        system.pause(0.2)
    show(system, room.objects, system.header("simulated"))
    system.await_status("use_sim_time")
    assert not system.labels()


@pytest.mark.parametrize(("bottom", "cause"), [(-3.0, "under the floor"), (4.0, "above the floor")])
def test_objects_far_from_the_floor_give_no_goal(system, bottom, cause):
    system.send("detections", detections_message([thing("bed", 3, 0, bottom=bottom)], header(0)))
    system.await_status(cause)
    system.pause(0.3)
    refused(system, "go to the bed", "no_scene", cause)


def test_bad_boxes_cost_only_themselves(system):
    objects = [
        thing(name, 3 * x, 0) for x, name in enumerate(["chair", "table", "bed", "lamp", "piano"])
    ]
    boxes = detections_message(objects, header(0, "/map"))
    for detection, size in zip(boxes.detections, (-1.0, math.nan), strict=False):
        detection.bbox.size.x = size
    boxes.detections[2].bbox.center.orientation.w = 0.0
    boxes.detections[3].id = boxes.detections[4].id
    system.send("detections", boxes)
    system.wait_for(system.labels, "objects")
    assert system.labels() == ["bed", "lamp", "piano"]


def test_a_looping_bag_with_late_transforms_and_a_late_best_effort_camera(system, room):
    publisher = system.create_publisher(PointCloud2, "segmented_cloud", qos_profile_sensor_data)
    system.wait_for(publisher.get_subscription_count, "a best-effort subscriber")
    system.outlet("tf", type(tf_message("a", "b", np.eye(4))), listeners=3)
    counts = []
    for _ in range(2):
        for step in range(5):
            place = PLACEMENT @ planar(0, 0, step * 0.5) @ point_camera.MOUNT
            parts = [
                replace(part, points=part.points[::2])
                for part in point_camera.photograph(room.objects, place)
            ]
            publisher.publish(cloud_message(parts, header(100 + step, "optical")))
            system.pause(0.15)
            system.send("tf", tf_message("map", "optical", place, 100 + step))
            system.pause(0.45)
        system.wait_for(lambda: len(system.labels()) >= 10, "ten objects")
        system.pause(2.0)
        counts.append(len(system.labels()))
    system.destroy_publisher(publisher)
    assert 10 <= counts[0] <= counts[1] <= len(room.objects)
    assert system.labels().count("bed") == 1


def test_a_flood_of_large_clouds_leaves_the_newest_and_commands_answered(system, room):
    def large(objects):
        return cloud_message(
            [
                replace(o, points=np.tile(o.points, (250_000 // len(o.points) // len(objects), 1)))
                for o in objects
            ],
            header(0),
        )

    old, new = (
        large([by_id(room, name) for name in names])
        for names in (["bed", "floor"], ["couch", "floor"])
    )
    flood = system.create_timer(1 / 30, lambda: system.send("segmented_cloud", old))
    system.wait_for(system.labels, "objects")
    assert system.say("go to the bed").candidates[0].object.label == "bed"
    system.destroy_timer(flood)
    system.send("segmented_cloud", new)
    system.wait_for(lambda: "couch" in system.labels(), "the newest cloud")
    system.say("stop")  # or the drive to the bed would end, with a reply, in the next test
    system.wait_for(lambda: "I have stopped." in system.replies(), "the stop")
    system.pause(1.0)


def test_the_ground_service_publishes_nothing_and_uses_the_speaker(system):
    chairs = [thing("chair", 0, y, str(y)) for y in (-1, 1)]
    system.send("detections", detections_message([*chairs, thing("table", 0, 0)], header(0)))
    system.wait_for(system.labels, "objects")
    for x, yaw, left in ((-2, 0, 1), (2, math.pi, -1)):
        system.deliver("speaker_pose", PoseStamped(header=system.header(), pose=pose(x, 0, 0, yaw)))
        grounding = system.call(Ground, "ground", text="go to the chair on my left").grounding
        assert grounding.target.center.y == left
    system.pause(0.3)
    for topic in ("grounding", "reply", "target_pose", "goal_pose"):
        assert system.heard[topic] == []


def test_scenes_are_saved_cleared_and_loaded(system, room, tmp_path):
    path = str(tmp_path / "scene.yaml")
    show(system, room.objects)
    system.wait_for(system.labels, "objects")
    before = system.labels()
    assert system.call(SceneFile, "save_scene", path=path).success
    assert [item.label for item in load_scene(path).objects] == before
    failed = system.call(SceneFile, "load_scene", path=path + ".missing")
    assert (failed.success, "cannot read" in failed.message, system.labels()) == (
        False,
        True,
        before,
    )
    system.call(Trigger, "clear_scene")
    system.wait_for(lambda: not system.labels(), "an empty scene")
    assert system.call(SceneFile, "load_scene", path=path).success
    system.wait_for(lambda: system.labels() == before, "the loaded scene")
    markers = []
    system.create_subscription(MarkerArray, "markers", lambda m: markers.extend(m.markers), LATCHED)
    system.wait_for(lambda: any(marker.text == "bed" for marker in markers), "markers")


def test_commands_of_mixed_reliability_are_each_answered_once(system):
    system.outlet("command", String, listeners=2)
    lossy = system.create_publisher(String, "command", qos_profile_sensor_data)
    system.wait_for(lambda: lossy.get_subscription_count() == 2, "both nodes")
    system.await_nodes()
    lossy.publish(String(data="hello"))
    system.wait_for(lambda: system.heard["grounding"], "an answer")
    system.say("hello again")
    system.pause(0.5)
    system.destroy_publisher(lossy)
    assert [grounding.text for grounding in system.heard["grounding"]] == ["hello", "hello again"]


def test_parameters_are_described(system):
    (found,) = system.call(
        DescribeParameters, "navigator_node/describe_parameters", names=["robot_radius"]
    ).descriptors
    assert (found.read_only, found.additional_constraints) == (True, "a number from 0.01 to 3")
    assert "free" in found.description
