"""The robot's response to each kind of sentence, and what it remembers until the next."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from languagerefer_ros.dialogue import refusals
from languagerefer_ros.dialogue.asking import answer_question
from languagerefer_ros.dialogue.choosing import Choosing, with_noun, withheld
from languagerefer_ros.dialogue.errands import Subject
from languagerefer_ros.dialogue.referents import MOST_PLACED
from languagerefer_ros.dialogue.tasks import Task
from languagerefer_ros.dialogue.topics import Topic
from languagerefer_ros.errors import InputError
from languagerefer_ros.grounding.answer import Answer, Status
from languagerefer_ros.grounding.locator import Locator
from languagerefer_ros.language.amounts import A_BIT, A_SLIGHT_TURN
from languagerefer_ros.language.intent import (
    IT,
    Again,
    AtObject,
    Cannot,
    Go,
    InRoom,
    Intent,
    Mention,
    Move,
    Query,
    Reply,
    ReplyKind,
    Spot,
    Stop,
    Teach,
    Turn,
)
from languagerefer_ros.language.prohibitions import names_travel
from languagerefer_ros.language.stop_words import is_stop
from languagerefer_ros.language.taught_names import read_with_names
from languagerefer_ros.scene.objects import Scene
from languagerefer_ros.scene.places import name_key

if TYPE_CHECKING:
    from languagerefer_ros.grounding.grounder import Grounder

NOTHING_SAID = "I have not said anything yet."
NO_LESSON_HERE = "I take lessons on the topic `command`, and through `go_to`."
HOW_TO_CONFIRM = "To go there all the same, say so on the topic `command`, and answer yes."
STOPPING = Answer(Status.CANCELLED, "Stopping.", halts=True)


class Dialogue:
    def __init__(self, lifetime: float) -> None:
        """A question, and the chance to correct a goal or say "go there", last `lifetime` s."""
        self._lifetime, self._time = lifetime, 0.0
        self._task: Task | None = None
        self._subjects: Sequence[Subject] = ()
        self._last_step: Move | Turn | None = None  # for "a bit more"
        self._last_words, self._has_stopped = NOTHING_SAID, False

    @property
    def topic(self) -> Topic | None:
        return self._task.topic if self._task else None

    def start_afresh(self) -> None:
        self._task, self._subjects, self._last_step = None, (), None

    def respond(self, grounder: Grounder, scene: Scene, text: str, now: float) -> Answer:
        if self._task and self._task.has_expired(now, self._lifetime):
            self._task = None
        if not 0 <= now - self._time <= self._lifetime:
            self._subjects, self._last_step = (), None
        try:
            intent = _read(grounder, scene, text, self._task)
        except InputError as error:
            return Answer(Status.INVALID, str(error))
        intent = self._with_context(intent, text)
        answer = self._dispatch(Choosing(Locator.of(grounder), scene, now), intent)
        if isinstance(intent, Go) and intent.stops:
            last = intent.stops[-1]
            self._last_step = last if isinstance(last, Move | Turn) and answer.route else None
            self._time = now if self._last_step else self._time
        self._last_words, self._has_stopped = answer.message, isinstance(intent, Stop)
        if answer.target:
            self._subjects, self._time = [answer.target], now
        return _marked(answer, intent)

    def _with_context(self, intent: Intent, text: str) -> Intent:
        """Puts what was last done or spoken of in the place of "again" and "the second one"."""
        if isinstance(intent, Go) and (step := self._last_step):
            stops = (_again(step, s) if isinstance(s, Again) else s for s in intent.stops)
            return replace(intent, stops=tuple(stops))
        is_paused = self._has_stopped and not (self._task and self._task.offers_options)
        if is_paused and intent == Reply(ReplyKind.YES) and names_travel(text):
            return Go((Spot.RESUME,))  # "go ahead"
        is_listed = self._task is None and len(self._subjects) > 1
        if not (isinstance(intent, Reply) and is_listed and names_travel(text)):
            return intent
        if intent.kind is ReplyKind.PLACE and intent.place < min(len(self._subjects), MOST_PLACED):
            self._subjects = [self._subjects[:MOST_PLACED][intent.place]]
            return Go((Spot.THERE,))
        names = {subject.name for subject in self._subjects}
        thing = Mention("the nearest one") if intent.kind is ReplyKind.NEAREST else intent.thing
        if thing and not intent.refuses and len(names) == 1:
            return Go((AtObject(with_noun(thing, names.pop())),))
        return intent

    def _dispatch(self, choosing: Choosing, intent: Intent) -> Answer:
        """Whatever is no answer to the open question, and no new order, leaves it open."""
        task = self._task
        match intent:
            case Stop():  # a goal can still be corrected: "stop", then "the other one"
                self._task = None if task and task.question else task
                return STOPPING
            case Go(stops=()):
                return Answer(Status.NOT_A_COMMAND, refusals.no_destination(intent))
            case Go() | Teach():
                self._task = Task(intent, self._subjects, choosing.now)
                return self._task.advance(choosing)
            case Query():
                found = answer_question(intent, choosing.scene, choosing.locator, self._subjects)
                if len(found.objects) > 1 and not (task and task.question):
                    self._task = None  # "the second one" is then one of these
                if found.objects or found.places or intent.thing != IT:
                    self._subjects, self._time = [*found.objects, *found.places], choosing.now
                return found.answer
            case Reply(kind=ReplyKind.REPEAT):
                if task and task.question:
                    task.time = choosing.now
                    return task.question
                return Answer(Status.ANSWERED, self._last_words)
            case Reply():
                if task is None or not (task.question or task.topic):
                    task = self._task = Task.for_fragment(choosing.now)
                return task.replied(intent, choosing)
            case Cannot(reason):
                return Answer(Status.NOT_A_COMMAND, refusals.OBSTACLES[reason])
        return Answer(Status.NOT_A_COMMAND, refusals.NO_ORDER)


def _again(step: Move | Turn, again: Again) -> Move | Turn:
    if not again.is_slight:
        return step
    if isinstance(step, Turn):
        return step if step.is_heading else Turn(math.copysign(A_SLIGHT_TURN, step.radians))
    share = A_BIT / max(math.hypot(step.forward, step.left), A_BIT)
    return Move(step.forward * share, step.left * share)


def respond_once(grounder: Grounder, scene: Scene, text: str) -> Answer:
    """To a sentence on its own, which no answer can follow, and which teaches nothing."""
    intent = _read(grounder, scene, text, None)
    if isinstance(intent, Teach):
        return Answer(Status.NOT_A_COMMAND, NO_LESSON_HERE)
    if isinstance(intent, Reply):
        return withheld(grounder.ground(scene, text), HOW_TO_CONFIRM)
    return Dialogue(0.0).respond(grounder, scene, text, 0.0)


def _read(grounder: Grounder, scene: Scene, text: str, task: Task | None) -> Intent:
    """A stop holds at any length, and "no" is one unless it answers a question."""
    if task and not is_stop(text) and (place := task.place_of(text)) is not None:
        return Reply(ReplyKind.PLACE, place)
    try:
        intent = read_with_names(grounder.read, text, scene)
    except InputError:
        if is_stop(text):
            return Stop()
        raise
    if isinstance(intent, Reply) and is_stop(text) and not (task and task.offers_options):
        return Stop()
    return _as_reply(intent, text, is_asked=bool(task and task.question)) or intent


def _as_reply(intent: Intent, text: str, *, is_asked: bool) -> Reply | None:
    """Words without a verb, such as "kitchen" or "the dresser", answer an open question."""
    said = name_key(text)
    match intent:
        case Go(stops=(AtObject(thing=thing, side=None, distance=None),)):
            is_fragment = not thing.noun and thing.description.startswith("the one ")
            # A whole statement that names its thing is a new order.
            is_bare = said == name_key(thing.description) and not (
                thing.is_whole_text and thing.noun
            )
            if is_fragment or (is_asked and is_bare):
                return Reply(ReplyKind.DESCRIPTION, 0, thing, intent.cancels)
        case Go(stops=(InRoom(name=name),)) if is_asked and name:
            if name_key(said.removeprefix("in ")) == name_key(name):
                return Reply(ReplyKind.DESCRIPTION, 0, Mention("", room=name))
    return None


def _marked(answer: Answer, intent: Intent) -> Answer:
    """With what the navigator needs to know of the sentence."""
    if isinstance(intent, Reply):
        return replace(answer, halts=intent.refuses, is_follow_up=True)
    halts = isinstance(intent, Stop) or (isinstance(intent, Go) and intent.cancels)
    return replace(answer, halts=halts, is_follow_up=False)
