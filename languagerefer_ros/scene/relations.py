"""Spatial relations as tests on true geometry.

Each looks at the objects of one class and says which clearly fit and which clearly do not, or
gives None where it does not apply. A sentence is made only where every object is decided: for
training, and for the robot's questions. Lengths are in metres.
"""

from __future__ import annotations

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from languagerefer_ros.scene.boxes import (
    HEIGHT,
    SIZE,
    SIZE_X,
    SIZE_XY,
    SIZE_Y,
    XY,
    Z,
    bottom_of,
    top_of,
)
from languagerefer_ros.scene.colours import judge_colour
from languagerefer_ros.scene.directions import (
    ALL_VIEWS,
    DIRECTIONS,
    QUARTER_TURN,
    STRAIGHT_DIRECTIONS,
    nearest_view,
    off_direction,
)
from languagerefer_ros.scene.geometry import Array, gaps, turned
from languagerefer_ros.scene.room_frame import footprint
from languagerefer_ros.scene.situation import Situation, Verdict


class Limits(NamedTuple):
    """A measure fits below the first and fails above the second. Between, people may disagree."""

    fits: float
    fails: float


NEAR, NOT_NEAR_AT_ALL = 1.2, 1.9  # clearance from a landmark
NEAR_TIE = 0.1  # a thing this little farther than the nearest is as near
FARTHER_FACTOR, FARTHER_MARGIN = 1.3, 0.4  # times, and then plus, the nearest's clearance: not near
CENTRE_LEAD, SURFACE_LEAD = 0.15, 0.1  # by which the closest or farthest must beat the others
LANDMARKS_APART = (0.8, 5.0)  # for something to be between them
BETWEEN_END_SHARE = 0.15  # of the line between two landmarks, at each end, is not between them
OFF_LINE, OFF_LINE_A_METRE = Limits(0.25, 0.6), Limits(0.05, 0.15)  # a longer line allows more
RESTING_OVERLAP, ABOVE_OVERLAP = 0.6, 0.3  # shares of the smaller footprint
RESTING_GAP, ABOVE_GAP = 0.15, 0.05  # the most, and the least, from a top to the underside above
CLEARLY_ASIDE, CLEARLY_LOWER = 0.3, 0.2  # either rules out that one thing is over another
TO_CORNER = Limits(0.5, 1.0)  # from the farther of the corner's two walls
OFF_CENTRE = Limits(0.17, 0.28)  # as a share of the room's size
ROW_SPACING, ROW_DISTANCE = 0.25, 0.7  # the least between neighbours, and from the room's middle
ORDINALS = ("first", "second", "third", "fourth", "fifth")
VOLUME_LEAD, HEIGHT_LEAD, LIGHTNESS_LEAD = 0.45, 0.2, 0.35  # logarithms of ratios
SAME_LEVEL = 0.25  # undersides within this are tall or short; others are high or low
DARK_OFFSET = 10  # of 255, so that noise among nearly black things makes no large ratio
OFF_STRAIGHT, OFF_DIAGONAL = Limits(38, 75), Limits(20, 55)  # degrees from a direction
LEAST_OFFSET = 0.35  # a nearer thing has no clear direction
OWN_FRAME_REACH, FACING_REACH = 2.5, 2.0  # clearance up to which a landmark gives directions
AT_WALL, OFF_WALL = 0.38, 0.27  # from the room's middle, as shares of its size
MOST_SKEW = 0.5  # the sine of twice the angle (15 degrees) by which a view may be off the axes
NEAR_AGENT, NOT_NEAR_AGENT_AT_ALL = Limits(1.0, 1.7), 2.7
AGENT_LEAD, UNSAID_AGENT_LEAD = 0.3, 0.25  # in "closest to you", and in "the nearest"


def _best(phrasing: str, merit: Array, lead: float, **slots: str) -> Verdict:
    """The thing with the most `merit` fits, and those more than `lead` behind it fail."""
    return Verdict(phrasing, merit == merit.max(), merit < merit.max() - lead, slots=slots)


def name(s: Situation) -> Verdict:
    """The class alone, which all fit."""
    return Verdict("name", np.ones(len(s.things), bool), np.zeros(len(s.things), bool))


def near(s: Situation) -> Verdict:
    gap = s.clearance
    fits = gap < min(NEAR, gap.min() + NEAR_TIE)
    fails = gap > gap.min() * FARTHER_FACTOR + FARTHER_MARGIN
    return Verdict("near", fits, fails, strict=bool((gap[fails] > NOT_NEAR_AT_ALL).all()))


def not_near(s: Situation) -> Verdict | None:
    close = near(s)
    return Verdict("not_near", close.fails, close.fits) if close.fits.sum() == 1 else None


def closest(s: Situation) -> Verdict | None:
    return _by_distance("closest", s, sign=-1)


def farthest(s: Situation) -> Verdict | None:
    return _by_distance("farthest", s, sign=1)


def _by_distance(phrasing: str, s: Situation, sign: int) -> Verdict | None:
    """A thing fails only if it loses both from centre to centre and from surface to surface."""
    if len(s.anchors) != 1:
        return None
    by_centre = _best(phrasing, sign * np.linalg.norm(s.from_anchor, axis=1), CENTRE_LEAD)
    by_surface = _best(phrasing, sign * s.clearance, SURFACE_LEAD)
    return replace(by_centre, fails=by_centre.fails & by_surface.fails)


def between(s: Situation) -> Verdict | None:
    line = s.second_anchors[0, XY] - s.anchors[0, XY]
    length, (shortest, longest) = float(np.linalg.norm(line)), LANDMARKS_APART
    if len(s.anchors) > 1 or len(s.second_anchors) > 1 or not shortest < length < longest:
        return None
    along, aside = turned(s.from_anchor, -math.atan2(line[1], line[0])).T
    from_end = np.minimum(along, length - along)
    on_line = np.abs(aside) < OFF_LINE.fits + OFF_LINE_A_METRE.fits * length
    off_line = np.abs(aside) > OFF_LINE.fails + OFF_LINE_A_METRE.fails * length
    fits = on_line & (from_end > BETWEEN_END_SHARE * length)
    return Verdict("between", fits, off_line | (from_end < 0), strict=True)


def resting(s: Situation) -> Verdict:
    return _stacked("resting", s, thing_is_upper=True, touching=True)


def supporting(s: Situation) -> Verdict:
    return _stacked("supporting", s, thing_is_upper=False, touching=True)


def under(s: Situation) -> Verdict:
    return _stacked("under", s, thing_is_upper=False, touching=False)


def above(s: Situation) -> Verdict:
    return _stacked("above", s, thing_is_upper=True, touching=False)


def _stacked(phrasing: str, s: Situation, thing_is_upper: bool, touching: bool) -> Verdict:
    things, anchors = s.things[:, None], s.anchors[None]
    upper, lower = (things, anchors) if thing_is_upper else (anchors, things)
    rise = bottom_of(upper) - top_of(lower)  # things x landmarks
    apart = gaps(s.things, s.anchors)[..., XY]
    overlap = (-apart / np.minimum(upper[..., SIZE_XY], lower[..., SIZE_XY])).clip(0, 1).prod(-1)
    if touching:
        smaller = upper[..., SIZE_X] * upper[..., SIZE_Y] < lower[..., SIZE_X] * lower[..., SIZE_Y]
        fits = (overlap > RESTING_OVERLAP) & (np.abs(rise) < RESTING_GAP) & smaller
    else:
        fits = (overlap > ABOVE_OVERLAP) & (rise > ABOVE_GAP)
    fails = (apart.max(-1) > CLEARLY_ASIDE) | (upper[..., Z] < lower[..., Z] - CLEARLY_LOWER)
    return Verdict(phrasing, fits.any(1), fails.all(1), strict=True)


def corner(s: Situation) -> Verdict:
    centre, size = footprint(s.room)
    to_walls = (size - s.things[:, SIZE_XY]) / 2 - np.abs(s.things[:, XY] - centre)
    to_corner = to_walls.max(axis=1)
    return Verdict("corner", to_corner < TO_CORNER.fits, to_corner > TO_CORNER.fails)


def middle(s: Situation) -> Verdict:
    """The second of three in a row, or else whatever is in the middle of the room."""
    row = row_of(s)
    if row and len(s.things) == 3:
        second = row.places_from("right") == 1
        return Verdict("middle", second, ~second)
    centre, size = footprint(s.room)
    off_centre = np.abs((s.things[:, XY] - centre) / size).max(axis=1)
    return Verdict("centre", off_centre < OFF_CENTRE.fits, off_centre > OFF_CENTRE.fails)


class Row(NamedTuple):
    """Things that stand side by side, as seen from inside the room."""

    leftward: Array  # how far to the left each is
    view: int

    @property
    def countable(self) -> int:
        """The places that are counted from one side. The last is the other side's first."""
        return min(len(self.leftward) - 1, len(ORDINALS))

    def places_from(self, side: str) -> Array:
        return (-self.leftward if side == "left" else self.leftward).argsort().argsort()


def row_of(s: Situation) -> Row | None:
    if len(s.things) < 2:
        return None
    outward = s.things[:, XY].mean(axis=0) - footprint(s.room)[0]
    for view in ALL_VIEWS:
        depth, leftward = turned(s.things[:, XY], -view * QUARTER_TURN).T
        side_by_side = np.diff(np.sort(leftward)).min() > max(ROW_SPACING, np.ptp(depth))
        if side_by_side and turned(outward, -view * QUARTER_TURN)[0] > ROW_DISTANCE:
            return Row(leftward, view)
    return None


def ordinal(row: Row, side: str, place: int) -> Verdict:
    """`place` counts from zero, which is the outermost."""
    fits, slots = row.places_from(side) == place, {"s": side, "n": ORDINALS[place]}
    phrasing = "outermost" if place == 0 else "ordinal"
    return Verdict(phrasing, fits, ~fits, slots=slots, views=(row.view,))


def sizes(s: Situation) -> list[Verdict | None]:
    """The largest, the smallest and the longest."""
    volume = np.log(s.things[:, SIZE].prod(axis=1))
    length = np.log(s.things[:, SIZE_XY].max(axis=1))
    return _superlatives({"large": volume, "small": -volume, "long": length * 2}, VOLUME_LEAD)


def heights(s: Situation) -> list[Verdict | None]:
    """The tallest and the shortest of things on one level, or else the highest and the lowest."""
    height, z = np.log(s.things[:, HEIGHT]), s.things[:, Z]
    if np.ptp(bottom_of(s.things)) < SAME_LEVEL:
        return _superlatives({"tall": height, "short": -height}, HEIGHT_LEAD)
    return _superlatives({"high": z, "low": -z}, SAME_LEVEL)


def shades(s: Situation) -> list[Verdict | None]:
    """The lightest and the darkest."""
    lightness = np.log(s.colors.mean(axis=1) + DARK_OFFSET)
    return _superlatives({"light": lightness, "dark": -lightness}, LIGHTNESS_LEAD)


def _superlatives(merits: dict[str, Array], lead: float) -> list[Verdict | None]:
    return [
        _best("quality", merit, lead, w=adjective) if len(merit) > 1 else None
        for adjective, merit in merits.items()
    ]


def coloured(s: Situation, word: str) -> Verdict:
    fits, fails = np.array([judge_colour(word, rgb) for rgb in s.colors]).T
    return Verdict("quality", fits, fails, strict=True, slots={"w": word})


def coloured_and_near(s: Situation, word: str) -> Verdict:
    colour, close = coloured(s, word), near(s)
    fits, fails = colour.fits & close.fits, colour.fails | close.fails
    return Verdict("quality_near", fits, fails, slots=colour.slots)


def _towards(whose: str, offsets: Array, yaw: float, direction: str) -> Verdict:
    """Which offsets lie in one of `DIRECTIONS` from something that faces `yaw`."""
    degrees_off = off_direction(offsets, yaw, direction)
    limits = OFF_STRAIGHT if direction in STRAIGHT_DIRECTIONS else OFF_DIAGONAL
    fits = (degrees_off < limits.fits) & (np.linalg.norm(offsets, axis=1) > LEAST_OFFSET)
    fails = degrees_off > limits.fails
    strict = bool((degrees_off[fails] > 90).all())
    phrasing = f"{whose}_{_DIRECTION_KEYS[direction]}"
    return Verdict(phrasing, fits, fails, strict, {"s": direction.split()[0]})


_DIRECTION_KEYS = dict(
    zip(
        DIRECTIONS,
        ("front", "front_side", "side", "back_side", "back", "back_side", "side", "front_side"),
        strict=True,
    )
)


def has_own_frame(s: Situation) -> bool:
    return len(s.anchors) == 1 and not math.isnan(s.anchor_front)


def own_frame(s: Situation, direction: str) -> Verdict:
    """As in "on the sofa's left", for a landmark that `has_own_frame`."""
    verdict = _towards("own", s.from_anchor, s.anchor_front, direction)
    return replace(verdict, fits=verdict.fits & (s.clearance < OWN_FRAME_REACH))


def facing_yaw(s: Situation) -> float | None:
    """The heading of someone who faces the landmark: its front, or else the wall it stands at."""
    if len(s.anchors) > 1:
        return None
    yaw = s.anchor_front + math.pi
    if math.isnan(yaw):
        centre, room_size = footprint(s.room)
        outward = (s.anchors[0, XY] - centre) / room_size
        if not (np.abs(outward).max() > AT_WALL and np.abs(outward).min() < OFF_WALL):
            return None
        x, y = np.where(np.abs(outward) > AT_WALL, outward, 0.0)
        yaw = math.atan2(y, x)
    return None if abs(math.sin(2 * yaw)) > MOST_SKEW else yaw


def facing(s: Situation, yaw: float, side: str) -> Verdict:
    """Left or right of the landmark for someone at its `facing_yaw`: the reverse of its own."""
    verdict = _towards("viewer", s.from_anchor, yaw, side)
    fits = verdict.fits & (s.clearance < FACING_REACH)
    return replace(verdict, phrasing="facing", fits=fits, views=(nearest_view(yaw),))


def from_agent(s: Situation, direction: str) -> Verdict:
    """As in "behind you"."""
    return _towards("agent", s.from_agent, s.agent.yaw, direction)


def near_agent(s: Situation) -> Verdict:
    gap = s.agent_distance - s.things[:, SIZE_XY].min(axis=1) / 2
    fits, fails = gap < NEAR_AGENT.fits, gap > NEAR_AGENT.fails
    return Verdict("agent_near", fits, fails, bool((gap[fails] > NOT_NEAR_AGENT_AT_ALL).all()))


def closest_to_agent(s: Situation) -> Verdict:
    return _best("agent_closest", -s.agent_distance, AGENT_LEAD)


def farthest_from_agent(s: Situation) -> Verdict:
    return _best("agent_farthest", s.agent_distance, AGENT_LEAD)


def nearest(s: Situation) -> Verdict:
    """As in "the nearest chair", which does not say to whom."""
    return _best("nearest", -s.agent_distance, UNSAID_AGENT_LEAD)


def remotest(s: Situation) -> Verdict:
    return _best("remotest", s.agent_distance, UNSAID_AGENT_LEAD)
