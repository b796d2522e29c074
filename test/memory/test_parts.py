import numpy as np
import pytest

from languagerefer_ros.memory.parts import with_parts_joined
from languagerefer_ros.memory.sighting import Body, Box, Sighting, View

YAW = 0.6  # along the map's axes, the cabinet's bounds would hold what stands before it


def mask(along, ahead, size, scores):
    center = [along * np.cos(YAW) - ahead * np.sin(YAW), along * np.sin(YAW) + ahead * np.cos(YAW)]
    box = Box(np.array([*center, size[2] / 2]), np.array(size), YAW)
    return Sighting("", Body.measured(box.lattice), scores)


CABINET = mask(0, 0, (2.0, 0.4, 1.0), {"cabinet": 0.5, "door": 0.2})
DOOR_SIZE = (0.5, 0.05, 0.9)


def test_a_door_joins_its_cabinet():
    door = mask(0.3, 0.15, DOOR_SIZE, {"door": 0.3, "cabinet": 0.2})
    (whole,) = with_parts_joined(View(0.0, [door, CABINET])).sightings
    assert whole.scores == CABINET.scores
    assert len(whole.body.points) == len(door.body.points) + len(CABINET.body.points)


@pytest.mark.parametrize(
    "other",
    [
        mask(0.3, 0.15, DOOR_SIZE, {"books": 0.3}),
        mask(0.3, 0.15, DOOR_SIZE, {"cabinet": 0.55}),
        mask(0.0, 0.45, (0.3, 0.2, 0.5), {"cabinet": 0.3}),
    ],
    ids=["another name", "as sure as the whole", "before it"],
)
def test_another_thing_stays_its_own(other):
    assert with_parts_joined(View(0.0, [other, CABINET])).sightings == [other, CABINET]
