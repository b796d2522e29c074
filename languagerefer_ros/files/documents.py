"""Reading the YAML and JSON that people edit."""

import difflib
import json
import math
from collections.abc import Collection
from pathlib import Path
from typing import Any

import yaml

from languagerefer_ros.errors import InputError
from languagerefer_ros.limits import MAX_FILE_BYTES, MAX_FILE_DEPTH, MAX_FILE_VALUES, refuse_above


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


def user_path(path: str | Path) -> Path:
    try:
        return Path(path).expanduser()
    except RuntimeError:
        raise InputError(f"{path} starts in the home of a user who does not exist") from None


def read_bytes(path: Path) -> bytes:
    try:
        refuse_above(MAX_FILE_BYTES, path.stat().st_size, f"bytes in {path}")
        with path.open("rb") as file:
            return file.read(MAX_FILE_BYTES)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def read_document(path: Path) -> Any:
    return parsed(read_bytes(path), path)


def decoded(content: bytes) -> str:
    """With Unix line ends, the last line's too."""
    text = content.decode(json.detect_encoding(content))
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n") + "\n"


def parsed(content: bytes, path: Path, most_entries: int = MAX_FILE_VALUES) -> Any:
    """The document in a file's content; None if it has none. `most_entries` limits its lists."""
    try:
        text = decoded(content)
        if is_json(path):
            return json.loads(text) if text.strip() else None
        _refuse_oversized(text, path, most_entries)
        return yaml.load(text, _Loader)
    except InputError:
        raise
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        kind, cause = "JSON" if is_json(path) else "YAML", " ".join(str(error).split())
        cause = cause.replace('in "<unicode string>", ', "at ")
        raise InputError(f"{path} is not valid {kind}: {cause}") from None


def _refuse_oversized(text: str, path: Path, most_entries: int) -> None:
    """Before any value is built, which takes far longer, and crashes on deep nesting."""
    lengths = [0]  # of each open mapping or list
    for count, event in enumerate(yaml.parse(text, yaml.CSafeLoader)):
        if isinstance(event, yaml.CollectionEndEvent):
            lengths.pop()
            continue
        lengths[-1] += 1
        if lengths[-1] > most_entries:
            raise InputError(f"{path} lists more than the limit of {most_entries:,} entries")
        if isinstance(event, yaml.CollectionStartEvent):
            lengths.append(0)
        if len(lengths) > MAX_FILE_DEPTH:
            raise InputError(f"{path} is nested deeper than the limit of {MAX_FILE_DEPTH}")
        if count > MAX_FILE_VALUES:
            raise InputError(f"{path} holds more than the limit of {MAX_FILE_VALUES:,} values")


def refuse_degrees(angle: float, what: str) -> None:
    """A sum of headings may run past a full turn, but not by far, nor to a round number."""
    typed = angle == round(angle, 2)
    if abs(angle) > (math.tau + 0.02 if typed else 2 * math.tau):
        raise InputError(
            f"{what} is {angle:g}, but angles are in radians."
            f" For {angle:g} degrees, write {math.radians(angle):.3f}"
        )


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
