import contextlib
import math
from dataclasses import replace

import numpy as np
import pytest
from builders import faces, grid, thing, wall

from languagerefer_ros import Pose2D, Scene
from languagerefer_ros.navigation.goal import UnreachableError, choose_goal, is_blocked
from languagerefer_ros.parameters import NavigatorParameters

ROBOT = Pose2D(-3, 0)


def goal_pose(*arguments):
    return choose_goal(*arguments).pose


def gap(goal, item):
    return item.distances(np.array([[goal.x, goal.y]]))[0]


@pytest.mark.parametrize("distance", [0.6, 1.2])
@pytest.mark.parametrize("mapped", [False, True])
def test_it_stands_at_the_front_at_the_distance_asked(distance, mapped):
    chair = thing("chair", 1, 0, front_yaw=math.pi / 2)
    scene = Scene([chair], ROBOT, map=grid(yaw=0.4) if mapped else None)
    goal = goal_pose(scene, chair, NavigatorParameters(goal_distance=distance))
    assert (goal.x, goal.y) == pytest.approx((1, 0.25 + distance), abs=0.07)
    assert faces(goal, chair)


@pytest.mark.parametrize(
    "made", [None, grid(), grid((0.4, -0.4, 1.6, 0.4, 100))], ids=["none", "legs", "top"]
)
def test_a_lamp_on_a_table_gets_a_pose_beside_the_table(made):
    table, lamp = thing("table", 1, 0), thing("lamp", 1, 0, bottom=0.75)
    goal = goal_pose(Scene([table, lamp], ROBOT, map=made), lamp)
    assert 0.25 <= gap(goal, table) < 0.6
    assert faces(goal, lamp)


@pytest.mark.parametrize("yaw", [0.0, 0.5])
@pytest.mark.parametrize("thickness", [0.07, 0.15])
@pytest.mark.parametrize(
    "target",
    [
        thing("couch", 0.46, 0),
        thing("trash can", 0.16, 0),
        thing("picture", 0.02, 0, bottom=1.2, size=(0.04, 0.6, 0.5)),
    ],
    ids=lambda item: item.label,
)
def test_it_stays_on_the_objects_side_of_a_wall(target, thickness, yaw):
    (x0, y0), (x1, y1) = target.corners[2], target.corners[0]
    solid = [(x0, y0, x1, y1, 100)] * (target.label != "picture")
    with_door = grid((-thickness, -9, 0, 3, 100), *solid, yaw=yaw)
    assert goal_pose(Scene([target], ROBOT, map=with_door), target).x > 0.2
    with pytest.raises(UnreachableError, match="no free path"):
        goal_pose(
            Scene([target], ROBOT, map=grid((-thickness, -9, 0, 9, 100), *solid, yaw=yaw)), target
        )


def test_walls_among_the_objects_count_without_a_map():
    chair = thing("chair", 0.35, 0)
    walls = [wall(0, -2, 0, 2), wall(3, -2, 3, 2), wall(0, 2, 3, 2)]
    assert goal_pose(Scene([chair, *walls], ROBOT), chair).x > 0.2
    with pytest.raises(UnreachableError):
        goal_pose(Scene([chair, *walls, wall(0, -2, 3, -2)], ROBOT), chair)


@pytest.mark.parametrize(
    ("barrier", "door", "passable"),
    [(100, 0.8, True), (100, 0.4, False), (70, 0.0, False)],
)
def test_the_way_must_be_wide_enough(barrier, door, passable):
    chair = thing("chair", 3, 0)
    scene = Scene([chair], ROBOT, map=grid((-0.1, -9, 0.1, 9, barrier), (-1, 0, 1, door, 0)))
    if passable:
        assert gap(goal_pose(scene, chair), chair) < 0.7
    else:
        with pytest.raises(UnreachableError):
            goal_pose(scene, chair)


def test_a_costmaps_high_costs_are_no_obstacle_but_its_inscribed_cells_are():
    chair = thing("chair", 3, 0)
    layers = [(-1, -9, 1, 9, 90), (-0.4, -9, 0.4, 9, 99), (-0.1, -9, 0.1, 9, 100)]
    door = [(-0.4, -0.5, 0.4, 0.5, 99), (-0.4, -0.1, 0.4, 0.1, 90)]
    assert faces(goal_pose(Scene([chair], ROBOT, map=grid(*layers, *door)), chair), chair)
    with pytest.raises(UnreachableError):
        goal_pose(Scene([chair], ROBOT, map=grid(*layers, door[0])), chair)


def test_a_long_way_round_is_found():
    chair = thing("chair", 3, 0)
    made = grid((-0.1, -50, 0.1, 25, 100), size=60, resolution=0.1)
    assert goal_pose(Scene([chair], ROBOT, map=made), chair).x > 2


@pytest.mark.parametrize("robot", [Pose2D(40, 0), Pose2D(-4, -4), None])
def test_a_robot_that_is_lost_gets_no_goal(robot):
    chair = thing("chair", 3, 0)
    with pytest.raises(UnreachableError):
        goal_pose(Scene([chair], robot, map=grid((-5, -5, -3, -3, 100))), chair)


@pytest.mark.parametrize("seed", range(8))
def test_goals_in_random_clutter_are_free(seed):
    rng = np.random.default_rng(seed)
    objects = [
        thing("chair", *rng.uniform(-2, 3, 2), str(i), yaw=rng.uniform(0, 3)) for i in range(10)
    ]
    made = grid(
        *((x, y, x + 0.3, y + 0.3, 100) for x, y in rng.uniform(-2, 4, (8, 2))),
        yaw=rng.uniform(0, 6),
    )
    goal = goal_pose(replace(Scene(objects, ROBOT), map=made), objects[0])
    occupied = made.places(np.argwhere(made.cells == 100))
    assert np.linalg.norm(occupied - (goal.x, goal.y), axis=1).min() >= 0.25
    assert min(gap(goal, item) for item in objects) >= 0.25
    assert faces(goal, objects[0])


def short_wall_scene(target, length, thickness, yaw, *more):
    (x0, y0), (x1, y1) = target.corners[2], target.corners[0]
    solid = [(x0, y0, x1, y1, 100)] * (target.bottom == 0)
    made = grid((-thickness, -length / 2, 0, length / 2, 100), *solid, *more, yaw=yaw)
    return Scene([target], ROBOT, map=made)


AGAINST_A_WALL = [
    thing("chair", 0.26, 0),
    thing("chair", 0.26, 0, "chair with a wrong front", front_yaw=math.pi),
    thing("trash can", 0.16, 0),
    thing("picture", 0.02, 0, bottom=1.2, size=(0.04, 0.6, 0.5)),
]


@pytest.mark.parametrize("yaw", [0.0, 0.5])
@pytest.mark.parametrize("thickness", [0.07, 0.15, 0.45])
@pytest.mark.parametrize("length", [0.9, 1.2, 1.9])
@pytest.mark.parametrize("target", AGAINST_A_WALL, ids=lambda item: item.id)
def test_a_short_wall_is_a_wall(target, length, thickness, yaw):
    goal = goal_pose(short_wall_scene(target, length, thickness, yaw), target)
    if goal.x < 0:  # then it looks past the wall's end
        assert abs(goal.y) * target.center[0] / (target.center[0] - goal.x) > length / 2 - 0.05


def test_no_goal_is_behind_the_short_wall_of_a_closed_booth():
    chair = thing("chair", 0.3, 0)
    sides = (0, -0.8, 1.6, -0.7, 100), (0, 0.7, 1.6, 0.8, 100), (1.5, -0.8, 1.6, 0.8, 100)
    with pytest.raises(UnreachableError, match="no free path"):
        choose_goal(short_wall_scene(chair, 1.6, 0.1, 0.0, *sides), chair)


def test_the_outline_of_an_undetected_table_is_no_wall():
    lamp = thing("lamp", 1, 0, bottom=0.75)
    made = grid((0.4, -0.5, 1.6, 0.5, 100), (0.5, -0.4, 1.5, 0.4, -1))
    goal = choose_goal(Scene([lamp], ROBOT, map=made), lamp)
    assert gap(goal.pose, lamp) < 1 and not goal.crosses_unknown


@pytest.mark.parametrize("mapped", [False, True])
@pytest.mark.parametrize("floor", [0.0, -0.8, 3.0])
@pytest.mark.parametrize("base_height", [0.0, 0.3, 0.65, 0.8, 1.5])
def test_low_furniture_is_an_obstacle_however_high_the_base(base_height, floor, mapped):
    pictures = [
        thing("picture", 2, y, f"picture {y}", bottom=floor + 1.6, size=(0.04, 0.6, 0.5))
        for y in range(12)
    ]
    table = thing("coffee table", 1.35, 0, bottom=floor, size=(0.7, 1.0, 0.3))
    scene = Scene([*pictures, table], ROBOT, None, floor + base_height, grid() if mapped else None)
    assert gap(goal_pose(scene, pictures[0]), table) >= 0.25


@pytest.mark.parametrize("seed", range(8))
def test_a_goal_just_chosen_is_not_blocked(seed):
    rng = np.random.default_rng(seed)
    objects = [
        thing("chair", *rng.uniform(-2, 3, 2), str(i), yaw=rng.uniform(0, 3)) for i in range(8)
    ]
    blots = [(x, y, x + 0.3, y + 0.3, 100) for x, y in rng.uniform(-2, 4, (8, 2))]
    made = grid((seed - 4, -9, 9, 9, -1), *blots, yaw=seed, resolution=rng.choice([0.025, 0.1]))
    scene, checked = Scene(objects, Pose2D(-4.2, 0), map=made if seed else None), 0
    for target in objects:
        with contextlib.suppress(UnreachableError):
            assert not is_blocked(scene, goal_pose(scene, target), target)
            checked += 1
    assert checked >= 4


def test_a_goal_is_blocked_by_a_new_box_or_new_cells_but_not_by_the_robot():
    chair = thing("chair", 1, 0)
    scene = Scene([chair], ROBOT, map=grid())
    goal = goal_pose(scene, chair)
    marked = grid((goal.x - 0.1, goal.y - 0.1, goal.x + 0.1, goal.y + 0.1, 100))
    with_box = replace(scene, objects=[chair, thing("trash can", goal.x, goal.y + 0.3)])
    assert is_blocked(with_box, goal, chair)
    assert is_blocked(replace(scene, map=marked), goal, chair)
    assert not is_blocked(replace(scene, map=marked, robot=goal), goal, chair)
    assert not is_blocked(replace(scene, map=grid((-9, -9, 9, 9, -1))), goal, chair)


def test_without_a_map_a_door_leads_through_its_wall():
    box = [wall(-3, -3, 6, -3), wall(-3, 3, 6, 3), wall(-3, -3, -3, 3), wall(6, -3, 6, 3)]
    bed, door = thing("bed", 4.5, 0), thing("door", 2, 2, size=(0.05, 0.9, 2.0))
    closed = Scene([*box, wall(2, -3, 2, 3), bed], Pose2D(0, 0))
    with pytest.raises(UnreachableError):
        choose_goal(closed, bed)
    assert choose_goal(replace(closed, objects=[*closed.objects, door]), bed).pose.x > 2


def test_where_furniture_shuts_a_thing_in_it_comes_as_near_as_it_can():
    picture = thing("picture", 3, 0, bottom=1.3, size=(0.04, 0.6, 0.5))
    for depth, is_reached in ((1.8, True), (2.8, False)):
        bed = thing("bed", 3 - depth / 2, 0, size=(depth, 3.0, 0.6))
        walls = (3.02, -9, 3.2, 9, 100), (-9, 1.5, 9, 1.7, 100), (-9, -1.7, 9, -1.5, 100)
        scene = Scene([picture, bed], ROBOT, map=grid(*walls))
        if is_reached:
            goal = choose_goal(scene, picture)
            assert goal.shortfall == pytest.approx(gap(goal.pose, picture))
            assert depth < goal.shortfall < depth + 0.5
        else:
            with pytest.raises(UnreachableError):
                choose_goal(scene, picture)
