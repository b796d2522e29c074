import math
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from builders import grid, thing, wall, without

from languagerefer_ros import Grounder, ModelError, Pose2D, Scene, Status
from languagerefer_ros.dialogue.dialogue import Dialogue
from languagerefer_ros.language.prohibitions import forbids
from languagerefer_ros.networks.weights import SHIPPED
from languagerefer_ros.training.evaluation import Trial, moved


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("go to the chair by the window", "chair by the window"),
        ("Could you drive over to the fridge?", "refrigerator"),
        ("the chair closest to the monitor", "chair at the desk"),
        ("go to the red chair", "chair by the window"),
        ("go to the nearest chair", "chair at the table"),
    ],
)
def test_commands_in_a_room_labelled_from_points(grounder, labelled, text, target):
    answer = grounder.ground(labelled, text)
    assert answer.status is Status.GROUNDED
    assert answer.target.id == target
    assert sum(candidate.probability for candidate in answer.candidates) <= 1 + 1e-6


def test_of_two_chairs_to_the_right_the_one_squarely_so_comes_first(grounder, labelled):
    """They are 93 and 40 degrees to the right. The robot may ask, but takes no other."""
    answer = grounder.ground(labelled, "the chair on your right")
    assert answer.status in (Status.GROUNDED, Status.AMBIGUOUS)
    assert [c.object.id for c in answer.candidates[:2]] == [
        "chair at the table",
        "chair at the desk",
    ]
    assert answer.confidence > 0.5


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("go to the bed", "grounded"),
        ("go to the chair", "ambiguous"),
        ("go to the piano", "not_found"),
        ("go to the chair by the piano", "not_found"),
        ("don\u2019t go to the sofa", "not_a_command"),
        ("what a lovely morning", "not_a_command"),
        ("is there a bed?", "not_a_command"),
        (" \u200b\n", "invalid"),
        ("chair " * 400, "invalid"),
    ],
)
def test_statuses(grounder, labelled, text, status):
    answer = grounder.ground(labelled, text)
    assert answer.status == status
    assert answer.message
    if status == "grounded":
        assert answer.target.id == "bed"
    else:
        assert answer.target is None


def test_the_reply_names_what_is_missing_and_offers_what_is_there(grounder, labelled):
    answer = grounder.ground(labelled, "go to the chair by the grand piano")
    assert answer.message == "I have not seen any grand piano. I have seen 3 chairs."


def test_no_scene(grounder, room):
    assert grounder.ground(Scene([]), "the chair").status is Status.NO_SCENE
    assert "Labeler" in grounder.ground(room, "the chair").message


@pytest.mark.parametrize("structure", [True, False])
@pytest.mark.parametrize("degrees", [30, 45, 200])
def test_the_answer_turns_with_the_scene(grounder, labelled, degrees, structure):
    scene = replace(labelled, robot=None)
    scene = (
        scene
        if structure
        else without(scene, *(o.id for o in scene.objects if o.name in ("wall", "floor")))
    )
    text, turn = "facing the window, the chair on the right", math.radians(degrees)
    before = grounder.ground(scene, text)
    after = grounder.ground(moved(scene, Trial(Path(), turn=turn, shift=(500, -300, 3))), text)
    assert after.candidates[0].object.id == before.candidates[0].object.id
    assert after.confidence == pytest.approx(before.confidence, abs=0.02)
    assert math.cos(after.viewpoint.yaw - turn - math.radians(110)) > 0.999


def test_the_speakers_heading_decides_an_open_view(grounder):
    chairs = [thing("chair", 0, y, str(y)) for y in (-1, 1)]
    for x, yaw, left in ((-2, 0, "1"), (2, math.pi, "-1")):
        scene = Scene([*chairs, thing("table", 0, 0)], speaker=Pose2D(x, 0, yaw))
        answer = grounder.ground(scene, "the left chair")
        assert (answer.candidates[0].object.id, math.cos(answer.viewpoint.yaw - yaw)) == (
            left,
            pytest.approx(1),
        )


def test_without_a_speaker_left_is_the_robots_and_my_left_is_a_question(grounder):
    objects = [
        *(thing("chair", 0, y, str(y)) for y in (-1, 1)),
        thing("table", 0, 0),
        thing("bed", 3, 3),
    ]
    for robot, left in ((Pose2D(-2, 0, 0), "1"), (Pose2D(2, 0, math.pi), "-1")):
        answer = grounder.ground(Scene(objects, robot), "go to the left chair")
        assert (answer.target.id, answer.message.endswith("as I see it.")) == (left, True)
        assert grounder.ground(Scene(objects, robot), "the chair on my left").status == "ambiguous"


def building(columns, rows):
    """Rooms of 5 x 5 m that share walls, each with a door gap; a piano stands in the last."""
    objects = []
    for x, y in ((5 * column, 5 * row) for column in range(columns) for row in range(rows)):
        objects += [wall(x, y, x, y + 3.8), wall(x, y, x + 3.8, y)]
        places = {
            "trash can": (0.4, 1),
            "table": (2.5, 2),
            "chair": (4.6, 1),
            "bed": (1.5, 4),
            "couch": (4.4, 3),
        }
        objects += [
            thing(name, x + dx, y + dy, f"{name} {x} {y}") for name, (dx, dy) in places.items()
        ]
    return [*objects, thing("piano", x + 1.4, y + 0.45)]


@pytest.mark.parametrize(
    ("columns", "rows", "by_map"), [(2, 1, False), (2, 1, True), (10, 6, False)]
)
def test_in_a_building_answers_stay_within_walls(grounder, columns, rows, by_map):
    scene, last = (
        Scene(building(columns, rows), robot=Pose2D(4.0, 0.8)),
        f"{5 * columns - 5} {5 * rows - 5}",
    )
    if by_map:
        walls = [item for item in scene.objects if item.name == "wall"]
        made = grid(*((*w.corners[2], *w.corners[0], 100) for w in walls), size=24, yaw=0.3)
        scene = replace(without(scene, *(item.id for item in walls)), map=made)
    assert (
        grounder.ground(scene, "go to the trash can").target.id == "trash can 0 0"
    )  # not the nearest
    assert grounder.ground(scene, "go to the piano").target.id == "piano"
    assert (
        grounder.ground(scene, "go to the trash can by the piano").target.id == f"trash can {last}"
    )
    assert grounder.ground(replace(scene, robot=None), "go to the trash can").status == "ambiguous"


def test_an_earlier_scene_changes_no_answer(grounder, labelled):
    first = grounder.ground(labelled, "the lamp")
    grounder.ground(without(labelled, "lamp"), "the lamp")
    assert grounder.ground(labelled, "the lamp") == first


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"device": "tpu"}, "device must be"),
        ({"device": "cuda:99"}, "no GPU"),
        ({"weights": "/nowhere"}, "no .safetensors"),
        ({"distilbert": "/nowhere"}, "lacks config.json"),
    ],
)
def test_what_cannot_be_loaded_is_named(options, cause):
    with pytest.raises(ModelError, match=cause):
        Grounder.load(**options)


def test_a_weights_folder_without_a_reader_takes_the_shipped_one(labelled, tmp_path):
    shutil.copy(SHIPPED / "reference.safetensors", tmp_path)
    assert Grounder.load(weights=tmp_path).ground(labelled, "go to the bed").status == "grounded"


def test_a_pickle_is_never_loaded(tmp_path):
    torch.save({"weight": torch.zeros(1)}, tmp_path / "reference.safetensors")
    with pytest.raises(ModelError, match="Cannot load"):
        Grounder.load(weights=tmp_path)


def test_messages_load_no_torch():
    program = "import sys, languagerefer_ros.nodes.navigator; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Whatever happens, don't go to the bed.", "not_a_command"),
        ("It would be best not to drive over to the bed", "not_a_command"),
        ("Why don't you go to the bed?", "grounded"),
    ],
)
def test_a_forbidden_place_is_no_goal(grounder, labelled, text, status):
    assert grounder.ground(labelled, text).status == status


def test_only_the_first_order_can_forbid():
    assert not forbids("go to the bed, and do not go near the window")
    assert not forbids("the chair that does not go by the table")


def test_preparing_a_scene_changes_no_answer(grounder, labelled):
    first = grounder.ground(labelled, "the lamp")
    for scene in (Scene([]), without(labelled, "lamp"), labelled):
        grounder.prepare(scene)
    assert grounder.ground(labelled, "the lamp") == first


def plain_room():
    sofa = thing("couch", 2, 0, color=(120, 118, 116))
    printer = thing("printer", -2, 2, bottom=0.7, size=(0.45, 0.4, 0.3))
    return Scene(
        [sofa, printer, thing("bed", 0, -3), thing("refrigerator", -3, 0), thing("table", 1, 3)]
    )


@pytest.mark.parametrize(
    "words", ["the green sofa", "the dog bed", "the 3D printer", "the neighbour's fridge"]
)
def test_a_word_that_does_not_fit_gives_no_goal(grounder, words):
    answer = grounder.ground(plain_room(), f"go to {words}")
    assert answer.status in (Status.NOT_FOUND, Status.AMBIGUOUS)


@pytest.mark.parametrize(
    ("words", "target"),
    [("the grey sofa", "couch"), ("the big couch", "couch"), ("the dining table", "table")],
)
def test_a_word_that_fits_still_gives_a_goal(grounder, words, target):
    assert grounder.ground(plain_room(), f"go to {words}").target.id == target


def test_the_only_one_of_another_colour_is_offered(grounder):
    scene, dialogue = plain_room(), Dialogue(lifetime=60.0)
    question = dialogue.respond(grounder, scene, "go to the green sofa", 0.0)
    assert question.message == "I only know a grey couch. That one?"
    assert dialogue.respond(grounder, scene, "yes", 1.0).target.id == "couch"


def test_a_search_in_a_part_keeps_what_was_prepared_for_the_whole(grounder, labelled):
    whole = grounder.model.prepare(labelled)
    for first in range(3):
        grounder.ground(Scene(labelled.objects[first : first + 3]), "the chair")
    assert grounder.model.prepare(labelled) is whole
