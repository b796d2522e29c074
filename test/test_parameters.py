from dataclasses import fields
from pathlib import Path

import pytest

from languagerefer_ros import InputError
from languagerefer_ros.parameters import NODES, NavigatorParameters, allowed, from_values
from languagerefer_ros.replay.parameter_files import read_parameter_file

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
    assert table in (ROOT / "docs/ros.md").read_text(), f"docs/ros.md should hold:\n{table}"
