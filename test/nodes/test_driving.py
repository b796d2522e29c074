"""Goals, stops and `go_to`, by topic and by Nav2's action."""

import array
import signal

import pytest
from action_msgs.msg import GoalStatus
from builders import grid, header, map_message, thing
from live import ALL, System
from map_msgs.msg import OccupancyGridUpdate
from nav2 import Nav2
from nav_msgs.msg import OccupancyGrid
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
        system.await_state("grounder_node", "Ready.")
        yield system


@pytest.fixture
def system(running):
    running.stop()
    running.forget()
    return running


@pytest.fixture
def nav2(system):
    server = Nav2(system)
    yield server
    server.cancels = True
    system.say("stop")
    server.close()
    system.place_robot(HOME)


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
    system.wait_for(lambda: len(system.heard["goal_pose"]) > 1, "the second goal")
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
    handle = system.go_to(BED, lambda message: feedback.append(message.feedback.distance_remaining))
    system.wait_for(lambda: 4.5 in feedback, "Nav2's feedback")
    nav2.arrive()
    assert system.ending(handle) == (GoalStatus.STATUS_SUCCEEDED, "arrived")
    assert nav2.goals[0].request.pose.header.frame_id == "map"
    assert not system.heard["goal_pose"]


def test_go_to_is_cancelled_and_is_replaced(system, nav2):
    handle = system.go_to(BED)
    nav2.await_goals(1)
    handle.cancel_goal_async()
    assert system.ending(handle) == (GoalStatus.STATUS_CANCELED, "cancelled")
    handle = system.go_to(BED)
    nav2.await_goals(2)
    system.say(FRIDGE)
    assert system.ending(handle) == (GoalStatus.STATUS_ABORTED, "cancelled")
    nav2.await_goals(3)
    nav2.arrive()
    assert system.await_navigation("arrived").text == FRIDGE


def test_go_to_moves_nothing_when_unsure(system, nav2):
    assert system.ending(system.go_to("go to the chair")) == (
        GoalStatus.STATUS_ABORTED,
        "ambiguous",
    )
    assert not nav2.goals


def test_nav2s_failures_are_put_in_words(system, nav2):
    handle = system.go_to(BED)
    nav2.await_goals(1)
    nav2.finish("abort", error_code=208)
    message = system.result(handle.get_result_async()).result.message
    assert message == "Nav2 could not reach the bed: it found no path."
    system.wait_for(lambda: not nav2.controller.is_active, "the controller to be cancelled", 10)


def test_a_refused_command_can_be_repeated_at_once(system, nav2):
    nav2.accepts = False
    system.say(FRIDGE)
    assert "refused" in system.await_navigation("failed").message
    nav2.accepts = True
    system.say(FRIDGE)
    nav2.await_goals(1)


def test_success_is_no_arrival_unless_tf_agrees(system, nav2):
    system.say(BED)
    nav2.await_goals(1)
    nav2.finish("succeed")
    assert "m short" in system.await_navigation("failed").message


def test_a_move_within_nav2s_tolerance_is_not_called_done(system, nav2):
    system.say("go forward 20 cm")
    nav2.await_goals(1)
    nav2.finish("succeed")
    assert "xy_goal_tolerance" in system.await_navigation("failed").message
    system.say("go forward 20 cm")
    nav2.await_goals(2)
    nav2.arrive()
    system.await_navigation("arrived")


def test_cancelling_our_own_drive_ends_a_controller_that_nav2_leaves_running(system, nav2):
    nav2.cancels_controller = False
    handle = system.go_to(BED)
    nav2.await_goals(1)
    handle.cancel_goal_async()
    assert system.ending(handle) == (GoalStatus.STATUS_CANCELED, "cancelled")
    system.wait_for(lambda: not nav2.controller.is_active, "the controller to be cancelled")


def test_a_path_that_reaches_the_controller_after_nav2_has_aborted_is_cancelled(system, nav2):
    system.say(BED)
    nav2.await_goals(1)
    nav2.finish("abort")
    system.wait_for(lambda: not nav2.controller.is_active, "the controller to be cancelled")
    nav2.send_path()
    paths = nav2.controller.goals
    system.wait_for(lambda: len(paths) == 2 and not nav2.controller.is_active, "a second cancel")


def test_another_clients_goal_cancels_ours_and_is_left_alone(system, nav2):
    handle = system.go_to(BED)
    nav2.await_goals(1)
    nav2.send_other_goal()
    assert system.ending(handle) == (GoalStatus.STATUS_ABORTED, "cancelled")
    system.pause(1.0)
    assert nav2.is_active
    assert nav2.controller.is_active


def test_a_nav2_that_will_not_cancel_is_reported(system, nav2):
    nav2.cancels = False
    system.say(BED)
    nav2.await_goals(1)
    system.say("stop")
    assert "has not ended its goal" in system.await_navigation("failed").message


@pytest.mark.parametrize("fault", ["ends", "restarts", "hangs"])
def test_go_to_fails_when_nav2_does(system, nav2, fault):
    feedback = []
    handle = system.go_to(BED, lambda m: feedback.append(m.feedback.distance_remaining))
    system.wait_for(lambda: 4.5 in feedback, "Nav2's feedback")
    if fault == "hangs":
        nav2.gives_feedback = False
    else:
        nav2.crash()
    if fault == "restarts":
        nav2.serve()
    assert system.ending(handle) == (GoalStatus.STATUS_ABORTED, "failed")
    system.wait_for(lambda: not nav2.controller.is_active, "the controller to be cancelled", 10)


def test_without_nav2_or_a_reader_of_the_topic_there_is_no_drive(system):
    (reader,) = [s for s in system.subscriptions if s.topic_name.endswith("/goal_pose")]
    system.destroy_subscription(reader)
    system.await_state("navigator_node", "Is Nav2 running")
    result = system.result(system.go_to(BED).get_result_async()).result
    assert (result.status, "Is Nav2 running" in result.message) == ("failed", True)
    system.create_subscription(reader.msg_type, "goal_pose", reader.callback, 100)
    system.await_state("navigator_node", "Ready.")


@pytest.mark.parametrize("qos", [LATCHED, 1], ids=["latched", "unlatched"])
def test_maps_and_their_updates(system, qos):
    publisher = system.create_publisher(OccupancyGrid, "map", qos)
    system.wait_for(lambda: publisher.get_subscription_count() >= 2, "map subscribers")
    system.await_nodes()
    publisher.publish(map_message(grid((1, -9, 1.2, 9, 100))))
    system.await_delivery(publisher)
    system.say(BED)
    assert "no free path" in system.await_navigation("unreachable").message
    system.wait_for(lambda: system.heard["target_pose"], "the target")
    assert not system.heard["goal_pose"]
    door = OccupancyGridUpdate(
        header=header(), x=110, y=90, width=20, height=20, data=array.array("b", [0] * 400)
    )
    system.deliver("map_updates", door)
    system.say(BED)
    system.await_navigation("sent")
    system.destroy_publisher(publisher)


def test_shutdown_cancels_and_a_restart_sends_nothing(system, nav2):
    old = system.create_publisher(String, "command", LATCHED)
    system.wait_for(lambda: old.get_subscription_count() == 2, "command subscribers")
    system.await_nodes()
    old.publish(String(data=BED))
    nav2.await_goals(1)
    assert system.end("navigator_node", signal.SIGTERM) == 0
    assert nav2.goals[0].status == GoalStatus.STATUS_CANCELED
    assert system.end("grounder_node", signal.SIGINT) == 0
    system.forget()

    system.start("grounder_node", "navigator_node", goal_output="topic")
    system.wait_for(lambda: system.log().count("grounder is ready") == 2, "the restart")
    system.await_navigator()
    system.await_state("grounder_node", "Ready.")
    system.await_nodes()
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
    result = system.result(system.go_to(BED).get_result_async()).result
    assert (result.status, "Is Nav2 running?" in result.message) == ("failed", True)
    assert not system.heard["goal_pose"]
