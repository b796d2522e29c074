"""From the model's scores in each room and view to one probability an object."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from languagerefer_ros.grounding.answer import Viewpoint
from languagerefer_ros.grounding.rooms import Room
from languagerefer_ros.scene.geometry import Array, wrap
from languagerefer_ros.scene.objects import Scene

# How firmly a heading suggests the view. Words such as "facing the door" outweigh either.
SPEAKER_PULL, ROBOT_PULL = 1.5, 0.7
TEMPERATURE = 1.25  # fitted on `dev`, so that a confidence is the chance of being right


@dataclass(frozen=True)
class RoomBelief:
    room: Room
    objects: Array  # what their sum leaves is "none of these"
    named: Array  # the chance that each is of the class asked for
    viewpoint: Viewpoint
    by_heading: bool  # whether somebody's heading, and not the words, settled the best object
    command: float

    @classmethod
    def of(
        cls,
        room: Room,
        scene: Scene,
        logits: Array,
        view_weights: Array,
        named: Array,
        command: float,
    ) -> RoomBelief:
        """`logits` is views x objects, and `view_weights` the model's log weight of each view."""
        yaws = room.frame.heading + np.arange(4) * math.pi / 2
        agent, pull = (scene.speaker, SPEAKER_PULL) if scene.speaker else (scene.robot, ROBOT_PULL)
        views = softmax(view_weights + (pull * np.cos(yaws - agent.yaw) if agent else 0))
        choices = softmax(np.pad(logits / TEMPERATURE, ((0, 0), (0, 1))), axis=1)
        viewpoint = Viewpoint(tuple(wrap(yaw) for yaw in yaws), tuple(views.tolist()))
        objects, unaided = views @ choices[:, :-1], softmax(view_weights) @ choices[:, :-1]
        by_heading = bool(objects.max() > unaided[objects.argmax()] + 0.1)
        return cls(room, objects, named, viewpoint, by_heading, command)


@dataclass(frozen=True)
class Belief:
    """What a model makes of a sentence in a whole scene."""

    objects: Array  # a probability for each, if the sentence is a command
    command: float  # the chance that it is
    viewpoint: Viewpoint
    by_heading: bool
    similar: Array  # the rows of the likeliest room that are of the class asked for

    @classmethod
    def of(cls, objects: Array, rooms: Sequence[RoomBelief]) -> Belief:
        holding = [belief for belief in rooms if objects.argmax() in belief.room.rows] or rooms
        best = max(holding, key=lambda belief: belief.objects.sum())
        similar = best.room.rows[best.named > 0.5]
        return cls(objects, best.command, best.viewpoint, best.by_heading, similar)


def across_rooms(beliefs: Sequence[RoomBelief], first_is_own: bool, count: int) -> Array:
    """A probability for each of `count` objects. Rooms compete by how sure each is to hold it.

    The robot's own room wins wherever it is about as sure as any.
    """
    found = np.array([belief.objects.sum() for belief in beliefs]) + 1e-30
    shares = (found / (1.02 - found)) ** 2
    shares /= shares.sum()
    if first_is_own:
        at_home = (found[0] / found.max()) ** 3
        shares *= 1 - at_home
        shares[0] += at_home
    probabilities = np.zeros(count)
    for belief, share in zip(beliefs, shares, strict=True):
        probabilities[belief.room.rows] += share * belief.objects
    return probabilities


def with_whole(divided: Array, whole: RoomBelief, in_a_room: bool) -> Array:
    """With the robot in one of the rooms, that room is what a person most likely speaks of."""
    share = 0.15 if in_a_room else 0.7
    return share * whole.objects + (1 - share) * divided
