"""The names in a parameter file that ROS would pass over in silence.

The file may also serve Nav2 and other nodes, so a name is refused only where it is plainly ours.
"""

import difflib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from languagerefer_ros.errors import InputError
from languagerefer_ros.files.documents import read_bytes
from languagerefer_ros.parameters import NAMES, NODES, refuse_misspelt

WILDCARDS = ("*", "**")
_OF_ROS = ("use_sim_time", "qos_overrides", "start_type_description_service")
# Ours, but common in other packages too.
_COMMON = frozenset(
    {"map_frame", "base_frame", "robot_radius", "robot_height", "max_depth", "class_names"}
    | {"device", "weights", "model", "threads", "threshold", "voice", "microphone", "wake_word"}
)
_LIKE_A_NODE = 0.8  # difflib's ratio


class Section(NamedTuple):
    pattern: str  # a node's name, perhaps with a namespace and wildcards
    values: Mapping[str, Any]

    @property
    def node(self) -> str:
        return self.pattern.rpartition("/")[2]

    @property
    def names(self) -> list[str]:
        return [str(name) for name in self.values if str(name).partition(".")[0] not in _OF_ROS]

    def applies_to(self, full_name: str) -> bool:
        parts = {"**": "(/[^/]+)*", "*": "/[^/]+"}
        steps = self.pattern.strip("/").split("/")
        return bool(
            re.fullmatch("".join(parts.get(s, f"/{re.escape(s)}") for s in steps), full_name)
        )


def sections(entry: Any, path: Path, pattern: str = "") -> Iterator[Section]:
    if not isinstance(entry, dict):
        raise InputError(
            f"{path}: {pattern or 'the file'} must hold a node's name, then ros__parameters"
        )
    for key, inner in entry.items():
        if key != "ros__parameters":
            yield from sections(inner, path, f"{pattern}/{key}" if pattern else str(key))
        elif isinstance(inner, dict):
            yield Section(pattern, inner)
        else:
            raise InputError(f"{path}: ros__parameters of {pattern} must be a mapping")


def check_file(path: Path, full_name: str = "") -> None:
    """For a file that ROS reads, which allows more than `read_document`. See `check_names`."""
    try:
        documents = list(yaml.load_all(read_bytes(path), yaml.CBaseLoader))
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
    found = [section for document in documents for section in sections(document or {}, path)]
    check_names(found, path, full_name)


def check_names(found: Sequence[Section], path: Path, full_name: str = "") -> None:
    """`full_name` is that of the running node that asks. It and its peers may have been renamed."""
    own_name = full_name.rpartition("/")[2]
    try:
        for section in found:
            if _is_another_detector(section, own_name):
                continue
            if section.node in NODES:
                _check_ours(section, found)
            elif section.node in (*WILDCARDS, own_name):
                refuse_misspelt(section.names)
            else:
                _check_foreign(section, may_be_renamed=bool(full_name))
        named = [section for section in found if section.node == own_name]
        is_bare = any(section.pattern.strip("/") == own_name for section in named)
        if is_bare and not any(section.applies_to(full_name) for section in named):
            raise InputError(
                f"ROS does not give the values under {own_name} to {full_name}, which is in a"
                f" namespace. Write /**/{own_name} instead."
            )
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _is_another_detector(section: Section, own_name: str) -> bool:
    """Many packages have a detector_node. Ours checks that section itself, if it is started."""
    if not difflib.get_close_matches(section.node, ["detector_node", "detector"], 1, _LIKE_A_NODE):
        return False
    return section.node != own_name and not NAMES.intersection(section.names) - _COMMON


def _check_ours(section: Section, found: Sequence[Section]) -> None:
    refuse_misspelt(section.names)
    for name in section.names:
        owners = [node for node, kind in NODES.items() if name in {f.name for f in fields(kind)}]
        if not owners:
            own = [declared.name for declared in fields(NODES[section.node])]
            (nearest,) = difflib.get_close_matches(name, own, 1, 0)
            raise InputError(f"{section.node} has no parameter {name}. Did you mean {nearest}?")
        if not any(other.node in (*owners, *WILDCARDS) and name in other.values for other in found):
            raise InputError(f"{name} belongs under {' or '.join(owners)}, not {section.node}")


def _check_foreign(section: Section, *, may_be_renamed: bool) -> None:
    """Another package's node, unless it is given our parameters."""
    ours = NAMES.intersection(section.names)
    if not ours or len(ours) < len(section.names) / 2:
        return
    stems = {node.removesuffix("_node"): node for node in NODES}
    stem = re.sub("[^a-z]|node$", "", section.node.lower())
    near = difflib.get_close_matches(stem, stems, 1, _LIKE_A_NODE)
    only_ours = len(ours) == len(section.names)
    if near and (only_ours or ours - _COMMON or stem == near[0]):
        raise InputError(f"there is no node {section.node}. Did you mean {stems[near[0]]}?")
    if not may_be_renamed and only_ours and (ours - _COMMON or "languagerefer" in stem):
        raise InputError(
            f"there is no node {section.node} to take {', '.join(sorted(ours))}."
            f" Write /** for all nodes, or one of {', '.join(NODES)}."
        )
