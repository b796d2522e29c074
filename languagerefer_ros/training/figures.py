"""Percentages from answers whose truth is known."""

import math
from collections.abc import Sequence

import numpy as np

from languagerefer_ros.grounding.answer import Answer, Status
from languagerefer_ros.scene.directions import QUARTER_TURN
from languagerefer_ros.scene.geometry import Array, wrap
from languagerefer_ros.training.data.references import Reference

Figures = dict[str, tuple[float, int]]  # a percentage, and the number of cases behind it
CALIBRATION_BINS = 10
RIGHT_WITHIN = math.radians(45)  # for a view or a front


def share(hits: Sequence[bool] | Array) -> tuple[float, int]:
    return (100 * float(np.mean(hits)) if len(hits) else math.nan), len(hits)


def grounding_figures(
    references: Sequence[Reference], answers: Sequence[Answer], right: Array, turn: float
) -> Figures:
    """`right` says of each answer whether its first candidate is the target."""
    cases = list(zip(references, answers, strict=True))
    grounded = np.array([answer.status is Status.GROUNDED for answer in answers])
    has_target = np.array([bool(reference.targets) for reference in references])
    kinds = np.array([reference.kind for reference in references])
    if len(set(kinds)) > 1:
        subsets = {kind: kinds == kind for kind in sorted(set(kinds[has_target]))}
    else:
        easy = np.array([reference.rivals <= 1 for reference in references])
        by_view = np.array([reference.view_dependent for reference in references])
        subsets = {} if easy.all() else {"easy": easy, "hard": ~easy}  # a set may list no rivals
        subsets |= {"view-dependent": by_view, "view-independent": ~by_view}
    facing = [
        abs(wrap(answer.viewpoint.yaw - turn - reference.views[0] * QUARTER_TURN)) < RIGHT_WITHIN
        for reference, answer in cases
        if len(reference.views) == 1
    ]
    single = np.array([len(reference.targets) == 1 for reference in references])
    confidence = np.array([answer.confidence for answer in answers])
    figures = {
        "overall": share(right[has_target]),
        **{name: share(right[subset]) for name, subset in subsets.items()},
        "viewpoint": share(facing),
        "grounded": share(grounded[single]),
        "right when grounded": share(right[grounded]),
        "calibration error": calibration_error(confidence[single], right[single]),
        "grounded, though several fit": share(grounded[has_target & ~single]),
        "grounded, though no command": share(grounded[~has_target]),
    }
    return {name: figure for name, figure in figures.items() if figure[1]}


def acted_on(references: Sequence[Reference], answers: Sequence[Answer]) -> Figures:
    """How often the robot would move, by kind, and by whether the sentence fits its target."""
    grounded = np.array([answer.status is Status.GROUNDED for answer in answers])
    absent = np.array([reference.absent for reference in references])
    single = np.array([len(reference.targets) == 1 for reference in references])
    kinds = np.array([reference.kind for reference in references])
    figures = {}
    for name, subset in (("a word that is false", absent), ("a word that is true", ~absent)):
        figures[f"grounded, with {name}"] = share(grounded[subset & single])
        for kind in sorted(set(kinds[subset & single])):
            figures[f"  {kind}"] = share(grounded[(kinds == kind) & single])
    return figures


def calibration_error(confidence: Array, right: Array) -> tuple[float, int]:
    """Expected calibration error over equal bins of confidence."""
    bins = (confidence * CALIBRATION_BINS).astype(int).clip(max=CALIBRATION_BINS - 1)
    gaps = np.bincount(bins, confidence - right)
    return 100 * float(np.abs(gaps).sum()) / max(len(right), 1), len(right)
