"""One box for each thing: a detector often gives the same box again under its second-best name.

Left apart, the two would split the confidence, and each would count as the other's rival.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from languagerefer_ros.grounding.inputs import CERTAIN, TOP_LABELS, Layout
from languagerefer_ros.scene.geometry import Array, box_ious

SAME_BOX = 0.8  # IoU; from here, over nine in ten of Mask3D's pairs are one thing


def without_doubles(layout: Layout) -> tuple[Array, Layout]:
    """The rows that stay, and their layout. The surest of a group takes the others' labels.

    An object whose label was given, and not guessed, always stays.
    """
    scores, rows = layout.weights.max(axis=1), np.arange(len(layout.kinds))
    is_guess = scores < CERTAIN
    if not is_guess.any():
        return rows, layout
    same = box_ious(layout.boxes, layout.boxes) >= SAME_BOX
    np.fill_diagonal(same, False)
    labels, weights = layout.labels.copy(), layout.weights.copy()
    stays = np.ones(len(rows), bool)
    overlapping = rows[same.any(axis=1)]
    for row in overlapping[np.argsort(-scores[overlapping], kind="stable")]:
        doubles = same[row] & stays & is_guess & (scores <= scores[row])
        if stays[row] and doubles.any():
            stays[doubles] = False
            group = [row, *rows[doubles]]
            labels[row], weights[row] = _merged(labels[group].ravel(), weights[group].ravel())
    return rows[stays], replace(layout, labels=labels, weights=weights).take(stays)


def _merged(labels: Array, weights: Array) -> tuple[Array, Array]:
    """The TOP_LABELS best labels, each with its highest weight, and summing to at most one."""
    order = np.argsort(-weights, kind="stable")
    labels, weights = labels[order], weights[order]
    is_first = np.isin(np.arange(len(labels)), np.unique(labels, return_index=True)[1])
    weights = np.where(is_first, weights, 0.0)
    best = np.argsort(-weights, kind="stable")[:TOP_LABELS]
    return labels[best], weights[best] / max(1.0, weights[best].sum())
