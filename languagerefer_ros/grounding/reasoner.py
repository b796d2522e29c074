"""Our reference model at work: a sentence, read in the rooms that it may be about."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch
from scipy.special import expit

from languagerefer_ros.grounding import graphs
from languagerefer_ros.grounding.belief import Belief, RoomBelief, across_rooms, with_whole
from languagerefer_ros.grounding.inputs import Layout, Sentences, collate
from languagerefer_ros.grounding.rooms import Building, Room
from languagerefer_ros.grounding.text import TextEncoder
from languagerefer_ros.scene.objects import Scene

ROOMS_AT_ONCE = 4
SURELY_HERE = 0.97  # that the robot's own room holds it, past which no other could win


class Reasoner:
    def __init__(self, encoder: TextEncoder, weights: str = "") -> None:
        self._encoder = encoder
        self._score, self._read = graphs.scorer(weights, encoder.device), graphs.reader(encoder)
        self._building: Building | None = None  # the last scene's; it changes no answer

    @property
    def engine(self) -> str:
        return "torch" if isinstance(self._score, torch.nn.Module) else "ONNX Runtime"

    def believe(self, scene: Scene, text: str) -> Belief:
        building, sentence = self._building_of(scene), self._sentence(text)
        own = building.room_at(scene.robot or scene.speaker)
        home = [] if own is None else [building.rooms[own]]

        def read(rooms: Sequence[Room]) -> list[RoomBelief]:
            layouts = [
                room.with_agents(scene.robot, scene.speaker)
                if room in (*home, building.whole)
                else room.layout
                for room in rooms
            ]
            return self._beliefs(sentence, building, scene, rooms, layouts)

        beliefs = read(home)
        if not (beliefs and beliefs[0].objects.sum() > SURELY_HERE):
            beliefs += read([r for r in building.rooms_for(sentence.words[0]) if r not in home])
        probabilities = across_rooms(beliefs, bool(home), len(scene.objects))
        if building.whole:
            beliefs += read([building.whole])
            probabilities = with_whole(probabilities, beliefs[-1], bool(home))
        return Belief.of(probabilities, beliefs)

    def _building_of(self, scene: Scene) -> Building:
        building = self._building
        if building is None or not building.is_of(scene):
            building = self._building = Building(scene, self._encoder)
        return building

    def _sentence(self, text: str) -> Sentences:
        tokens = self._encoder.padded(self._encoder.tokenize([text]))
        (features,) = self._read(self._encoder.embeddings[tokens])
        return Sentences(features, self._encoder.words(tokens), tokens != 0)

    def _beliefs(
        self,
        sentence: Sentences,
        building: Building,
        scene: Scene,
        rooms: Sequence[Room],
        layouts: Sequence[Layout],
    ) -> list[RoomBelief]:
        beliefs = {}
        by_size = np.argsort([len(layout.kinds) for layout in layouts], kind="stable")
        for first in range(0, len(layouts), ROOMS_AT_ONCE):
            batch = by_size[first : first + ROOMS_AT_ONCE]
            inputs = collate([layouts[index] for index in batch], building.vocabulary)
            scores = self._score(sentence.features, sentence.words, *inputs)
            logits, views, roles, command = (part.double().cpu().numpy() for part in scores)
            for k, index in enumerate(batch):
                count, turns = len(rooms[index].rows), slice(4 * k, 4 * k + 4)
                beliefs[index] = RoomBelief.of(
                    rooms[index],
                    scene,
                    logits[turns, :count],
                    views[turns],
                    expit(roles[k, :count]),
                    float(expit(command[k])),
                )
        return [beliefs[index] for index in range(len(layouts))]
