"""Which object a sentence means."""

from __future__ import annotations

from pathlib import Path
from typing import Protocol

import numpy as np

from languagerefer_ros.errors import InputError
from languagerefer_ros.grounding import replies
from languagerefer_ros.grounding.answer import Answer, Candidate, Status
from languagerefer_ros.grounding.belief import Belief
from languagerefer_ros.grounding.reasoner import Reasoner
from languagerefer_ros.grounding.text import TextEncoder
from languagerefer_ros.language.prohibitions import forbids
from languagerefer_ros.networks.weights import choose_device, explaining_memory_errors
from languagerefer_ros.parameters import GrounderParameters, from_values
from languagerefer_ros.scene.objects import Scene

MAX_CANDIDATES = 20
FORBIDDEN = 0.01  # the chance that a sentence that seems to forbid a place is an order to go there
SYNONYM = 0.55  # the cosine from which two names may be one thing's


class Model(Protocol):
    @property
    def engine(self) -> str: ...

    def prepare(self, scene: Scene) -> object: ...

    def believe(self, scene: Scene, text: str) -> Belief: ...


class Grounder:
    def __init__(self, encoder: TextEncoder, model: Model, threshold: float) -> None:
        self.encoder, self.model, self.threshold = encoder, model, threshold
        self.device = encoder.device

    @classmethod
    def load(
        cls,
        device: str = "auto",
        *,
        weights: str | Path | None = None,
        distilbert: str | Path | None = None,
        model: str | Path | None = None,
        threshold: float = GrounderParameters.threshold,
    ) -> Grounder:
        """`weights`, `distilbert` and `model` (the paper's, as `train paper` left it) are folders.

        Below `threshold`, an answer is a question.
        """
        folders = {"weights": weights, "distilbert": distilbert, "model": model}
        values = {name: str(folder or "") for name, folder in folders.items()}
        return cls.configured(
            from_values(
                GrounderParameters, {"device": str(device), "threshold": threshold, **values}
            )
        )

    @classmethod
    def configured(cls, parameters: GrounderParameters) -> Grounder:
        with explaining_memory_errors():
            encoder = TextEncoder(parameters.distilbert, choose_device(parameters.device))
            if not parameters.model:
                return cls(encoder, Reasoner(encoder, parameters.weights), parameters.threshold)
            from languagerefer_ros.grounding.paper import PaperModel  # transformers takes seconds

            paper = PaperModel.load(parameters.model, encoder.device)
            return cls(encoder, paper, parameters.threshold)

    def prepare(self, scene: Scene) -> None:
        """Do now what depends on the objects and the map alone, so the next sentence need not."""
        if any(item.label for item in scene.objects):
            self.model.prepare(scene)

    def ground(self, scene: Scene, text: str) -> Answer:
        try:
            text = self.encoder.checked(text)
        except InputError as error:
            return Answer(Status.INVALID, str(error))
        if not any(item.label for item in scene.objects):
            return Answer(
                Status.NO_SCENE, replies.UNLABELLED if scene.objects else replies.NO_SCENE
            )
        with explaining_memory_errors():
            belief = self.model.believe(scene, text)
        command = belief.command * (FORBIDDEN if forbids(text) else 1.0)
        probabilities = belief.objects * command
        order = np.argsort(-probabilities, kind="stable")[:MAX_CANDIDATES]
        order = order[probabilities[order] >= probabilities[order[0]] / 200]
        candidates = tuple(Candidate(scene.objects[i], float(probabilities[i])) for i in order)
        similar = tuple(scene.objects[row] for row in belief.similar)

        if command < 0.5:
            status, message = Status.NOT_A_COMMAND, replies.NOT_A_COMMAND
        elif candidates[0].probability >= self.threshold:
            status = Status.GROUNDED
            message = replies.grounded(candidates[0].object, scene, belief.by_heading)
        elif belief.objects.sum() >= 0.5:
            status, message = Status.AMBIGUOUS, replies.ambiguous(candidates)
        else:
            status = Status.NOT_FOUND
            message = replies.not_found(self._unseen(text, scene), similar)
        return Answer(status, message, candidates, belief.viewpoint, similar)

    def _unseen(self, text: str, scene: Scene) -> list[str]:
        """The things that the sentence names and that no label resembles."""
        phrases = replies.things_named(text)
        labels = {n for o in scene.objects for n, p in o.names.items() if p > 0.15 or n == o.name}
        likeness = self.encoder.likeness(phrases, sorted(labels)).max(axis=1)
        return [p for p, cosine in zip(phrases, likeness, strict=True) if cosine < SYNONYM]
