"""Which object a sentence means."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import torch

from languagerefer_ros.errors import InputError
from languagerefer_ros.grounding import replies
from languagerefer_ros.grounding.answer import Answer, Candidate, Status
from languagerefer_ros.grounding.belief import RoomBelief, combined
from languagerefer_ros.grounding.inputs import Sentences, collate
from languagerefer_ros.grounding.network import ReferenceModel
from languagerefer_ros.grounding.rooms import Building
from languagerefer_ros.grounding.text import TextEncoder
from languagerefer_ros.models import choose_device, explaining_memory_errors, load_network
from languagerefer_ros.parameters import GrounderParameters, from_values
from languagerefer_ros.scene.objects import Scene

MAX_CANDIDATES = 20
ROOMS_AT_ONCE = 4
SYNONYM = 0.55  # the cosine from which two names may be one thing's


class Grounder:
    def __init__(self, encoder: TextEncoder, model: ReferenceModel, threshold: float) -> None:
        self.encoder, self.model, self.threshold = encoder, model, threshold
        self.device = encoder.words.device
        self._building: Building | None = None  # the last scene's; it changes no answer

    @classmethod
    def load(
        cls,
        device: str = "auto",
        *,
        weights: str | Path | None = None,
        distilbert: str | Path | None = None,
        threshold: float = GrounderParameters.threshold,
    ) -> Grounder:
        """`weights` and `distilbert` are folders. Below `threshold`, an answer is a question."""
        folders = {"weights": str(weights or ""), "distilbert": str(distilbert or "")}
        values = {"device": str(device), "threshold": threshold, **folders}
        return cls.configured(from_values(GrounderParameters, values))

    @classmethod
    def configured(cls, parameters: GrounderParameters) -> Grounder:
        device = choose_device(parameters.device)
        model = load_network(ReferenceModel, "reference", parameters.weights)
        with explaining_memory_errors():
            encoder = TextEncoder(parameters.distilbert)
            return cls(encoder.to(device), model.to(device), parameters.threshold)

    def ground(self, scene: Scene, text: str) -> Answer:
        try:
            tokens = self.encoder.command_tokens(text)
        except InputError as error:
            return Answer(Status.INVALID, str(error))
        if not any(item.label for item in scene.objects):
            return Answer(
                Status.NO_SCENE, replies.UNLABELLED if scene.objects else replies.NO_SCENE
            )
        with torch.inference_mode(), explaining_memory_errors():
            building = self._building_of(scene)
            own = building.room_at(scene.robot or scene.speaker)
            beliefs, command = self._beliefs(building, own, scene, self.encoder.read(tokens))
        probabilities = combined(beliefs, building, own, len(scene.objects)) * command
        order = np.argsort(-probabilities, kind="stable")[:MAX_CANDIDATES]
        order = order[probabilities[order] >= probabilities[order[0]] / 50]
        candidates = tuple(Candidate(scene.objects[i], float(probabilities[i])) for i in order)
        room = max((b for b in beliefs if order[0] in b.room.rows), key=lambda b: b.objects.sum())

        if command < 0.5:
            status, message = Status.NOT_A_COMMAND, replies.NOT_A_COMMAND
        elif candidates[0].probability >= self.threshold:
            status = Status.GROUNDED
            message = replies.grounded(candidates[0].object, scene, room.by_heading)
        elif probabilities.sum() >= command / 2:
            status, message = Status.AMBIGUOUS, replies.ambiguous(candidates)
        else:
            similar = [scene.objects[row] for row in room.room.rows[room.named > 0.5]]
            status = Status.NOT_FOUND
            message = replies.not_found(self._unseen(text, scene), similar)
        return Answer(status, message, candidates, room.viewpoint)

    def _unseen(self, text: str, scene: Scene) -> list[str]:
        """The things that the sentence names and that no label resembles."""
        phrases = replies.things_named(text)
        labels = sorted(
            {n for o in scene.objects for n, p in o.names.items() if p > 0.15 or n == o.name}
        )
        said, seen = self.encoder.label_vectors(phrases + labels).split([len(phrases), len(labels)])
        likeness = torch.einsum("pkd,lkd->plk", said, seen).flatten(1).amax(1).tolist()
        return [p for p, cosine in zip(phrases, likeness, strict=True) if cosine < SYNONYM]

    def _building_of(self, scene: Scene) -> Building:
        building = self._building
        if building is None or not building.is_of(scene):
            building = self._building = Building(scene, self.encoder)
        return building

    def _beliefs(
        self, building: Building, own: int | None, scene: Scene, sentence: Sentences
    ) -> tuple[list[RoomBelief], float]:
        """What the model makes of each room, and the chance that the sentence is a command."""
        readings = [*building.rooms, building.whole] if building.whole else building.rooms
        layouts = [
            room.with_agents(scene.robot, scene.speaker)
            if index == own or room is building.whole
            else room.layout
            for index, room in enumerate(readings)
        ]
        beliefs = {}
        by_size = sorted(range(len(layouts)), key=lambda index: len(layouts[index].kinds))
        for first in range(0, len(layouts), ROOMS_AT_ONCE):
            batch = by_size[first : first + ROOMS_AT_ONCE]
            rows = torch.arange(4 * len(batch), device=self.device)
            sentences = Sentences(*(part.expand(len(batch), *part.shape[1:]) for part in sentence))
            rooms = collate([layouts[index] for index in batch], building.vocabulary)
            scores = self.model(sentences, rooms, rows // 4, rows % 4)
            logits, views, named = (
                part.double().cpu().numpy()
                for part in (scores.objects, scores.view_weight(), scores.named)
            )
            for k, index in enumerate(batch):
                room, turns = readings[index], slice(4 * k, 4 * k + 4)
                count = len(room.rows)
                beliefs[index] = RoomBelief.of(
                    room, scene, logits[turns, :count], views[turns], named[k, :count]
                )
        return [beliefs[index] for index in sorted(beliefs)], float(scores.command[0].sigmoid())
