from dataclasses import replace

import pytest
from builders import by_id, thing

from languagerefer_ros import Pose2D, Scene
from languagerefer_ros.dialogue.dialogue import Dialogue
from languagerefer_ros.memory.map_check import MapCheck
from languagerefer_ros.scene.rigid import planar
from languagerefer_ros.simulation import point_camera
from languagerefer_ros.simulation.room import PLACEMENT


def turn_around(check, objects, remembered, error=(0, 0, 0)):
    in_map = planar(*error)
    for step in range(14):
        view, _ = point_camera.view(objects, PLACEMENT @ planar(0, 0, step * 0.47), step, in_map)
        check.observe(view, remembered)
    return {item.id for item in check.marked(remembered) if item.unconfirmed}


@pytest.mark.parametrize("error", [(1.5, 1.0, 0), (0, -2.0, 0), (1.0, -1.5, 0.6)])
def test_another_map_is_noticed_and_the_right_one_ends_the_doubt(room, labelled, error):
    check = MapCheck(labelled.objects)
    assert len(turn_around(check, room.objects, labelled.objects, error)) > 12
    assert not turn_around(check, room.objects, labelled.objects)


def test_drift_and_a_few_things_carried_away_are_no_other_map(room, labelled):
    left = [item for item in room.objects if "chair" not in item.id and item.id != "trash can"]
    assert not turn_around(MapCheck(labelled.objects), left, labelled.objects, (0.1, 0.1, 0))


def test_doubt_from_a_file_lasts_until_the_object_is_seen(room, labelled):
    loaded = [replace(item, unconfirmed=True) for item in labelled.objects]
    left = [item for item in room.objects if item is not by_id(room, "refrigerator")]
    doubted = turn_around(MapCheck(loaded), left, loaded)
    assert "refrigerator" in doubted
    assert "bed" not in doubted


@pytest.mark.parametrize(
    ("reply", "status"),
    [("yes please", "grounded"), ("no", "cancelled"), ("go to the bed", "ambiguous")],
)
def test_the_robot_asks_before_it_drives_to_a_place_in_doubt(grounder, reply, status):
    scene = Scene([thing("bed", -2, 0, unconfirmed=True), thing("table", 2, 0)], Pose2D(0, 0))
    dialogue = Dialogue(30.0)
    assert dialogue.respond(grounder, scene, "go to the table", 0.0).status == "grounded"
    question = dialogue.respond(grounder, scene, "go to the bed", 1.0)
    assert (question.status, question.is_question) == ("ambiguous", True)
    assert "map has probably changed" in question.message
    assert dialogue.respond(grounder, scene, reply, 2.0).status == status
