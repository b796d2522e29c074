"""A ROS parameter file, read without ROS."""

from pathlib import Path
from typing import Any

from languagerefer_ros.files.documents import read_document
from languagerefer_ros.files.parameter_names import WILDCARDS, check_names, sections
from languagerefer_ros.parameters import NODES


def read_parameter_file(path: Path) -> dict[str, dict[str, Any]]:
    """Values by node name, in whatever namespace. As in ROS, a later entry overrides an earlier."""
    values: dict[str, dict[str, Any]] = {node: {} for node in NODES}
    found = list(sections(read_document(path), path))
    check_names(found, path)
    for section in found:
        for node in NODES:
            if section.node in (node, *WILDCARDS):
                values[node] |= section.values
    return values
