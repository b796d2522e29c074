"""Images whose pixels hold classes, in which two chairs share one number."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np
from scipy import ndimage
from scipy.cluster.hierarchy import DisjointSet

from languagerefer_ros.limits import MAX_OBJECTS, refuse_above
from languagerefer_ros.scene.geometry import Array

LEAST_PIXELS = 30  # of a region that may be an object of its own,
LEAST_SHARE = 0.05  # and its size against the largest region with its number
MOST_REGIONS = 20  # with one number
# Two regions are two objects if the gap between them is this wide, in metres:
OPEN_GAP = 0.2  # where the camera sees that nothing joins them,
HIDDEN_GAP = 0.8  # and where something nearer hides the gap.
OCCLUSION = 0.1  # metres by which a surface is nearer than what it hides


class Numbering:
    """Whether a segmenter's numbers may be classes: each has one label, and each label one."""

    def __init__(self) -> None:
        self.may_be_classes = True
        self._labels: dict[str, str] = {}

    def observe(self, labels: Mapping[str, str]) -> None:
        """Take one frame's best label for each number."""
        if self.may_be_classes:
            is_steady = all(self._labels.setdefault(n, name) == name for n, name in labels.items())
            is_unique = len(set(self._labels.values())) == len(self._labels)
            self.may_be_classes = is_steady and is_unique and len(self._labels) <= MAX_OBJECTS


def split_classes(masks: Array, xyz: Array) -> tuple[Array, dict[int, int]]:
    """The masks with a number for each separate object, and each new number's original one.

    `xyz` holds each pixel's point in the optical frame, with a depth of zero where it has none.
    """
    numbers, dense = np.unique(np.append(masks, [0]), return_inverse=True)
    refuse_above(MAX_OBJECTS, len(numbers), "instances in an image")
    dense = dense[:-1].reshape(masks.shape)
    result, originals = masks.astype(np.int64), dict[int, int]()
    for index, window in enumerate(ndimage.find_objects(dense), 1):
        for pixels in _objects(dense[window] == index, xyz[window])[1:]:
            new = int(numbers[-1]) + len(originals) + 1
            result[window][pixels], originals[new] = new, int(numbers[index])
    return result, originals


def _objects(mask: Array, xyz: Array) -> list[Array]:
    """The mask of each object that has a large region in this one."""
    regions, _ = ndimage.label(mask, np.ones((3, 3)))
    measured = np.where(xyz[..., 2] > 0, regions, 0)
    sizes = np.bincount(measured.ravel())
    sizes[0] = 0
    least = max(LEAST_PIXELS, LEAST_SHARE * sizes.max())
    large = [region for region in np.argsort(-sizes)[:MOST_REGIONS] if sizes[region] >= least]
    if len(large) < 2:
        return [mask]
    pixels = {region: np.argwhere(measured == region) for region in large}
    groups = DisjointSet(large)
    for first, second in combinations(large, 2):
        if not _are_apart(pixels[first], pixels[second], xyz):
            groups.merge(first, second)
    # Each small region goes with the nearest large one.
    nearest = ndimage.distance_transform_edt(
        ~np.isin(regions, large), return_distances=False, return_indices=True
    )
    owners = regions[tuple(nearest)]
    return [mask & np.isin(owners, list(group)) for group in groups.subsets()]


def _are_apart(first: Array, second: Array, xyz: Array) -> bool:
    """Judged along the line across the gap between two regions, given as rows and columns."""
    start = _nearest(first, second.mean(axis=0))
    end = _nearest(second, start)
    start = _nearest(first, end)
    line = np.rint(np.linspace(start, end, np.abs(end - start).max() + 1)).astype(int)
    # A region's rim may hold the background's depth, so its ends are put at its median depth.
    depths = [np.median(xyz[tuple(region.T)][:, 2]) for region in (first, second)]
    rays = [xyz[tuple(pixel)] / xyz[tuple(pixel)][2] for pixel in (start, end)]
    width = np.linalg.norm(rays[0] - rays[1]) * min(depths)
    seen_past = xyz[tuple(line[1:-1].T)][:, 2] > min(depths) - OCCLUSION
    return bool(width >= HIDDEN_GAP or width * seen_past.mean() >= OPEN_GAP)


def _nearest(pixels: Array, place: Array) -> Array:
    return pixels[((pixels - place) ** 2).sum(axis=1).argmin()]
