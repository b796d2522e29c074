"""Which names people and detectors use for one thing."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from inflection import pluralize

from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import SceneObject

_NAMES: dict[str, Any] = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())
SYNONYMS: dict[str, list[str]] = {name: group for group in _NAMES["synonyms"] for name in group}
_OWN_PLURALS = {"ottoman": "ottomans", "safe": "safes"}  # inflection makes "ottomen" and "saves"


def usual_name(label: str) -> str:
    return SYNONYMS.get(label, [label])[0]


@cache
def plural(name: str) -> str:
    return _OWN_PLURALS.get(name) or pluralize(name)


@cache
def covers(name: str, label: str) -> bool:
    """Whether `name` certainly applies to a thing so labelled: an office chair is a chair."""
    name, label = usual_name(name), usual_name(label)
    return name == label or label.endswith(f" {name}") or label in _NAMES["kinds"].get(name, ())


@cache
def goes_by(said: str, label: str) -> bool:
    """As `covers`, but what was said may be a plural."""
    return covers(said, label) or said in map(plural, SYNONYMS.get(label, [label]))


def so_called(name: str, item: SceneObject) -> float:
    """The probability that the name applies to it."""
    return sum(chance for label, chance in item.names.items() if goes_by(name, label))


@cache
def related(name: str, label: str) -> bool:
    """Whether someone might use `name` for a thing so labelled."""
    heads = [{n.split()[-1].rstrip("s") for n in SYNONYMS.get(x, [x])} for x in (name, label)]
    return covers(name, label) or covers(label, name) or bool(heads[0] & heads[1])


def covered(name: str, labels: Array) -> Array:
    return np.array([covers(name, label) for label in labels])


def related_to(name: str, labels: Array) -> Array:
    return np.array([related(name, label) for label in labels])
