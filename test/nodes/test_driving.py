"""Goals, stops and `go_to`, by topic and by Nav2's action."""

import array
import signal

import pytest
from action_msgs.msg import GoalStatus
from builders import grid, header, map_message, thing
from languagerefer_ros.action import GoTo
from live import ALL, Nav2Server, System
from map_msgs.msg import OccupancyGridUpdate
from nav_msgs.msg import OccupancyGrid
from rclpy.action import ActionClient
from std_msgs.msg import String

from languagerefer_ros import Pose2D, Scene, save_scene
from languagerefer_ros.nodes.subscriptions import LATCHED

HOME = Pose2D(0.0, 0.0)
BED, FRIDGE = "go to the bed", "go to the fridge"


@pytest.fixture(scope="module")
def running(ros, tmp_path_factory):
    path = tmp_path_factory.mktemp("scene") / "scene.yaml"
    objects = [
        thing("bed", 3, 2),
        thing("refrigerator", -3, 0),
        thing("chair", 0, 3, "a"),
        thing("chair", 0, -3, "b"),
    ]
    save_scene(Scene(objects), path)
    with System().start(*ALL, scene_file=path) as system:
        system.place_robot(HOME)
        system.wait_for(system.labels, "the scene file's objects")
        yield system


@pytest.fixture
def system(running):
    running.say("stop")
    running.forget()
    return running


@pytest.fixture
def nav2(system):
    server = Nav2Server(system)
    yield server
    server.cancels = True
    system.say("stop")
    server.close()
    system.pause(0.5)


def go_to(system, text, feedback=None):
    client = ActionClient(system, GoTo, "go_to")
    system.wait_for(client.server_is_ready, "go_to")
    system.pause(0.5)
    return system.result(client.send_goal_async(GoTo.Goal(text=text), feedback))


def outcome(system, handle):
    response = system.result(handle.get_result_async())
    return response.status, response.result.status


def test_by_topic_a_repeat_is_ignored_and_arrival_is_seen(system):
    for _ in range(4):
        system.say(BED)
        system.pause(1.0)
    (goal,) = system.heard["goal_pose"]
    system.place_robot(
        Pose2D(goal.pose.position.x, goal.pose.position.y, 2 * goal.pose.orientation.z)
    )
    assert system.await_navigation("arrived").text == BED
    system.place_robot(HOME)


def test_by_topic_a_stop_is_a_goal_where_the_robot_stands(system):
    system.say(BED)
    system.await_navigation("sent")
    assert system.say("Stop!").status == "cancelled"
    system.await_navigation("cancelled")
    system.pause(0.3)
    _, hold = system.heard["goal_pose"]
    assert (hold.pose.position.x, hold.pose.position.y) == (HOME.x, HOME.y)


def test_a_stop_does_not_wait_for_the_model_and_voids_what_the_model_holds(system, nav2):
    system.say(BED)
    nav2.await_goals(1)
    system.processes["grounder_node"].send_signal(signal.SIGSTOP)
    try:
        for text in (FRIDGE, "cancel"):
            system.send("command", String(data=text))
        system.await_navigation("cancelled")
    finally:
        system.processes["grounder_node"].send_signal(signal.SIGCONT)
    assert system.await_navigation("cancelled").text == FRIDGE
    system.pause(0.5)
    assert [goal.status for goal in nav2.goals] == [GoalStatus.STATUS_CANCELED]
    system.say(FRIDGE)
    nav2.await_goals(2)


def test_nav2_is_called_instead_of_the_topic(system, nav2):
    feedback = []
    handle = go_to(
        system, BED, lambda message: feedback.append(message.feedback.distance_remaining)
    )
    system.wait_for(lambda: 4.5 in feedback, "Nav2's feedback")
    nav2.finish("succeed")
    assert outcome(system, handle) == (GoalStatus.STATUS_SUCCEEDED, "arrived")
    assert nav2.goals[0].request.pose.header.frame_id == "map"
    assert not system.heard["goal_pose"]


def test_go_to_is_cancelled_and_is_replaced(system, nav2):
    handle = go_to(system, BED)
    nav2.await_goals(1)
    handle.cancel_goal_async()
    assert outcome(system, handle) == (GoalStatus.STATUS_CANCELED, "cancelled")
    handle = go_to(system, BED)
    nav2.await_goals(2)
    system.say(FRIDGE)
    assert outcome(system, handle) == (GoalStatus.STATUS_ABORTED, "cancelled")
    nav2.await_goals(3)
    nav2.finish("succeed")
    assert system.await_navigation("arrived").text == FRIDGE


def test_go_to_moves_nothing_when_unsure(system, nav2):
    assert outcome(system, go_to(system, "go to the chair")) == (
        GoalStatus.STATUS_ABORTED,
        "ambiguous",
    )
    assert not nav2.goals


def test_nav2s_failures_are_reported(system, nav2):
    handle = go_to(system, BED)
    nav2.await_goals(1)
    nav2.finish("abort", error_code=208, error_msg="no valid path")
    assert "no valid path" in system.result(handle.get_result_async()).result.message
    system.forget()
    nav2.accepts = False
    system.say(FRIDGE)
    assert "refused" in system.await_navigation("failed").message
    nav2.accepts, nav2.cancels = True, False
    system.say(BED)
    nav2.await_goals(2)
    system.say("stop")
    assert "could not stop" in system.await_navigation("failed").message
    nav2.close()
    assert "Nav2 has gone" in system.await_navigation("failed").message


@pytest.mark.parametrize("qos", [LATCHED, 1], ids=["latched", "unlatched"])
def test_maps_and_their_updates(system, qos):
    publisher = system.create_publisher(OccupancyGrid, "map", qos)
    system.wait_for(lambda: publisher.get_subscription_count() >= 2, "map subscribers")
    system.pause(0.5)
    publisher.publish(map_message(grid((1, -9, 1.2, 9, 100))))
    system.pause(0.5)
    system.say(BED)
    assert "no free path" in system.await_navigation("unreachable").message
    assert system.heard["target_pose"]
    assert not system.heard["goal_pose"]
    door = OccupancyGridUpdate(
        header=header(), x=110, y=90, width=20, height=20, data=array.array("b", [0] * 400)
    )
    system.send("map_updates", door)
    system.pause(0.5)
    system.say(BED)
    system.await_navigation("sent")
    system.destroy_publisher(publisher)


def test_shutdown_cancels_and_a_restart_sends_nothing(system, nav2):
    old = system.create_publisher(String, "command", LATCHED)
    system.wait_for(lambda: old.get_subscription_count() == 2, "command subscribers")
    system.pause(0.3)
    old.publish(String(data=BED))
    nav2.await_goals(1)
    assert system.end("navigator_node", signal.SIGTERM) == 0
    assert nav2.goals[0].status == GoalStatus.STATUS_CANCELED
    assert system.end("grounder_node", signal.SIGINT) == 0
    system.forget()

    system.start("grounder_node", "navigator_node", goal_output="topic")
    system.wait_for(lambda: system.log().count("grounder is ready") == 2, "the restart")
    system.await_navigator()
    system.pause(1.0)
    assert (len(nav2.goals), system.heard["grounding"], system.heard["goal_pose"]) == (1, [], [])
    system.say(FRIDGE)
    system.wait_for(lambda: system.heard["goal_pose"], "a goal on the topic, as the parameter asks")
    assert len(nav2.goals) == 1


def test_the_action_can_be_insisted_on(system):
    system.end("navigator_node", signal.SIGINT)
    ready = system.log().count("navigator is ready")
    system.start("navigator_node", goal_output="action")
    system.wait_for(lambda: system.log().count("navigator is ready") > ready, "the restart")
    system.await_navigator()
    result = system.result(go_to(system, BED).get_result_async()).result
    assert (result.status, "Is Nav2 running?" in result.message) == ("failed", True)
    assert not system.heard["goal_pose"]
