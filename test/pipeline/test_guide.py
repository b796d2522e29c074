"""Rooms, places, errands, lessons and questions, from a person's words to goals."""

import math
from dataclasses import replace

import numpy as np
import pytest
from builders import by_id, thing
from house import IN_FIRST_BEDROOM, IN_KITCHEN, house, is_in

from languagerefer_ros import Guide, Pose2D, load_scene, save_scene


@pytest.fixture
def guide(grounder):
    return Guide(house(), grounder)


def gap(guide, name, goal):
    return float(by_id(guide.scene, name).distances(np.array([goal.x, goal.y])))


def place(pose):
    return pytest.approx((pose.x, pose.y), abs=0.06)


@pytest.mark.parametrize("text", ["go to the bathroom sink", "go to the sink in the bathroom"])
def test_a_room_outranks_the_robots_own(guide, text):
    result = guide.tell(text)
    assert result.answer.target.id == "bathroom sink"
    assert is_in(result.goal, "bathroom")


def test_a_room_is_a_place_to_go(guide):
    assert is_in(guide.tell("go to the bathroom").goal, "bathroom")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("go to the lamp in the kitchen", "not seen any lamp in the kitchen"),
        ("go to the laundry room", "do not know which room"),
        ("go to the sink in the garage", "do not know which room"),
        ("go to the piano", "upstairs"),
        ("come here", "cannot see you"),
        ("take me there", "do not know which place"),
    ],
)
def test_what_cannot_be_honoured_gives_a_reason_and_no_goal(guide, text, words):
    result = guide.tell(text)
    assert (result.goals, words in result.answer.message) == ((), True)


def test_with_two_bedrooms_it_asks(guide):
    question = guide.tell("go to the bedroom").answer
    assert question.message == (
        "Do you mean the bedroom with the desk, or the bedroom with the wardrobe?"
    )
    assert is_in(guide.tell("the second one").goal, "second")
    assert guide.tell("go to the lamp in the bedroom").answer.status == "ambiguous"
    lamp = guide.tell("go to the lamp in the bedroom with the wardrobe").answer.target
    assert lamp.id == "second lamp"


def test_a_question_names_rooms_and_takes_one_for_an_answer(guide):
    guide.move_to(Pose2D(9.0, -3.0))
    question = guide.tell("go to the sink").answer.message
    assert "in the kitchen" in question
    assert "in the bathroom" in question
    assert guide.tell("kitchen").answer.target.id == "kitchen sink"


def test_sides_distances_and_gaps(guide):
    guide.move_to(IN_FIRST_BEDROOM)
    foot = guide.tell("go to the foot of the bed").goal
    assert abs(foot.x - 8.6) < 0.3
    assert foot.y < 1.9
    assert guide.tell("go to the right of the bed").goal.x > 9.35
    assert gap(guide, "desk", guide.tell("go one meter from the desk").goal) == pytest.approx(
        1.0, abs=0.15
    )
    assert 9.35 < guide.tell("go between the bed and the desk").goal.x < 10.3
    assert guide.tell("go behind the desk").unreachable  # that is the wall, and the next room


def test_small_moves_pass_the_checks_for_free_space(guide):
    ahead = guide.tell("move forward two feet").goal
    assert (ahead.x, ahead.y) == place(Pose2D(2.0, 2.11))
    turned = guide.tell("turn left").goal
    assert math.cos(turned.yaw - IN_KITCHEN.yaw - math.pi / 2) > 0.999
    assert "in the way" in guide.tell("move forward three meters").no_goal


def test_here_back_and_home(guide):
    guide.move_to(away := guide.tell("go to the toilet").goal)
    back = guide.tell("go back").goal
    assert (back.x, back.y) == place(IN_KITCHEN)
    home = guide.tell("go home").goal
    assert (home.x, home.y) == place(IN_KITCHEN)
    guide.scene = replace(guide.scene, speaker=Pose2D(13.7, 1.5), robot=away)
    assert is_in(guide.tell("come here").goal, "second")


def test_an_errand_is_settled_before_it_starts(guide):
    assert not guide.tell("go to the fridge and then the bedroom").goals
    first, second = guide.tell("the first one").goals
    assert gap(guide, "refrigerator", first) < 1.0
    assert is_in(second, "first")
    assert not guide.tell("go to the fridge and then the piano").goals


def test_what_it_cannot_do_is_said(guide):
    result = guide.tell("fetch the laptop from the desk")
    assert gap(guide, "desk", result.goal) < 1.0
    assert "cannot" in result.answer.message


def test_lessons_outrank_the_models_and_survive_the_scene_file(guide, grounder, tmp_path):
    guide.move_to(spot := Pose2D(13.7, 1.6, 1.0))
    for text in (
        "this is the study",
        "remember this spot as bay seven",
        "the red armchair is grandma's chair",
    ):
        assert guide.tell(text).answer.status == "answered"
    save_scene(replace(guide.scene, robot=IN_KITCHEN), tmp_path / "home.yaml")

    later = Guide(load_scene(tmp_path / "home.yaml"), grounder)
    assert is_in(later.tell("go to the study").goal, "second")
    assert is_in(later.tell("go to the bedroom").goal, "first")
    assert later.tell("go to bay seven").goal == spot
    assert later.tell("go to Grandma's chair").answer.target.id == "armchair"
    assert later.tell("forget bay seven").answer.status == "answered"
    assert not later.tell("go to bay seven").goals


def test_a_label_is_corrected(guide):
    guide.move_to(Pose2D(9.8, 2.0, 0.0))
    assert guide.tell("that is a workbench, not a desk").answer.lesson
    assert guide.tell("go to the workbench").answer.target.id == "desk"


@pytest.mark.parametrize("name", ["home", "grandma's chair"])
def test_a_name_typed_as_a_label_works(grounder, name):
    scene = house()
    named = thing(name, 5.0, -2.0, "named", size=(0.4, 0.4, 0.3))
    guide = Guide(replace(scene, objects=[*scene.objects, named]), grounder)
    assert guide.tell("go home" if name == "home" else f"go to {name}").answer.target == named


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("where is my laptop?", "on the desk in the bedroom"),
        ("where is the canoe?", "not seen any canoe"),
        ("where is the piano?", "upstairs"),
        ("what is on the desk?", "one laptop"),
        ("what colour is the armchair?", "red"),
        ("how far is the fridge?", "2.5 metres"),
        ("what do you see?", "stove"),
        ("where are you?", "in the kitchen"),
        ("what can you do?", "I can drive"),
        ("how many bedrooms are there?", "2 bedrooms"),
        ("what is next to the fridge?", "stove"),
        ("is the laptop on the desk?", "one laptop on the desk"),
        ("which desk has the laptop?", "in the bedroom"),
        ("is there a sink in the bathroom?", "Yes"),
    ],
)
def test_questions(guide, text, words):
    result = guide.tell(text)
    assert (result.answer.status, result.goals) == ("answered", ())
    assert words in result.answer.message


def test_take_me_there(guide):
    guide.tell("where is the laptop?")
    assert guide.tell("take me there").answer.target.id == "laptop"


def test_the_grounder_alone_honours_a_room(grounder):
    assert grounder.ground(house(), "the bathroom sink").target.id == "bathroom sink"
    assert grounder.ground(house(), "go to the lamp in the kitchen").target is None


@pytest.mark.parametrize(
    ("text", "rooms"),
    [
        ("go to the room with the wardrobe", ["second"]),
        ("go to the bedroom with the desk", ["first"]),
        ("go to the sink that is not in the kitchen", ["bathroom"]),
        ("go to the sink in the other room", ["bathroom"]),
        ("go into the bathroom and find the sink", ["bathroom", "bathroom"]),
        ("before you go to the fridge, go to the toilet", ["bathroom", "kitchen"]),
        ("go to the nearest lamp", ["first"]),
        ("wait outside the bathroom", []),
        ("go to the garage", []),
    ],
)
def test_the_words_around_a_room_are_honoured(guide, text, rooms):
    goals = guide.tell(text).goals
    assert len(goals) == len(rooms)
    assert all(map(is_in, goals, rooms))


def test_what_is_fetched_tells_which_thing_it_lies_on(guide):
    other = thing("desk", 3.5, 1.0, "other desk", size=(0.6, 1.2, 0.75))
    guide.scene = replace(guide.scene, objects=[*guide.scene.objects, other])
    assert guide.tell("fetch the laptop from the desk").answer.target.id == "desk"


def test_it_faces_a_thing_without_driving_and_repeats_a_move(guide):
    facing = guide.tell("turn towards the fridge").goal
    assert (facing.x, facing.y) == place(IN_KITCHEN)
    assert facing.yaw == pytest.approx(math.atan2(2.0, -1.5))
    guide.move_to(first := guide.tell("move forward half a metre").goal)
    assert guide.tell("a bit more").goal.y == pytest.approx(first.y + 0.25, abs=0.01)


def test_pronouns_take_sides(guide):
    guide.scene = replace(guide.scene, speaker=Pose2D(5.5, 1.2, math.pi / 2))
    assert guide.tell("stand in front of me").goal.y > 1.5
    guide.tell("where is the laptop?")
    assert "metres from me" in guide.tell("how far is it?").answer.message


def test_a_room_is_named_from_elsewhere(guide):
    guide.tell("the bedroom with the desk is Tom's room")
    assert guide.tell("go to Tom's bed").answer.target.id == "first bed"
    assert guide.tell("where are you?").answer.message.startswith("I am in the kitchen")
