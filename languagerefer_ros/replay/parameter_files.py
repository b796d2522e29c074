"""A ROS parameter file, read without ROS."""

from pathlib import Path
from typing import Any

from languagerefer_ros.documents import read_document
from languagerefer_ros.errors import InputError
from languagerefer_ros.parameters import NODES


def read_parameter_file(path: Path) -> dict[str, dict[str, Any]]:
    """Values by node name, in whatever namespace. As in ROS, a later entry overrides an earlier."""
    values: dict[str, dict[str, Any]] = {node: {} for node in NODES}

    def collect(name: str, entry: Any) -> None:
        if not isinstance(entry, dict):
            raise InputError(
                f"{path}: {name or 'the file'} must hold a node's name, then ros__parameters"
            )
        for key, inner in entry.items():
            if key != "ros__parameters":
                collect(str(key), inner)
                continue
            if not isinstance(inner, dict):
                raise InputError(f"{path}: ros__parameters of {name} must be a mapping")
            for node in NODES:
                if name.rpartition("/")[2] in (node, "*", "**"):
                    values[node] |= inner

    collect("", read_document(path))
    return values
