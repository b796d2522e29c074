"""From the model's scores in each room and view to one probability an object."""

from __future__ import annotations

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from languagerefer_ros.grounding.answer import Viewpoint
from languagerefer_ros.grounding.rooms import Room
from languagerefer_ros.scene.geometry import Array, wrap
from languagerefer_ros.scene.objects import Pose2D, Scene, SceneObject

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
        roles: Array,
        command: float,
    ) -> RoomBelief:
        """`logits` is views x objects, and `view_weights` the model's log weight of each view.

        `roles` is objects x 2: the chances of being of the class asked for, and a landmark.
        """
        yaws, (named, landmark) = room.frame.heading + np.arange(4) * math.pi / 2, roles.T
        # Without a landmark the model only guesses the view, and whoever is present knows better.
        free = 1 - landmark.max() if scene.speaker or scene.robot else 0.0
        view_weights = view_weights * (1 - 0.9 * free)
        if scene.speaker:
            view_weights += (SPEAKER_PULL + free) * np.cos(yaws - scene.speaker.yaw)
        elif scene.robot:
            things = [scene.objects[row] for row in room.rows[named > 0.5]]
            sight = _line_of_sight(scene.robot, things)
            view_weights += ROBOT_PULL * (1 - free) * np.cos(yaws - scene.robot.yaw)
            view_weights += (SPEAKER_PULL + 1) * free * np.cos(yaws - sight)
        views = softmax(view_weights)
        choices = softmax(np.pad(logits / TEMPERATURE, ((0, 0), (0, 1))), axis=1)[:, :-1]
        viewpoint = Viewpoint(tuple(wrap(yaw) for yaw in yaws), tuple(views.tolist()))
        objects = views @ choices
        by_heading = bool(free > 0.5 and np.ptp(choices[:, objects.argmax()]) > 0.5)
        return cls(room, objects, named, viewpoint, by_heading, command)


def _line_of_sight(robot: Pose2D, things: Sequence[SceneObject]) -> float:
    """The way that the robot would face to look at them. Among them, that is its own heading."""
    offsets = [complex(item.center[0] - robot.x, item.center[1] - robot.y) for item in things]
    return cmath.phase(sum(offsets) / max(len(offsets), 1) + cmath.rect(0.5, robot.yaw))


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
        likeliest = objects.argmax()
        holding = [belief for belief in rooms if likeliest in belief.room.rows] or rooms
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
