from dataclasses import replace

from builders import thing

from languagerefer_ros import Pose2D, Scene
from languagerefer_ros.dialogue.descriptions import true_wordings


def test_every_true_wording_is_listed_once_with_the_most_natural_first():
    white = replace(thing("chair", 2, 0, "white"), color=(235, 235, 235))
    black = replace(thing("chair", -3, 0, "black"), color=(20, 20, 20))
    scene = Scene([white, black, thing("table", 2.7, 0)], robot=Pose2D(0, 0, 0))
    assert list(true_wordings(scene, white, [black]))[:6] == [
        "the {t} by the table",
        "the {t} in front of {me}",
        "the {t} closest to {me}",
        "the white {t}",
        "the lightest {t}",
        "the {t} closest to the table",
    ]


def test_nothing_is_said_of_a_robot_or_a_colour_that_is_unknown():
    first, second = thing("chair", 2, 0, "first"), thing("chair", -3, 0, "second")
    scene = Scene([first, second, thing("table", 2.7, 0)])
    # These come after all wordings by the robot and by colour.
    assert next(true_wordings(scene, second, [first])) == "the {t} farthest from the table"
