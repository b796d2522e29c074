"""One order or lesson, from its first sentence through the questions that it needs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from languagerefer_ros.dialogue import refusals
from languagerefer_ros.dialogue.choosing import Choosing
from languagerefer_ros.dialogue.errands import Choice, NeedsChoice, Routing, Subject, route_in_words
from languagerefer_ros.dialogue.questioning import AnswerAndTopic
from languagerefer_ros.dialogue.room_choice import RoomQuestion
from languagerefer_ros.dialogue.spatial import UnclearError
from languagerefer_ros.dialogue.teaching import Teaching
from languagerefer_ros.dialogue.topics import Stage, Topic, gist
from languagerefer_ros.grounding.answer import Answer, Status
from languagerefer_ros.language.intent import (
    AtObject,
    Destination,
    Go,
    Mention,
    Reply,
    ReplyKind,
    Teach,
)
from languagerefer_ros.scene.places import Room

LONGEST_VISIT = 120.0  # seconds that a drive to a candidate may take, before the robot asks there
STAYING = Answer(Status.CANCELLED, "OK, I will not go there.")


def _is_plain(stop: Destination) -> bool:
    return isinstance(stop, AtObject) and stop.side is None and stop.distance is None


class Task:
    def __init__(self, intent: Go | Teach, subjects: Sequence[Subject], now: float) -> None:
        self._intent, self._subjects, self.time = intent, subjects, now
        self._choices: list[Choice] = []
        self._room = ""  # that holds the object being chosen
        self._within: Room | None = None  # that is searched first for it
        self._is_confirmed = False  # the person has answered, so they did mean it as an order
        self.question: Answer | None = None  # that is open; one of the next three says what about
        self.topic: Topic | None = None  # it also outlasts a goal, which may be corrected
        self._room_question: RoomQuestion | None = None
        self._proposal: Answer | None = None

    @classmethod
    def for_fragment(cls, now: float) -> Task:
        """For "the one by the window", with nothing before it."""
        return cls(Go((AtObject(Mention("the one")),)), (), now)

    def has_expired(self, now: float, lifetime: float) -> bool:
        allowance = LONGEST_VISIT if self._is_at(Stage.VISITING) else 0.0
        return not 0 <= now - self.time <= lifetime + allowance

    def _is_at(self, stage: Stage) -> bool:
        return self.topic is not None and self.topic.stage is stage

    @property
    def offers_options(self) -> bool:
        return bool(self._room_question or self._proposal or (self.topic and self.topic.offered))

    def place_of(self, text: str) -> int | None:
        """Of the option that the text repeats."""
        if self._room_question:
            options = [gist(option) for option in self._room_question.options]
            return options.index(gist(text)) if gist(text) in options else None
        return self.topic.place_of(text) if self.topic else None

    def advance(self, choosing: Choosing) -> Answer:
        """Settle all that needs no question. The answer is the next question, or the result."""
        self.time, self.question, self._room_question = choosing.now, None, None
        try:
            return self._finished(self._attempt(choosing), choosing)
        except UnclearError as error:
            self.topic = None
            return Answer(Status.NOT_FOUND, str(error))
        except NeedsChoice as need:
            what, self._within = need.what, need.within
        if isinstance(what, RoomQuestion):
            self._room_question, self.topic = what, None
            return self._asking(Answer(Status.AMBIGUOUS, what.words, is_question=True))
        if isinstance(what, Mention):
            self._room = "" if what.is_outside_room else what.room
            return self._chose(self._in_context(choosing).fresh(what, self._confidence), choosing)
        self._room = ""
        return self._chose(self._in_context(choosing).among(what), choosing)

    def replied(self, reply: Reply, choosing: Choosing) -> Answer:
        if self.question and (self._proposal or self._room_question):
            self.time = choosing.now
            return self._replied_about_place(reply, self.question, choosing)
        if reply.kind is ReplyKind.NO and self._is_at(Stage.WARNING):
            self.question = self.topic = None
            return STAYING
        is_confirmed = reply.kind is ReplyKind.YES and self._is_at(Stage.WARNING)
        answer, topic = self._in_context(choosing).replied(reply, self.topic)
        if answer.status is Status.NOT_A_COMMAND:
            return answer
        self._is_confirmed, self.time = True, choosing.now
        return self._chose((answer, topic), choosing, is_place_accepted=is_confirmed)

    def _in_context(self, choosing: Choosing) -> Choosing:
        """An errand is settled before it starts, and a lesson moves no robot."""
        stops = self._intent.stops if isinstance(self._intent, Go) else ()
        may_visit = len(stops) == 1 and _is_plain(stops[0])
        return replace(choosing, room=self._room, within=self._within, may_visit=may_visit)

    def _replied_about_place(self, reply: Reply, question: Answer, choosing: Choosing) -> Answer:
        if reply.kind is ReplyKind.NO:
            self.question = self._proposal = self._room_question = None
            return STAYING
        if self._proposal and reply.kind is ReplyKind.YES:
            self._is_confirmed, self._proposal = True, None
            return self.advance(choosing)
        if self._room_question and reply.kind is ReplyKind.OTHER_ONE:  # not the one put first
            rooms, options = self._room_question.rooms, self._room_question.options
            self._room_question = RoomQuestion(rooms[1:] or rooms, options[1:] or options)
            return self._asking(replace(question, message=self._room_question.words))
        if self._room_question and (room := self._room_question.answered(reply, choosing.scene)):
            self._is_confirmed = True
            self._choices.append(room)
            return self.advance(choosing)
        return question

    @property
    def _confidence(self) -> float:
        """That the sentence was an order."""
        if isinstance(self._intent, Teach) or self._is_confirmed:
            return 1.0
        return self._intent.confidence

    def _attempt(self, choosing: Choosing) -> Answer:
        context = choosing.locator, choosing.scene, list(self._choices), self._subjects
        if isinstance(self._intent, Teach):
            return Teaching(*context).answer(self._intent)
        return Routing(*context).answer(self._intent)

    def _chose(
        self, result: AnswerAndTopic, choosing: Choosing, *, is_place_accepted: bool = False
    ) -> Answer:
        if isinstance(self._intent, Go) and not is_place_accepted:
            result = choosing.warned(*result)
        answer, self.topic = result
        if answer.target is None:
            self.question = None
            if self.topic is None:
                self._choices.clear()
            return self._asking(answer) if answer.is_question else answer
        self._choices.append(answer)
        return self.advance(choosing)

    def _finished(self, answer: Answer, choosing: Choosing) -> Answer:
        if isinstance(self._intent, Teach):
            self.topic = None
            self._choices.clear()
            return answer
        if self._confidence < choosing.locator.grounder.threshold:
            self._proposal, self.topic = answer, None
            words = f"Shall I go to {route_in_words(answer.route)}?"
            return self._asking(Answer(Status.AMBIGUOUS, words, is_question=True))
        # "No, the other one" can correct an order that named one thing, and no other.
        self.topic = self.topic if len(self._choices) == 1 else None
        self._choices.clear()
        undone = refusals.left_undone(self._intent.unable)
        return replace(answer, message=f"{undone} {answer.message}".strip())

    def _asking(self, question: Answer) -> Answer:
        self.question = question
        return question
