"""The words and phrasings of generated sentences."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from languagerefer_ros.training.sampling import pick

_HERE = Path(__file__).parent
PHRASINGS: dict[str, list[str]] = yaml.safe_load((_HERE / "phrasings.yaml").read_bytes())
WORDS: dict[str, Any] = yaml.safe_load((_HERE / "words.yaml").read_bytes())
COCO: dict[str, str] = {label: name for name, group in WORDS["coco"].items() for label in group}

NOVEL_HELD_OUT_EVERY = 10
# The last two phrasings of each key are never trained on.
_HELD_OUT = {"train": slice(0, -2), "dev": slice(-2, -1), "test": slice(-1, None)}


def phrase(key: str, split: str, rng: np.random.Generator, **slots: str) -> str:
    """One of the phrasings of `key`, with each <fragment>, (one|other) and {slot} filled in."""
    template = pick(PHRASINGS[key][_HELD_OUT[split]], rng)
    template = re.sub(r"<(\w+)>", lambda name: pick(WORDS["fragments"][name[1]], rng), template)
    chosen = re.sub(r"\(([^()]*)\)", lambda group: pick(group[1].split("|"), rng), template)
    return " ".join(chosen.format(**slots).split()).replace(" ,", ",").replace(" '", "'")


def novel_names(split: str) -> list[str]:
    """Names that no room has, so that the model learns to match words that it has never met."""
    names: list[str] = WORDS["novel"]
    held_out = names[NOVEL_HELD_OUT_EVERY - 1 :: NOVEL_HELD_OUT_EVERY]
    return [name for name in names if name not in held_out] if split == "train" else held_out
