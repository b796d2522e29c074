"""Rooms, errands and lessons through live nodes."""

import signal

import pytest
from action_msgs.msg import GoalStatus
from house import IN_KITCHEN, house, is_in
from live import ALL, System
from nav2 import Nav2
from visualization_msgs.msg import MarkerArray

from languagerefer_ros import load_scene, save_scene
from languagerefer_ros.nodes.subscriptions import LATCHED


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    made = tmp_path_factory.mktemp("home") / "home.yaml"
    save_scene(house(robot=None), made)
    return made


@pytest.fixture(scope="module")
def running(ros, path):
    with System().start(*ALL, scene_file=path) as system:
        system.wait_for(system.labels, "the scene file's objects")
        system.nav2 = Nav2(system)
        yield system
        system.say("stop")
        system.nav2.close()


@pytest.fixture
def system(running):
    running.place_robot(IN_KITCHEN)
    running.stop()
    running.forget()
    running.nav2.goals.clear()
    return running


def place(handle):
    return handle.request.pose.pose.position


def test_rooms_are_published_and_drawn(system):
    lists, drawings = system.heard["rooms"], []
    system.create_subscription(MarkerArray, "markers", drawings.append, LATCHED)
    system.wait_for(lambda: lists, "the rooms")
    assert {"kitchen", "bathroom", "bedroom"} <= {room.name for room in lists[-1].rooms}
    system.wait_for(
        lambda: any(m.text == "kitchen" for drawing in drawings for m in drawing.markers),
        "a room's marker",
    )


def test_an_errand_is_driven_in_order_and_go_to_ends_with_it(system):
    nav2, handle = system.nav2, system.go_to("go to the fridge and then the bathroom")
    nav2.await_goals(1)
    nav2.arrive()
    nav2.await_goals(2)
    assert is_in(place(nav2.goals[0]), "kitchen")
    assert is_in(place(nav2.goals[1]), "bathroom")
    nav2.arrive()
    assert system.ending(handle) == (GoalStatus.STATUS_SUCCEEDED, "arrived")


def test_a_stop_ends_an_errand_and_carry_on_takes_up_the_rest(system):
    nav2 = system.nav2
    system.say("go to the fridge and then the toilet")
    nav2.await_goals(1)
    nav2.arrive()
    nav2.await_goals(2)
    system.say("stop")
    system.await_navigation("cancelled")
    assert len(nav2.goals) == 2
    system.say("carry on")
    nav2.await_goals(3)
    assert is_in(place(nav2.goals[2]), "bathroom")


def test_lessons_are_saved_at_once_and_outlive_a_crash(system, path):
    assert system.say("remember this spot as the charger").status == "answered"
    handle = system.go_to("the red armchair is grandma's chair")
    assert system.ending(handle) == (GoalStatus.STATUS_SUCCEEDED, "answered")
    system.wait_for(lambda: "grandma's chair" in path.read_text(), "the lesson to be saved")
    assert [spot.name for spot in load_scene(path).spots] == ["charger"]

    system.end("labeler_node", signal.SIGKILL)
    assert system.say("this is the pantry").status == "answered"  # while nobody keeps lessons
    system.heard["objects"].clear()
    system.start("labeler_node", scene_file=path)
    system.wait_for(lambda: load_scene(path).rooms, "the lesson to be sent again")
    system.wait_for(lambda: system.heard["objects"], "the scene again")
    assert system.heard["objects"][-1].spots[0].name == "charger"
    assert system.say("go to grandma's chair").target.id == "armchair"
    assert system.say("forget the charger").status == "answered"
    system.wait_for(lambda: not load_scene(path).spots, "the spot to leave the file")
