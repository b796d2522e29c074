"""Relations as tests on true geometry.

Each looks at the objects of one class and says which clearly fit and which clearly do not. A
sentence is made only where every one of them is decided: for training, and for the robot's
questions.
"""

from __future__ import annotations

import colorsys
import math
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from languagerefer_ros.scene.directions import DIRECTIONS, off_direction
from languagerefer_ros.scene.geometry import Array, gaps, turned
from languagerefer_ros.scene.objects import Pose2D
from languagerefer_ros.scene.room_frame import footprint

ALL_VIEWS = (0, 1, 2, 3)  # quarter turns from +x


def pick(options: Any, rng: np.random.Generator) -> Any:
    return options[rng.integers(len(options))]


@dataclass(frozen=True)
class Situation:
    """Boxes of the named class, of two landmark classes and of the room, and a random agent."""

    things: Array
    colors: Array
    anchors: Array
    anchor_front: float
    second_anchors: Array
    room: Array
    agent: Pose2D
    rng: np.random.Generator

    @property
    def clearance(self) -> Array:
        """From each thing to the nearest landmark."""
        apart = gaps(self.things, self.anchors).clip(min=0)
        return np.linalg.norm(apart, axis=-1).min(axis=1)

    @property
    def from_anchor(self) -> Array:
        return self.things[:, :2] - self.anchors[0, :2]

    @property
    def from_agent(self) -> Array:
        return self.things[:, :2] - [self.agent.x, self.agent.y]


@dataclass(frozen=True)
class Verdict:
    phrasing: str
    fits: Array
    fails: Array
    strict: bool = False  # the others would not do even if those that fit were gone
    slots: dict[str, str] = field(default_factory=dict)
    views: tuple[int, ...] = ALL_VIEWS


def _best(phrasing: str, merit: Array, margin: float, **slots: str) -> Verdict:
    return Verdict(phrasing, merit == merit.max(), merit < merit.max() - margin, slots=slots)


def name(s: Situation) -> Verdict:
    return Verdict("name", np.ones(len(s.things), bool), np.zeros(len(s.things), bool))


def near(s: Situation) -> Verdict:
    gap = s.clearance
    fits, fails = gap < min(1.2, gap.min() + 0.1), gap > gap.min() * 1.3 + 0.4
    return Verdict("near", fits, fails, strict=bool((gap[fails] > 1.9).all()))


def negation(s: Situation) -> Verdict | None:
    close = near(s)
    return Verdict("not_near", close.fails, close.fits) if close.fits.sum() == 1 else None


def closest(s: Situation, sign: int = -1, phrasing: str = "closest") -> Verdict | None:
    """Centres and surfaces must agree."""
    by_centre = _best(phrasing, sign * np.linalg.norm(s.from_anchor, axis=1), 0.15)
    by_surface = _best(phrasing, sign * s.clearance, 0.1)
    verdict = replace(by_centre, fails=by_centre.fails & by_surface.fails)
    return verdict if len(s.anchors) == 1 else None


def farthest(s: Situation) -> Verdict | None:
    return closest(s, 1, "farthest")


def between(s: Situation) -> Verdict | None:
    line = s.second_anchors[0, :2] - s.anchors[0, :2]
    length = float(np.linalg.norm(line))
    if len(s.anchors) > 1 or len(s.second_anchors) > 1 or not 0.8 < length < 5:
        return None
    along, aside = turned(s.from_anchor, -math.atan2(line[1], line[0])).T
    inside = np.minimum(along, length - along)
    fits = (inside > 0.15 * length) & (np.abs(aside) < 0.25 + 0.05 * length)
    return Verdict("between", fits, (inside < 0) | (np.abs(aside) > 0.6 + 0.15 * length), True)


def _stacked(phrasing: str, s: Situation, upper: bool, touching: bool) -> Verdict:
    things, anchors = s.things[:, None], s.anchors[None]
    high, low = (things, anchors) if upper else (anchors, things)
    rise = (high[..., 2] - high[..., 5] / 2) - (low[..., 2] + low[..., 5] / 2)
    apart = gaps(s.things, s.anchors)[..., :2]
    overlap = (-apart / np.minimum(high[..., 3:5], low[..., 3:5])).clip(0, 1).prod(-1)
    if touching:
        smaller = high[..., 3] * high[..., 4] < low[..., 3] * low[..., 4]
        fits = (overlap > 0.6) & (np.abs(rise) < 0.15) & smaller
    else:
        fits = (overlap > 0.3) & (rise > 0.05)
    fails = (apart.max(-1) > 0.3) | (high[..., 2] < low[..., 2] - 0.2)
    return Verdict(phrasing, fits.any(1), fails.all(1), strict=True)


def resting(s: Situation) -> Verdict:
    return _stacked("resting", s, upper=True, touching=True)


def on(s: Situation) -> Verdict:
    if s.rng.random() < 0.6:
        return resting(s)
    return _stacked("supporting", s, upper=False, touching=True)


def under(s: Situation) -> Verdict:
    return _stacked("under", s, upper=False, touching=False)


def above(s: Situation) -> Verdict:
    return _stacked("above", s, upper=True, touching=False)


def corner(s: Situation) -> Verdict:
    centre, size = footprint(s.room)
    to_corner = ((size - s.things[:, 3:5]) / 2 - np.abs(s.things[:, :2] - centre)).max(axis=1)
    return Verdict("corner", to_corner < 0.5, to_corner > 1.0)


def middle(s: Situation) -> Verdict:
    if len(s.things) == 3 and (row := _row(s)):
        second = row[0].argsort().argsort() == 1
        return Verdict("middle", second, ~second)
    centre, size = footprint(s.room)
    off_centre = np.abs((s.things[:, :2] - centre) / size).max(axis=1)
    return Verdict("centre", off_centre < 0.17, off_centre > 0.28)


def _row(s: Situation) -> tuple[Array, int] | None:
    """For things in a row: how far left each is, and the view of them from inside the room."""
    outward = s.things[:, :2].mean(axis=0) - footprint(s.room)[0]
    for view in ALL_VIEWS:
        depth, left = turned(s.things[:, :2], -view * math.pi / 2).T
        spread = len(left) > 1 and np.diff(np.sort(left)).min() > max(0.25, np.ptp(depth))
        if spread and turned(outward, -view * math.pi / 2)[0] > 0.7:
            return left, view
    return None


def ordinal(s: Situation) -> Verdict | None:
    if not (row := _row(s)):
        return None
    side, place = pick(["left", "right"], s.rng), s.rng.integers(min(max(len(s.things) - 1, 1), 5))
    fits = (row[0] * (-1 if side == "left" else 1)).argsort().argsort() == place
    slots = {"s": side, "n": ["first", "second", "third", "fourth", "fifth"][place]}
    return Verdict("ordinal" if place else "outermost", fits, ~fits, False, slots, (row[1],))


def _quality(s: Situation, merits: dict[str, Array], margin: float) -> Verdict | None:
    quality = pick(list(merits), s.rng)
    return _best("quality", merits[quality], margin, w=quality) if len(s.things) > 1 else None


def size(s: Situation) -> Verdict | None:
    volume, length = np.log(s.things[:, 3:].prod(axis=1)), np.log(s.things[:, 3:5].max(axis=1))
    return _quality(s, {"large": volume, "small": -volume, "long": length * 2}, 0.45)


def height(s: Situation) -> Verdict | None:
    tall, z = np.log(s.things[:, 5]), s.things[:, 2]
    if np.ptp(z - s.things[:, 5] / 2) < 0.25:
        return _quality(s, {"tall": tall, "short": -tall}, 0.2)
    return _quality(s, {"high": z, "low": -z}, 0.25)


_HUES = {"red": 0, "yellow": 52, "green": 115, "blue": 215, "purple": 280}


def _colour_verdict(word: str, rgb: Array) -> tuple[bool, bool]:
    hue, saturation, value = colorsys.rgb_to_hsv(*rgb / 255)
    if word == "white":
        return value > 0.7 and saturation < 0.17, value < 0.45 or saturation > 0.45
    if word == "black":
        return value < 0.2, value > 0.42
    if word in ("gray", "grey"):
        return 0.33 < value < 0.6 and saturation < 0.08, saturation > 0.35 or value < 0.15
    off = abs((hue * 360 - _HUES.get(word, 27) + 180) % 360 - 180)
    if word == "brown":
        return off < 10 and saturation > 0.4 and 0.25 < value < 0.65, off > 45 or saturation < 0.12
    warm = word in ("red", "yellow")  # scans are tinted warm, so these need more colour
    fits = off < (11 if warm else 35) and saturation > (0.5 if warm else 0.22) and value > 0.2
    return fits, off > (22 if warm else 65) or saturation < (0.25 if warm else 0.05)


def colour(s: Situation) -> Verdict | None:
    if s.rng.random() < 0.04:
        light = np.log(s.colors.mean(axis=1) + 10)
        return _quality(s, {"light": light, "dark": -light}, 0.35)
    rare = s.rng.random() < 0.8
    word = pick(list(_HUES) if rare else ["white", "black", "gray", "grey", "brown"], s.rng)
    fits, fails = np.array([_colour_verdict(word, rgb) for rgb in s.colors]).T
    if s.rng.random() < 0.75:
        return Verdict("quality", fits, fails, strict=True, slots={"w": word})
    close = near(s)
    return Verdict("quality_near", fits & close.fits, fails | close.fails, slots={"w": word})


def _towards(prefix: str, offsets: Array, yaw: float, direction: str) -> Verdict:
    off = off_direction(offsets, yaw, direction)
    diagonal = DIRECTIONS.index(direction) % 2
    side = direction.split()[0]
    depth = "front" if "front" in direction else "back" if "behind" in direction else ""
    key = "_".join(filter(None, [prefix, depth, "side" * (side in ("left", "right"))]))
    fits = (off < (20 if diagonal else 38)) & (np.linalg.norm(offsets, axis=1) > 0.35)
    fails = off > (55 if diagonal else 75)
    return Verdict(key, fits, fails, bool((off[fails] > 90).all()), {"s": side})


def own_frame(s: Situation) -> Verdict | None:
    if len(s.anchors) > 1 or math.isnan(s.anchor_front):
        return None
    verdict = _towards("own", s.from_anchor, s.anchor_front, pick(DIRECTIONS, s.rng))
    return replace(verdict, fits=verdict.fits & (s.clearance < 2.5))


def facing(s: Situation) -> Verdict | None:
    """Left and right for someone who faces the landmark: the reverse of its own."""
    centre, room_size = footprint(s.room)
    outward = (s.anchors[0, :2] - centre) / room_size
    yaw = s.anchor_front + math.pi
    if math.isnan(yaw):
        at_one_wall = np.abs(outward).max() > 0.38 and np.abs(outward).min() < 0.27
        yaw = math.atan2(*(outward * (np.abs(outward) > 0.3))[::-1]) if at_one_wall else yaw
    if len(s.anchors) > 1 or math.isnan(yaw) or abs(math.sin(2 * yaw)) > 0.5:
        return None
    verdict = _towards("", s.from_anchor, yaw, pick(["left", "right"], s.rng))
    return replace(
        verdict,
        phrasing=pick(["facing", "seen_beside"], s.rng),
        fits=verdict.fits & (s.clearance < 2.0),
        views=(round(yaw / (math.pi / 2)) % 4,),
    )


def agent(s: Situation) -> Verdict:
    distance, draw = np.linalg.norm(s.from_agent, axis=1), s.rng.random()
    if draw < 0.1:
        return _best("agent_closest", -distance, 0.3)
    if draw < 0.15:
        return _best("agent_farthest", distance, 0.3)
    if draw < 0.3:
        gap = distance - s.things[:, 3:5].min(axis=1) / 2
        return Verdict("agent_near", gap < 1.0, gap > 1.7, bool((gap[gap > 1.7] > 2.7).all()))
    return _towards("agent", s.from_agent, s.agent.yaw, pick(DIRECTIONS[::2], s.rng))


def nearest(s: Situation) -> Verdict:
    distance = np.linalg.norm(s.from_agent, axis=1)
    if s.rng.random() < 0.75:
        return _best("nearest", -distance, 0.25)
    return _best("remotest", distance, 0.25)
