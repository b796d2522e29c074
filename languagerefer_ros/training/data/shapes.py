"""Single objects as points, and the ways in which a robot's view of one differs from a scan."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from torch import Tensor

from languagerefer_ros.labeling.pointnet import POINTS
from languagerefer_ros.networks.layers import stacked
from languagerefer_ros.scene.geometry import Array, turned
from languagerefer_ros.scene.room_frame import MIN_POINTS
from languagerefer_ros.training.data.rooms import load_points, load_rooms, relit


@dataclass(frozen=True)
class Shape:
    points: Array  # shuffled, above a floor at zero
    color: Array
    name: str
    front: float  # NaN if it has none


def load_shapes(data: Path, split: str, rng: np.random.Generator) -> list[Shape]:
    return [
        Shape(
            rng.permutation(xyz - [0, 0, floor_z]),
            room.colors[i],
            room.classes[i],
            float(room.fronts[i]),
        )
        for scan, room in load_rooms(data, split).items()
        for floor_z in [room.floor_z]
        for i, xyz in load_points(data, scan).items()
    ]


def batched(shapes: Sequence[Shape]) -> tuple[Tensor, Tensor]:
    """Points and colours, as PointNet++ takes them."""
    points = stacked([np.resize(shape.points, (POINTS, 3)) for shape in shapes])
    return points, stacked([shape.color for shape in shapes])


def varied(shape: Shape, rng: np.random.Generator, any_heading: float = 0.3) -> Shape:
    points = shape.points - [*shape.points[0, :2], 0]
    if rng.random() < 0.2:
        points = _seen_from_one_side(points, rng)
    count = POINTS if rng.random() < 0.85 else int(rng.integers(48, POINTS))
    points = points[rng.permutation(len(points))[:count]]
    if rng.random() < 0.12:  # a mask that bleeds onto the neighbours
        strays = len(points) // 25
        points[:strays] += rng.normal(0, 0.04, (strays, 3))
        points = rng.permutation(points)
    side = rng.choice([-1, 1])
    yaw = rng.integers(4) * math.pi / 2 + rng.normal(
        0, 0.06 if rng.random() < 1 - any_heading else 1.0
    )
    points = turned(points * np.exp(rng.normal(0, 0.06, 3)) * [1, side, 1], yaw)
    points += rng.normal([0, 0, rng.normal(0, 0.025)], rng.uniform(0, 0.008), points.shape)
    color = relit(shape.color, rng, 2.0) if rng.random() < 0.85 else np.full(3, np.nan)
    return Shape(points, color, shape.name, float(side * shape.front + yaw))


def _seen_from_one_side(points: Array, rng: np.random.Generator) -> Array:
    """What a camera sees of an object: the near surface, perhaps cut by the image's edge."""
    across = turned(points, rng.uniform(0, math.tau))
    depth, up = turned(across[:, [0, 2]], rng.uniform(0, 0.8)).T
    pixel = max(float(np.ptp(points, axis=0).max()) / 14, 1e-3)
    _, ray = np.unique(across[:, 1] // pixel * 1000 + up // pixel, return_inverse=True)
    nearest = np.full(ray.max() + 1, np.inf)
    np.minimum.at(nearest, ray, depth)
    seen = depth < nearest[ray] + 1.5 * pixel
    if rng.random() < 0.5:
        edge = across[:, 1] if rng.random() < 0.6 else up * rng.choice([-1, 1])
        seen &= edge > np.quantile(edge, rng.uniform(0, 0.5))
    return points[seen] if seen.sum() >= MIN_POINTS else points
