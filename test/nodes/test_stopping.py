"""A stop ends every drive of a robot that moves, and is confirmed by TF. No goal is stale."""

import contextlib
import signal

import pytest
from action_msgs.msg import GoalStatus
from builders import grid, header, map_message, thing
from live import System
from nav2 import Base, Nav2
from std_msgs.msg import String

from languagerefer_ros import Pose2D, Scene
from languagerefer_ros.messages.inputs import transform_message
from languagerefer_ros.messages.scenes import scene_message
from languagerefer_ros.nodes.subscriptions import LATCHED

BED, STOPPED = "go to the bed", "I have stopped."
FRIDGE = thing("refrigerator", -3, 0)


def show(system, *objects):
    system.deliver("objects", scene_message(Scene(objects), header()), LATCHED, listeners=3)


@pytest.fixture(scope="module")
def running(ros):
    with System().start("grounder_node", "navigator_node") as system:
        system.send("tf_static", transform_message("odom", Pose2D(0, 0), header()), LATCHED, 2)
        system.base = Base(system)
        system.await_navigator()
        yield system


@pytest.fixture
def system(running):
    show(running, thing("bed", 3, 2), FRIDGE)
    running.forget()
    yield running
    print(running.log()[-4000:])  # pytest shows it if the test has failed
    base = running.base
    base.x, base.is_driven, base.is_publishing, base.stamp_age = 0.0, lambda: False, True, 0
    running.pause(0.6)
    running.stop()


@pytest.fixture
def nav2(system):
    server = Nav2(system, reads_goal_pose=True)
    system.base.is_driven = lambda: server.controller.is_active
    yield server
    server.close()
    system.pause(0.5)


def restart_navigator(system, number, **parameters):
    ready = system.log().count("navigator is ready")
    system.end("navigator_node", number)
    system.start("navigator_node", **parameters)
    system.wait_for(lambda: system.log().count("navigator is ready") > ready, "the restart")
    system.await_navigator()
    system.await_state("navigator_node", "Ready.")
    system.await_nodes()


def order_after_restart(system):
    """DDS may join the navigator with the grounder seconds later than with us, and drop an answer.

    So the order is repeated, but only while the navigator has shown no sign of having had it.
    """
    system.heard["target_pose"].clear()
    for _ in range(3):
        system.say(BED)
        with contextlib.suppress(TimeoutError):
            system.wait_for(lambda: system.heard["target_pose"], "the navigator to hear", 10)
            return


def assert_stops(system, nav2):
    system.base.await_movement()
    goals = len(system.heard["goal_pose"])
    system.say("watch out!")
    system.wait_for(lambda: STOPPED in system.replies(), "the robot to say that it has stopped")
    assert not (nav2.is_active or nav2.controller.is_active)
    assert len(system.heard["goal_pose"]) == goals


def test_another_clients_drive_is_stopped(system, nav2):
    nav2.send_other_goal()
    assert_stops(system, nav2)


@pytest.mark.parametrize("fault", ["aborts", "dies"])
def test_a_controller_that_outlives_its_navigator_is_stopped(system, nav2, fault):
    nav2.send_other_goal()
    if fault == "aborts":
        nav2.finish("abort")
    else:
        nav2.crash()
        system.pause(0.5)
    system.base.await_movement()
    system.say("stop")
    system.wait_for(lambda: STOPPED in system.replies(), "the robot to say that it has stopped")
    assert not nav2.controller.is_active


def test_a_robot_that_moves_on_is_reported_and_not_called_stopped(system, nav2):
    system.base.is_driven = lambda: True
    system.say(BED)
    nav2.await_goals(1)
    system.say("stop")
    assert "still moving" in system.await_navigation("failed").message
    assert STOPPED not in system.replies()
    system.base.is_driven = lambda: False
    assert system.await_navigation("cancelled").message == STOPPED


def test_a_command_right_after_a_stop_is_not_caught_by_it(system, nav2):
    nav2.send_other_goal()
    for text in ("stop", BED):
        system.send("command", String(data=text))
    nav2.await_goals(2)
    system.pause(1.5)
    assert nav2.is_active


def test_a_stop_through_go_to_voids_a_waiting_command(system, nav2):
    system.processes["grounder_node"].send_signal(signal.SIGSTOP)
    try:
        system.send("command", String(data=BED))
        assert system.ending(system.go_to("stop")) == (GoalStatus.STATUS_SUCCEEDED, "cancelled")
    finally:
        system.processes["grounder_node"].send_signal(signal.SIGCONT)
    system.wait_for(lambda: any(r.text == BED for r in system.heard["navigation"]), "its report")
    assert [r.status for r in system.heard["navigation"] if r.text == BED] == ["cancelled"]
    assert not nav2.goals


@pytest.mark.parametrize("fault", ["silent", "old stamps"])
def test_a_stale_pose_gives_no_goal_and_is_never_sent_as_one(system, fault):
    system.say(BED)
    system.await_navigation("sent")
    if fault == "silent":
        system.base.is_publishing = False
    else:
        system.base.stamp_age = 300
    system.await_state("navigator_node", "stale")
    system.say("go to the fridge")
    assert "stale" in system.await_navigation("failed").message
    system.say("stop")
    assert "cannot tell" in system.await_navigation("failed").message
    assert len(system.heard["goal_pose"]) == 1


def test_a_target_that_moves_is_followed_and_one_that_vanishes_is_not(system, nav2):
    system.base.is_driven = lambda: False
    system.say(BED)
    nav2.await_goals(1)
    show(system, thing("bed", 3, -2), FRIDGE)
    nav2.await_goals(2)
    assert nav2.goals[1].request.pose.pose.position.y < 0
    show(system, FRIDGE)
    assert "no longer there" in system.await_navigation("failed").message
    system.wait_for(lambda: not nav2.is_active, "the goal to be cancelled", 10)


def test_on_the_topic_nav2_is_cancelled_and_shutdown_spares_other_goals(system, nav2):
    restart_navigator(system, signal.SIGINT, goal_output="topic")
    order_after_restart(system)
    nav2.await_goals(1)
    assert_stops(system, nav2)

    system.say(BED)
    nav2.await_goals(2)
    system.await_nodes()
    restart_navigator(system, signal.SIGINT, goal_output="topic")
    assert nav2.goals[1].status == GoalStatus.STATUS_CANCELED

    system.base.is_driven = lambda: False
    order_after_restart(system)
    nav2.await_goals(3)
    system.await_nodes()
    nav2.send_other_goal()
    restart_navigator(system, signal.SIGINT)
    assert nav2.is_active


def test_a_stop_does_not_wait_for_a_path_search(system, nav2):
    """A wall across a 200 m map makes the search read all of it."""
    nav2.send_other_goal()
    system.base.is_driven = lambda: False
    walled = grid((1, -200, 1.3, 200, 100), size=200.0)
    system.deliver("map", map_message(walled), LATCHED, listeners=2)
    system.forget()
    system.send("command", String(data=BED))
    system.wait_for(lambda: system.heard["target_pose"], "the search to start")
    system.send("command", String(data="stop"))
    system.wait_for(lambda: not nav2.is_active, "the goal to be cancelled")
    system.wait_for(lambda: any(r.text == BED for r in system.heard["navigation"]), "its report")
    system.pause(0.3)
    assert [r.status for r in system.heard["navigation"] if r.text == BED] == ["cancelled"]
    system.deliver("map", map_message(grid()))


def test_a_drive_from_before_a_crash_of_the_navigator_is_stopped(system, nav2):
    """Last, since DDS goes on listing the killed process for a while."""
    system.base.is_driven = lambda: False
    system.say(BED)
    nav2.await_goals(1)
    restart_navigator(system, signal.SIGKILL)
    system.base.is_driven = lambda: nav2.controller.is_active
    assert_stops(system, nav2)
