"""Labels as perception gives them: five guesses, of which the first is often wrong."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import UNKNOWN_LABEL
from languagerefer_ros.training.data.rooms import ScannedRoom

PAPER_WEIGHTS = np.array([0.66, 0.15, 0.08, 0.06, 0.05])  # `paper_top5` has ranks alone
GUESSES = len(PAPER_WEIGHTS)
# A class's error rate in new rooms: a floor plus a multiple of that in known rooms, up to a limit.
LEAST_ERROR, ERROR_FACTOR, MOST_ERROR = 0.1, 3, 0.6
DEV_AMOUNT = 0.85  # of the noise, wherever a model is measured on rooms that the classifier knew
# The first guess's probability follows a beta distribution (a, b), above a floor.
LEAST_FIRST = 0.15
BETA_IF_RIGHT, BETA_IF_WRONG = (2.2, 0.8), (1.6, 2.2)
REST_CONCENTRATION = 0.7  # of the Dirichlet distribution that shares out the remainder
MOST_OF_FIRST = 0.95  # no later guess has more than this share of the first's probability
BUTD_LABELS = "scannet/butd_labels.parquet"

Guesses = dict[str, tuple[Array, Array]]  # names and probabilities, each objects x GUESSES, by scan


class LabelNoise:
    """The paper's classifier is 90% right on the rooms that it learned from, and 69% elsewhere.

    This repeats its real mistakes in the rooms that it knew, until they are as hard as new ones.
    """

    def __init__(self, rooms: Iterable[ScannedRoom]) -> None:
        guesses = defaultdict(list)
        for room in rooms:
            for name, top5 in zip(room.classes, room.paper_top5, strict=True):
                guesses[name].append(top5)
        self._mistakes = {n: [g for g in made if g[0] != n] for n, made in guesses.items()}
        self._chance = {
            name: min(
                MOST_ERROR, LEAST_ERROR + ERROR_FACTOR * len(self._mistakes[name]) / len(made)
            )
            for name, made in guesses.items()
        }

    def guesses(self, room: ScannedRoom, rng: np.random.Generator, amount: float = 1.0) -> Array:
        """Names, objects x GUESSES. `amount` scales the error rates."""
        guesses = room.paper_top5.copy()
        for row, (name, draw) in enumerate(zip(room.classes, rng.random(len(room)), strict=True)):
            chance, mistakes = amount * self._chance.get(name, 0.0), self._mistakes.get(name)
            if mistakes and draw < chance:
                guesses[row] = mistakes[int(draw / chance * len(mistakes))]
            elif guesses[row, 0] != name:
                guesses[row] = [name, *(guess for guess in guesses[row] if guess != name)][:GUESSES]
        return guesses


def butd_guesses(data: Path, rooms: Mapping[str, ScannedRoom], rng: np.random.Generator) -> Guesses:
    """BUTD-DETR's one name for each object, with a made-up score. Empty if the data lacks them."""
    if not (data / BUTD_LABELS).exists():
        return {}
    table, guesses = pd.read_parquet(data / BUTD_LABELS), {}
    for scan, rows in table[table.scan_id.isin(list(rooms))].groupby("scan_id"):
        count = len(rooms[str(scan)])
        names, right = np.full((count, GUESSES), UNKNOWN_LABEL, object), np.zeros(count, bool)
        names[rows.object_id], right[rows.object_id] = rows[["label"]], rows.right
        weights = probabilities(right, rng)
        weights[:, 1:] = 0
        guesses[str(scan)] = names, weights
    return guesses


def probabilities(right: Array, rng: np.random.Generator) -> Array:
    """What a calibrated labeler might give its five guesses, where its first is `right` or not."""
    a, b = np.where(right[:, None], BETA_IF_RIGHT, BETA_IF_WRONG).T
    first = LEAST_FIRST + (1 - LEAST_FIRST) * rng.beta(a, b, len(right))
    shares = rng.dirichlet([REST_CONCENTRATION] * GUESSES, len(right))
    largest_first = np.sort(shares)[:, ::-1]
    rest = (1 - first[:, None]) * largest_first[:, :-1]  # the last share is for all other names
    return np.column_stack([first, np.minimum(rest, first[:, None] * MOST_OF_FIRST)])
