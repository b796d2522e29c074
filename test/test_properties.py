"""What must hold for any input, tried on seeded random ones."""

from dataclasses import replace

import numpy as np
import pytest
from builders import LAYOUTS, faces, repacked, tf_message, thing
from scipy.spatial.transform import Rotation

from languagerefer_ros import InputError, Pose2D, Scene
from languagerefer_ros.memory.scene_memory import SceneMemory
from languagerefer_ros.memory.sighting import Body, Sighting, View
from languagerefer_ros.messages.clouds import read_cloud
from languagerefer_ros.messages.transforms import TransformBuffer
from languagerefer_ros.navigation.goal import UnreachableError, choose_goal
from languagerefer_ros.scene import rigid
from languagerefer_ros.simulation import furniture


@pytest.fixture(params=range(25))
def rng(request):
    return np.random.default_rng(request.param)


def test_a_cloud_is_read_exactly_or_refused_with_a_cause(rng):
    count = 4 * rng.integers(1, 50)
    points = np.hstack([rng.normal(0, 9, (count, 3)), rng.integers(1, 256, (count, 3))])
    finite, numbers = rng.random(count) > 0.2, rng.integers(0, 999, count)
    points[~finite, rng.integers(3)] = rng.choice([np.nan, np.inf])
    message = repacked(points, numbers, **LAYOUTS[rng.choice(list(LAYOUTS))])
    cloud = read_cloud(message)
    assert cloud.points == pytest.approx(points[finite], abs=1e-5)
    assert list(cloud.instances) == list(numbers[finite])
    for name in ("width", "height", "point_step", "row_step"):
        setattr(message, name, int(rng.integers(2 * getattr(message, name) + 1)))
        try:
            assert np.isfinite(read_cloud(message).points).all()
        except InputError as error:
            assert "cloud" in str(error)


def test_transforms_compose_in_any_tree_and_order(rng):
    poses, links, buffer = [np.eye(4)], [], TransformBuffer()
    for child in range(1, 9):
        parent, motion = rng.integers(child), rigid.planar(*rng.normal(0, 5, 2))
        motion[:3, :3] = Rotation.from_quat(rng.normal(size=4)).as_matrix()
        poses.append(poses[parent] @ motion)
        links += [tf_message(f"f{parent}", f"f{child}", motion, seconds) for seconds in (1, 2, 3)]
    for index in rng.permutation(len(links)):
        buffer.add(links[index])
    a, b = rng.integers(9, size=2)
    found = buffer.lookup(f"f{a}", f"f{b}", rng.uniform(1, 3))
    assert found == pytest.approx(np.linalg.solve(poses[a], poses[b]), abs=1e-6)


def test_memory_neither_splits_nor_merges_whatever_the_ids(rng):
    spots = rng.permutation([(x, y) for x in range(4) for y in range(4)])[: rng.integers(2, 9)]
    chairs = [
        rigid.apply(rigid.planar(*spot, rng.uniform(0, 7)), furniture.chair()) for spot in spots
    ]
    memory = SceneMemory(100)
    for stamp in range(5):
        parts = [rng.permutation(chair)[:300] + rng.normal(0, 0.005, (300, 3)) for chair in chairs]
        order = rng.permutation(len(parts))
        memory.add(
            View(stamp, [Sighting(str(rng.integers(5)), Body.measured(parts[i])) for i in order])
        )
    places = [track.body.bounds.mean(axis=0)[:2].round() for track in memory.tracks.values()]
    assert sorted(map(tuple, places)) == sorted(map(tuple, spots))


def test_a_goal_is_clear_of_everything_and_faces_its_target(rng):
    names, far = rng.choice(["chair", "table", "couch", "bed"], 7), rng.normal(0, 300, 2)
    objects = [
        replace(thing(name, *far + rng.uniform(-3, 3, 2), str(i)), yaw=rng.uniform(0, 7))
        for i, name in enumerate(names.tolist())
    ]
    scene, reached = Scene(objects, Pose2D(far[0] + 6, far[1])), 0
    for target in objects:
        try:
            goal = choose_goal(scene, target).pose
        except UnreachableError:
            continue
        reached += 1
        place = np.array([[goal.x, goal.y]])
        assert min(item.distances(place)[0] for item in objects) >= 0.25
        assert target.distances(place)[0] <= 1.5
        assert faces(goal, target)
    assert reached >= 4
