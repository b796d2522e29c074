import numpy as np
import pytest
from builders import thing

from languagerefer_ros.scene.room_frame import RoomFrame, floor_height

ROOM = [0, 0, 0, 0.01, 0.75, 0.75, 0.75, 0.75, 0.75, 1.2, 2.3]


@pytest.mark.parametrize("base_height", [0.0, 0.3, 0.65, 0.8, 1.5])
@pytest.mark.parametrize("storeys", [[0], [-2.8, 0], [-5.6, -2.8, 0, 2.8]])
def test_the_floor_is_that_of_the_robots_storey(base_height, storeys):
    bottoms = np.add.outer(storeys, ROOM).ravel()
    assert floor_height(bottoms, base_height) == pytest.approx(0, abs=0.06)


def test_the_base_decides_where_nothing_stands_as_low():
    assert floor_height(np.array([3.75, 4.2]), 3.0) == 3.0


def test_one_box_below_the_floor_does_not_lower_it():
    assert floor_height(np.array([-1.2, 0, 0, 0.75]), 0.05) == pytest.approx(0)


def test_the_models_see_the_same_room_from_a_high_base():
    objects = [thing("table", 1, 0), thing("lamp", 1, 0, bottom=0.75), thing("chair", 2, 0)]
    assert RoomFrame.of(objects, 0.8) == RoomFrame.of(objects, 0.0)
