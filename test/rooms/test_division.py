from dataclasses import replace

import numpy as np
import pytest

from languagerefer_ros import Scene, SceneObject
from languagerefer_ros.rooms.division import MAX_MEMBERS, find_rooms
from languagerefer_ros.scene.footprints import Footprints


def scattered(rng, count, side, label="box"):
    return [
        SceneObject(
            f"{label}{n}",
            (*rng.uniform(0, side, 2), 0.5),
            (*rng.uniform(0.2, 3, 2), 1.0),
            rng.uniform(-3, 3),
            label,
        )
        for n in range(count)
    ]


def rooms(objects):
    found = find_rooms(Scene(objects)).members
    return {frozenset(objects[row].id for row in rows) for rows in found}


@pytest.mark.parametrize("seed", range(3))
def test_many_footprints_are_as_near_as_each_alone(seed):
    rng = np.random.default_rng(seed)
    objects, places = scattered(rng, 30, 20), rng.uniform(0, 20, (500, 2))
    numbers, rows, distances = Footprints(objects).near(places, 0.7)
    every = np.array([item.distances(places) for item in objects])
    assert distances == pytest.approx(every[numbers, rows])
    assert len(rows) == (every <= 0.7).sum() > 0


def test_a_wall_parts_two_rooms_in_any_order_of_the_objects():
    rng = np.random.default_rng(0)
    west = scattered(rng, 14, 4)
    east = [replace(o, id=f"east {o.id}", center=(9 - o.center[0], *o.center[1:])) for o in west]
    wall = SceneObject("wall", (4.5, 2, 1.2), (0.1, 5, 2.4), label="wall")
    objects = [*west, *east, wall]
    expected = {frozenset(item.id for item in (*side, wall)) for side in (west, east)}
    for _ in range(3):
        assert rooms([objects[row] for row in rng.permutation(len(objects))]) == expected


def test_a_hall_is_cut_into_pieces_that_the_models_can_read():
    found = rooms(scattered(np.random.default_rng(0), 900, 40))
    assert sum(map(len, found)) == 900
    assert max(map(len, found)) <= MAX_MEMBERS
