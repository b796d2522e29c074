"""Furniture made of slabs and tubes, as the points that a scan of it would have.

Each piece stands on the origin and faces +x.
"""

import math

import numpy as np

from languagerefer_ros.scene.geometry import Array, turned

DENSITY = 900  # points a square metre

Span = tuple[float, float]


def _rng(*numbers: float) -> np.random.Generator:
    return np.random.default_rng([round(abs(number) * 1000) for number in numbers])


def slab(x: Span, y: Span, z: Span, faces: str = "xXyYZ", density: float = DENSITY) -> Array:
    """Points on a box. A small letter is an axis's lower face; a scan seldom sees the underside."""
    low, high = np.array([x, y, z]).T
    rng, parts = _rng(*x, *y, *z), []
    for face in faces:
        axis = "xyz".index(face.lower())
        points = rng.uniform(low, high, (int(np.delete(high - low, axis).prod() * density) + 2, 3))
        points[:, axis] = high[axis] if face.isupper() else low[axis]
        parts.append(points)
    return np.concatenate(parts)


def tube(radii: Span, z: Span) -> Array:
    count = int(math.pi * sum(radii) * (z[1] - z[0]) * DENSITY * 2) + 10
    rise, angle = _rng(*radii, *z).random((2, count))
    radius = np.interp(rise, (0, 1), radii)
    return turned(np.column_stack([radius, 0 * rise, np.interp(rise, (0, 1), z)]), angle * math.tau)


def _legs(depth: float, width: float, height: float) -> list[Array]:
    leg = tube((0.02, 0.02), (0.0, height))[::3]
    return [
        np.add(leg, [x * (depth / 2 - 0.04), y * (width / 2 - 0.04), 0])
        for x in (-1, 1)
        for y in (-1, 1)
    ]


def _top(depth: float, width: float, z: Span) -> Array:
    return slab((-depth / 2, depth / 2), (-width / 2, width / 2), z)


def chair() -> Array:
    back = slab((-0.27, -0.22), (-0.24, 0.24), (0.48, 0.86))
    back[:, 0] -= (back[:, 2] - 0.48) * 0.15 - back[:, 1] ** 2
    return np.concatenate([_top(0.48, 0.5, (0.41, 0.47)), back, *_legs(0.48, 0.5, 0.41)])


def table(depth: float, width: float, height: float) -> Array:
    return np.concatenate(
        [_top(depth, width, (height - 0.04, height)), *_legs(depth, width, height - 0.04)]
    )


def couch() -> Array:
    seat = slab((-0.2, 0.45), (-0.85, 0.85), (0.05, 0.44), "XZ")
    back = slab((-0.45, -0.2), (-1.05, 1.05), (0.44, 0.85), "XyYZ")
    back[:, 0] += (0.85 - back[:, 2]) * 0.2
    arms = [
        slab((-0.4, 0.45), side, (0.05, 0.62), "XyYZ") for side in ((-1.05, -0.85), (0.85, 1.05))
    ]
    return np.concatenate([seat, back, *arms])


def bed() -> Array:
    mattress = slab((-1.0, 1.0), (-0.75, 0.75), (0.1, 0.55), "XyYZ")
    return np.concatenate([mattress, slab((-1.08, -1.0), (-0.78, 0.78), (0.55, 1.0), "XyYZ")])


def pillow() -> Array:
    directions = _rng(1).normal(size=(400, 3))
    directions /= np.linalg.norm(directions, 3, axis=1, keepdims=True)
    points: Array = directions * [0.2, 0.3, 0.09] + [0, 0, 0.09]
    points[:, 2] -= points[:, 0] * 0.3
    return points[directions[:, 2] > -0.5]


def cupboard(depth: float, width: float, height: float) -> Array:
    return slab((-depth / 2, depth / 2), (-width / 2, width / 2), (0.03, height), "XyYZ")


def bookshelf() -> Array:
    boards = [
        slab((-0.16, 0.16), (-0.5, 0.5), (z - 0.03, z), "XZ") for z in np.linspace(0.08, 1.8, 6)
    ]
    books = [
        slab((-0.1, 0.08), (-0.47, 0.3), (z, z + 0.24), "XZ") for z in np.linspace(0.08, 1.456, 5)
    ]
    return np.concatenate([slab((-0.16, 0.16), (-0.5, 0.5), (0.03, 1.8), "yY"), *boards, *books])


def lamp() -> Array:
    return np.concatenate([tube((0.07, 0.03), (0.0, 0.3)), tube((0.18, 0.12), (0.3, 0.58))])


def monitor() -> Array:
    screen = slab((0.0, 0.04), (-0.28, 0.28), (0.1, 0.45), density=2 * DENSITY)
    return np.concatenate([screen, tube((0.09, 0.03), (0.0, 0.1))])


def trash_can() -> Array:
    return tube((0.13, 0.17), (0.02, 0.42))


def window() -> Array:
    pane = slab((-0.14, -0.12), (-0.7, 0.7), (0.0, 1.2), "X", DENSITY / 4)
    return np.concatenate([pane, slab((-0.14, 0.04), (-0.7, 0.7), (0.0, 1.2), "yYzZ")])


def door() -> Array:
    leaf = slab((0.0, 0.05), (-0.45, 0.45), (0.02, 2.03), "XyYZ")
    return np.concatenate([leaf, slab((0.05, 0.11), (0.28, 0.4), (0.98, 1.02))])


def wall(length: float) -> Array:
    return slab((-0.04, 0.0), (-length / 2, length / 2), (0.0, 2.4), "X", DENSITY / 5)


def floor(depth: float, width: float) -> Array:
    return slab((-depth / 2, depth / 2), (-width / 2, width / 2), (-0.01, 0.0), "Z", DENSITY / 8)
