"""Single objects as points, and the ways in which a robot's view of one differs from a scan."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from torch import Tensor

from languagerefer_ros.labeling.pointnet import POINTS
from languagerefer_ros.networks.layers import stacked
from languagerefer_ros.scene.directions import QUARTER_TURN
from languagerefer_ros.scene.geometry import Array, turned
from languagerefer_ros.scene.room_frame import MIN_POINTS
from languagerefer_ros.training.data.rooms import load_points, load_rooms, relit

# The share of examples that get each augmentation.
ONE_SIDED_SHARE = 0.2
ALL_POINTS_SHARE, FEWEST_POINTS = 0.85, 48
BLEEDING_SHARE = 0.12  # have a mask that bleeds onto the neighbours
COLOURED_SHARE = 0.85
ANY_HEADING_SHARE = 0.3  # do not stand along the room's axes
CROPPED_SHARE, CROPPED_AT_SIDE_SHARE = 0.5, 0.6  # of one-sided views, and of those cropped

POINTS_A_STRAY, STRAY_NOISE = 25, 0.04  # metres
ALIGNED_YAW_NOISE, ANY_YAW_NOISE = 0.06, 1.0  # radians
LOG_SCALE_NOISE = 0.06
FLOOR_NOISE, MOST_POINT_NOISE = 0.025, 0.008  # metres
RELIGHTING = 2.0
MOST_PITCH = 0.8  # radians by which the camera looks down
PIXELS_ACROSS, LEAST_PIXEL = 14, 1e-3  # of the depth buffer that hides the far side; metres
SURFACE_DEPTH = 1.5  # pixel widths behind the nearest point that are still seen
MOST_CROPPED = 0.5  # of the points
_PIXELS_A_COLUMN = 1000  # more than there are, so that each pixel has its own number


@dataclass(frozen=True)
class Shape:
    points: Array  # shuffled, above a floor at zero
    color: Array
    name: str
    front: float  # NaN if it has none


def load_shapes(data: Path, split: str, rng: np.random.Generator) -> list[Shape]:
    shapes = []
    for scan, room in load_rooms(data, split).items():
        floor = np.array([0, 0, room.floor_z])
        for row, xyz in load_points(data, scan).items():
            points, front = rng.permutation(xyz - floor), float(room.fronts[row])
            shapes.append(Shape(points, room.colors[row], room.classes[row], front))
    return shapes


def batched(shapes: Sequence[Shape]) -> tuple[Tensor, Tensor]:
    """Points and colours, as PointNet++ takes them."""
    points = stacked([np.resize(shape.points, (POINTS, 3)) for shape in shapes])
    return points, stacked([shape.color for shape in shapes])


def varied(shape: Shape, rng: np.random.Generator, any_heading: float = ANY_HEADING_SHARE) -> Shape:
    """An augmented copy."""
    points = shape.points - [*shape.points[0, :2], 0]
    if rng.random() < ONE_SIDED_SHARE:
        points = _seen_from_one_side(points, rng)
    count = POINTS if rng.random() < ALL_POINTS_SHARE else int(rng.integers(FEWEST_POINTS, POINTS))
    points = points[rng.permutation(len(points))[:count]]
    if rng.random() < BLEEDING_SHARE:
        strays = len(points) // POINTS_A_STRAY
        points[:strays] += rng.normal(0, STRAY_NOISE, (strays, 3))
        points = rng.permutation(points)
    mirror = rng.choice([-1, 1])
    yaw = rng.integers(4) * QUARTER_TURN
    yaw += rng.normal(0, ALIGNED_YAW_NOISE if rng.random() < 1 - any_heading else ANY_YAW_NOISE)
    points = turned(points * np.exp(rng.normal(0, LOG_SCALE_NOISE, 3)) * [1, mirror, 1], yaw)
    lift, noise = rng.normal(0, FLOOR_NOISE), rng.uniform(0, MOST_POINT_NOISE)
    points += rng.normal([0, 0, lift], noise, points.shape)
    has_colour = rng.random() < COLOURED_SHARE
    color = relit(shape.color, rng, RELIGHTING) if has_colour else np.full(3, np.nan)
    return Shape(points, color, shape.name, float(mirror * shape.front + yaw))


def _seen_from_one_side(points: Array, rng: np.random.Generator) -> Array:
    """What a camera sees of an object: the near surface, perhaps cut by the image's edge."""
    forward, left, z = turned(points, rng.uniform(0, math.tau)).T
    depth, up = turned(np.column_stack([forward, z]), rng.uniform(0, MOST_PITCH)).T
    width = max(float(np.ptp(points, axis=0).max()) / PIXELS_ACROSS, LEAST_PIXEL)
    _, pixel = np.unique(left // width * _PIXELS_A_COLUMN + up // width, return_inverse=True)
    nearest = np.full(pixel.max() + 1, np.inf)
    np.minimum.at(nearest, pixel, depth)
    seen = depth < nearest[pixel] + SURFACE_DEPTH * width
    if rng.random() < CROPPED_SHARE:
        inward = left if rng.random() < CROPPED_AT_SIDE_SHARE else up * rng.choice([-1, 1])
        seen &= inward > np.quantile(inward, rng.uniform(0, MOST_CROPPED))
    return points[seen] if seen.sum() >= MIN_POINTS else points
