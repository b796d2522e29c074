"""Places that have names but are no objects: rooms, and spots that a person has taught."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import Pose2D, Vector3

Outline = tuple[tuple[float, float], ...]  # a convex polygon, anticlockwise
REMEMBERED_NAMES = 4096  # each sentence is compared with every label of the scene
_ARTICLES = ("the", "a", "an")


@dataclass(frozen=True)
class Spot:
    """A pose to stand in, such as "the charger". `z` tells the storey, where there are several."""

    name: str
    pose: Pose2D
    z: float | None = None


@dataclass(frozen=True)
class Room:
    """A room, or the part of an open plan that serves as one.

    In a scene file a room is only a name and a place within it. The rest is worked out from the
    objects, by `rooms.floor_plan`.
    """

    name: str
    center: Vector3  # z is its floor
    outline: Outline = ()
    kinds: Mapping[str, float] = field(default_factory=dict, hash=False)  # with probabilities
    object_ids: frozenset[str] = frozenset()
    named_by_user: bool = True


@lru_cache(REMEMBERED_NAMES)
def name_key(name: str) -> str:
    """One spelling for comparing names: "The Grandma's_Chair" is "grandmas chair"."""
    words = re.findall(r"[^\W_]+", re.sub("['\u2019]", "", name.casefold()))
    return " ".join(words[1:] if len(words) > 1 and words[0] in _ARTICLES else words)


def outside_by(outline: Outline, places: Array) -> Array:
    """Metres by which each of N x 2 places is beyond the outline's sides; negative inside."""
    corners = np.array(outline)
    sides = np.roll(corners, -1, axis=0) - corners
    normals = sides[:, ::-1] * (1, -1) / np.hypot(*sides.T)[:, None]
    return (places @ normals.T - (corners * normals).sum(axis=1)).max(axis=1)
