import math

import pytest

from languagerefer_ros.replay.bag import read_bag
from languagerefer_ros.replay.player import Cue, Player


def goal_for(bag, text):
    (result,) = Player().play(read_bag(bag), [Cue(text)])
    return result.goal


@pytest.mark.parametrize(
    ("text", "place"),
    [("go to the refrigerator", (4.1, 2.0)), ("go to the chair next to the couch", (4.0, -0.75))],
)
def test_a_blind_spot_around_the_robot_blocks_no_goal(data, text, place):
    goal = goal_for(data / "faults/camera_blind_spot", text)
    assert math.dist((goal.x, goal.y), place) < 1.3 and goal.x < place[0]


def test_a_high_base_keeps_clear_of_the_coffee_table(data):
    goal = goal_for(data / "faults/base_above_floor", "go to the picture")
    beside_table = max(abs(goal.x - 3.9) - 0.35, 0), max(abs(goal.y) - 0.5, 0)
    assert math.hypot(*beside_table) >= 0.25 and goal.x < 4.5
