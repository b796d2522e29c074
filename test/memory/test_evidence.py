"""The faults of real segmenters, depth cameras and localisers."""

from dataclasses import replace

import numpy as np
import pytest
from builders import header

from languagerefer_ros import SceneObject
from languagerefer_ros.messages.inputs import detections_message
from languagerefer_ros.scene.rigid import apply, planar


def box(name, center, size, score=0.9):
    return SceneObject(name, center, size, label_scores={name: score})


def scored(item, score):
    return replace(item, label_scores={item.label: score})


def undetected(item):
    return replace(item, label=None, label_scores=None)


WALL = SceneObject("wall", (3.55, 0, 1.25), (0.1, 9, 2.5))
TABLE = box("table", (2.4, -1.0, 0.37), (0.7, 1.0, 0.74))
BIN = box("trash can", (2.5, 1.2, 0.2), (0.3, 0.3, 0.4))
CHAIRS = [box("chair", (2.2, y, 0.42), (0.5, 0.5, 0.84)) for y in (-0.1, 0.6)]
PICTURE = box("picture", (3.49, 0.2, 1.4), (0.02, 0.8, 0.5))


def test_a_weak_detection_seen_once_is_never_a_destination(robot):
    robot.look([TABLE, WALL, box("toilet", BIN.center, BIN.size, 0.1)])
    assert not robot.knows(BIN)
    robot.wait(600)
    assert [item.label for item in robot.perception.scene.objects] == ["table"]


@pytest.mark.parametrize("score", [0.3, 0.6, 0.9])
def test_a_slow_detector_needs_two_views_whatever_its_scale_of_scores(robot, score):
    robot.look([WALL])
    robot.look([scored(TABLE, score), scored(BIN, score), WALL], 2, period=5)
    assert len(robot.knows(TABLE)) == len(robot.knows(BIN)) == 1


@pytest.mark.parametrize("period", [1 / 30, 1.0])
def test_a_false_tv_on_a_wall_goes(robot, period):
    tv = box("tv", PICTURE.center, PICTURE.size, 0.7)
    robot.look([scored(TABLE, 0.7), tv, WALL], 4, period=period)
    assert robot.knows(tv)
    robot.look([scored(TABLE, 0.7), WALL], 15, period=period)
    assert not robot.knows(tv)


def test_a_picture_taken_off_the_wall_is_forgotten_and_has_its_id_when_it_is_back(robot):
    robot.look([PICTURE, WALL], 30)
    (before,) = robot.knows(PICTURE)
    robot.look([WALL], 22)
    assert not robot.knows(PICTURE)
    robot.look([PICTURE, WALL], 4)
    assert [item.id for item in robot.knows(PICTURE)] == [before.id]


def test_a_detectors_flicker_loses_nothing(robot):
    robot.look([TABLE, WALL], 15, period=0.1)
    robot.look([undetected(TABLE), WALL], 10, period=0.1)
    assert robot.knows(TABLE)


@pytest.mark.parametrize("good_before", [0, 3])
def test_one_bleeding_mask_is_outvoted(robot, good_before):
    skirting = SceneObject("skirting", (2.5, 0.3, 0.15), (0.3, 1.5, 0.3))

    def bleed(_, instances):
        instances[instances == 2] = 1

    robot.look([BIN, skirting, WALL], good_before)
    robot.look([BIN, replace(skirting, label_scores={"x": 1.0}), WALL], spoil=bleed)
    robot.look([BIN, skirting, WALL], 3 - good_before)
    (found,) = robot.perception.scene.objects
    assert max(found.size) < 0.5


@pytest.mark.parametrize("good_before", [0, 3])
def test_one_merged_frame_leaves_two_chairs(robot, good_before):
    def merge(_, instances):
        instances[instances == 2] = 1

    robot.look([*CHAIRS, WALL], good_before)
    robot.look([*CHAIRS, WALL], spoil=merge)
    robot.look([*CHAIRS, WALL], 3 - good_before)
    assert [max(item.size[:2]) < 0.65 for item in robot.perception.scene.objects] == [True, True]


@pytest.mark.parametrize("good_before", [0, 3])
def test_one_merged_box_leaves_two_chairs(robot, good_before):
    pair = [replace(chair, id=str(number)) for number, chair in enumerate(CHAIRS, 1)]
    both = box("chair", (2.2, 0.25, 0.42), (0.5, 1.2, 0.84))
    for step, chairs in enumerate([pair] * good_before + [[both]] + [pair] * (3 - good_before)):
        robot.perception.add_boxes(detections_message([*chairs, TABLE], header(step + 1)), step)
        robot.perception.step(step + 0.9)
    widths = [item.size[1] for item in robot.perception.scene.objects if item.label == "chair"]
    assert widths == pytest.approx([0.5, 0.5])


def test_missing_depth_deletes_nothing(robot):
    def blind(depth, instances):
        depth[instances == 1] = 0

    robot.look([TABLE, WALL])
    robot.look([TABLE, WALL], 12, spoil=blind)
    assert robot.knows(TABLE)


def test_a_thing_that_is_pushed_along_leaves_no_smear(robot):
    robot.look([CHAIRS[0], WALL], 14)
    for step in range(1, 7):
        moved = replace(CHAIRS[0], center=(2.2, -0.1 + 0.15 * step, 0.42))
        robot.look([moved, WALL])
    robot.look([moved, WALL], 3)
    (found,) = robot.perception.scene.objects
    assert robot.knows(moved, 0.3) == [found]
    assert found.size[1] < 0.7


def test_a_whole_scene_sent_once_is_believed_at_once(robot):
    robot.wait(1)
    things = [scored(item, 0.5) for item in (TABLE, BIN, CHAIRS[0])]
    robot.perception.add_boxes(detections_message(things, header(2)), 2)
    robot.perception.step(3)
    objects = robot.perception.scene.objects
    assert [item.label for item in objects] == ["table", "trash can", "chair"]


@pytest.mark.parametrize("age", [1, 3600])
@pytest.mark.parametrize("jump", [planar(0.5, 0), planar(4, -3, 1.0)])
def test_objects_are_unsure_after_a_loop_closure_and_follow_it_when_seen(robot, age, jump):
    things = [TABLE, BIN, CHAIRS[0]]
    robot.look([*things, WALL], 2)
    ids = [item.id for item in robot.perception.scene.objects]
    robot.wait(age)
    robot.odom_in_map = jump
    robot.wait(2)
    assert all(item.unconfirmed for item in robot.perception.scene.objects)
    assert "jumped" in robot.perception.progress.message
    robot.look([*things, WALL])
    assert [item.id for item in robot.perception.scene.objects] == ids
    for item in things:
        (found,) = robot.knows(replace(item, center=tuple(apply(jump, np.array(item.center)))))
        assert not found.unconfirmed


def test_the_start_of_a_loop_stays_and_its_drifted_copies_join_it(robot):
    things, drift = [TABLE, BIN, CHAIRS[0]], planar(0, 6)
    robot.look([*things, WALL], 2)
    robot.wait(300)
    robot.pose = drift  # as odometry has it, while the robot is in truth back at the start
    drifted = [replace(o, center=tuple(apply(drift, np.array(o.center)))) for o in (*things, WALL)]
    robot.look(drifted, 2)
    assert len(robot.perception.scene.objects) == 6
    robot.odom_in_map = np.linalg.inv(drift)
    robot.look(drifted, 2)
    assert [len(robot.knows(item)) for item in things] == [1, 1, 1]
    assert [item.unconfirmed for item in robot.perception.scene.objects] == [False] * 3


def test_a_localisers_small_corrections_put_nothing_in_doubt(robot):
    robot.look([TABLE, WALL], 2)
    robot.wait(100)
    for step in range(20):
        robot.odom_in_map = planar(0.1 * step, 0)
        robot.wait(5)
    assert not robot.knows(TABLE)[0].unconfirmed


def test_found_objects_are_added_or_rename_what_is_known(robot):
    robot.look([TABLE, BIN, WALL], 2)
    (before,) = robot.knows(BIN)
    drum, guitar = box("drum", BIN.center, BIN.size), box("guitar", (-2, 0, 0.5), (0.2, 0.4, 1))
    robot.perception.add_found([drum, guitar])
    assert [(item.id, item.label) for item in robot.knows(BIN)] == [(before.id, "drum")]
    assert [item.label for item in robot.knows(guitar)] == ["guitar"]
