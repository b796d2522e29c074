"""Each relation on a few boxes. A verdict is spelt with + (fits), - (fails) and ? (undecided)."""

import math

import numpy as np
import pytest

from languagerefer_ros import Pose2D
from languagerefer_ros.scene import relations
from languagerefer_ros.scene.situation import Situation

ROOM = np.array([[0, 0, 1.25, 8, 8, 2.5]])
AT_ORIGIN = Pose2D(0, 0, 0)


def box(x, y, bottom=0.0, size=(0.4, 0.4, 0.4)):
    return (x, y, bottom + size[2] / 2, *size)


def situation(things, anchors=((0, 0),), second=((0, 0),), front=math.nan, colors=(), agent=None):
    def boxes(places):
        return np.array([box(*place) for place in places], float)

    return Situation(
        boxes(things),
        np.array(colors, float),
        boxes(anchors),
        front,
        boxes(second),
        ROOM,
        agent or AT_ORIGIN,
    )


def spelt(verdict):
    assert not (verdict.fits & verdict.fails).any()
    return "".join(np.where(verdict.fits, "+", np.where(verdict.fails, "-", "?")))


def test_near_leaves_a_close_second_undecided():
    chairs = situation([(0.6, 0), (0, 0.9), (3, 0)])
    assert spelt(relations.near(chairs)) == "+?-"
    assert spelt(relations.not_near(chairs)) == "-?+"


def test_the_nearest_of_distant_things_is_closest_but_not_near():
    chairs = situation([(2, 0), (0, 3.5)])
    assert spelt(relations.near(chairs)) == "?-"
    assert spelt(relations.closest(chairs)) == "+-"
    assert spelt(relations.farthest(chairs)) == "-+"
    assert relations.not_near(chairs) is None


def test_near_is_strict_only_if_no_other_would_do():
    assert relations.near(situation([(0.5, 0), (3, 0)])).strict
    assert not relations.near(situation([(0.5, 0), (1.4, 0)])).strict


def test_closest_needs_one_landmark_and_centres_and_surfaces_to_agree():
    assert relations.closest(situation([(1, 0), (2, 0)], anchors=[(0, 0), (3, 3)])) is None
    long_one = (0, 2, 0, (0.4, 3.4, 0.4))  # its centre is the farther, and its end the nearer
    assert spelt(relations.closest(situation([(1.2, 0), long_one]))) == "+?"


def test_between():
    things = [(1.5, 0.1), (1.5, 0.7), (1.5, 2), (4, 0)]
    assert spelt(relations.between(situation(things, second=[(3, 0)]))) == "+?--"
    assert relations.between(situation(things, second=[(7, 0)])) is None


def test_on_above_and_under():
    table = (0, 0, 0.65, (1.5, 1, 0.1))
    on, hanging, beneath, aside = (0, 0, 0.75), (0, 0, 1.6), (0, 0, 0), (3, 0, 0.75)
    boxes = situation([on, hanging, beneath, aside], anchors=[table])
    assert spelt(relations.resting(boxes)) == "+?--"
    assert spelt(relations.above(boxes)) == "?+--"
    assert spelt(relations.under(boxes)) == "--+-"
    tables = situation([table, (3, *table[1:])], anchors=[on])
    assert spelt(relations.supporting(tables)) == "+-"


def test_the_corner_and_the_middle_of_the_room():
    chairs = situation([(3.7, -3.7), (3.7, 0), (0.3, 0.2), (-3.1, 3.1)])
    assert spelt(relations.corner(chairs)) == "+--?"
    assert spelt(relations.middle(chairs)) == "--+-"


@pytest.mark.parametrize(
    ("places", "view"), [([(3, 1), (3, -1), (3, 0)], 0), ([(1, -3), (-1, -3), (0, -3)], 3)]
)
def test_a_row_is_counted_as_seen_from_inside_the_room(places, view):
    chairs = situation(places)
    row = relations.row_of(chairs)
    leftmost, second = relations.ordinal(row, "left", 0), relations.ordinal(row, "right", 1)
    assert (spelt(leftmost), leftmost.phrasing, leftmost.views) == ("+--", "outermost", (view,))
    assert (spelt(second), second.slots) == ("--+", {"s": "right", "n": "second"})
    assert spelt(relations.middle(chairs)) == "--+"


def test_scattered_things_are_no_row():
    assert relations.row_of(situation([(3, 1), (1, -1), (2, 0)])) is None


def test_superlatives_need_a_rival_and_a_clear_lead():
    def by_word(verdicts):
        return {verdict.slots["w"]: spelt(verdict) for verdict in verdicts}

    boxes = situation([(0, 0, 0, (1, 1, 1)), (2, 0, 0, (0.95, 1, 0.95)), (3, 3)])
    assert by_word(relations.sizes(boxes))["large"] == "+?-"
    assert by_word(relations.heights(boxes)) == {"tall": "+?-", "short": "--+"}
    shelves = situation([(0, 0, 1.5), (0, 0, 0.3)])
    assert by_word(relations.heights(shelves)) == {"high": "+-", "low": "-+"}
    assert not any(relations.sizes(situation([(0, 0)])))


COLOURS = {
    "red": (200, 30, 30),
    "green": (40, 160, 50),
    "blue": (40, 80, 190),
    "brown": (120, 80, 45),
    "white": (235, 235, 230),
    "gray": (120, 120, 120),
    "black": (20, 20, 20),
}


@pytest.mark.parametrize("word", COLOURS)
def test_a_colour_word_fits_its_colour_alone(word):
    chairs = situation([(0, 0)] * len(COLOURS), colors=list(COLOURS.values()))
    assert relations.coloured(chairs, word).fits.tolist() == [name == word for name in COLOURS]


def test_a_landmarks_own_left_is_the_right_of_someone_who_faces_it():
    chairs = situation([(0, 1), (0, -1)], front=0.0)
    assert spelt(relations.own_frame(chairs, "left")) == "+-"
    verdict = relations.facing(chairs, relations.facing_yaw(chairs), "left")
    assert (spelt(verdict), verdict.views) == ("-+", (2,))


def test_a_landmark_without_a_front_is_faced_only_at_one_wall():
    def yaw_at(place):
        return relations.facing_yaw(situation([(0, 0)], anchors=[place]))

    assert yaw_at((1, 3.8)) == pytest.approx(math.pi / 2)
    assert (yaw_at((0, 0)), yaw_at((3.8, 3.8))) == (None, None)
    assert not relations.has_own_frame(situation([(0, 0)]))


def test_directions_and_distances_from_the_agent():
    chairs = situation([(1, 0.8), (-2, 0), (3, 2)], agent=Pose2D(1, 0, math.pi / 2))
    assert spelt(relations.from_agent(chairs, "in front of")) == "+-?"
    assert spelt(relations.from_agent(chairs, "left")) == "-+-"
    assert spelt(relations.near_agent(chairs)) == "+--"
    assert spelt(relations.closest_to_agent(chairs)) == "+--"
    assert spelt(relations.farthest_from_agent(chairs)) == "-+?"
