"""Where the objects of a scene stand."""

import math

import numpy as np

from languagerefer_ros.grid3d.kinds import KINDS, RADIUS
from languagerefer_ros.grid3d.renderer import Placement
from languagerefer_ros.scene.geometry import Array

LOW, HIGH = (-2.15, -1.6), (2.15, 2.8)
SKEW = math.radians(15)  # from north, east, south or west
MARGIN = math.radians(7)  # that every object keeps from the line between two directions
FANS = 0.5  # of scenes have all others in one direction from the first, so that counts reach 4
_TRIES = 600


def placements(count: int, rng: np.random.Generator) -> list[Placement]:
    fan = int(rng.integers(8)) if rng.random() < FANS else None
    kinds, poses = rng.choice(list(KINDS), count, replace=False).tolist(), np.zeros((0, 3))
    while len(poses) < count:
        yaws = rng.integers(4, size=_TRIES) * math.pi / 2 + rng.uniform(-SKEW, SKEW, _TRIES)
        tried = np.column_stack([rng.uniform(LOW, HIGH, (_TRIES, 2)), yaws])
        fitting = tried[_fit(tried, poses, fan)]
        poses = np.vstack([poses, fitting[0]]) if len(fitting) else poses[:0]
    return [
        Placement(kind, *pose)
        for kind, pose in zip(kinds, rng.permutation(poses).tolist(), strict=True)
    ]


def _fit(tried: Array, poses: Array, fan: int | None) -> Array:
    offsets = (tried[:, None, :2] - poses[:, :2]) @ [1, 1j]
    # In eighths of a turn: each tried place as a placed object has it, and the reverse.
    eighths = np.array([np.angle(offsets) - poses[:, 2], np.angle(-offsets) - tried[:, 2:]]) / (
        math.pi / 4
    )
    clear = (np.abs(eighths - eighths.round()) < 0.5 - MARGIN / (math.pi / 4)).all(axis=0)
    fits = (clear & (np.abs(offsets) > 2 * RADIUS)).all(axis=1)
    return fits & (eighths[0, :, 0].round() % 8 == fan) if len(poses) and fan is not None else fits
