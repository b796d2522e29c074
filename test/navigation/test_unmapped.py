"""Goals where the map does not know the floor, or where there is no map."""

import contextlib
import math
from dataclasses import replace

import numpy as np
import pytest
from builders import faces, grid, thing, wall

from languagerefer_ros import Pose2D, Scene
from languagerefer_ros.navigation.goal import UnreachableError, choose_goal
from languagerefer_ros.training.data.rooms import load_rooms
from languagerefer_ros.training.data.scenes import labelled_scene

ROBOT = Pose2D(-3, 0)
UNKNOWN = (-9, -9, 9, 9, -1)


def scanned(whole, rays):
    """What one laser scan from the robot shows of a map."""
    cells = np.full_like(whole.cells, -1)
    for angle in np.linspace(0, math.tau, rays, endpoint=False):
        ray = np.arange(0, 7, 0.02)[:, None] * (math.cos(angle), math.sin(angle))
        indices = whole.indices(ray + np.array([ROBOT.x, ROBOT.y])).clip(0, len(cells) - 1)
        hits = np.flatnonzero(whole.cells[tuple(indices.T)])
        seen = tuple(indices[: hits[0] + 1 if len(hits) else None].T)
        cells[seen] = whole.cells[seen]
    return replace(whole, cells=cells)


@pytest.mark.parametrize(
    ("unknown", "crosses"),
    [
        ((-3.9, -0.9, -2.1, 0.9, -1), True),
        ((-3.15, -0.15, -2.85, 0.15, -1), False),
        ((-0.5, -9, 0.5, 9, -1), True),
        ((-0.5, -9, 0.5, 4, -1), False),
    ],
    ids=["blind spot", "under the robot", "a band", "a band with a way round"],
)
def test_unknown_cells_are_crossed_and_it_is_said(unknown, crosses):
    chair = thing("chair", 3, 0)
    goal = choose_goal(Scene([chair], ROBOT, map=grid(unknown)), chair)
    assert chair.distances(np.array([goal.pose.x, goal.pose.y])) == pytest.approx(0.6, abs=0.05)
    assert goal.crosses_unknown == crosses


def test_a_known_place_is_better_than_an_unknown_front():
    chair = thing("chair", 1, 0, front_yaw=math.pi / 2)
    goal = choose_goal(Scene([chair], ROBOT, map=grid((-9, 0.3, 9, 9, -1))), chair)
    assert goal.pose.y < 0.1 and not goal.crosses_unknown


@pytest.mark.parametrize("rays", [0, 24, 60, 120])
@pytest.mark.parametrize("front", [None, 0.0, math.pi])
def test_a_young_map_gives_a_goal_inside_the_room(rays, front):
    fridge = thing("refrigerator", 2.6, 1, front_yaw=front)
    room = grid((-9, -9, 9, 9, 100), (-4, -3, 3, 3, 0), (2.25, 0.65, 2.95, 1.35, 100))
    goal = choose_goal(Scene([fridge], ROBOT, map=scanned(room, rays)), fridge)
    assert goal.crosses_unknown and faces(goal.pose, fridge)
    assert goal.pose.x < 2.75 and fridge.distances(np.array([goal.pose.x, goal.pose.y])) < 1.5


@pytest.mark.parametrize("yaw", [0.0, 0.5])
def test_no_goal_is_in_the_unknown_behind_furniture_that_hides_the_wall(yaw):
    """The room's door is open, so the unknown outside can be reached."""
    lamp, bed = thing("lamp", 1.8, 0), thing("bed", 0.6, 0, size=(2.0, 4.0, 0.6))
    room = (-4.1, -2.1, -0.3, 2.1, 100), (-4, -2, -0.4, 2, 0), (-4.2, -0.5, -3.9, 0.5, 0)
    goal = choose_goal(Scene([lamp, bed], ROBOT, map=grid(UNKNOWN, *room, yaw=yaw)), lamp)
    assert goal.pose.x < -0.4 and abs(goal.pose.y) < 2  # on this side of the bed
    assert goal.shortfall > 2 and not goal.crosses_unknown


def test_walls_among_the_objects_close_the_unknown():
    chair = thing("chair", 2, 0)
    with pytest.raises(UnreachableError, match="no free path"):
        choose_goal(Scene([chair, wall(0, -6, 0, 6)], ROBOT, map=grid(UNKNOWN)), chair)


@pytest.mark.parametrize("piece", ["wall", "window", "curtain"])
@pytest.mark.parametrize("made", [None, grid(UNKNOWN)], ids=["no map", "unknown"])
def test_a_wall_goes_on_past_the_piece_that_was_seen(piece, made):
    chair = thing("chair", 1.6, 0, front_yaw=0.0)
    seen = thing(piece, 2, 1.5, bottom=1.0, size=(0.1, 1.0, 0.6))
    assert choose_goal(Scene([chair, seen], ROBOT, map=made), chair).pose.x < 2


def test_without_walls_the_goal_stays_among_the_furniture():
    facing_the_wall = thing("chair", 2, 0, front_yaw=0.0)
    others = [thing("table", x, y, f"{x} {y}") for x in (-4, 1.7) for y in (-2.5, 2.5)]
    assert choose_goal(Scene([facing_the_wall, *others], ROBOT), facing_the_wall).pose.x < 2.35


def test_no_goal_is_outside_a_scanned_room_whose_wall_is_curtains(data):
    scene = labelled_scene(load_rooms(data, "dev")["scene0301_00"], fronts=True)
    scene, goals = replace(scene, robot=Pose2D(-1.2, -0.5)), []
    for target in scene.objects:
        if target.name not in ("wall", "floor"):
            with contextlib.suppress(UnreachableError):
                goals.append(choose_goal(scene, target).pose)
    assert len(goals) >= 10
    assert all(goal.x < 2.2 and -2.9 < goal.y < 1.8 for goal in goals)


@pytest.mark.parametrize("yaw", [0.0, 0.5])
def test_the_known_side_of_a_wall_is_not_taken_for_the_unknown_side(yaw):
    can = thing("trash can", 0.17, 0)
    made = grid((0, -9, 9, 9, -1), (-0.1, -9, 0, 3, 100), yaw=yaw)
    with pytest.raises(UnreachableError):
        choose_goal(Scene([can], ROBOT, map=made), can)


@pytest.mark.parametrize("yaw", [0.0, 0.5])
def test_something_built_flush_into_a_wall_is_reached(yaw):
    fridge = thing("refrigerator", 0.35, 0)
    made = grid((0, -9, 9, 9, -1), (0, -9, 0.07, 9, 100), yaw=yaw)
    goal = choose_goal(Scene([fridge], ROBOT, map=made), fridge)
    assert -1 < goal.pose.x < 0 and not goal.crosses_unknown
