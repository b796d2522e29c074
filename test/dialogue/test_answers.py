import math
from dataclasses import replace

import pytest
from builders import thing

from languagerefer_ros import Pose2D, Scene
from languagerefer_ros.dialogue.asking import ask

ROOM = Scene(
    [
        thing("couch", 0, 0, front_yaw=math.pi / 2),
        thing("lamp", -2, 0),
        thing("table", 0, 2),
        thing("trash can", 2, -2),
        thing("chair", 5, 2, "1", front_yaw=0.0),
        thing("office chair", 6, 2.2, "2", size=(0.5, 0.5, 1)),
    ],
    Pose2D(3, 2, math.pi),
)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Is there a trash can?", "yes"),
        ("do you see any bins in the room", "yes"),
        ("Is there a piano here?", "no"),
        ("Which way is the sofa facing?", "north"),
        ("What is to the left of the sofa?", "lamp"),
        ("What\u2019s on the couch's left?", "lamp"),
        ("what is behind the sofa", "nothing"),
        ("Where is the bin relative to the sofa?", "right behind"),
        ("where is the table from the sofa's point of view", "in front of"),
        ("How many chairs are behind you?", "2"),
        ("how many things are on your right?", "0"),
        ("How many chairs are there?", "2"),
        ("Is the table in front of the couch?", "yes"),
        ("Is the lamp right of the couch?", "no"),
        ("is there a trash can behind and to the right of the sofa", "yes"),
    ],
)
def test_the_six_kinds(grounder, text, value):
    assert ask(ROOM, text, grounder).value == value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("What is behind the table?", "which way the table faces"),
        ("What is behind me?", "where you are"),
        ("What is left of the piano?", "not seen any piano"),
        ("What colour is the sofa?", "do not know the colour"),
        ("Who bought the sofa?", "I can say"),
        ("Is the sofa left of the sofa?", "one and the same"),
    ],
)
def test_what_it_cannot_tell(grounder, text, cause):
    found = ask(ROOM, text, grounder)
    assert (found.value, found.message[:12]) == ("", "I can't tell")
    assert cause in found.message


def test_a_described_anchor_goes_to_the_grounder(grounder):
    scene = replace(ROOM, objects=[*ROOM.objects, thing("couch", 9, 9, "far", front_yaw=0.0)])
    assert "which sofa" in ask(scene, "which way is the sofa facing", grounder).message
    text = "which way is the sofa closest to the lamp facing"
    assert ask(scene, text, grounder).value == "north"
