"""Reading the YAML and JSON that people edit."""

import difflib
import json
from collections.abc import Collection
from pathlib import Path
from typing import Any

import yaml

from languagerefer_ros.errors import InputError
from languagerefer_ros.limits import MAX_FILE_BYTES, refuse_above


class _Loader(yaml.CSafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """PyYAML would keep the last of two equal keys, and silently lose the first."""
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(
                    problem=f"{key.value} is given twice", problem_mark=key.start_mark
                )
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def is_json(path: Path) -> bool:
    return path.suffix.lower() == ".json"


def read_document(path: Path) -> Any:
    try:
        refuse_above(MAX_FILE_BYTES, path.stat().st_size, f"bytes in {path}")
        with path.open("rb") as file:
            return json.load(file) if is_json(path) else yaml.load(file, _Loader)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except (yaml.YAMLError, json.JSONDecodeError, UnicodeDecodeError) as error:
        kind = "JSON" if is_json(path) else "YAML"
        raise InputError(f"{path} is not valid {kind}: {' '.join(str(error).split())}") from None


def keyed(value: Any, keys: Collection[str], what: str) -> dict[str, Any]:
    """A mapping with only these keys, in any letter case, less those left empty."""
    if not isinstance(value, dict):
        raise InputError(f"{what} must be a mapping with the keys {', '.join(keys)}")
    entries = {str(key).strip().lower(): entry for key, entry in value.items()}
    for key in entries:
        if key not in keys:
            (nearest,) = difflib.get_close_matches(key, list(keys), 1, 0)
            raise InputError(f"{what} has the unknown key {key!r}. Did you mean {nearest!r}?")
    return {key: entry for key, entry in entries.items() if entry is not None}
