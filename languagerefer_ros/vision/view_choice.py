"""Which of a camera's views are worth the detector's time."""

import math
from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy import ndimage

from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.rigid import difference, planar

SAME_PLACE = 0.4, math.radians(20)  # metres and radians between two poses that show much the same
STANDING_STILL = 0.02, math.radians(1)
LOOKS_A_PLACE = 4  # the memory believes an object, or that it has gone, only after several
LOOK_SPACING = 0.5  # seconds between two looks at one place
LOOK_LIFETIME = 30.0  # seconds after which a place is looked at again, for small changes
_NOWHERE = planar(1e9, 1e9)  # stands for an unknown pose

THUMBNAIL = 64, 48  # pixels
CHANGED_LEVEL = 25  # grey levels by which a thumbnail's pixel must change
CHANGED_SHARE = 0.005  # of its pixels

BLUR_SIZE, BLUR_KERNEL = (320, 240), 9  # pixels
BLURRED = 0.53  # of `blur`: the worst 2% of hand-held frames. A sharp one has about 0.3
LONGEST_BLUR = 3.0  # seconds; a camera that is never sharp must still see


@dataclass(frozen=True, eq=False)
class _Look:
    time: float
    pose: Array
    thumbnail: Array


def is_near(pose: Array, other: Array, limits: tuple[float, float] = SAME_PLACE) -> bool:
    metres, radians = difference(pose, other)
    return metres <= limits[0] and radians <= limits[1]


def blur(picture: Array) -> float:
    """From 0 to 1: the share of its edges' contrast that survives more blur (Crete et al. 2007)."""
    grey, shares = _grey(picture, BLUR_SIZE), []
    for axis in (0, 1):
        edges = np.abs(np.diff(grey, axis=axis))
        softened = np.abs(np.diff(ndimage.uniform_filter1d(grey, BLUR_KERNEL, axis), axis=axis))
        shares.append(np.minimum(edges, softened).sum() / max(edges.sum(), 1.0))
    return float(max(shares))


class ViewChooser:
    def __init__(self) -> None:
        self._looks: list[_Look] = []
        self._blurred_since = math.inf

    def is_due(self, pose: Array | None, now: float) -> bool:
        """Whether any picture from this pose might be wanted."""
        here = self._looks_from(pose, now)
        return not here or now - here[-1].time >= LOOK_SPACING

    def wants(self, picture: Array, pose: Array | None, now: float) -> bool:
        """If so, the view counts as looked at. Without a pose, the camera counts as still."""
        if not self.is_due(pose, now):
            return False
        here = self._looks_from(pose, now)
        view = _Look(now, _NOWHERE if pose is None else pose, _grey(picture, THUMBNAIL))
        if here and _has_changed(here[-1], view):
            self._looks = [look for look in self._looks if look not in here]
        elif len(here) >= LOOKS_A_PLACE:
            return False
        if blur(picture) > BLURRED:
            self._blurred_since = min(self._blurred_since, now)
            if now - self._blurred_since < LONGEST_BLUR:
                return False
        else:
            self._blurred_since = math.inf
        self._looks.append(view)
        return True

    def _looks_from(self, pose: Array | None, now: float) -> list[_Look]:
        self._looks = [look for look in self._looks if 0 <= now - look.time < LOOK_LIFETIME]
        pose = _NOWHERE if pose is None else pose
        return [look for look in self._looks if is_near(look.pose, pose)]


def _has_changed(before: _Look, after: _Look) -> bool:
    """Whether something has come, gone or moved before a camera that stands still."""
    if not is_near(before.pose, after.pose, STANDING_STILL):
        return False
    change = after.thumbnail - before.thumbnail
    change -= np.median(change)  # the camera's exposure
    return bool((np.abs(change) > CHANGED_LEVEL).mean() > CHANGED_SHARE)


def _grey(picture: Array, size: tuple[int, int]) -> Array:
    small = Image.fromarray(picture).convert("L").resize(size, Image.Resampling.BOX)
    return np.asarray(small, np.float32)
