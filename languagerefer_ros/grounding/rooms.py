"""A scene's rooms as the model's inputs. No sentence changes them, so they are kept."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from languagerefer_ros.grounding.doubles import without_doubles
from languagerefer_ros.grounding.inputs import OBJECT, ROBOT, SPEAKER, TOP_LABELS, Layout
from languagerefer_ros.grounding.text import TextEncoder
from languagerefer_ros.rooms.division import could_be_one_room, find_rooms
from languagerefer_ros.rooms.walls import is_in_wall
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import Pose2D, Scene, SceneObject
from languagerefer_ros.scene.room_frame import RoomFrame, footprint

AGENT_REACH = 6.0  # metres outside a room, past which an agent is drawn in to that distance
LEAST_ROOMS = 8  # that are read, if the scene has so many
NEARLY_AS_MANY = 0.25  # a room that matches within this many words of the best is also read
NEAREST_OBJECTS = 40  # that vote on which room a pose is in
VOTE_SOFTENING = 0.5  # metres added to a voter's distance, so that one very near does not decide


@dataclass(frozen=True, eq=False)
class RoomInput:
    rows: Array  # of the scene's objects
    frame: RoomFrame
    layout: Layout

    def with_agents(self, robot: Pose2D | None, speaker: Pose2D | None) -> Layout:
        layout = self.layout
        for kind, pose in ((ROBOT, robot), (SPEAKER, speaker)):
            if pose:
                place = self.frame.points(np.array([pose.x, pose.y, 0.0]))[:2]
                # Training had no agent far outside the room, so only its direction is kept.
                x, y = place / max(1.0, *(np.abs(place) / (layout.room_size / 2 + AGENT_REACH)))
                layout = layout.with_agent(kind, x, y, pose.yaw - self.frame.heading)
        return layout


class Building:
    def __init__(self, scene: Scene, encoder: TextEncoder) -> None:
        self._scene = scene
        names = sorted({name for item in scene.objects for name in item.names})
        self._numbers = {name: index for index, name in enumerate(names)}
        self.vocabulary = encoder.label_vectors(names)
        self._places = np.array([item.center[:2] for item in scene.objects])
        division = find_rooms(scene)
        self._walls, self._members = division.walls, division.members
        self._rooms: dict[int, RoomInput] = {}  # most sentences need only the robot's own
        # A small scene may be divided by a mere closet or screen, so it is also read as one room.
        undivided = len(self._members) > 1 and could_be_one_room(self._places)
        self.whole = self._room_of(np.arange(len(self._places))) if undivided else None

    def includes(self, scene: Scene) -> bool:
        """Whether `scene` has some of these very objects, and no others."""
        return set(map(id, scene.objects)) < set(map(id, self._scene.objects))

    def is_of(self, scene: Scene) -> bool:
        """Whether `scene` has the very objects, map and floor that this was made from."""
        mine = self._scene
        same = mine.map is scene.map and mine.floor_z == scene.floor_z
        return (
            same
            and len(mine.objects) == len(scene.objects)
            and all(map(operator.is_, mine.objects, scene.objects))
        )

    def room(self, number: int) -> RoomInput:
        if number not in self._rooms:
            self._rooms[number] = self._room_of(self._members[number])
        return self._rooms[number]

    def rooms_for(self, words: Array) -> list[RoomInput]:
        """The rooms whose labels match most of these word embeddings (tokens, width)."""
        if len(self._members) <= LEAST_ROOMS:
            return [self.room(number) for number in range(len(self._members))]
        matches = (self.vocabulary @ words.T).max(axis=1).clip(min=0) ** 2  # labels x tokens
        named = np.array([(holds[:, None] * matches).max(axis=0).sum() for holds in self._holds])
        least = min(np.sort(named)[-LEAST_ROOMS], named.max() - NEARLY_AS_MANY)
        return [self.room(number) for number in np.flatnonzero(named >= least).tolist()]

    @cached_property
    def _holds(self) -> Array:
        """Rooms x labels: how surely each room has each label."""
        labels, weights = self._guesses(self._scene.objects)
        holds = np.zeros((len(self._members), len(self._numbers)))
        for of_room, rows in zip(holds, self._members, strict=True):
            np.maximum.at(of_room, labels[rows], np.sqrt(weights[rows]))
        return holds

    def _guesses(self, objects: Sequence[SceneObject]) -> tuple[Array, Array]:
        """Each one's likeliest labels by number, and their weights: objects x TOP_LABELS."""
        guesses = [guess for item in objects for guess in _likeliest(item)]
        labels = np.array([self._numbers[name] for name, _ in guesses])
        weights = np.array([weight for _, weight in guesses])
        return labels.reshape(-1, TOP_LABELS), weights.reshape(-1, TOP_LABELS)

    def room_at(self, pose: Pose2D | None) -> int | None:
        """The room that a pose is in: objects in sight vote, by inverse square distance."""
        if len(self._members) == 1:
            return 0
        if pose is None:
            return None
        here = np.array([pose.x, pose.y])
        distances = np.hypot(*(self._places - here).T)
        nearest = distances.argsort()[:NEAREST_OBJECTS]
        near = [row for row in nearest if not is_in_wall(self._scene.objects[row])]
        seen = np.zeros(len(distances), bool)
        seen[near] = ~self._walls.between(np.tile(here, (len(near), 1)), self._places[near])
        votes = np.where(seen & (distances < AGENT_REACH), 1 / (distances + VOTE_SOFTENING) ** 2, 0)
        totals = [votes[rows].sum() for rows in self._members]
        return int(np.argmax(totals)) if max(totals) > 0 else None

    def _room_of(self, rows: Array) -> RoomInput:
        objects = [self._scene.objects[row] for row in rows]
        frame = RoomFrame.of(objects, self._scene.floor_z)
        boxes, (labels, weights) = frame.boxes(objects), self._guesses(objects)
        layout = Layout(
            boxes,
            np.array([item.color or (math.nan,) * 3 for item in objects]),
            np.array([item.front_yaw for item in objects], float) - frame.heading,
            labels,
            weights,
            np.full(len(rows), OBJECT),
            footprint(boxes)[1],
        )
        kept, layout = without_doubles(layout)
        return RoomInput(rows[kept], frame, layout)


def _likeliest(item: SceneObject) -> list[tuple[str, float]]:
    """TOP_LABELS names with their probabilities, padded with the first at zero."""
    ranked = sorted(item.names.items(), key=operator.itemgetter(1), reverse=True)
    return (ranked + [(ranked[0][0], 0.0)] * TOP_LABELS)[:TOP_LABELS]
