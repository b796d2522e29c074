"""A description, the questions that it needs, and corrections, up to one object."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from languagerefer_ros.dialogue.descriptions import Description
from languagerefer_ros.dialogue.questioning import AnswerAndTopic, Questioning
from languagerefer_ros.dialogue.topics import Stage, Topic
from languagerefer_ros.grounding.answer import Answer, Candidate, Status
from languagerefer_ros.grounding.locator import Locator
from languagerefer_ros.grounding.replies import differs_in_a_word
from languagerefer_ros.language.intent import Mention, Reply, ReplyKind
from languagerefer_ros.language.mentions import without_article
from languagerefer_ros.language.names import related
from languagerefer_ros.language.wording import ANYTHING, spoken_name
from languagerefer_ros.scene.destinations import NearObject
from languagerefer_ros.scene.objects import Scene, SceneObject
from languagerefer_ros.scene.places import Room

VAGUE = 0.4  # if its likeliest kind of thing has less, the sentence has not said what it is
CONCEIVABLE = 0.05  # the probability from which an object is offered, though none seems to fit
AS_GOOD = 0.5  # of the best candidate's probability, for "whichever is closer"
UNLISTED = 1e-3  # the probability of an object of the right kind that was no candidate
MISDESCRIBED = 0.2  # the chance that an option was refused because a guessed label was wrong
NOTHING_ASKED = "I have no open question. Please tell me where to go."
WHICH_KIND = "I am not sure what you mean. What is it called?"
DESCRIBE_IT = "Then please describe it in other words."
IN_DOUBT = "My map has probably changed, and I have not seen the {} since."
GO_ANYWAY = "Shall I go to where it was?"
_ONE = re.compile(r"\bone\b")


def withheld(answer: Answer, advice: str) -> Answer:
    """An answer that moves no robot, if its target's place is in doubt."""
    if answer.target is None or not answer.target.unconfirmed:
        return answer
    message = f"{IN_DOUBT.format(answer.target.name)} {advice}"
    return replace(answer, status=Status.AMBIGUOUS, message=message)


def _is_vague(answer: Answer) -> bool:
    """Whether the candidates are of many kinds."""
    name = answer.candidates[0].object.name
    alike = sum(c.probability for c in answer.candidates if related(name, c.object.name))
    return alike < VAGUE * sum(candidate.probability for candidate in answer.candidates)


def _perhaps_misdescribed(topic: Topic, refused_before: frozenset[str]) -> list[Description]:
    """The options that get one more chance in other words. Given labels mislead no description."""
    labels_are_given = all(max(c.object.names.values()) == 1 for c in topic.answer.candidates)
    if topic.stage is not Stage.OPTIONS or labels_are_given:
        return []
    return [d for d in topic.offered if d.claim and d.object.id not in refused_before]


def with_noun(thing: Mention, noun: str) -> Mention:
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
    within: Room | None = None  # where the errand's stop before this one lies
    may_visit: bool = False  # the robot may drive to a candidate, to ask there

    def _find(self, thing: Mention, command: float = 1.0) -> Answer:
        thing = replace(thing, room=thing.room or self.room)
        return self.locator.find(self.scene, thing, command, self.within)

    def _questioning(self, noun: str, refused: frozenset[str] = frozenset()) -> Questioning:
        plan = self.locator.plan(self.scene)
        return Questioning(self.scene, plan, noun, refused, self.may_visit)

    def among(self, objects: Sequence[SceneObject]) -> AnswerAndTopic:
        candidates = tuple(Candidate(item, 1 / len(objects)) for item in objects)
        return self._questioning("").about(Answer(Status.AMBIGUOUS, "", candidates))

    def warned(self, answer: Answer, topic: Topic | None) -> AnswerAndTopic:
        """A question instead, if the target's place is in doubt."""
        target = answer.target
        if target is None or not target.unconfirmed:
            return answer, topic
        question = replace(withheld(answer, GO_ANYWAY), is_question=True, offered=(target,))
        offered, refused = [Description(target, target.name)], topic.refused if topic else ()
        return question, Topic(question, Stage.WARNING, "", offered, frozenset(refused))

    def fresh(self, thing: Mention, command: float = 1.0) -> AnswerAndTopic:
        answer, questioning = self._find(thing, command), self._questioning(thing.noun)
        if not answer.candidates or answer.status is Status.NOT_A_COMMAND:
            return answer, None
        if answer.status is Status.GROUNDED:
            return answer, Topic(answer, Stage.CHOSEN, thing.noun)
        if answer.status is Status.AMBIGUOUS:
            if thing.noun or not _is_vague(answer):
                return questioning.about(answer)
            question = replace(answer, message=WHICH_KIND, is_question=True)
            return question, Topic(question, Stage.NAME)
        return self._offering_others(answer, thing)

    def _offering_others(self, answer: Answer, thing: Mention) -> AnswerAndTopic:
        """Nothing fits, but the robot may know things of that kind, or have a label wrong."""
        offers = [c for c in answer.candidates if c.object in answer.similar]
        offers = offers or [Candidate(item, UNLISTED) for item in answer.similar]
        noun = "" if offers else ANYTHING
        offers = offers or [c for c in answer.candidates if c.probability >= CONCEIVABLE]
        if not offers:
            return answer, Topic(answer, Stage.NAME)
        question, topic = self._questioning(noun).about(replace(answer, candidates=tuple(offers)))
        is_the_only_one = len(answer.similar) == 1
        is_named = is_the_only_one and differs_in_a_word(thing, offers[0].object) and not thing.room
        message = f"{answer.message} {'That one?' if is_named else question.message}"
        return replace(answer, message=message, is_question=True, offered=question.offered), topic

    def replied(self, reply: Reply, topic: Topic | None) -> AnswerAndTopic:
        thing = reply.thing
        if topic and thing and thing.noun:
            is_same_kind = topic.stage is not Stage.NAME and related(thing.noun, topic.noun)
            if reply.kind is ReplyKind.DESCRIPTION or not is_same_kind:  # "it's a dresser"
                words = f"the {without_article(thing.description)}"
                return self.fresh(replace(thing, description=words))
        if topic is None or topic.stage is Stage.NAME:
            return self._unprompted(reply, topic)
        if thing and reply.kind is ReplyKind.DESCRIPTION:
            return self._described(topic, with_noun(thing, topic.noun), refuses=reply.refuses)
        if reply.kind is ReplyKind.YES and topic.stage is Stage.VISITING:
            return Answer(Status.ANSWERED, "Good."), replace(topic, stage=Stage.CHOSEN)
        if reply.kind is ReplyKind.NO and topic.stage is Stage.VISIT_OFFERED:
            return Answer(Status.NOT_FOUND, DESCRIBE_IT), replace(
                topic, stage=Stage.CHOSEN, offered=()
            )
        if reply.kind is ReplyKind.NO:
            return self._without(topic)
        if reply.kind is ReplyKind.OTHER_ONE and len(topic.shown) == 1:
            return self._without(topic, take_the_last=True)
        if topic.offered:
            return self._picked(topic, reply)
        if reply.kind is ReplyKind.NEAREST:
            nearest = Mention(f"the nearest {topic.noun}", topic.noun)
            return self._described(topic, nearest, refuses=reply.refuses)
        return Answer(Status.NOT_A_COMMAND, NOTHING_ASKED), topic

    def _unprompted(self, reply: Reply, topic: Topic | None) -> AnswerAndTopic:
        """With nothing before it, "the one by the window" gets a question, and never a goal."""
        if reply.thing and reply.thing.description and reply.kind is ReplyKind.DESCRIPTION:
            answer = self._find(replace(reply.thing, is_whole_text=True))
            if answer.status in (Status.GROUNDED, Status.AMBIGUOUS):
                return self._questioning("").about(answer)
        return Answer(Status.NOT_A_COMMAND, NOTHING_ASKED), topic

    def _picked(self, topic: Topic, reply: Reply) -> AnswerAndTopic:
        """From the options of an open question. If that settles nothing, it is asked again."""
        offered, robot = topic.offered, self.scene.robot
        if reply.kind is ReplyKind.OTHER_ONE and len(offered) == 2:  # not the one put first
            questioning = self._questioning(topic.said_noun, topic.refused)
            return questioning.offering(topic.answer, offered[1:])
        if reply.kind is ReplyKind.YES and topic.stage is Stage.VISIT_OFFERED:
            return self._visited(topic)
        if reply.kind is ReplyKind.PLACE and reply.place < len(offered):
            return self._chosen(topic, offered[reply.place].object)
        if reply.kind in (ReplyKind.ANY, ReplyKind.NEAREST) and robot:
            least = topic.answer.confidence * AS_GOOD
            fitting = [c.object for c in topic.answer.candidates if c.probability > least]
            here = (robot.x, robot.y)
            nearest = min(topic.shown + fitting, key=lambda item: math.dist(item.center[:2], here))
            return self._chosen(topic, nearest)
        if reply.kind is ReplyKind.ANY or (reply.kind is ReplyKind.YES and len(offered) == 1):
            return self._chosen(topic, offered[0].object)
        return topic.answer, topic

    def _described(self, topic: Topic, thing: Mention, *, refuses: bool) -> AnswerAndTopic:
        refused = topic.refused | {o.id for o in topic.shown if refuses and not topic.offered}
        answer = self._find(thing)
        if answer.status not in (Status.GROUNDED, Status.AMBIGUOUS):
            return answer, topic
        if answer.target and answer.target.id not in refused:
            return answer, Topic(answer, Stage.CHOSEN, topic.said_noun, (), refused)
        left = [c for c in answer.candidates if c.object.id not in refused]
        return self._asked_again(replace(topic, refused=refused), left)

    def _without(self, topic: Topic, *, take_the_last: bool = False) -> AnswerAndTopic:
        """What was shown is not what is meant."""
        refused_before = topic.refused
        topic = replace(topic, refused=topic.refused | {item.id for item in topic.shown})
        # A sure answer lists no rivals, so those of its kind come from the model again.
        alike = self._find(Mention(f"the {topic.noun}", topic.noun)).candidates
        kin = [c.object for c in alike if related(topic.noun, c.object.name)]
        others = [item for item in kin if item.id not in topic.refused]
        if take_the_last and len(others) == 1:
            return self._chosen(topic, others[0])
        chances = {item.id: UNLISTED for item in kin}
        chances |= {c.object.id: max(c.probability, UNLISTED) for c in topic.answer.candidates}
        left = [
            Candidate(item, chances[item.id])
            for item in self.scene.objects
            if item.id in chances and item.id not in topic.refused
        ]
        denied = _perhaps_misdescribed(topic, refused_before) if left else []
        left += [Candidate(d.object, chances[d.object.id] * MISDESCRIBED) for d in denied]
        return self._asked_again(topic, sorted(left, key=lambda c: -c.probability), denied)

    def _asked_again(
        self, topic: Topic, left: Sequence[Candidate], denied: Sequence[Description] = ()
    ) -> AnswerAndTopic:
        if not left:
            # What was refused may have been described badly, so it is no longer ruled out.
            return Answer(Status.NOT_FOUND, DESCRIBE_IT), Topic(
                topic.answer, Stage.CHOSEN, topic.noun
            )
        questioning = self._questioning(topic.said_noun, topic.refused)
        return questioning.about(replace(topic.answer, candidates=tuple(left)), denied)

    def _visited(self, topic: Topic) -> AnswerAndTopic:
        answer, chosen = self._chosen(topic, topic.offered[0].object)
        if answer.target is None or chosen is None:
            return answer, chosen
        stop = NearObject(f"the likeliest {topic.offered[0].noun}", answer.target, is_guess=True)
        # The rivals keep their probabilities, in case this is not the one.
        visiting = replace(chosen, answer=topic.answer, stage=Stage.VISITING, offered=topic.offered)
        return replace(answer, message=f"OK, {stop.name}.", stops=(stop,)), visiting

    def _chosen(self, topic: Topic, choice: SceneObject) -> AnswerAndTopic:
        """The object as it is now: it may have moved since the question."""
        name = spoken_name(choice, topic.said_noun)
        item = next((item for item in self.scene.objects if item.id == choice.id), None)
        if item is None:
            return Answer(Status.NOT_FOUND, f"I no longer see that {name}."), None
        words = next((d.said() for d in topic.offered if d.object.id == item.id), None)
        others = (
            Candidate(c.object, 0.0) for c in topic.answer.candidates if c.object.id != item.id
        )
        answer = Answer(
            Status.GROUNDED,
            f"OK, {words or f'the other {name}'}.",
            (Candidate(item, 1.0), *others),
            topic.answer.viewpoint,
        )
        return answer, Topic(answer, Stage.CHOSEN, topic.said_noun, (), topic.refused)
