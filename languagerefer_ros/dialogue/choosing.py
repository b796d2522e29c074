"""A description, the questions that it needs, and corrections, up to one object."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

from languagerefer_ros.dialogue.descriptions import Description, describe
from languagerefer_ros.dialogue.locator import Locator
from languagerefer_ros.grounding.answer import Answer, Candidate, Status
from languagerefer_ros.language.intent import Mention, Reply, ReplyKind
from languagerefer_ros.language.mentions import without_article
from languagerefer_ros.language.names import related
from languagerefer_ros.language.words import plain_words
from languagerefer_ros.scene.objects import Scene, SceneObject

MOST_OFFERED, MOST_TRIED = 3, 6
VAGUE = 0.6  # if its likeliest kind of thing has less, the sentence has not said what it is
WORTH_OFFERING = 0.04  # of the best candidate's probability
AS_GOOD = 0.5  # of the best candidate's probability, for "whichever is closer"
UNLISTED = 1e-3  # the probability of an object of the right kind that was no candidate
NOTHING_ASKED = "I have no open question. Please tell me where to go."
WHICH_KIND = "I am not sure what you mean. What is it called?"
NONE_LEFT = "Then I do not know which you mean. What is it called, and what is it near?"
IN_DOUBT = "My map has probably changed, and I have not seen the {} since."
GO_ANYWAY = "Shall I go to where it was?"
_ONE = re.compile(r"\bone\b")


@dataclass(frozen=True)
class Topic:
    """What the robot last asked about, or set off for."""

    answer: Answer  # with all that may still be meant as its candidates
    time: float
    offered: Sequence[Description] = ()  # none once a goal is chosen
    refused: frozenset[str] = frozenset()
    warns: bool = False  # the question is whether to go to an unconfirmed object all the same
    asks_name: bool = False  # the question is what the thing is called

    @property
    def is_open(self) -> bool:
        return bool(self.offered) or self.asks_name

    @property
    def noun(self) -> str:
        return self.answer.candidates[0].object.name

    @property
    def shown(self) -> list[SceneObject]:
        return [d.object for d in self.offered] or [self.answer.candidates[0].object]

    def place_of(self, text: str) -> int | None:
        """Of the option that the text repeats word for word."""
        words = plain_words(text).removeprefix("go to ")
        for place, offer in enumerate(self.offered):
            if words in {plain_words(offer.heard(noun)) for noun in (None, "one")}:
                return place
        return None


AnswerAndTopic = tuple[Answer, Topic | None]


def withheld(answer: Answer, advice: str) -> Answer:
    """An answer that moves no robot, if its target's place is in doubt."""
    if answer.target is None or not answer.target.unconfirmed:
        return answer
    message = f"{IN_DOUBT.format(answer.target.name)} {advice}"
    return replace(answer, status=Status.AMBIGUOUS, message=message)


def _share(answer: Answer, name: str) -> float:
    """Of all that the candidates have, how much goes to things of this name."""
    alike = sum(c.probability for c in answer.candidates if related(name, c.object.name))
    return alike / sum(candidate.probability for candidate in answer.candidates)


def _with_noun(thing: Mention, noun: str) -> Mention:
    """For a description that lacks one: "the red one", "left", "by the door"."""
    words = without_article(thing.description)
    if _ONE.search(words):
        words = _ONE.sub(lambda _: noun, words, count=1)
    else:
        words = f"{noun} {words}" if " " in words else f"{words} {noun}".strip()
    return replace(thing, description=f"the {words}", noun=noun, is_whole_text=False)


@dataclass(frozen=True)
class Choosing:
    """One turn. Each method returns the answer, and the topic that follows it."""

    locator: Locator
    scene: Scene
    now: float
    room: str = ""  # in which the order put the object, so that an answer is read there too

    def _find(self, thing: Mention, command: float = 1.0) -> Answer:
        return self.locator.find(self.scene, replace(thing, room=thing.room or self.room), command)

    def among(self, objects: Sequence[SceneObject]) -> AnswerAndTopic:
        candidates = tuple(Candidate(item, 1 / len(objects)) for item in objects)
        return self._question(Answer(Status.AMBIGUOUS, "", candidates), frozenset())

    def warned(self, answer: Answer, topic: Topic | None) -> AnswerAndTopic:
        """A question instead, if the target's place is in doubt."""
        target = answer.target
        if target is None or not target.unconfirmed:
            return answer, topic
        question = replace(withheld(answer, GO_ANYWAY), is_question=True, offered=(target,))
        refused = topic.refused if topic else frozenset()
        offered = [Description(target, "the {t}")]
        return question, Topic(question, self.now, offered, refused, warns=True)

    def fresh(self, thing: Mention, command: float = 1.0) -> AnswerAndTopic:
        answer = self._find(thing, command)
        if not answer.candidates:
            return answer, None
        if answer.status is Status.GROUNDED:
            return answer, Topic(answer, self.now)
        if answer.status is Status.AMBIGUOUS:
            if _share(answer, answer.candidates[0].object.name) < VAGUE:
                return self._asking_its_name(replace(answer, message=WHICH_KIND))
            return self._question(answer, frozenset())
        if not answer.similar:
            message = f"{answer.message} What else is it called?"
            return self._asking_its_name(replace(answer, message=message))
        offers = [c for c in answer.candidates if c.object in answer.similar]
        offers = offers or [Candidate(item, 0.0) for item in answer.similar]
        question, topic = self._question(replace(answer, candidates=tuple(offers)), frozenset())
        message = f"{answer.message} {question.message}"
        return replace(answer, message=message, is_question=True, offered=question.offered), topic

    def replied(self, reply: Reply, topic: Topic | None) -> AnswerAndTopic:
        thing = reply.thing
        if topic and thing and thing.noun:
            is_same_kind = not topic.asks_name and related(thing.noun, topic.noun)
            if reply.kind is ReplyKind.DESCRIPTION or not is_same_kind:  # "it's a dresser"
                return self.fresh(
                    replace(thing, description=f"the {without_article(thing.description)}")
                )
        if topic is None or topic.asks_name:
            return self._unprompted(reply, topic)
        if thing and reply.kind is ReplyKind.DESCRIPTION:
            return self._described(topic, _with_noun(thing, topic.noun), refuses=reply.refuses)
        if reply.kind is ReplyKind.NO:
            return self.without(topic, topic.shown)
        if reply.kind is ReplyKind.OTHER_ONE and len(topic.shown) == 1:
            return self.without(topic, topic.shown, take_the_last=True)
        if topic.offered:
            return self._picked(topic, reply)
        if reply.kind is ReplyKind.NEAREST:
            nearest = Mention(f"the nearest {topic.noun}")
            return self._described(topic, nearest, refuses=reply.refuses)
        return Answer(Status.NOT_A_COMMAND, NOTHING_ASKED), topic

    def _unprompted(self, reply: Reply, topic: Topic | None) -> AnswerAndTopic:
        """With nothing before it, "the one by the window" gets a question, and never a goal."""
        if reply.thing and reply.kind is ReplyKind.DESCRIPTION:
            answer = self._find(replace(reply.thing, is_whole_text=True))
            if answer.status in (Status.GROUNDED, Status.AMBIGUOUS):
                return self._question(answer, frozenset())
        return Answer(Status.NOT_A_COMMAND, NOTHING_ASKED), topic

    def _picked(self, topic: Topic, reply: Reply) -> AnswerAndTopic:
        """From the options of an open question. If that settles nothing, it is asked again."""
        offered, robot = topic.offered, self.scene.robot
        if reply.kind is ReplyKind.OTHER_ONE and len(offered) == 2:  # not the one put first
            return self._asking(topic.answer, offered[1:], topic.refused)
        if reply.kind is ReplyKind.PLACE and reply.place < len(offered):
            return self.chosen(topic, offered[reply.place].object)
        if reply.kind in (ReplyKind.ANY, ReplyKind.NEAREST) and robot:
            least = topic.answer.confidence * AS_GOOD
            fitting = topic.shown + [
                c.object for c in topic.answer.candidates if c.probability > least
            ]
            here = (robot.x, robot.y)
            return self.chosen(topic, min(fitting, key=lambda o: math.dist(o.center[:2], here)))
        if reply.kind is ReplyKind.ANY or (reply.kind is ReplyKind.YES and len(offered) == 1):
            return self.chosen(topic, offered[0].object)
        return self._asking(topic.answer, offered, topic.refused)

    def _described(self, topic: Topic, thing: Mention, *, refuses: bool) -> AnswerAndTopic:
        refused = topic.refused | {o.id for o in topic.shown if refuses and not topic.offered}
        answer = self._find(thing)
        left = tuple(c for c in answer.candidates if c.object.id not in refused)
        if answer.status not in (Status.GROUNDED, Status.AMBIGUOUS):
            return answer, replace(topic, time=self.now)
        if answer.target and answer.target.id not in refused:
            return answer, Topic(answer, self.now, (), refused)
        return self._question(replace(answer, candidates=left), refused)

    def _asking_its_name(self, answer: Answer) -> AnswerAndTopic:
        question = replace(answer, is_question=True, offered=())
        return question, Topic(question, self.now, asks_name=True)

    def without(
        self, topic: Topic, wrong: Sequence[SceneObject], *, take_the_last: bool = False
    ) -> AnswerAndTopic:
        refused = topic.refused | {item.id for item in wrong}
        known = {
            candidate.object.id: candidate.probability for candidate in topic.answer.candidates
        }
        # A sure answer lists no rivals, so those of its kind come from the model again.
        alike = self._find(Mention(f"the {topic.noun}")).candidates
        kin = [c.object for c in alike if related(topic.noun, c.object.name)]
        chances = {item.id: UNLISTED for item in kin} | known
        left = [
            Candidate(item, chances[item.id])
            for item in self.scene.objects
            if item.id in chances and item.id not in refused
        ]
        others = [item for item in kin if item.id not in refused]
        if take_the_last and len(others) == 1:
            return self.chosen(replace(topic, refused=refused), others[0])
        left.sort(key=lambda candidate: -candidate.probability)
        return self._question(replace(topic.answer, candidates=tuple(left)), refused, 0.0)

    def chosen(self, topic: Topic, choice: SceneObject) -> AnswerAndTopic:
        """The object as it is now: it may have moved since the question."""
        item = next((item for item in self.scene.objects if item.id == choice.id), None)
        if item is None:
            return Answer(Status.NOT_FOUND, f"I no longer see that {choice.name}."), None
        words = next((d.said() for d in topic.offered if d.object.id == item.id), None)
        others = (
            Candidate(c.object, 0.0) for c in topic.answer.candidates if c.object.id != item.id
        )
        answer = Answer(
            Status.GROUNDED,
            f"OK, {words or f'the other {item.name}'}.",
            (Candidate(item, 1.0), *others),
            topic.answer.viewpoint,
        )
        return answer, Topic(answer, self.now, (), topic.refused)

    def _question(
        self, answer: Answer, refused: frozenset[str], least: float = WORTH_OFFERING
    ) -> AnswerAndTopic:
        if not answer.candidates:
            return self._asking_its_name(Answer(Status.NOT_FOUND, NONE_LEFT))
        likely = [c.object for c in answer.candidates if c.probability >= answer.confidence * least]
        every = (describe(self.locator, self.scene, item, likely) for item in likely[:MOST_TRIED])
        offered = list(islice(every, MOST_OFFERED))
        # A bare position is a last resort, for when the rest have been refused.
        if any(offer.checked for offer in offered) and not refused:
            worded = (offer for offer in chain(offered, every) if offer.checked)
            offered = list(islice(worded, MOST_OFFERED))
        return self._asking(answer, offered, refused)

    def _asking(
        self, answer: Answer, offered: Sequence[Description], refused: frozenset[str]
    ) -> AnswerAndTopic:
        first = offered[0].object.name
        options = [
            offer.said("one" if number and offer.object.name == first else None)
            for number, offer in enumerate(offered)
        ]
        question = replace(
            answer,
            status=Status.AMBIGUOUS,
            message=f"Do you mean {', or '.join(options)}?",
            is_question=True,
            offered=tuple(offer.object for offer in offered),
        )
        return question, Topic(question, self.now, offered, refused)
