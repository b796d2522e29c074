"""Each kind of generated sentence: how its relation is drawn, and its share of a set."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from numpy.random import Generator

from languagerefer_ros.scene import relations
from languagerefer_ros.scene.colours import HUES
from languagerefer_ros.scene.directions import DIRECTIONS, SIDES, STRAIGHT_DIRECTIONS
from languagerefer_ros.scene.situation import Situation, Verdict
from languagerefer_ros.training.sampling import pick

Sampler = Callable[[Situation, Generator], Verdict | None]

RESTING_SHARE = 0.6  # of "on"; the rest are "with something on it"
SHADE_SHARE = 0.04  # of colours are "light" or "dark"
HUE_SHARE = 0.8  # of colour words are hues, which few things have, so most such draws fail
COLOUR_ALONE_SHARE = 0.75  # the rest also name a landmark
NEAREST_SHARE = 0.75  # against "the farthest"
# A uniform draw takes the first that it is below. Above all of them, it takes a direction.
_AGENT_RELATIONS = (
    (0.1, relations.closest_to_agent),
    (0.15, relations.farthest_from_agent),
    (0.3, relations.near_agent),
)
_COMMON_COLOURS = ("white", "black", "gray", "grey", "brown")


class SentenceKind(NamedTuple):
    sample: Sampler
    share: float  # relative to the others'


def _always(relation: Callable[[Situation], Verdict | None]) -> Sampler:
    return lambda situation, _: relation(situation)


def _one_of(verdicts: Callable[[Situation], list[Verdict | None]]) -> Sampler:
    return lambda situation, rng: pick(verdicts(situation), rng)


def _on(situation: Situation, rng: Generator) -> Verdict:
    if rng.random() < RESTING_SHARE:
        return relations.resting(situation)
    return relations.supporting(situation)


def _ordinal(situation: Situation, rng: Generator) -> Verdict | None:
    row = relations.row_of(situation)
    if row is None:
        return None
    return relations.ordinal(row, pick(SIDES, rng), int(rng.integers(row.countable)))


def _colour(situation: Situation, rng: Generator) -> Verdict | None:
    if rng.random() < SHADE_SHARE:
        return pick(relations.shades(situation), rng)
    word = pick(list(HUES) if rng.random() < HUE_SHARE else _COMMON_COLOURS, rng)
    if rng.random() < COLOUR_ALONE_SHARE:
        return relations.coloured(situation, word)
    return relations.coloured_and_near(situation, word)


def _own_frame(situation: Situation, rng: Generator) -> Verdict | None:
    if not relations.has_own_frame(situation):
        return None
    return relations.own_frame(situation, pick(DIRECTIONS, rng))


def _facing(situation: Situation, rng: Generator) -> Verdict | None:
    yaw = relations.facing_yaw(situation)
    if yaw is None:
        return None
    verdict = relations.facing(situation, yaw, pick(SIDES, rng))
    return replace(verdict, phrasing=pick(["facing", "seen_beside"], rng))


def _agent(situation: Situation, rng: Generator) -> Verdict:
    draw = rng.random()
    for limit, relation in _AGENT_RELATIONS:
        if draw < limit:
            return relation(situation)
    return relations.from_agent(situation, pick(STRAIGHT_DIRECTIONS, rng))


def _nearest(situation: Situation, rng: Generator) -> Verdict:
    if rng.random() < NEAREST_SHARE:
        return relations.nearest(situation)
    return relations.remotest(situation)


KINDS = {
    "name": SentenceKind(_always(relations.name), 10),
    "near": SentenceKind(_always(relations.near), 11),
    "negation": SentenceKind(_always(relations.not_near), 3),
    "closest": SentenceKind(_always(relations.closest), 7),
    "farthest": SentenceKind(_always(relations.farthest), 7),
    "between": SentenceKind(_always(relations.between), 2.5),
    "on": SentenceKind(_on, 4),
    "under": SentenceKind(_always(relations.under), 2),
    "above": SentenceKind(_always(relations.above), 2),
    "corner": SentenceKind(_always(relations.corner), 1.5),
    "middle": SentenceKind(_always(relations.middle), 2),
    "ordinal": SentenceKind(_ordinal, 3.5),
    "size": SentenceKind(_one_of(relations.sizes), 2),
    "height": SentenceKind(_one_of(relations.heights), 2),
    "colour": SentenceKind(_colour, 3.5),
    "own_frame": SentenceKind(_own_frame, 9),
    "facing": SentenceKind(_facing, 5),
    "robot": SentenceKind(_agent, 7),
    "speaker": SentenceKind(_agent, 5),
    "nearest": SentenceKind(_nearest, 2.5),
}
