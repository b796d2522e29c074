import numpy as np
import pytest

from languagerefer_ros import SceneObject
from languagerefer_ros.rooms.walls import Walls
from languagerefer_ros.scene.footprints import Footprints
from languagerefer_ros.scene.occupancy import OccupancyMap


def cross(start, end, tip, tail):
    """By solving for the place where the two lines meet."""
    shares = np.linalg.solve(np.array([end - start, tip - tail]).T, tip - start)
    return ((shares > 0) & (shares < 1)).all()


@pytest.mark.parametrize("count", [0, 1, 700])
def test_many_lines_are_cut_as_each_alone(count):
    rng = np.random.default_rng(0)
    walls = [
        SceneObject(str(n), (*rng.uniform(-20, 20, 2), 1), (6, 0.1, 2), rng.uniform(-3, 3), "wall")
        for n in range(20)
    ]
    starts = rng.uniform(-20, 20, (count, 2))
    ends = starts + rng.uniform(-6, 6, (count, 2))
    lines = Footprints(walls).centre_lines()
    expected = [
        any(cross(a, b, *line) for line in lines) for a, b in zip(starts, ends, strict=True)
    ]
    assert Walls(walls, None).between(starts, ends).tolist() == expected


@pytest.mark.parametrize(
    ("start", "end", "is_cut"),
    [
        ((4.5, 2.0), (5.5, 2.0), True),
        ((4.0, 1.0), (4.9, 3.0), False),
        ((-3.0, 2.0), (30.0, 2.0), True),  # from off the map to off the map
        ((4.0, -1.0), (6.0, -1.0), False),  # past the wall's end, which is at the map's edge
        ((40.0, 40.0), (41.0, 40.0), False),
    ],
)
def test_a_line_on_a_map_meets_only_the_cells_under_it(start, end, is_cut):
    cells = np.zeros((40, 100), np.int8)
    cells[:, 50] = 100
    grid = OccupancyMap(cells, 0.1, (0.0, 0.0, 0.0))
    assert grid.highest_along(grid.occupied, np.array([start]), np.array([end]))[0] == is_cut
