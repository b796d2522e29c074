from dataclasses import fields
from pathlib import Path

import pytest

from languagerefer_ros import InputError
from languagerefer_ros.files.parameter_files import read_parameter_file
from languagerefer_ros.files.parameter_names import check_file
from languagerefer_ros.parameters import NODES, NavigatorParameters, allowed, from_values

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"robot_radius": -1}, "robot_radius must be a number from 0.01 to 3, not -1"),
        ({"robot_radius": "wide"}, "robot_radius"),
        ({"robot_radius": float("nan")}, "robot_radius"),
        ({"goal_output": "both"}, "one of auto, action, topic"),
        ({"map_frame": ""}, "map_frame"),
        ({"robot_radus": 0.3}, "Did you mean robot_radius"),
    ],
)
def test_bad_values_are_named(values, cause):
    with pytest.raises(InputError, match=cause):
        from_values(NavigatorParameters, values)


def test_values_as_people_type_them():
    made = from_values(
        NavigatorParameters, {"goal_distance": 1, "map_frame": "/map", "device": "cpu"}
    )
    assert made == NavigatorParameters(goal_distance=1.0)


def test_the_shipped_file_holds_the_defaults():
    values = read_parameter_file(ROOT / "config/ground.yaml")
    assert all(
        values[node] and from_values(kind, values[node]) == kind() for node, kind in NODES.items()
    )


def table_rows():
    declared = {field.name: field for kind in NODES.values() for field in fields(kind)}
    for name, field in declared.items():
        nodes = [node.removesuffix("_node") for node, kind in NODES.items() if hasattr(kind, name)]
        default = f"`{field.default}`" if field.default else "empty"
        default = default.lower() if isinstance(field.default, bool) else default
        cells = (
            f"`{name}`",
            ", ".join(nodes),
            default,
            allowed(field),
            field.metadata["description"],
        )
        yield f"| {' | '.join(cells)} |"


def test_the_docs_list_every_parameter_as_declared():
    table = "\n".join(table_rows())
    assert table in (ROOT / "docs/parameters.md").read_text(), (
        f"docs/parameters.md should hold:\n{table}"
    )


def parameter_file(folder, *sections):
    lines = [f"{node}: {{ros__parameters: {{{values}}}}}\n" for node, values in sections]
    (path := folder / "robot.yaml").write_text("".join(lines))
    return path


@pytest.mark.parametrize("read", [read_parameter_file, check_file])
@pytest.mark.parametrize(
    ("node", "values", "cause"),
    [
        ("/**", "radius: 0.5", "Did you mean robot_radius"),
        ("/**", "RobotRadius: 0.5", "Did you mean robot_radius"),
        ("/**", "scene: home.yaml", "Did you mean scene_file"),
        ("navigator_node", "footprint: 0.5", "navigator_node has no parameter footprint"),
        ("labeler_node", "robot_radius: 0.5", "belongs under navigator_node"),
        ("navigator", "robot_radius: 0.5", "Did you mean navigator_node"),
        ("/**/navigater_node", "robot_radius: 0.5", "Did you mean navigator_node"),
        ("labeller_node", "device: cpu, use_sim_time: true", "Did you mean labeler_node"),
        ("nav_node", "goal_distance: 1.0", "no node nav_node to take goal_distance"),
        ("languagerefer_ros", "robot_radius: 0.5", "no node languagerefer_ros"),
    ],
)
def test_names_that_ros_would_pass_over(tmp_path, read, node, values, cause):
    with pytest.raises(InputError, match=cause):
        read(parameter_file(tmp_path, (node, values)))


def test_a_file_shared_with_nav2(tmp_path):
    common = "robot_base_frame: b, base_frame_id: b, odom_frame: o, global_frame: m, map_topic: m"
    path = parameter_file(
        tmp_path,
        ("/**", f"use_sim_time: true, transform_tolerance: 0.3, laser_frame: l, {common}"),
        ("bt_navigator", "use_sim_time: true, global_frame: map"),
        ("local_costmap/local_costmap", "robot_radius: 0.3"),
        ("slam_toolbox", "map_frame: map, base_frame: base_link"),
        ("collision_monitor", "Circle: {radius: 0.5}"),
        ("segmenter_node", "device: cuda, iou: 0.5"),
        ("detector_node", "device: cuda, iou: 0.5"),
        ("detector", "device: cuda"),
        ("navigator_node", "robot_radius: 0.4, use_sim_time: true"),
    )
    check_file(path, "/navigator_node")
    values = read_parameter_file(path)["navigator_node"]
    assert from_values(NavigatorParameters, values) == NavigatorParameters(robot_radius=0.4)


def test_a_running_node_may_be_renamed_but_must_get_its_values(tmp_path):
    path = parameter_file(
        tmp_path, ("driver", "goal_distance: 1.0"), ("labeler_node", "max_objects: 9")
    )
    check_file(path, "/driver")
    check_file(path, "/labeler_node")
    with pytest.raises(InputError, match=r"Write /\*\*/labeler_node"):
        check_file(path, "/r1/labeler_node")
