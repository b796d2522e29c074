"""Labels as perception gives them: five guesses, of which the first is often wrong."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.training.data.rooms import Room

PAPER_WEIGHTS = np.array([0.66, 0.15, 0.08, 0.06, 0.05])  # `paper_top5` has ranks alone


class LabelNoise:
    """The paper's classifier is 90% right on the rooms that it learned from, and 69% elsewhere.

    This spreads its real mistakes over those rooms until they are as hard as new ones.
    """

    def __init__(self, rooms: Iterable[Room]) -> None:
        guesses = defaultdict(list)
        for room in rooms:
            for name, top5 in zip(room.classes, room.paper_top5, strict=True):
                guesses[name].append(top5)
        self._mistakes = {n: [g for g in made if g[0] != n] for n, made in guesses.items()}
        self._chance = {
            name: min(0.6, 0.1 + 3 * len(self._mistakes[name]) / len(made))
            for name, made in guesses.items()
        }

    def guesses(self, room: Room, rng: np.random.Generator, amount: float = 1.0) -> Array:
        """Names, objects x 5."""
        guesses = room.paper_top5.copy()
        for row, (name, draw) in enumerate(zip(room.classes, rng.random(len(room)), strict=True)):
            chance, mistakes = amount * self._chance.get(name, 0.0), self._mistakes.get(name)
            if mistakes and draw < chance:
                guesses[row] = mistakes[int(draw / chance * len(mistakes))]
            elif guesses[row, 0] != name:
                guesses[row] = [name, *(guess for guess in guesses[row] if guess != name)][:5]
        return guesses


def probabilities(right: Array, rng: np.random.Generator) -> Array:
    """What a calibrated labeler might give its five guesses, where its first is `right` or not."""
    first = 0.15 + 0.85 * rng.beta(np.where(right, 2.2, 1.6), np.where(right, 0.8, 2.2))
    rest = (1 - first[:, None]) * -np.sort(-rng.dirichlet([0.7] * 5, len(right)))[:, :4]
    return np.column_stack([first, np.minimum(rest, first[:, None] * 0.95)])
