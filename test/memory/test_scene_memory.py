import math
from dataclasses import replace

import numpy as np
import pytest
from builders import by_id, thing, without

from languagerefer_ros import SceneObject
from languagerefer_ros.memory.description import described
from languagerefer_ros.memory.scene_memory import SceneMemory
from languagerefer_ros.memory.sighting import MAX_POINTS, Body, Box, Sighting, View
from languagerefer_ros.scene.rigid import apply, planar
from languagerefer_ros.simulation import furniture, point_camera
from languagerefer_ros.simulation.room import PLACEMENT

NORTH = PLACEMENT @ planar(0, -0.5, math.pi / 2)  # looking at the window
SOUTH = PLACEMENT @ planar(0, -0.5, -math.pi / 2)


def centres(memory):
    return np.array([track.body.bounds.mean(axis=0) for track in memory.tracks.values()])


def copies(memory, item, within=0.3):
    return int((np.linalg.norm(centres(memory) - item.center, axis=1) < within).sum())


def look(memory, objects, base, frames, start=0.0):
    for frame in range(frames):
        memory.add(point_camera.view(objects, base, start + frame * 0.2)[0])


def placed(name, points, x, y):
    points = apply(PLACEMENT @ planar(x, y), points)
    box = Box.around(points, 0.0)
    points = np.pad(points, ((0, 0), (0, 3)), constant_values=90)
    return SceneObject(name, tuple(box.center), tuple(box.size), points=points)


def whole(objects, stamp, points=True, base=None):
    boxes = [Box(np.array(item.center), np.array(item.size), item.yaw) for item in objects]
    bodies = [
        Body.measured(o.points, box) if points else Body(None, box)
        for o, box in zip(objects, boxes, strict=True)
    ]
    return View(stamp, [Sighting("", body) for body in bodies], base=base)


ERRORS = {
    "exact": lambda step: np.eye(4),
    "drift": lambda step: (
        PLACEMENT
        @ planar(step / 400, step / 400, math.radians(step / 9))
        @ np.linalg.inv(PLACEMENT)
    ),
    "jump": lambda step: planar(0.5 * (step > 15), 0),
}


@pytest.mark.parametrize(
    ("error", "in_tf"), [("exact", False), ("drift", True), ("jump", True), ("jump", False)]
)
def test_two_turns_leave_each_object_once(room, error, in_tf):
    memory, seen = SceneMemory(100), set()
    for step in range(28):
        base, wrong = PLACEMENT @ planar(0.2 * (step > 13), 0, step * 0.47), ERRORS[error](step)
        view, shown = point_camera.view(room.objects, base, step * 0.5, wrong)
        memory.add(replace(view, odometry=wrong if in_tf else None))
        seen.update(shown)
    assert len(memory.tracks) == len(seen) >= 20
    chair = by_id(room, "chair by the window")
    assert copies(memory, replace(chair, center=tuple(apply(wrong, np.array(chair.center))))) == 1
    assert all(len(track.body.points) <= MAX_POINTS for track in memory.tracks.values())


@pytest.mark.parametrize("together", [True, False])
def test_two_chairs_side_by_side_stay_two(together):
    chairs, memory = [placed(str(x), furniture.chair(), x, 2) for x in (0, 0.55)], SceneMemory(100)
    if not together:
        look(memory, chairs[:1], NORTH, 3)
        look(memory, chairs[1:], NORTH, 1, 1.0)
    look(memory, chairs, NORTH, 5, 2.0)
    assert [copies(memory, chair, 0.15) for chair in chairs] == [1, 1]
    assert len(memory.tracks) == 2


@pytest.mark.parametrize("background", [True, False])
def test_a_chair_out_of_view_stays_and_one_carried_away_goes(room, background):
    scene = room if background else without(room, "floor", "north wall", "window")
    chair, memory = by_id(room, "chair by the window"), SceneMemory(100)
    look(memory, scene.objects, NORTH, 8)
    look(memory, without(scene, chair.id).objects, SOUTH, 20, 2.0)
    assert copies(memory, chair) == 1
    count = len(memory.tracks)
    look(memory, without(scene, chair.id).objects, NORTH, 12, 6.0)
    assert (copies(memory, chair), len(memory.tracks)) == (0, count - 1)


def test_a_hidden_chair_stays(room):
    chair, memory = by_id(room, "chair by the window"), SceneMemory(100)
    look(memory, room.objects, NORTH, 4)
    screen = placed(
        "screen", furniture.slab((-0.6, 0.8), (0, 0.05), (0, 1.6), density=4000), 0, 0.8
    )
    look(memory, [*room.objects, screen], NORTH, 20, 1.0)
    assert copies(memory, chair) == 1


@pytest.mark.parametrize("stride", [0.1, 0.6])
def test_a_person_walks_through_and_leaves_nothing(room, stride):
    memory = SceneMemory(100)
    look(memory, room.objects, NORTH, 3)
    before = centres(memory)
    for step, x in enumerate(np.arange(-1.5, 1.6, stride)):
        person = placed("person", furniture.tube((0.2, 0.2), (0, 1.75)), x, 1.0)
        look(memory, [*room.objects, person], NORTH, 1, 1 + step * stride)
        walkers = list(memory.tracks.values())[len(before) :]
        assert all(np.ptp(track.body.bounds, axis=0)[:2].max() < 0.9 for track in walkers)
    look(memory, room.objects, NORTH, 12, 5.0)
    np.testing.assert_allclose(centres(memory), before, atol=0.1)


@pytest.mark.parametrize("points", [True, False])
def test_whole_scenes_make_no_duplicates_and_show_what_has_gone(room, points):
    memory, rng = SceneMemory(100), np.random.default_rng(0)
    for step in range(4):
        memory.add(
            whole(rng.permutation(room.objects), step, points, PLACEMENT @ planar(0, 0, step))
        )
    assert len(memory.tracks) == len(room.objects)
    for step in range(4, 12):
        memory.add(
            whole(without(room, "trash can").objects, step, points, PLACEMENT @ planar(0, 0, step))
        )
    assert len(memory.tracks) == len(room.objects) - 1
    assert copies(memory, by_id(room, "trash can")) == 0


def test_a_box_that_is_pushed_along_keeps_its_size():
    memory, table = SceneMemory(100), thing("table", 3, 3)
    for step in range(12):
        memory.add(whole([table, thing("chair", 0.12 * step, 0)], step, points=False))
    (_, chair) = (described(track, 0.0) for track in memory.tracks.values())
    assert chair.size == pytest.approx((0.5, 0.5, 0.85))
    assert chair.center[0] == pytest.approx(1.32)


def test_labels_accumulate(room):
    memory, chair = SceneMemory(100), by_id(room, "chair by the window")
    for step, label in enumerate(["stool", "chair", "chair", "chair", "stool"]):
        look(memory, [replace(chair, label=label)], NORTH, 1, step)
    (track,) = memory.tracks.values()
    assert described(track, 0.0).label == "chair"
    assert track.scores == pytest.approx({"chair": 0.6, "stool": 0.4}, abs=0.02)


def test_a_users_objects_are_never_overwritten_or_forgotten(room):
    chair = by_id(room, "chair by the window")
    renamed = replace(chair, label="throne", label_scores={"chair": 0.9}, points=None)
    added = thing("dock", *apply(PLACEMENT, np.array([0.0, 1.0, 0.0]))[:2], size=(0.4, 0.4, 0.3))
    memory = SceneMemory(3)
    memory.reset([renamed, added])
    look(memory, [replace(item, label="stool") for item in room.objects], NORTH, 15)
    assert len(memory.tracks) == 3
    assert [described(memory.tracks[item.id], 0.0) for item in (renamed, added)] == [renamed, added]
    assert copies(memory, chair) == 1
