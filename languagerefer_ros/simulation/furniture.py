"""Furniture made of slabs and tubes, as the points that a scan of it would have.

Each piece stands on the origin and faces +x. Sizes are in metres.
"""

import math

import numpy as np

from languagerefer_ros.scene.geometry import Array, turned

DENSITY = 900  # points per square metre
EXTRA_FACE_POINTS, EXTRA_TUBE_POINTS = 2, 10  # so that the smallest part has some
WALL_HEIGHT = 2.4
LEG_RADIUS, LEG_INSET = 0.02, 0.04

Span = tuple[float, float]


def _rng(*numbers: float) -> np.random.Generator:
    """Seeded by a part's measurements, so that the same part always has the same points."""
    return np.random.default_rng([round(abs(number) * 1000) for number in numbers])


def slab(x: Span, y: Span, z: Span, faces: str = "xXyYZ", density: float = DENSITY) -> Array:
    """Points on the faces of a box: "x" is the face at the least x, and "X" at the greatest.

    By default the underside is left out, since a scan seldom sees it.
    """
    low, high = np.array([x, y, z]).T
    rng, parts = _rng(*x, *y, *z), []
    for face in faces:
        axis = "xyz".index(face.lower())
        area = np.delete(high - low, axis).prod()
        points = rng.uniform(low, high, (int(area * density) + EXTRA_FACE_POINTS, 3))
        points[:, axis] = high[axis] if face.isupper() else low[axis]
        parts.append(points)
    return np.concatenate(parts)


def tube(radii: Span, z: Span) -> Array:
    """Points on the side of a cut cone, at twice the density. `radii` are at its bottom and top."""
    area = math.pi * sum(radii) * (z[1] - z[0])
    count = int(area * DENSITY * 2) + EXTRA_TUBE_POINTS
    rise, angle = _rng(*radii, *z).random((2, count))
    radius = np.interp(rise, (0, 1), radii)
    profile = np.column_stack([radius, np.zeros(count), np.interp(rise, (0, 1), z)])
    return turned(profile, angle * math.tau)


def _legs(depth: float, width: float, height: float) -> list[Array]:
    leg = tube((LEG_RADIUS, LEG_RADIUS), (0.0, height))[::3]  # a scan gets few points of a leg
    return [
        np.add(leg, [x * (depth / 2 - LEG_INSET), y * (width / 2 - LEG_INSET), 0])
        for x in (-1, 1)
        for y in (-1, 1)
    ]


def _top(depth: float, width: float, z: Span) -> Array:
    return slab((-depth / 2, depth / 2), (-width / 2, width / 2), z)


def chair() -> Array:
    back = slab((-0.27, -0.22), (-0.24, 0.24), (0.48, 0.86))
    _, y, z = back.T
    lean, curve = (z - 0.48) * 0.15, y**2
    back[:, 0] -= lean - curve
    return np.concatenate([_top(0.48, 0.5, (0.41, 0.47)), back, *_legs(0.48, 0.5, 0.41)])


def table(depth: float, width: float, height: float) -> Array:
    return np.concatenate(
        [_top(depth, width, (height - 0.04, height)), *_legs(depth, width, height - 0.04)]
    )


def couch() -> Array:
    seat = slab((-0.2, 0.45), (-0.85, 0.85), (0.05, 0.44), "XZ")
    back = slab((-0.45, -0.2), (-1.05, 1.05), (0.44, 0.85), "XyYZ")
    back[:, 0] += (0.85 - back[:, 2]) * 0.2  # it leans back
    arms = [
        slab((-0.4, 0.45), side, (0.05, 0.62), "XyYZ") for side in ((-1.05, -0.85), (0.85, 1.05))
    ]
    return np.concatenate([seat, back, *arms])


def bed() -> Array:
    mattress = slab((-1.0, 1.0), (-0.75, 0.75), (0.1, 0.55), "XyYZ")
    return np.concatenate([mattress, slab((-1.08, -1.0), (-0.78, 0.78), (0.55, 1.0), "XyYZ")])


def pillow() -> Array:
    """A tilted superellipsoid without its underside."""
    directions = _rng(1).normal(size=(400, 3))
    directions /= np.linalg.norm(directions, ord=3, axis=1, keepdims=True)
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
    return slab((-0.04, 0.0), (-length / 2, length / 2), (0.0, WALL_HEIGHT), "X", DENSITY / 5)


def floor(depth: float, width: float) -> Array:
    return slab((-depth / 2, depth / 2), (-width / 2, width / 2), (-0.01, 0.0), "Z", DENSITY / 8)
