"""What lies on what."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from languagerefer_ros.language.names import goes_by
from languagerefer_ros.scene.objects import SceneObject

RESTING_GAP = 0.2  # metres between a thing and the top of what it lies on


def rests_on(item: SceneObject, support: SceneObject) -> bool:
    """Also what lies on a shelf or a seat, within the support's box."""
    is_over = support.distances(np.array(item.center[:2])) == 0
    is_smaller = math.prod(item.size[:2]) < math.prod(support.size[:2])
    lowest = support.bottom + min(RESTING_GAP, support.size[2] / 2)
    if support.name in ("table", "desk") or support.name.endswith(" table"):
        lowest = support.top - RESTING_GAP  # what is lower stands under it
    return bool(is_over and is_smaller and lowest < item.bottom < support.top + RESTING_GAP)


def supports_of(objects: Sequence[SceneObject], noun: str, load: str) -> list[SceneObject]:
    """The things called `noun` on which something called `load` lies."""
    loads = [item for item in objects if goes_by(load, item.name)]
    return [
        support
        for support in objects
        if goes_by(noun, support.name) and any(rests_on(item, support) for item in loads)
    ]
