"""From a network's logits to probabilities, in numpy."""

import numpy as np

from languagerefer_ros.scene.geometry import Array


def softmax(logits: Array) -> Array:
    """Along the last axis. On a few numbers, scipy's takes several times as long."""
    weights: Array = np.exp(logits - logits.max(axis=-1, keepdims=True))
    weights /= weights.sum(axis=-1, keepdims=True)
    return weights
