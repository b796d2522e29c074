"""From the model's scores in each room and view to one probability an object."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, softmax

from languagerefer_ros.grounding.answer import Viewpoint
from languagerefer_ros.grounding.rooms import Building, Room
from languagerefer_ros.scene.geometry import Array, wrap
from languagerefer_ros.scene.objects import Scene

# How firmly a heading suggests the view. Words such as "facing the door" outweigh either.
SPEAKER_PULL, ROBOT_PULL = 1.5, 0.7
TEMPERATURE = 1.5  # fitted on `dev`, so that a confidence is the chance of being right


@dataclass(frozen=True)
class RoomBelief:
    room: Room
    objects: Array  # what their sum leaves is "none of these"
    named: Array  # the chance that each is of the class asked for
    viewpoint: Viewpoint
    by_heading: bool  # whether somebody's heading, and not the words, settled the best object

    @classmethod
    def of(
        cls, room: Room, scene: Scene, logits: Array, view_weights: Array, named: Array
    ) -> RoomBelief:
        """`logits` is views x objects, and `view_weights` the model's log weight of each view."""
        yaws = room.frame.heading + np.arange(4) * math.pi / 2
        agent, pull = (scene.speaker, SPEAKER_PULL) if scene.speaker else (scene.robot, ROBOT_PULL)
        views = softmax(view_weights + (pull * np.cos(yaws - agent.yaw) if agent else 0))
        choices = softmax(np.pad(logits / TEMPERATURE, ((0, 0), (0, 1))), axis=1)
        viewpoint = Viewpoint(tuple(wrap(yaw) for yaw in yaws), tuple(views.tolist()))
        objects, unaided = views @ choices[:, :-1], softmax(view_weights) @ choices[:, :-1]
        by_heading = bool(objects.max() > unaided[objects.argmax()] + 0.1)
        return cls(room, objects, expit(named), viewpoint, by_heading)


def combined(
    beliefs: Sequence[RoomBelief], building: Building, own: int | None, count: int
) -> Array:
    """A probability for each of the scene's `count` objects. The whole's belief comes last."""
    divided = _across_rooms(beliefs[: len(building.rooms)], own, count)
    if building.whole is None:
        return divided
    # With the robot in one of the rooms, that room is what a person most likely speaks of.
    share = 0.7 if own is None else 0.15
    return share * beliefs[-1].objects + (1 - share) * divided


def _across_rooms(beliefs: Sequence[RoomBelief], own: int | None, count: int) -> Array:
    """Rooms compete by how sure each is to hold the thing meant.

    The robot's `own` room wins wherever it is about as sure as any.
    """
    found = np.array([belief.objects.sum() for belief in beliefs]) + 1e-30
    shares = (found / (1.02 - found)) ** 2
    shares /= shares.sum()
    if own is not None:
        at_home = (found[own] / found.max()) ** 3
        shares *= 1 - at_home
        shares[own] += at_home
    probabilities = np.zeros(count)
    for belief, share in zip(beliefs, shares, strict=True):
        probabilities[belief.room.rows] += share * belief.objects
    return probabilities
