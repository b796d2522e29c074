"""Fitting a reference model's `Calibration` on `dev`, by maximum likelihood."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, logsumexp

from languagerefer_ros.grounding.calibration import Calibration
from languagerefer_ros.language.names import covered
from languagerefer_ros.scene.boxes import XY
from languagerefer_ros.scene.directions import ALL_VIEWS, QUARTER_TURN
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.training.data.rooms import ScannedRoom

LEAST_CASES = 200  # with fewer, a number stays as it was
TEMPERATURES, CONCENTRATIONS = (0.5, 4.0), (0.1, 10.0)  # the ranges that are searched
SITUATIONS = "sentences/sqa3d_situations.csv.gz"
_TURNS = {"in front of me": 0, "my left": 1, "behind me": 2, "my right": 3}  # from the heading
_SIDE_OF_ME = re.compile(
    rf"\b(?:a|an|the) (?P<name>\w+(?: \w+)??) (?:is )?(?:on |to )?(?P<side>{'|'.join(_TURNS)})"
)


class Case(NamedTuple):
    """The model's scores for one sentence in its whole room."""

    logits: Array  # views x objects
    view_weights: Array  # the log weight of each view
    is_target: Array  # for each object; all false if nothing fits
    views: tuple[int, ...]  # those in which the sentence holds; empty if unknown

    @property
    def is_right(self) -> bool:
        joint = log_softmax(self.logits, axis=1) + self.view_weights[:, None]
        return bool(self.is_target[logsumexp(joint, axis=0).argmax()])


def fit_calibration(
    cases: Sequence[Case], data: Path, dev: Mapping[str, ScannedRoom], before: Calibration
) -> Calibration:
    with_view = [case for case in cases if len(case.views) == 1]
    view_temperature = _fit(
        lambda t: [log_softmax(case.view_weights / t)[case.views[0]] for case in with_view],
        TEMPERATURES,
        before.view_temperature,
    )
    temperature = _fit(
        lambda t: [_log_chance(case, t, view_temperature) for case in cases],
        TEMPERATURES,
        before.temperature,
    )
    errors = heading_errors(data, dev)
    offsets = errors[:, None] + np.array(ALL_VIEWS) * QUARTER_TURN  # the first is the side said
    concentration = _fit(
        lambda kappa: log_softmax(kappa * np.cos(offsets), axis=1)[:, 0],
        CONCENTRATIONS,
        before.heading_concentration,
    )
    return Calibration(temperature, view_temperature, concentration)


def _fit(
    log_likelihoods: Callable[[float], Sequence[float] | Array],
    bounds: tuple[float, float],
    before: float,
) -> float:
    if len(log_likelihoods(before)) < LEAST_CASES:
        return before
    best = minimize_scalar(
        lambda value: -np.mean(log_likelihoods(value)), bounds=bounds, options={"xatol": 0.005}
    )
    return round(float(best.x), 2)


def _log_chance(case: Case, temperature: float, view_temperature: float) -> float:
    """Of the right answer, summed over the views. The last column is "none of these"."""
    choices = log_softmax(np.pad(case.logits / temperature, ((0, 0), (0, 1))), axis=1)
    is_right = np.append(case.is_target, not case.is_target.any())
    views = log_softmax(case.view_weights / view_temperature)
    return float(logsumexp(choices[:, is_right] + views[:, None]))


def heading_errors(data: Path, rooms: Mapping[str, ScannedRoom]) -> Array:
    """Radians between where people say that a thing is, as in "a desk on my left", and where it is.

    They show how closely words such as "left" follow a speaker's heading.
    """
    if not (data / SITUATIONS).exists():
        return np.zeros(0)
    table = pd.read_csv(data / SITUATIONS)
    errors = []
    for said in table[table.scan_id.isin(list(rooms))].to_dict("records"):
        room = rooms[said["scan_id"]]
        for found in _SIDE_OF_ME.finditer(said["text"].lower()):
            things = room.boxes[covered(found["name"], room.labels), XY]
            if len(things) == 1:
                x, y = things[0] - (said["x"], said["y"])
                errors.append(math.atan2(y, x) - said["yaw"] - _TURNS[found["side"]] * QUARTER_TURN)
    return np.array(errors)
