"""A scene cut into rooms and put in the model's terms: all that depends on the objects alone."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from torch import Tensor

from languagerefer_ros.grounding.inputs import OBJECT, ROBOT, SPEAKER, TOP_LABELS, Layout
from languagerefer_ros.grounding.text import TextEncoder
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.neighbourhoods import could_be_one_room, neighbourhoods
from languagerefer_ros.scene.objects import Pose2D, Scene, SceneObject
from languagerefer_ros.scene.room import RoomFrame, footprint
from languagerefer_ros.scene.walls import Walls, is_in_wall

AGENT_REACH = 6.0  # metres outside a room, past which an agent is drawn in to that distance
LEAST_ROOMS, NEARLY_AS_MANY = 8, 0.25  # rooms always read, and words by which others may fall short


@dataclass(frozen=True, eq=False)
class Room:
    rows: Array  # of the scene's objects
    frame: RoomFrame
    layout: Layout

    def with_agents(self, robot: Pose2D | None, speaker: Pose2D | None) -> Layout:
        layout = self.layout
        for kind, pose in ((ROBOT, robot), (SPEAKER, speaker)):
            if pose:
                place = self.frame.points(np.array([pose.x, pose.y, 0.0]))[:2]
                # The model never met anyone so far off. The direction is what counts.
                x, y = place / max(1.0, *(np.abs(place) / (layout.room_size / 2 + AGENT_REACH)))
                layout = layout.with_agent(kind, x, y, pose.yaw - self.frame.heading)
        return layout


class Building:
    def __init__(self, scene: Scene, encoder: TextEncoder) -> None:
        self._scene = scene
        guesses = [_likeliest(item) for item in scene.objects]
        names = sorted({name for guess in guesses for name, _ in guess})
        number = {name: index for index, name in enumerate(names)}
        labels = np.array([[number[name] for name, _ in guess] for guess in guesses])
        weights = np.array([[weight for _, weight in guess] for guess in guesses])
        self.vocabulary: Tensor = encoder.label_vectors(names)
        self.rooms = [
            _room(scene, rows, labels[rows], weights[rows])
            for rows in neighbourhoods(scene.objects, scene.map)
        ]
        self._holds = np.zeros((len(self.rooms), len(names)))  # how surely each room has each label
        for holds, room in zip(self._holds, self.rooms, strict=True):
            np.maximum.at(holds, room.layout.labels, np.sqrt(room.layout.weights))
        self._places = np.array([item.center[:2] for item in scene.objects])
        # What parts a small scene may be a closet or a screen, so it is also read as one room.
        undivided = len(self.rooms) > 1 and could_be_one_room(self._places)
        self.whole = _room(scene, np.arange(len(labels)), labels, weights) if undivided else None
        self._walls = (
            Walls(scene.objects, scene.map and scene.map.around(self._places, 4.0))
            if len(self.rooms) > 1
            else None
        )

    def is_of(self, scene: Scene) -> bool:
        mine = self._scene
        same = mine.map is scene.map and mine.floor_z == scene.floor_z
        return (
            same
            and len(mine.objects) == len(scene.objects)
            and all(map(operator.is_, mine.objects, scene.objects))
        )

    def rooms_for(self, words: Tensor) -> list[Room]:
        """The rooms that hold the most of what these words (tokens, width) name."""
        if len(self.rooms) <= LEAST_ROOMS:
            return self.rooms
        matches = (self.vocabulary @ words.T).amax(1).clamp(min=0).square().cpu().numpy()
        named = np.array([(holds[:, None] * matches).max(axis=0).sum() for holds in self._holds])
        least = min(np.sort(named)[-LEAST_ROOMS], named.max() - NEARLY_AS_MANY)
        return [self.rooms[index] for index in np.flatnonzero(named >= least)]

    def room_at(self, pose: Pose2D | None) -> int | None:
        """The room whose objects are nearest without a wall between. A lone room is always it."""
        if self._walls is None or pose is None:
            return None if self._walls else 0
        here = np.array([pose.x, pose.y])
        distances = np.hypot(*(self._places - here).T)
        near = [row for row in distances.argsort()[:40] if not is_in_wall(self._scene.objects[row])]
        seen = np.zeros(len(distances), bool)
        seen[near] = ~self._walls.between(np.tile(here, (len(near), 1)), self._places[near])
        pull = seen * (distances < AGENT_REACH) / (distances + 0.5) ** 2
        pulls = [pull[room.rows].sum() for room in self.rooms]
        return int(np.argmax(pulls)) if max(pulls) > 0 else None


def _likeliest(item: SceneObject) -> list[tuple[str, float]]:
    ranked = sorted(item.names.items(), key=lambda guess: -guess[1])
    return (ranked + [(ranked[0][0], 0.0)] * TOP_LABELS)[:TOP_LABELS]


def _room(scene: Scene, rows: Array, labels: Array, weights: Array) -> Room:
    objects: Sequence[SceneObject] = [scene.objects[row] for row in rows]
    frame = RoomFrame.of(objects, scene.floor_z)
    boxes = frame.boxes(objects)
    colors = np.array([item.color or (math.nan,) * 3 for item in objects])
    fronts = np.array([item.front_yaw for item in objects], float) - frame.heading
    kinds = np.full(len(rows), OBJECT)
    return Room(
        rows, frame, Layout(boxes, colors, fronts, labels, weights, kinds, footprint(boxes)[1])
    )
