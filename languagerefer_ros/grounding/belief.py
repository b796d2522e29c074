"""From the model's scores in each room and view to one probability for each object."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from languagerefer_ros.grounding.answer import Viewpoint
from languagerefer_ros.grounding.calibration import Calibration
from languagerefer_ros.grounding.rooms import RoomInput
from languagerefer_ros.networks.probabilities import softmax
from languagerefer_ros.scene.directions import ALL_VIEWS, QUARTER_TURN
from languagerefer_ros.scene.geometry import Array, wrap
from languagerefer_ros.scene.objects import Pose2D, Scene, SceneObject

# A heading is a von Mises prior on the view. Where the sentence names a landmark, as in "facing
# the door", the speaker's and the robot's keep only these shares of their concentration.
SPEAKER_SHARE, ROBOT_SHARE = 0.6, 0.28
NO_LANDMARK_DISCOUNT = 0.9  # the share of the model's own view weights that is otherwise dropped
HEADING_LENGTH = (
    0.5  # metres; for things nearer than this, the robot's heading is its line of sight
)
LIKELY = 0.5  # the probability from which something is taken to be so
ODDS_CEILING = 1.02  # in place of 1 in p / (1 - p), so that a certain room's odds are 50 to 1
ODDS_POWER = 2  # sharpens the contest between rooms
OWN_ROOM_POWER = 3  # the higher, the nearer the own room must come to the surest to win
# The weight of a small scene read as one room, against the same scene read room by room.
WHOLE_SHARE_IN_A_ROOM, WHOLE_SHARE_OTHERWISE = 0.15, 0.7


@dataclass(frozen=True)
class RoomBelief:
    room: RoomInput
    objects: Array  # a probability for each; the remainder is "none of these"
    named: Array  # the chance that each is of the class asked for
    viewpoint: Viewpoint
    by_heading: bool  # whether somebody's heading, and not the words, settled the best object
    command: float  # the chance that the sentence is one

    @classmethod
    def of(
        cls,
        room: RoomInput,
        scene: Scene,
        logits: Array,
        view_weights: Array,
        roles: Array,
        command: float,
        calibration: Calibration,
    ) -> RoomBelief:
        """`logits` is views x objects, and `view_weights` the model's log weight of each view.

        `roles` is objects x 2: the chances of being of the class asked for, and a landmark.
        """
        yaws = room.frame.heading + np.array(ALL_VIEWS) * QUARTER_TURN
        named, landmark = roles.T
        # Without a landmark the model only guesses the view, so a known heading takes over.
        no_landmark = 1 - landmark.max() if scene.speaker or scene.robot else 0.0
        view_weights = view_weights / calibration.view_temperature
        view_weights *= 1 - NO_LANDMARK_DISCOUNT * no_landmark
        concentration = calibration.heading_concentration
        if scene.speaker:
            share = no_landmark + SPEAKER_SHARE * (1 - no_landmark)
            view_weights += concentration * share * np.cos(yaws - scene.speaker.yaw)
        elif scene.robot:
            things = [scene.objects[row] for row in room.rows[named > LIKELY]]
            sight = _line_of_sight(scene.robot, things)
            share = ROBOT_SHARE * (1 - no_landmark)
            view_weights += concentration * share * np.cos(yaws - scene.robot.yaw)
            view_weights += concentration * no_landmark * np.cos(yaws - sight)
        views = softmax(view_weights)
        # "None of these" scores zero.
        with_none = np.zeros((len(logits), logits.shape[1] + 1))
        with_none[:, :-1] = logits / calibration.temperature
        choices = softmax(with_none)[:, :-1]  # views x objects
        viewpoint = Viewpoint(tuple(map(wrap, yaws.tolist())), tuple(views.tolist()))
        objects = views @ choices
        by_heading = bool(no_landmark > LIKELY and np.ptp(choices[:, objects.argmax()]) > LIKELY)
        return cls(room, objects, named, viewpoint, by_heading, command)


def _line_of_sight(robot: Pose2D, things: Sequence[SceneObject]) -> float:
    """The yaw from the robot to the middle of `things`. If it is among them, its own heading."""
    x, y = HEADING_LENGTH * math.cos(robot.yaw), HEADING_LENGTH * math.sin(robot.yaw)
    if things:
        x += fmean(item.center[0] for item in things) - robot.x
        y += fmean(item.center[1] for item in things) - robot.y
    return math.atan2(y, x)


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
        similar = best.room.rows[best.named > LIKELY]
        return cls(objects, best.command, best.viewpoint, best.by_heading, similar)


def across_rooms(beliefs: Sequence[RoomBelief], first_is_own: bool, count: int) -> Array:
    """A probability for each of `count` objects. A room's weight is its odds of holding the target.

    The robot's own room takes most of the weight wherever it is about as sure as any other.
    """
    found = np.array([belief.objects.sum() for belief in beliefs]) + 1e-30
    odds = found / (ODDS_CEILING - found)
    shares = odds**ODDS_POWER
    shares /= shares.sum()
    if first_is_own:
        own_share = (found[0] / found.max()) ** OWN_ROOM_POWER
        shares *= 1 - own_share
        shares[0] += own_share
    probabilities = np.zeros(count)
    for belief, share in zip(beliefs, shares, strict=True):
        probabilities[belief.room.rows] += share * belief.objects
    return probabilities


def with_whole(divided: Array, whole: RoomBelief, in_a_room: bool) -> Array:
    """Mix in the undivided scene. It counts less if the robot is in one of the rooms."""
    share = WHOLE_SHARE_IN_A_ROOM if in_a_room else WHOLE_SHARE_OTHERWISE
    return share * whole.objects + (1 - share) * divided
