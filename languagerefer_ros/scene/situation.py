"""What a spatial relation is tested on, and what the test gives."""

from dataclasses import dataclass, field

import numpy as np

from languagerefer_ros.scene.boxes import XY
from languagerefer_ros.scene.directions import ALL_VIEWS
from languagerefer_ros.scene.geometry import Array, gaps
from languagerefer_ros.scene.objects import Pose2D


@dataclass(frozen=True)
class Situation:
    """The objects that a phrase such as "the chair by the window" is about, in the room's frame."""

    things: Array  # boxes of the class that is asked for: the chairs
    colors: Array  # of the things, from 0 to 255
    anchors: Array  # boxes of the landmark's class: the windows
    anchor_front: float  # yaw of the first landmark, NaN if it has no front
    second_anchors: Array  # boxes of the other landmark's class, for "between"
    room: Array  # boxes of all objects
    agent: Pose2D  # the robot or the speaker

    @property
    def clearance(self) -> Array:
        """Metres from each thing's surface to the nearest landmark's."""
        apart = gaps(self.things, self.anchors).clip(min=0)
        return np.linalg.norm(apart, axis=-1).min(axis=1)

    @property
    def from_anchor(self) -> Array:
        return self.things[:, XY] - self.anchors[0, XY]

    @property
    def from_agent(self) -> Array:
        return self.things[:, XY] - [self.agent.x, self.agent.y]

    @property
    def agent_distance(self) -> Array:
        return np.linalg.norm(self.from_agent, axis=1)


@dataclass(frozen=True)
class Verdict:
    """For each thing, whether a relation clearly fits or clearly fails. It may do neither."""

    phrasing: str  # the key under which the relation's wordings are listed
    fits: Array
    fails: Array
    strict: bool = False  # the others would not do even if those that fit were gone
    # Words for the wording's gaps: "s" is a side, "n" an ordinal and "w" an adjective.
    slots: dict[str, str] = field(default_factory=dict)
    views: tuple[int, ...] = ALL_VIEWS  # those in which it holds
