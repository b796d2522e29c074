"""A detector's names for an object, weighed against what its shape and its surroundings say.

The two err in different ways: in a picture a white bin is a toilet, and as a shape a guitar is a
chair. So their probabilities are multiplied, each with a floor that keeps it from having a veto.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache

from languagerefer_ros.language.names import related, usual_name
from languagerefer_ros.scene.objects import UNKNOWN_LABEL, plain_name

LEAST_PROBABILITY = 0.01


@dataclass(frozen=True)
class FusionWeights:
    """Chosen on `benchmarks/real_frames.py`."""

    detector: float = 1.3  # exponents
    geometry: float = 1.2
    detector_floor: float = 0.02  # for a name that it never gave, if its scores are near zero
    geometry_floor: float = 0.02
    related_name: float = 0.3  # of the geometry's "chair", which counts for an "office chair"
    other_object: float = 0.3  # of its "anything else", for a name that it does not know


WEIGHTS = FusionWeights()


def fused(
    detected: Mapping[str, float],
    confidence: float,
    geometric: Mapping[str, float],
    classes: Collection[str],
) -> dict[str, float]:
    """Probabilities, the likeliest first. The detector's spelling of a name is kept.

    `confidence` is the detector's mean score, and `geometric` the labeler's own probabilities of
    its `classes`. A detector that is certain is never overruled.
    """
    spellings: dict[str, str] = {}
    likely = {label: p for label, p in geometric.items() if p >= LEAST_PROBABILITY}
    by_detector, by_geometry = _pooled(detected, spellings), _pooled(likely, spellings)
    other_object = by_geometry.pop(UNKNOWN_LABEL, 0.0)
    floor = WEIGHTS.detector_floor * (1 - confidence) ** 2
    weights = {}
    for name, spelling in spellings.items():
        fit = by_geometry.get(name, 0.0) + WEIGHTS.geometry_floor
        if name in by_detector:
            kin = sum(
                p for other, p in by_geometry.items() if other != name and related(name, other)
            )
            fit += WEIGHTS.related_name * kin
            if name not in classes:
                fit += WEIGHTS.other_object * other_object
        support = by_detector.get(name, 0.0) + floor
        weights[spelling] = support**WEIGHTS.detector * fit**WEIGHTS.geometry
    total = sum(weights.values())
    return {
        name: weight / total
        for name, weight in sorted(weights.items(), key=lambda entry: -entry[1])
        if weight / total >= LEAST_PROBABILITY
    }


@lru_cache(maxsize=4096)
def _usual(label: str) -> str:
    return usual_name(plain_name(label))


def _pooled(scores: Mapping[str, float], spellings: dict[str, str]) -> dict[str, float]:
    """With synonyms and plurals added up. `spellings` gains the likeliest spelling of each."""
    names = {label: _usual(label) for label in scores}
    known = {*names.values(), *spellings}
    pooled: dict[str, float] = {}
    for label in sorted(scores, key=scores.__getitem__, reverse=True):
        singular = names[label].removesuffix("s")
        name = singular if singular in known else names[label]
        spellings.setdefault(name, label)
        pooled[name] = pooled.get(name, 0.0) + scores[label]
    return pooled
