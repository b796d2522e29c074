"""Recordings with the faults that users of real drivers meet."""

import logging
import math

import pytest

from languagerefer_ros import InputError
from languagerefer_ros.replay.bag import read_bag
from languagerefer_ros.replay.player import Cue, Player

PLACES = {"go to the refrigerator": (4.1, 2.0), "go to the chair next to the couch": (4.0, -0.75)}


def replayed(data, name):
    cues = [Cue(text, fresh=True) for text in PLACES]
    return list(Player().play(read_bag(data / "faults" / name), cues))


@pytest.mark.parametrize(
    "name",
    [
        "compressed_depth",
        "yuv_colour",
        "raw_cloud_beside_masks",
        "class_label_image",
        "body_frame_depth",
        "letterboxed_masks",
    ],
)
def test_the_right_goals(data, name):
    results = replayed(data, name)
    for result, place in zip(results, PLACES.values(), strict=True):
        assert math.dist(result.answer.target.center[:2], place) < 0.4
        assert math.dist((result.goal.x, result.goal.y), place) < 1.4
    assert [item.label for item in results[0].scene.objects].count("chair") == 2


@pytest.mark.parametrize("name", ["ros1.bag", "colour_coded_instances"])
def test_objects_without_labels_are_found(data, name):
    objects = Player().watch(read_bag(data / "faults" / name)).objects
    assert len(objects) == 5
    for place in PLACES.values():
        assert min(math.dist(item.center[:2], place) for item in objects) < 0.4


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("unaligned_depth", "not aligned"),
        ("tiny_scale_boxes", "units"),
        ("oak_spatial_detections", "pixels"),
        ("warning_flood", "use_sim_time"),
    ],
)
def test_no_goal_and_one_warning_with_the_cause(data, caplog, name, cause):
    for result in replayed(data, name):
        assert result.goal is None
        assert cause in result.answer.message
    (warning,) = [record for record in caplog.records if record.levelno >= logging.WARNING]
    assert cause in warning.message


def test_an_older_definition_is_named(data):
    with pytest.raises(InputError, match="older definition of vision_msgs"):
        replayed(data, "foxy_vision_msgs")
