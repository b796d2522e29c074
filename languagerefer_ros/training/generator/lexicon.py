"""The words and phrasings of generated sentences."""

import re
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from languagerefer_ros.scene.geometry import Array

_HERE = Path(__file__).parent
PHRASINGS: dict[str, list[str]] = yaml.safe_load((_HERE / "phrasings.yaml").read_bytes())
WORDS: dict[str, Any] = yaml.safe_load((_HERE / "words.yaml").read_bytes())
SYNONYMS: dict[str, list[str]] = {name: group for group in WORDS["synonyms"] for name in group}

_HELD_OUT = {"train": slice(0, -2), "dev": slice(-2, -1), "test": slice(-1, None)}


def pick(options: Any, rng: np.random.Generator) -> Any:
    return options[rng.integers(len(options))]


def phrase(key: str, split: str, rng: np.random.Generator, **slots: str) -> str:
    template = pick(PHRASINGS[key][_HELD_OUT[split]], rng)
    chosen = re.sub(r"\(([^()]*)\)", lambda group: pick(group[1].split("|"), rng), template)
    return " ".join(chosen.format(**slots).split())


def novel_names(split: str) -> list[str]:
    return [name for i, name in enumerate(WORDS["novel"]) if (i % 10 == 9) == (split != "train")]


def usual_name(label: str) -> str:
    return SYNONYMS.get(label, [label])[0]


@cache
def covers(name: str, label: str) -> bool:
    """Whether `name` certainly applies to a thing so labelled: an office chair is a chair."""
    name, label = usual_name(name), usual_name(label)
    return name == label or label.endswith(f" {name}") or label in WORDS["kinds"].get(name, ())


@cache
def related(name: str, label: str) -> bool:
    """Whether someone might use `name` for a thing so labelled."""
    heads = [{n.split()[-1].rstrip("s") for n in SYNONYMS.get(x, [x])} for x in (name, label)]
    return covers(name, label) or covers(label, name) or bool(heads[0] & heads[1])


def covered(name: str, labels: Array) -> Array:
    return np.array([covers(name, label) for label in labels])


def related_to(name: str, labels: Array) -> Array:
    return np.array([related(name, label) for label in labels])
