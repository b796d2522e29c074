import numpy as np
import pytest
from builders import LAYOUTS, repacked

from languagerefer_ros import InputError
from languagerefer_ros.messages.clouds import read_cloud


def sample(seed=0, count=40):
    rng = np.random.default_rng(seed)
    points = np.hstack([rng.normal(size=(count, 3)), rng.integers(128, 256, (count, 3))])
    return points, rng.integers(0, 5, count)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("seed", range(3))
def test_every_layout_gives_the_same_finite_points(layout, seed):
    points, instances = sample(seed)
    points[3, 0], points[7, 1], points[9, 2] = np.nan, np.inf, -np.inf
    cloud = read_cloud(repacked(points, instances, **LAYOUTS[layout]))
    finite = np.isfinite(points).all(axis=1)
    np.testing.assert_allclose(cloud.points, points[finite], atol=1e-6)
    np.testing.assert_array_equal(cloud.instances, instances[finite])


def test_a_row_step_of_zero_means_unpadded_rows():
    message = repacked(*sample(), rows=4)
    message.row_step = 0
    np.testing.assert_allclose(read_cloud(message).points, sample()[0], atol=1e-6)


@pytest.mark.parametrize(("kind", "none"), [("<i4", -1), ("<f4", np.nan), ("<u4", 2**32 - 1)])
def test_other_marks_of_no_instance(kind, none):
    assert read_cloud(
        repacked(sample(count=2)[0], np.array([none, 3]), instance=kind)
    ).instances.tolist() == [0, 3]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda m: setattr(m, "data", m.data[:-30]), "truncated"),
        (lambda m: setattr(m, "fields", m.fields[1:]), "no field x"),
        (lambda m: setattr(m, "point_step", 16), "does not fit"),
        (lambda m: setattr(m, "row_step", 8), "row_step"),
        (lambda m: setattr(m, "width", 2**31), "limit"),
    ],
)
def test_damage_is_named(damage, cause):
    message = repacked(*sample(), rows=2)
    damage(message)
    with pytest.raises(InputError, match=cause):
        read_cloud(message)


def test_a_huge_organised_cloud_keeps_every_object():
    points, _ = sample(count=1_000_000)
    cloud = read_cloud(repacked(points, np.arange(len(points)) % 1000 // 10, rows=1000))
    assert len(cloud.points) < len(points) / 2
    assert np.bincount(cloud.instances).min() > 2000


def test_it_agrees_with_sensor_msgs_py():
    point_cloud2 = pytest.importorskip("sensor_msgs_py.point_cloud2")
    message = repacked(*sample(), step=32)
    theirs = point_cloud2.read_points_numpy(message, ["x", "y", "z"])
    np.testing.assert_allclose(read_cloud(message).points[:, :3], theirs)
