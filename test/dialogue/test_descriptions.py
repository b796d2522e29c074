from dataclasses import replace

import pytest
from builders import thing, wall

from languagerefer_ros import Pose2D, Scene
from languagerefer_ros.dialogue.descriptions import Describer
from languagerefer_ros.rooms.floor_plan import FloorPlan

FIRST, SECOND = thing("chair", 2, 0, "first"), thing("chair", -3, 0, "second")


def wordings(scene, item, *rivals):
    describer = Describer(scene, FloorPlan(scene), [item, *rivals])
    return [claim.in_words(item.name) for claim in describer.true_claims(item)]


def test_every_true_wording_is_listed_once_with_the_most_natural_first():
    white, black = replace(FIRST, color=(235, 235, 235)), replace(SECOND, color=(20, 20, 20))
    scene = Scene([white, black, thing("table", 2.7, 0)], robot=Pose2D(0, 0, 0))
    assert wordings(scene, white, black)[:6] == [
        "the chair by the table",
        "the chair in front of me",
        "the chair closest to me",
        "the white chair",
        "the chair closest to the table",
        "the lightest chair",
    ]


def test_nothing_is_said_of_a_robot_or_a_colour_that_is_unknown():
    scene = Scene([FIRST, SECOND, thing("table", 2.7, 0)])
    # These come after all wordings by the robot and by colour.
    assert wordings(scene, SECOND, FIRST)[0] == "the chair farthest from the table"


@pytest.mark.parametrize(
    "around",
    [
        [replace(thing("table", 2.7, 0), label_scores={"table": 0.4, "bed": 0.35})],
        [thing("outlet", 2.5, 0, size=(0.02, 0.08, 0.12))],
        [thing("table", 3.0, 0), wall(2.4, -3, 2.4, 3)],
    ],
    ids=["unsure", "tiny", "behind a wall"],
)
def test_a_poor_landmark_is_never_named(around):
    said = wordings(Scene([FIRST, SECOND, *around]), FIRST, SECOND)
    assert not [words for words in said if around[0].name in words]


def test_a_thing_of_unsure_kind_goes_by_the_persons_word():
    unsure = replace(FIRST, label="box", label_scores={"box": 0.5, "telephone": 0.2})
    scene = Scene([unsure, thing("table", 2.7, 0)])
    offer = Describer(scene, FloorPlan(scene), [unsure], "telephone").describe(unsure)
    assert offer.said() == "the telephone"
