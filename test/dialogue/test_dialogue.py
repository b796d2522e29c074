from dataclasses import replace

import pytest
from builders import thing, without

from languagerefer_ros import Pose2D, Scene
from languagerefer_ros.dialogue.dialogue import Dialogue
from languagerefer_ros.language.follow_ups import Kind, follow_up

STUDY = Scene(
    [
        thing("chair", 0.0, 2.0, "by the window"),
        thing("window", 0.0, 2.6, bottom=0.9, size=(1.4, 0.2, 1.2)),
        thing("chair", 2.0, -1.0, "at the table"),
        thing("table", 2.0, -1.7),
        thing("bed", -2.0, -1.0),
    ],
    Pose2D(0.5, 0.3),
)


def talk(grounder, *texts, scene=STUDY):
    dialogue = Dialogue(30.0)
    return [dialogue.respond(grounder, scene, text, float(i)) for i, text in enumerate(texts)]


def offered(question):
    """The chairs' ids, in the order in which the question names them."""
    return sorted(("by the window", "at the table"), key=lambda i: question.index(i.split()[-1]))


def test_the_question_tells_the_candidates_apart(grounder):
    (answer,) = talk(grounder, "go to the chair")
    first, second = (name.split()[-1] for name in offered(answer.message))
    assert answer.status == "ambiguous"
    assert answer.message == f"Do you mean the chair by the {first}, or the one by the {second}?"


@pytest.mark.parametrize(
    ("reply", "target"),
    [
        ("The one by the window.", "by the window"),
        ("um, the one next to the table please", "at the table"),
        ("near the window", "by the window"),
        ("the chair by the table", "at the table"),
        ("go to the bed", "bed"),
    ],
)
def test_answers_and_new_commands(grounder, reply, target):
    assert talk(grounder, "go to the chair", reply)[-1].target.id == target


@pytest.mark.parametrize(
    ("reply", "place"), [("the first one", 0), ("Second.", 1), ("the last", 1)]
)
def test_a_place_in_the_list(grounder, reply, place):
    question, answer = talk(grounder, "go to the chair", reply)
    assert answer.target.id == offered(question.message)[place]


@pytest.mark.parametrize(
    "reply",
    [
        "yes",
        "the third one",
        "the other one",
        "neither",
        "the one by the piano",
        "not the first one",
    ],
)
def test_an_answer_that_settles_nothing_moves_nothing(grounder, reply):
    assert talk(grounder, "go to the chair", reply)[-1].target is None


def test_yes_answers_a_question_about_one(grounder):
    question, _, answer = talk(grounder, "go to the chair", "the other one", "yes")
    assert answer.target.id == offered(question.message)[1]


def test_a_correction_after_a_goal(grounder):
    first, second, third = talk(grounder, "the chair by the window", *["no, the other one"] * 2)
    assert (first.target.id, second.target.id, third.target) == (
        "by the window",
        "at the table",
        None,
    )


def test_small_talk_leaves_the_question_open(grounder):
    assert talk(grounder, "go to the chair", "what a nice day", "the first one")[-1].target


@pytest.mark.parametrize("reply", ["the first one", "the one by the window"])
def test_a_question_expires(grounder, reply):
    dialogue = Dialogue(30.0)
    dialogue.respond(grounder, STUDY, "go to the chair", 0.0)
    assert dialogue.respond(grounder, STUDY, reply, 31.0).target is None


def test_the_answer_meets_the_scene_as_it_is_now(grounder):
    moved = replace(STUDY, objects=[replace(o, yaw=0.1) for o in STUDY.objects])
    for scene, yaw in ((moved, 0.1), (without(STUDY, "by the window"), None)):
        dialogue = Dialogue(30.0)
        dialogue.respond(grounder, STUDY, "go to the chair", 0.0)
        target = dialogue.respond(grounder, scene, "the one by the window", 1.0).target
        assert (target and target.yaw) == yaw


def test_a_missing_landmark_is_named_and_the_candidates_offered(grounder):
    question, answer = talk(grounder, "go to the chair by the piano", "the one by the window")
    assert (question.status, answer.target.id) == ("not_found", "by the window")
    assert "piano" in question.message


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Yes, please!", Kind.YES),
        ("No.", Kind.NO),
        ("yes, no, the other chair", Kind.OTHER),
        ("the red one", Kind.DESCRIPTION),
        ("no, go to the bed", None),
        ("On the desk, the monitor closest to the door", None),
        ("the one pillow that is blue", None),
        ("don't go to the one by the door", None),
    ],
)
def test_what_counts_as_a_follow_up(text, kind):
    assert getattr(follow_up(text, "chair"), "kind", None) == kind
