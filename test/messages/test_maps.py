import math

import numpy as np
import pytest
from builders import grid, header, map_message, tf_message
from map_msgs.msg import OccupancyGridUpdate

from languagerefer_ros import InputError
from languagerefer_ros.messages.maps import LatestMap
from languagerefer_ros.messages.transforms import TransformBuffer


def test_patches_without_a_map_are_no_free_space():
    latest, transforms = LatestMap("map"), TransformBuffer()
    assert latest.get(transforms) is None
    latest.update(OccupancyGridUpdate(header=header(), width=1, height=1, data=[100]))
    with pytest.raises(InputError, match="always_send_full_costmap"):
        latest.get(transforms)
    latest.set(map_message(grid()))
    assert latest.get(transforms).cells.shape == (200, 200)


@pytest.mark.parametrize("frame", ["map", "on_its_side"])
def test_a_map_that_is_not_upright_is_refused(frame):
    latest, transforms, message = LatestMap("map"), TransformBuffer(), map_message(grid(), frame)
    turn = np.array([[1, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1.0]])
    transforms.add(tf_message("map", "on_its_side", turn), static=True)
    if frame == "map":
        message.info.origin.orientation.x = message.info.origin.orientation.w = math.sqrt(0.5)
    latest.set(message)
    with pytest.raises(InputError, match="not upright"):
        latest.get(transforms)


def test_an_update_past_the_edge_shows_that_the_map_is_out_of_date():
    latest, transforms, message = LatestMap("map"), TransformBuffer(), map_message(grid())
    latest.set(message)
    latest.update(OccupancyGridUpdate(x=message.info.width, width=1, height=1, data=[100]))
    with pytest.raises(InputError, match="always_send_full_costmap"):
        latest.get(transforms)
    latest.set(message)
    assert latest.get(transforms) is not None
