"""From a depth image and instance masks to points, less the background that bleeds into a mask."""

import math

import numpy as np
from scipy import ndimage

from languagerefer_ros.errors import InputError
from languagerefer_ros.limits import MAX_OBJECTS, refuse_above
from languagerefer_ros.scene.geometry import Array

RIM = 0.06  # of a mask's width, within which its edge may be wrong
FLYING_STEP = 0.02  # of the depth, from one pixel to the next
LEAST_LAYER = 0.2  # of a mask's core; a smaller layer of depth is seen through a gap


def resized(image: Array, shape: tuple[int, ...], what: str) -> Array:
    """By the nearest pixel. The two must show the same view."""
    if not math.isclose(image.shape[0] / image.shape[1], shape[0] / shape[1], rel_tol=0.02):
        raise InputError(
            f"The {what} image is {image.shape[1]} x {image.shape[0]}, and the depth image"
            f" {shape[1]} x {shape[0]}. Use depth that is aligned to the colour camera."
        )
    rows, columns = ((np.arange(n) + 0.5) * m / n for n, m in zip(shape, image.shape, strict=False))
    return image[rows.astype(int)][:, columns.astype(int)]


def back_projected(depth: Array, intrinsics: Array) -> Array:
    """Rows x columns x 3, in the optical frame."""
    fx, fy, cx, cy = intrinsics.astype(np.float32)
    rows, columns = np.indices(depth.shape, np.float32)
    return np.stack([(columns - cx) / fx * depth, (rows - cy) / fy * depth, depth], axis=-1)


def trimmed(instances: Array, depth: Array) -> Array:
    """With zero wherever a mask's pixel lies at another depth than the body of its object."""
    numbers, dense = np.unique(np.append(instances, [0]), return_inverse=True)
    refuse_above(MAX_OBJECTS, len(numbers), "instances in an image")
    dense, result = dense[:-1].reshape(instances.shape), np.zeros_like(instances)
    depth = np.where(_is_flying(depth), 0, depth)
    for index, window in enumerate(ndimage.find_objects(dense), 1):
        mask = (dense[window] == index) & (depth[window] > 0)
        if mask.any():
            near, far = _depth_range(dense[window] == index, mask, depth[window])
            result[window][mask & (depth[window] >= near) & (depth[window] <= far)] = numbers[index]
    return result


def _is_flying(depth: Array) -> Array:
    """Pixels between a near and a far surface, which are far from both of their neighbours."""
    flying = np.zeros(depth.shape, bool)
    for image, result in ((depth, flying), (depth.T, flying.T)):
        steps = np.diff(image, axis=0)
        before, after, limit = steps[:-1], steps[1:], FLYING_STEP * image[1:-1]
        result[1:-1] |= (before * after > 0) & (np.minimum(np.abs(before), np.abs(after)) > limit)
    return flying


def _depth_range(outline: Array, measured: Array, depth: Array) -> tuple[float, float]:
    rim = max(1, round(RIM * math.sqrt(outline.sum())))
    core = ndimage.minimum_filter(outline, 2 * rim + 1, mode="constant") & measured
    core = core if core.sum() >= 0.1 * measured.sum() else measured
    every, inner = np.sort(depth[measured]), np.sort(depth[core])
    # Layers are parted by gaps. Pixels that fly between two surfaces must not bridge one.
    steps = inner[:: max(1, len(inner) // 50)]
    cuts = steps[1:][np.diff(steps) > 0.1 + 0.06 * steps[1:]]
    layers = [layer for layer in np.split(inner, inner.searchsorted(cuts)) if len(layer)]
    most = max(map(len, layers))
    body = next(layer for layer in layers if len(layer) >= min(most, LEAST_LAYER * len(inner)))
    near, far = np.quantile(body, [0.02, 0.96])
    margin = 0.08 + 0.02 * far + 0.4 * (far - near)
    return float(max(every[0], near - margin)), float(far + margin)
