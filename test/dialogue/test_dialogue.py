from dataclasses import replace

import pytest
from builders import thing, without

from languagerefer_ros import Pose2D, Scene
from languagerefer_ros.dialogue.dialogue import Dialogue, respond_once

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


@pytest.mark.parametrize("reply", ["either", "whichever is closer"])
def test_where_any_will_do_it_takes_the_nearer(grounder, reply):
    assert talk(grounder, "go to the chair", reply)[-1].target.id == "by the window"


def test_it_repeats_its_question_and_keeps_it_open(grounder):
    first, again, answer = talk(grounder, "go to the chair", "what did you say?", "the first one")
    assert (again.message, again.is_question) == (first.message, True)
    assert answer.target == first.offered[0]


def test_a_name_answers_only_a_question_for_it(grounder):
    assert talk(grounder, "go to the hammock", "it's a bed")[-1].target.id == "bed"
    assert talk(grounder, "it's a bed")[-1].target is None


def test_a_slip_gets_the_right_object_after_a_yes_at_most(grounder):
    answers = talk(grounder, "go to the tabel", "yes")
    assert [answer.target.id for answer in answers if answer.target] == ["table"]


@pytest.mark.parametrize("text", ["go to the table, no wait, the bed", "stop, go to the bed"])
def test_an_order_after_a_stop_replaces_the_drive(grounder, text):
    for answer in (*talk(grounder, text), respond_once(grounder, STUDY, text)):
        assert answer.target.id == "bed"
    assert talk(grounder, text)[0].halts


@pytest.mark.parametrize("text", ["no", "no, the other one", "not the bed", "stop " * 300])
def test_an_objection_halts(grounder, text):
    answer = talk(grounder, "go to the bed", text)[-1]
    assert (answer.halts, answer.target) == (True, None)


@pytest.mark.parametrize("text", ["go to the bed when I say so", "follow me", "open the window"])
def test_it_says_what_it_cannot_do(grounder, text):
    for answer in (*talk(grounder, text), respond_once(grounder, STUDY, text)):
        assert (answer.target, answer.message[:8]) == (None, "I cannot")


def test_no_part_of_an_order_is_dropped_in_silence(grounder):
    (answer,) = talk(grounder, "go to the bed and open the window")
    assert (answer.target.id, "open the window" in answer.message) == ("bed", True)


@pytest.mark.parametrize("text", ["go to the hammock", "go to the hammock by the window"])
def test_it_does_not_ask_the_name_of_what_was_just_named(grounder, text):
    assert "called" not in talk(grounder, text)[0].message


STACKED = Scene(
    [thing("chair", 3.0, 0.04 * number, str(number)) for number in range(2)], Pose2D(0, 0)
)


def test_where_words_fail_it_offers_to_go_and_ask_there(grounder):
    offer, visit, refusal = talk(grounder, "go to the chair", "yes", "no", scene=STACKED)
    assert (offer.route, "ask you there" in offer.message) == ((), True)
    assert visit.route[0].is_guess
    assert (refusal.route, refusal.halts, refusal.is_question) == ((), True, True)
    assert refusal.offered != offer.offered


def test_the_question_at_a_candidate_outlasts_the_drive(grounder):
    dialogue = Dialogue(30.0)
    for text in ("go to the chair", "yes"):
        dialogue.respond(grounder, STACKED, text, 0.0)
    assert dialogue.respond(grounder, STACKED, "yes", 90.0).status == "answered"


@pytest.mark.parametrize(("sureness", "comes_up_again"), [(0.9, True), (1.0, False)])
def test_a_guessed_label_gets_a_refused_object_one_more_wording(grounder, sureness, comes_up_again):
    chairs = [thing("chair", x, -3.5, f"spare {x}") for x in (-1.0, 3.5)]
    objects = [replace(o, label_scores={o.label: sureness}) for o in (*STUDY.objects, *chairs)]
    first, second, third = talk(
        grounder, "go to the chair", "no", "no", scene=replace(STUDY, objects=objects)
    )
    again = set(first.offered) & set(second.offered)
    assert bool(again) == comes_up_again
    assert not again & set(third.offered)
    assert second.message != first.message
    assert not (second.target or third.target)
