"""Random choices from a seeded generator."""

from typing import Any

import numpy as np


def pick(options: Any, rng: np.random.Generator) -> Any:
    """One of a sequence's items, as it is. `rng.choice` would turn it into a numpy value."""
    return options[rng.integers(len(options))]
