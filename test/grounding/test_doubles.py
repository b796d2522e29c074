from dataclasses import replace

import pytest
from builders import thing

from languagerefer_ros import Scene


def guess(label, x, y, id, score, like=None):
    box = thing(like or label, x, y, id)
    return replace(box, label=None, label_scores={label: score})


ROOM = [guess("bed", 3, 0, "bed", 0.95), guess("refrigerator", -2, 2, "fridge", 0.9)]


def test_a_box_given_twice_is_one_candidate(grounder):
    chairs = [guess("chair", 0, 0, "first", 0.9), guess("chair", 0.01, 0, "again", 0.8)]
    answer = grounder.ground(Scene([*ROOM, *chairs]), "go to the chair")
    assert answer.target.id == "first"
    assert "again" not in [candidate.object.id for candidate in answer.candidates]


def test_the_second_name_of_a_box_still_finds_it(grounder):
    both = [guess("table", 0, 0, "first", 0.6), guess("piano", 0, 0, "again", 0.5, like="table")]
    answer = grounder.ground(Scene([*ROOM, *both]), "go to the piano")
    assert answer.candidates[0].object.id == "first"


@pytest.mark.parametrize("label", ["table", "piano"])
def test_objects_with_given_labels_stay_apart(grounder, label):
    table = thing("table", 0, 0)
    both = [table, replace(table, id="piano", label="piano")]
    assert grounder.ground(Scene([*ROOM, *both]), f"go to the {label}").target.id == label
