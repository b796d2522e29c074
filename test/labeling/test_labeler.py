import math
from dataclasses import replace

import numpy as np
import pytest
import torch
from builders import by_id

from languagerefer_ros import Labeler, Scene, SceneObject
from languagerefer_ros.simulation import furniture

NAMES = ("bed", "couch", "lamp", "monitor", "trash can", "window", "door", "floor")


def test_a_room_from_points(labelled):
    assert [by_id(labelled, name).label for name in NAMES] == list(NAMES)
    assert all(0.8 < sum(item.label_scores.values()) <= 1.001 for item in labelled.objects)


@pytest.mark.parametrize(
    ("name", "degrees"), [("chair by the window", -70), ("couch", 110), ("chair at the desk", 20)]
)
def test_fronts(labelled, name, degrees):
    assert math.cos(by_id(labelled, name).front_yaw - math.radians(degrees)) > 0.9


def test_a_round_table_has_no_front(labeler):
    disc = furniture.slab((-0.5, 0.5), (-0.5, 0.5), (0.7, 0.74), "Z")
    points = np.concatenate(
        [disc[np.hypot(*disc.T[:2]) < 0.5], furniture.tube((0.05, 0.05), (0, 0.7))]
    )
    (table,) = labeler.label(
        Scene([SceneObject("t", (0, 0, 0.37), (1, 1, 0.74), points=points)])
    ).objects
    assert table.front_yaw is None


def test_what_is_given_stays_and_the_input_is_untouched(labeler, room):
    given = replace(room.objects[7], label="altar", front_yaw=1.0)
    scene = labeler.label(replace(room, objects=[given, *room.objects[:7]]))
    assert (scene.objects[0], scene.robot, room.objects[0].label) == (given, room.robot, None)


def test_boxes_alone_no_colour_and_degenerate_points(labeler, room):
    bare = [replace(item, points=None, color=None) for item in room.objects]
    dot = SceneObject("dot", (4, -2, 0), (0.1, 0.1, 0), points=np.tile([4.0, -2, 0], (30, 1)))
    scene = labeler.label(Scene([*bare, dot]))
    assert by_id(scene, "bed").label == "bed"
    assert by_id(scene, "dot").label
    assert labeler.label(Scene([])).objects == ()


@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
def test_a_gpu_gives_the_cpus_labels(room, labelled):
    assert [o.label for o in Labeler.load().label(room).objects] == [
        o.label for o in labelled.objects
    ]
