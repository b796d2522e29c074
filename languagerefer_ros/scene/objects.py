"""The values that every part shares. Metres and radians, z up, yaw anticlockwise from +x."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from languagerefer_ros.errors import InputError
from languagerefer_ros.limits import MAX_OBJECT_SIZE, MAX_OBJECTS, refuse_above
from languagerefer_ros.scene.geometry import box_corners, turned
from languagerefer_ros.scene.occupancy import OccupancyMap

if TYPE_CHECKING:
    from languagerefer_ros.scene.places import Room, Spot

Vector3 = tuple[float, float, float]

UNKNOWN_LABEL = "object"
STRUCTURE_LABELS = frozenset({"wall", "floor", "ceiling"})
REMEMBERED_LABELS = 4096


@dataclass(frozen=True)
class Pose2D:
    x: float
    y: float
    yaw: float = 0.0

    def __post_init__(self) -> None:
        for name in ("x", "y", "yaw"):
            object.__setattr__(self, name, finite_number(getattr(self, name), f"a pose's {name}"))


@dataclass(frozen=True)
class SceneObject:
    """An upright box, with whatever else is known about the thing in it.

    `size` holds full extents along the box's own axes, which `yaw` turns. `color` is rgb from 0
    to 255. `points` is N x 3, or N x 6 with rgb, in the scene's frame. An `unconfirmed` object
    has not been seen since the map seemed to change, so its place is in doubt. `also_called` holds
    names that a person has given it, such as "grandma's chair".
    """

    id: str
    center: Vector3
    size: Vector3
    yaw: float = 0.0
    label: str | None = None
    label_scores: Mapping[str, float] | None = field(default=None, hash=False)
    color: Vector3 | None = None
    front_yaw: float | None = None
    points: NDArray[Any] | None = field(default=None, repr=False, compare=False)
    unconfirmed: bool = False
    also_called: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        try:
            checked = self._checked_fields()
        except InputError as error:
            raise InputError(f"object {self.id!r}: {error}") from None
        for name, value in checked.items():
            object.__setattr__(self, name, value)

    def _checked_fields(self) -> dict[str, Any]:
        size = _triple(self.size, "size")
        if min(size) < 0 or max(size) == 0:
            raise InputError(f"size {size} must be positive")
        if max(size) > MAX_OBJECT_SIZE:
            raise InputError(f"size {size} is over {MAX_OBJECT_SIZE:g} m. Is it in millimetres?")
        if not isinstance(self.label, str | None):
            raise InputError(f"label must be text, not {self.label!r}")
        if not isinstance(self.unconfirmed, bool):
            raise InputError(f"unconfirmed must be true or false, not {self.unconfirmed!r}")
        points = _points(self.points)
        color: Any = self.color
        if color is None and points is not None and points.shape[1] == 6:
            color = points[:, 3:].mean(axis=0)
        if color is not None:
            color = _triple(color, "color")
            if min(color) < 0 or max(color) > 255:
                raise InputError(f"color {color} must be rgb from 0 to 255")
        scores = _scores(self.label_scores)
        likeliest = max(scores, key=scores.__getitem__) if scores else None
        return {
            "id": str(self.id),
            "center": _triple(self.center, "center"),
            "size": size,
            "yaw": finite_number(self.yaw, "yaw"),
            "label": " ".join((self.label or "").split()) or likeliest,
            "label_scores": scores,
            "color": color,
            "front_yaw": None
            if self.front_yaw is None
            else finite_number(self.front_yaw, "front_yaw"),
            "points": points,
            "also_called": _names(self.also_called),
        }

    @cached_property
    def name(self) -> str:
        """What to call it in a sentence."""
        return plain_name(self.label or UNKNOWN_LABEL)

    @cached_property
    def named_by_user(self) -> bool:
        """Whether the label is not simply the best of the scores. Then it overrules them."""
        scores = self.label_scores or {}
        return bool(self.label) and scores.get(self.label or "") != max(scores.values(), default=1)

    @property
    def is_users(self) -> bool:
        """Whether a person added or renamed it. The robot never changes or forgets such a one."""
        return self.named_by_user or bool(self.also_called) or not self.label

    @cached_property
    def names(self) -> dict[str, float]:
        """What it may be, with probabilities."""
        if not self.label_scores or self.named_by_user:
            return {self.name: 1.0}
        total = max(1.0, sum(self.label_scores.values()))
        names: dict[str, float] = {}
        for label, score in self.label_scores.items():
            names[plain_name(label)] = names.get(plain_name(label), 0.0) + score / total
        return names

    @cached_property
    def corners(self) -> NDArray[np.float64]:
        """The footprint's four corners in order, 4 x 2."""
        return box_corners(self.center[:2], self.size[:2], self.yaw)

    def offsets(self, xy: NDArray[Any]) -> NDArray[np.float64]:
        """To each of N x 2 places from the nearest point of the footprint; zero inside it."""
        local, half = turned(xy - self.center[:2], -self.yaw), np.array(self.size[:2]) / 2
        return turned(local - local.clip(-half, half), self.yaw)

    def distances(self, xy: NDArray[Any]) -> NDArray[np.float64]:
        x, y = xy[..., 0] - self.center[0], xy[..., 1] - self.center[1]
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        along = np.maximum(np.abs(cos * x + sin * y) - self.size[0] / 2, 0)
        across = np.maximum(np.abs(cos * y - sin * x) - self.size[1] / 2, 0)
        return np.sqrt(along**2 + across**2)

    @property
    def bottom(self) -> float:
        return self.center[2] - self.size[2] / 2

    @property
    def top(self) -> float:
        return self.center[2] + self.size[2] / 2


@dataclass(frozen=True)
class Scene:
    """Objects and poses in one frame.

    `floor_z` is the height of the floor or of the robot's base; objects that stand up to 2 m lower
    overrule it. `map` shows walls that are not among the objects. `rooms` and `spots` are
    those that a person has named.
    """

    objects: Sequence[SceneObject]
    robot: Pose2D | None = None
    speaker: Pose2D | None = None
    floor_z: float | None = None
    map: OccupancyMap | None = None
    rooms: Sequence[Room] = ()
    spots: Sequence[Spot] = ()

    def __post_init__(self) -> None:
        for name in ("objects", "rooms", "spots"):
            object.__setattr__(self, name, tuple(getattr(self, name)))
        if self.floor_z is not None:
            object.__setattr__(self, "floor_z", finite_number(self.floor_z, "floor_z"))
        refuse_above(MAX_OBJECTS, len(self.objects), "objects")
        ids = [item.id for item in self.objects]
        if len(set(ids)) < len(ids):
            ((object_id, count),) = Counter(ids).most_common(1)
            raise InputError(f"{count} objects have the id {object_id!r}")

    @property
    def places(self) -> list[Room | Spot]:
        """All that have been named."""
        return [*self.rooms, *self.spots]


@lru_cache(REMEMBERED_LABELS)
def plain_name(label: str) -> str:
    """A detector's `Dining_Table` as people say it."""
    return " ".join(label.replace("_", " ").lower().split()) or UNKNOWN_LABEL


def finite_number(value: Any, what: str) -> float:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"{what} must be a finite number, not {value!r}")
    return number


def _triple(values: Any, what: str) -> Vector3:
    if not isinstance(values, list | tuple | np.ndarray) or len(values) != 3:
        raise InputError(f"{what} must be three numbers, not {values!r}")
    return (
        finite_number(values[0], what),
        finite_number(values[1], what),
        finite_number(values[2], what),
    )


def _names(names: Any) -> tuple[str, ...]:
    listed = [names] if isinstance(names, str) else names
    if not isinstance(listed, list | tuple) or not all(isinstance(n, str) for n in listed):
        raise InputError(f"also_called must be a list of names, not {names!r}")
    return tuple(" ".join(name.split()) for name in listed if name.strip())


def _scores(scores: Any) -> dict[str, float] | None:
    if not scores:
        return None
    if not isinstance(scores, Mapping):
        raise InputError(f"label_scores must map names to probabilities, not {scores!r}")
    checked = {
        " ".join(str(name).split()): finite_number(score, f"the score of {name}")
        for name, score in scores.items()
    }
    if min(checked.values()) < 0 or max(checked.values()) == 0:
        raise InputError(f"label_scores {checked} must be probabilities, not all zero")
    return checked


def _points(points: Any) -> NDArray[np.float64] | None:
    if points is None or len(points) == 0:
        return None
    array = np.asarray(points, dtype=np.float64)
    if array.ndim != 2 or array.shape[1] not in (3, 6):
        raise InputError(f"points must be N x 3 or N x 6, not {array.shape}")
    if not np.isfinite(array).all():
        array = array[np.isfinite(array).all(axis=1)]
    return array if len(array) else None
