"""A command, the questions that it needs, and corrections, up to one object."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import TYPE_CHECKING

from languagerefer_ros.dialogue.descriptions import Description, describe
from languagerefer_ros.grounding.answer import Answer, Candidate, Status
from languagerefer_ros.language.follow_ups import FollowUp, Kind, follow_up, is_refusal
from languagerefer_ros.language.names import related
from languagerefer_ros.language.words import plain_words
from languagerefer_ros.scene.objects import Scene, SceneObject

if TYPE_CHECKING:
    from languagerefer_ros.grounding.grounder import Grounder

MOST_OFFERED, MOST_TRIED = 3, 6
VAGUE = 0.6  # if its likeliest kind of thing has less, the sentence has not said what it is
WORTH_OFFERING = 0.04  # of the best candidate's probability
NOTHING_ASKED = "I have no open question. Please tell me where to go."
WHICH_KIND = "I am not sure what you mean. What is it called?"
NONE_LEFT = "Then I do not know which you mean. What is it called, and what is it near?"
IN_DOUBT = "My map has probably changed, and I have not seen the {} since."
GO_ANYWAY = "Shall I go to where it was?"
STAYING = "OK, I will not go there."


@dataclass(frozen=True)
class Topic:
    """What the robot last asked about, or set off for."""

    answer: Answer  # with all that may still be meant as its candidates
    time: float
    offered: Sequence[Description] = ()  # none once a goal is chosen
    refused: frozenset[str] = frozenset()
    warns: bool = False  # the question is whether to go to an unconfirmed object all the same

    @property
    def noun(self) -> str:
        return self.answer.candidates[0].object.name

    @property
    def shown(self) -> list[SceneObject]:
        return [d.object for d in self.offered] or [self.answer.candidates[0].object]


class Dialogue:
    def __init__(self, lifetime: float) -> None:
        self._lifetime = lifetime
        self.topic: Topic | None = None

    def asks(self, now: float) -> bool:
        return bool(self.topic and self.topic.offered and self._is_fresh(now))

    def close_question(self) -> None:
        """A goal can still be corrected: "stop", then "the other one"."""
        if self.topic and self.topic.offered:
            self.topic = None

    def respond(self, grounder: Grounder, scene: Scene, text: str, now: float) -> Answer:
        topic = self.topic if self._is_fresh(now) else None
        turn = _Turn(grounder, scene, now)
        reply = said.kind if topic and topic.warns and (said := follow_up(text)) else None
        if reply is Kind.NO:
            self.topic = None
            return Answer(Status.CANCELLED, STAYING)
        answer, after = turn.continued(topic, text) if topic else turn.fresh(text)
        if after and answer.target and answer.target.unconfirmed and reply is not Kind.YES:
            offered = [Description(answer.target, "the {t}")]
            answer = replace(
                withheld(answer, GO_ANYWAY), is_question=True, offered=(answer.target,)
            )
            after = Topic(answer, now, offered, after.refused, warns=True)
        unrelated = answer.status in (Status.NOT_A_COMMAND, Status.INVALID)
        self.topic = topic if unrelated else after
        return answer

    def _is_fresh(self, now: float) -> bool:
        return self.topic is not None and 0 <= now - self.topic.time <= self._lifetime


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


AnswerAndTopic = tuple[Answer, Topic | None]


@dataclass(frozen=True)
class _Turn:
    grounder: Grounder
    scene: Scene
    now: float

    def fresh(self, text: str) -> AnswerAndTopic:
        answer, fragment = self.grounder.ground(self.scene, text), follow_up(text)
        if not answer.candidates:
            return answer, None
        if fragment and fragment.kind is not Kind.DESCRIPTION:
            return replace(answer, status=Status.NOT_A_COMMAND, message=NOTHING_ASKED), None
        if answer.status is Status.NOT_A_COMMAND:
            return answer, None
        # "The one by the window", with nothing before it, names no kind of thing.
        if answer.status is Status.GROUNDED and not fragment:
            return answer, Topic(answer, self.now)
        kind = answer.candidates[0].object.name
        if answer.status is Status.AMBIGUOUS and not fragment and _share(answer, kind) < VAGUE:
            return replace(answer, message=WHICH_KIND, is_question=True), None
        if answer.status is not Status.NOT_FOUND:
            return self._question(answer, frozenset())
        if not answer.similar:
            if fragment:
                return replace(answer, message=NOTHING_ASKED), None
            message = f"{answer.message} What else is it called?"
            return replace(answer, message=message, is_question=True), None
        offers = [c for c in answer.candidates if c.object in answer.similar]
        offers = offers or [Candidate(item, 0.0) for item in answer.similar]
        question, topic = self._question(replace(answer, candidates=tuple(offers)), frozenset())
        message = f"{answer.message} {question.message}"
        return replace(answer, message=message, is_question=True, offered=question.offered), topic

    def continued(self, topic: Topic, text: str) -> AnswerAndTopic:
        words, said = plain_words(text), follow_up(text, topic.noun)
        for offer in topic.offered:
            forms = {plain_words(offer.heard(noun)) for noun in (None, "one")}
            if words.removeprefix("go to ") in forms:
                return self._chosen(topic, offer.object)
        if said is None:
            answer, after = self.fresh(text)
            if is_refusal(text) and not topic.offered and answer.target in topic.shown:
                return self._without(topic, topic.shown)  # "no, not the chair" is no goal
            return answer, after
        if said.kind is Kind.DESCRIPTION:
            return self._described(topic, said)
        if said.kind is Kind.NO:
            return self._without(topic, topic.shown)
        if said.kind is Kind.OTHER and len(topic.shown) == 1:
            return self._without(topic, topic.shown, take_the_last=True)
        if not topic.offered:
            return Answer(Status.NOT_A_COMMAND, NOTHING_ASKED), topic
        if said.kind is Kind.OTHER and len(topic.offered) > 2:
            return self._asking(topic.answer, topic.offered, topic.refused)
        if said.kind is Kind.OTHER:  # of two: the one that was not put first
            return self._asking(topic.answer, topic.offered[1:], topic.refused)
        if said.kind is Kind.YES and len(topic.offered) == 1:
            return self._chosen(topic, topic.offered[0].object)
        if said.kind is Kind.PLACE and said.place < len(topic.offered):
            return self._chosen(topic, topic.offered[said.place].object)
        return self._asking(topic.answer, topic.offered, topic.refused)

    def _described(self, topic: Topic, said: FollowUp) -> AnswerAndTopic:
        refused = topic.refused | {o.id for o in topic.shown if said.refuses and not topic.offered}
        answer = self.grounder.ground(
            self.scene, "go to " + said.wording.replace("{t}", topic.noun)
        )
        left = tuple(c for c in answer.candidates if c.object.id not in refused)
        if answer.status not in (Status.GROUNDED, Status.AMBIGUOUS):
            return answer, replace(topic, time=self.now)
        if answer.target and answer.target.id not in refused:
            return answer, Topic(answer, self.now, (), refused)
        return self._question(replace(answer, candidates=left), refused)

    def _without(
        self, topic: Topic, wrong: Sequence[SceneObject], *, take_the_last: bool = False
    ) -> AnswerAndTopic:
        refused = topic.refused | {item.id for item in wrong}
        known = {
            candidate.object.id: candidate.probability for candidate in topic.answer.candidates
        }
        # A sure answer lists no rivals, so those of its kind come from the model again.
        alike = self.grounder.ground(self.scene, f"go to the {topic.noun}").candidates
        kin = [c.object for c in alike if related(topic.noun, c.object.name)]
        chances = {item.id: 1e-3 for item in kin} | known
        left = [
            Candidate(item, chances[item.id])
            for item in self.scene.objects
            if item.id in chances and item.id not in refused
        ]
        others = [item for item in kin if item.id not in refused]
        if take_the_last and len(others) == 1:
            return self._chosen(replace(topic, refused=refused), others[0])
        left.sort(key=lambda candidate: -candidate.probability)
        return self._question(replace(topic.answer, candidates=tuple(left)), refused, 0.0)

    def _chosen(self, topic: Topic, chosen: SceneObject) -> AnswerAndTopic:
        """The object as it is now: it may have moved since the question."""
        item = next((item for item in self.scene.objects if item.id == chosen.id), None)
        if item is None:
            return Answer(Status.NOT_FOUND, f"I no longer see that {chosen.name}."), None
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
            return Answer(Status.NOT_FOUND, NONE_LEFT, is_question=True), None
        likely = [c.object for c in answer.candidates if c.probability >= answer.confidence * least]
        every = (describe(self.grounder, self.scene, item, likely) for item in likely[:MOST_TRIED])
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
