"""Which object a sentence means."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Protocol

import numpy as np

from languagerefer_ros.errors import InputError
from languagerefer_ros.grounding import replies
from languagerefer_ros.grounding.answer import Answer, Candidate, Status
from languagerefer_ros.grounding.belief import Belief
from languagerefer_ros.grounding.locator import Locator
from languagerefer_ros.grounding.reader import SentenceReader
from languagerefer_ros.grounding.reasoner import Reasoner
from languagerefer_ros.grounding.sentences import SentenceEncoder
from languagerefer_ros.grounding.text import TextEncoder
from languagerefer_ros.language.intent import (
    AtObject,
    Cannot,
    Go,
    Intent,
    Mention,
    Obstacle,
    Reply,
    ReplyKind,
)
from languagerefer_ros.language.spelling import respelled
from languagerefer_ros.networks.weights import choose_device, explaining_memory_errors
from languagerefer_ros.parameters import GrounderParameters, from_values
from languagerefer_ros.scene.objects import Scene

MAX_CANDIDATES = 20
LEAST_CANDIDATE = 0.005  # of the best one's probability
STRAY_ORDER = 0.01  # the chance that what was read as something else is an order after all
SHORT_ORDER = 8  # words
POSSIBLE_LABEL = 0.15  # the probability from which an object may have a label
SYNONYM = 0.55  # the cosine from which two names may be one thing's


class Model(Protocol):
    @property
    def engine(self) -> str: ...

    def prepare(self, scene: Scene) -> object: ...

    def believe(self, scene: Scene, text: str) -> Belief: ...


class Grounder:
    def __init__(
        self, reader: SentenceReader, model: Model, threshold: float, weights: str = ""
    ) -> None:
        self.reader, self.model, self.threshold = reader, model, threshold
        self.weights = weights  # the user's folder, if any
        self.encoder = reader.encoder.text
        self.device = self.encoder.device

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
            device = choose_device(parameters.device)
            text = TextEncoder(parameters.distilbert, device, parameters.weights)
            encoder = SentenceEncoder(text)
            reader = SentenceReader(encoder, parameters.weights)
            model: Model
            if parameters.model:
                from languagerefer_ros.grounding.paper import PaperModel  # a slow import

                model = PaperModel.load(parameters.model, text.device)
            else:
                model = Reasoner(encoder, parameters.weights)
            return cls(reader, model, parameters.threshold, parameters.weights)

    def prepare(self, scene: Scene) -> None:
        """Do now what depends on the objects and the map alone, so the next sentence need not."""
        if any(item.label for item in scene.objects):
            self.model.prepare(scene)

    def read(self, text: str, *, is_question: bool = False) -> Intent:
        """What the sentence asks for. Raises `InputError` if it is empty or too long."""
        with explaining_memory_errors():
            return self.reader.read(self.encoder.checked(text), is_question)

    def ground(self, scene: Scene, text: str) -> Answer:
        """The one object that a command or a bare description picks out."""
        try:
            intent = self.read(text)
        except InputError as error:
            return Answer(Status.INVALID, str(error))
        whole = Mention(self.encoder.checked(text), is_whole_text=True)
        locator = Locator.of(self)
        match intent:
            case Go(stops=(AtObject(thing=thing),)) if locator.knows_more(scene, thing):
                return locator.find_anywhere(scene, thing, intent.confidence)
            case Go(stops=(AtObject(thing=thing),), cancels=True):  # without what was taken back
                return self.find(scene, thing, intent.confidence)
            case Go(stops=(AtObject(thing=thing),)):
                named = replace(whole, noun=thing.noun, landmarks=thing.landmarks)
                return self.find(scene, named, intent.confidence)
            case (
                Go(cancels=False)
                | Reply(kind=ReplyKind.DESCRIPTION)
                | Cannot(Obstacle.MANIPULATION)
            ):
                # These may pick out an object too: "the red one", "open the left window".
                return self.find(scene, whole, None)
        return self.find(scene, whole, STRAY_ORDER)

    def find(self, scene: Scene, thing: Mention, command: float | None = 1.0) -> Answer:
        """The object so described, in whatever room. A name with a slip in it gets a question.

        `command` is the chance that the sentence is one. None leaves that to the reference model.
        """
        if not any(item.label for item in scene.objects):
            message = replies.UNLABELLED if scene.objects else replies.NO_SCENE
            return Answer(Status.NO_SCENE, message)
        meant, is_guess = respelled(thing, {item.name for item in scene.objects})
        if not is_guess:
            return self._answer(scene, meant, command)
        literal = self._answer(scene, thing, command)
        # Where more than the noun says what is meant, a word that we lack is seldom a slip.
        rests_on_guess = meant.noun != thing.noun and len(thing.description.split()) <= SHORT_ORDER
        stands = literal.status is not Status.NOT_FOUND and not rests_on_guess
        if stands or literal.status is Status.NOT_A_COMMAND:
            return literal
        guess = self._answer(scene, meant, command)
        if literal.target and literal.target is guess.target:
            return literal
        if guess.status is Status.NOT_FOUND and not literal.target:
            return literal
        if guess.target:
            question = f"Do you mean the {guess.target.name}?"
            guess = Answer(Status.AMBIGUOUS, question, guess.candidates[:1], guess.viewpoint)
        return replace(guess, unseen=literal.unseen)

    def _answer(self, scene: Scene, thing: Mention, command: float | None) -> Answer:
        text = thing.description if thing.is_whole_text else f"go to {thing.description}"
        with explaining_memory_errors():
            belief = self.model.believe(scene, text)
        command = belief.command if command is None else command
        probabilities = belief.objects * command
        order = np.argsort(-probabilities, kind="stable")[:MAX_CANDIDATES]
        order = order[probabilities[order] >= probabilities[order[0]] * LEAST_CANDIDATE]
        candidates = tuple(Candidate(scene.objects[i], float(probabilities[i])) for i in order)
        similar = tuple(scene.objects[row] for row in belief.similar)

        unseen: tuple[str, ...] = ()
        if command < 0.5:
            status, message = Status.NOT_A_COMMAND, replies.NOT_A_COMMAND
        elif candidates[0].probability >= self.threshold:
            status = Status.GROUNDED
            message = replies.grounded(candidates[0].object, scene, thing.noun, belief.by_heading)
        elif belief.objects.sum() >= 0.5:
            status, message = Status.AMBIGUOUS, replies.ambiguous(candidates)
            unseen = self._unseen(thing, scene)
        else:
            unseen = self._unseen(thing, scene)
            status, message = Status.NOT_FOUND, replies.not_found(unseen, similar)
            if len(similar) == 1 and replies.differs_in_a_word(thing, similar[0]):
                message = replies.only_known(thing, similar[0])
        return Answer(status, message, candidates, belief.viewpoint, similar, unseen=unseen)

    def _unseen(self, thing: Mention, scene: Scene) -> tuple[str, ...]:
        """The things that it names and that no label resembles."""
        names = [name for name in dict.fromkeys((thing.noun, *thing.landmarks)) if name]
        labels = {
            name
            for item in scene.objects
            for name, chance in item.names.items()
            if chance > POSSIBLE_LABEL or name == item.name
        }
        likeness = self.encoder.likeness(names, sorted(labels)).max(axis=1)
        return tuple(name for name, cosine in zip(names, likeness, strict=True) if cosine < SYNONYM)
