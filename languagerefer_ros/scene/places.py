"""Places that have names but are no objects: rooms, and spots that a person has taught."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from languagerefer_ros.scene.objects import Pose2D, Vector3

Outline = tuple[tuple[float, float], ...]  # a convex polygon, anticlockwise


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
