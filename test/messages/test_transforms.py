import math

import numpy as np
import pytest
from builders import tf_message
from scipy.spatial.transform import Rotation

from languagerefer_ros.messages.transforms import TransformBuffer, TransformError
from languagerefer_ros.scene.rigid import planar


def buffer(*messages):
    made = TransformBuffer()
    for message in messages:
        made.add(message)
    return made


def random_motion(rng):
    motion = np.eye(4)
    motion[:3, :3], motion[:3, 3] = (
        Rotation.from_rotvec(rng.normal(size=3)).as_matrix(),
        rng.normal(size=3),
    )
    return motion


@pytest.mark.parametrize("seed", range(5))
def test_any_two_frames_of_a_random_tree(seed):
    rng, poses, made = np.random.default_rng(seed), [np.eye(4)], TransformBuffer()
    for child in range(1, 9):
        parent, motion = rng.integers(child), random_motion(rng)
        poses.append(poses[parent] @ motion)
        made.add(tf_message(f"/f{parent}", f"f{child}", motion), static=child % 2)
    for a, b in rng.integers(9, size=(20, 2)):
        np.testing.assert_allclose(
            poses[a] @ made.lookup(f"f{a}", f"f{b}", 1.0), poses[b], atol=1e-9
        )


def test_stamps_out_of_order_are_interpolated_the_short_way_round():
    made = buffer(
        *(tf_message("map", "base", planar(t, 0, math.pi - 0.3 + 0.2 * t), t) for t in (3, 1, 2))
    )
    np.testing.assert_allclose(made.lookup("map", "base", 1.5), planar(1.5, 0, math.pi), atol=1e-9)
    assert made.lookup("map", "base", 0.0)[0, 3] == 3


def test_a_frame_with_a_new_parent():
    made = buffer(tf_message("a", "cup", planar(1, 0), 1), tf_message("b", "cup", planar(2, 0), 2))
    made.add(tf_message("a", "b", planar(10, 0)), static=True)
    assert [made.lookup("a", "cup", t)[0, 3] for t in (1, 1.5, 2)] == [1, 1, 12]


def test_a_zero_quaternion_is_no_identity():
    message = tf_message("map", "base", planar(1, 0))
    message.transforms[0].transform.rotation.w = 0.0
    with pytest.raises(TransformError, match="quaternion is all zero"):
        buffer(message).lookup("map", "base")


@pytest.mark.parametrize(("stamp", "cause"), [(9.0, "do not overlap"), (1.7e9, "use_sim_time")])
def test_nothing_is_extrapolated(stamp, cause):
    made = buffer(*(tf_message("map", "base", planar(t, 0), t) for t in (1, 2)))
    with pytest.raises(TransformError, match=cause):
        made.lookup("map", "base", stamp)


def test_a_bag_that_loops():
    first = [tf_message("map", "base", planar(t, 0), 100 + t) for t in np.arange(0, 90, 0.5)]
    made = buffer(*first, *first[:4])
    assert made.lookup("map", "base")[0, 3] == 1.5
    assert made.lookup("map", "base", 100.75)[0, 3] == pytest.approx(0.75)


def test_a_cycle_ends_in_an_error():
    made = buffer(tf_message("a", "b", planar(1, 0)), tf_message("b", "a", planar(1, 0)))
    with pytest.raises(TransformError, match="from a to map"):
        made.lookup("map", "a")


def test_it_agrees_with_tf2():
    tf2_py = pytest.importorskip("tf2_py")
    from rclpy.time import Time

    from languagerefer_ros.messages.basics import rigid_motion

    rng, ours, theirs = np.random.default_rng(0), TransformBuffer(), tf2_py.BufferCore()
    for stamp in (1, 3, 2):
        for parent, child in (("map", "odom"), ("odom", "base"), ("map", "dock")):
            message = tf_message(parent, child, random_motion(rng), stamp)
            ours.add(message)
            theirs.set_transform(message.transforms[0], "test")
    for stamp in (1.0, 1.25, 2.5):
        found = theirs.lookup_transform_core("dock", "base", Time(seconds=stamp)).transform
        expected = rigid_motion(found.translation, found.rotation)
        np.testing.assert_allclose(ours.lookup("dock", "base", stamp), expected, atol=1e-6)


@pytest.mark.parametrize(
    ("stamps", "now", "is_stale"),
    [
        ({1000: 1000}, 1002, False),
        ({1000: 1000}, 1300, True),  # nothing comes any more
        ({1000: 700}, 1000, True),  # it comes, but from long ago
        ({1e9: 5}, 1e9 + 1, False),  # a bag's stamps, under the wall clock
        ({1e9: 5, 1e9 + 10: 5}, 1e9 + 10, True),  # one pose, repeated
        ({1000: 0, 1010: 0}, 1010, False),  # never stamped
    ],
)
def test_only_a_fresh_pose_is_current_however_old_the_localisation(stamps, now, is_stale):
    made = TransformBuffer(lambda: 1.0)
    made.add(tf_message("map", "odom", planar(1, 0), 1.0))
    made.add(tf_message("base_footprint", "base_link", planar(0, 0)), static=True)
    for arrival, stamp in stamps.items():
        made.clock = lambda arrival=arrival: arrival
        made.add(tf_message("odom", "base_footprint", planar(2, 0), stamp))
    made.clock = lambda: now
    if is_stale:
        with pytest.raises(TransformError, match="stale"):
            made.current("map", "base_link")
        made.clock = None  # as after a bag's end
    assert made.current("map", "base_link")[0, 3] == 3
