"""The robot's response to each kind of sentence, and what it remembers until the next."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from languagerefer_ros.dialogue import refusals
from languagerefer_ros.dialogue.answers import look_up
from languagerefer_ros.dialogue.choosing import AnswerAndTopic, Choosing, Topic
from languagerefer_ros.dialogue.descriptions import Description
from languagerefer_ros.errors import InputError
from languagerefer_ros.grounding.answer import Answer, Status
from languagerefer_ros.language.intent import (
    AtObject,
    Cannot,
    Go,
    Intent,
    Mention,
    Query,
    QueryKind,
    Reply,
    ReplyKind,
    Side,
    Stop,
    Teach,
)
from languagerefer_ros.language.stop_words import is_stop
from languagerefer_ros.scene.objects import Scene

if TYPE_CHECKING:
    from languagerefer_ros.grounding.grounder import Grounder

IN_DOUBT = "My map has probably changed, and I have not seen the {} since."
GO_ANYWAY = "Shall I go to where it was?"
STAYING = "OK, I will not go there."
NOTHING_SAID = "I have not said anything yet."
STOPPING = Answer(Status.CANCELLED, "Stopping.", halts=True)


class Dialogue:
    def __init__(self, lifetime: float) -> None:
        self._lifetime = lifetime
        self.topic: Topic | None = None
        self._last_words = NOTHING_SAID

    def respond(self, grounder: Grounder, scene: Scene, text: str, now: float) -> Answer:
        is_fresh = self.topic and 0 <= now - self.topic.time <= self._lifetime
        topic = self.topic if is_fresh else None
        try:
            intent = _read(grounder, text, topic)
        except InputError as error:
            return Answer(Status.INVALID, str(error))
        answer, after = self._dispatch(Choosing(grounder, scene, now), intent, topic)
        says_yes = isinstance(intent, Reply) and intent.kind is ReplyKind.YES
        is_confirmed = says_yes and topic is not None and topic.warns
        if after and answer.target and answer.target.unconfirmed and not is_confirmed:
            offered = [Description(answer.target, "the {t}")]
            answer = replace(
                withheld(answer, GO_ANYWAY), is_question=True, offered=(answer.target,)
            )
            after = Topic(answer, now, offered, after.refused, warns=True)
        self.topic, self._last_words = after, answer.message
        return _marked(answer, intent)

    def _dispatch(self, choosing: Choosing, intent: Intent, topic: Topic | None) -> AnswerAndTopic:
        """Whatever is no answer to the open question, and no new order, leaves it open."""
        match intent:
            case Stop():  # a goal can still be corrected: "stop", then "the other one"
                return STOPPING, None if topic and topic.is_open else topic
            case Go() if thing := _lone_object(intent):
                answer, after = choosing.ordered(thing, intent, topic)
                return _with_undone(answer, intent), after
            case Query(kind=QueryKind.ABILITIES):
                return Answer(Status.ANSWERED, refusals.ABILITIES), topic
            case Query():
                return look_up(choosing.scene, intent, choosing.grounder).answer, topic
            case Reply(kind=ReplyKind.REPEAT):
                if topic and topic.is_open:
                    return topic.answer, replace(topic, time=choosing.now)
                return Answer(Status.ANSWERED, self._last_words), topic
            case Reply(kind=ReplyKind.NO) if topic and topic.warns:
                return Answer(Status.CANCELLED, STAYING), None
            case Reply(thing=Mention(room=room)) if room:
                return Answer(Status.NOT_A_COMMAND, refusals.NO_ROOMS), topic
            case Reply():
                return choosing.replied(intent, topic)
        return _declined(intent), topic


def respond_once(grounder: Grounder, scene: Scene, text: str) -> Answer:
    """To a sentence on its own, which no answer can follow."""
    intent = _read(grounder, text, None)
    if isinstance(intent, Stop):
        return STOPPING
    if isinstance(intent, Go) and (thing := _lone_object(intent)):
        return _with_undone(grounder.find(scene, thing, intent.confidence), intent)
    if isinstance(intent, Reply):
        return grounder.ground(scene, text)
    return _declined(intent)


def withheld(answer: Answer, advice: str) -> Answer:
    """An answer that moves no robot, if its target's place is in doubt."""
    if answer.target is None or not answer.target.unconfirmed:
        return answer
    message = f"{IN_DOUBT.format(answer.target.name)} {advice}"
    return replace(answer, status=Status.AMBIGUOUS, message=message)


def _read(grounder: Grounder, text: str, topic: Topic | None) -> Intent:
    """A stop holds at any length, and "no" is one unless it answers a question."""
    if topic and (place := topic.place_of(text)) is not None:
        return Reply(ReplyKind.PLACE, place)
    try:
        intent = grounder.read(text)
    except InputError:
        if is_stop(text):
            return Stop()
        raise
    is_offering = topic is not None and bool(topic.offered)
    return Stop() if isinstance(intent, Reply) and not is_offering and is_stop(text) else intent


def _lone_object(order: Go) -> Mention | None:
    """The object, if the order is to go to one, with no room, side or distance."""
    match order.stops:
        case (AtObject(thing=thing, side=None | Side.BESIDE, distance=None),) if not thing.room:
            return thing
    return None


def _declined(intent: Intent) -> Answer:
    match intent:
        case Go():
            message = refusals.why_not(intent)
        case Teach():
            message = refusals.NO_LESSONS
        case Cannot(reason):
            message = refusals.OBSTACLES[reason]
        case _:
            message = refusals.NO_ORDER
    return Answer(Status.NOT_A_COMMAND, message)


def _with_undone(answer: Answer, order: Go) -> Answer:
    """It comes first, so that a question stays last."""
    return replace(answer, message=f"{refusals.left_undone(order.unable)} {answer.message}".strip())


def _marked(answer: Answer, intent: Intent) -> Answer:
    """With what the navigator needs to know of the sentence."""
    if isinstance(intent, Reply):
        return replace(answer, halts=intent.refuses, is_follow_up=True)
    halts = isinstance(intent, Stop) or (isinstance(intent, Go) and intent.cancels)
    return replace(answer, halts=halts, is_follow_up=False)
