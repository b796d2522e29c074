"""The question that is likeliest to settle which object is meant."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from languagerefer_ros.dialogue.descriptions import Describer, Description
from languagerefer_ros.dialogue.topics import Stage, Topic
from languagerefer_ros.grounding.answer import Answer, Candidate, Status
from languagerefer_ros.language.names import related
from languagerefer_ros.language.wording import ANYTHING
from languagerefer_ros.rooms.floor_plan import FloorPlan
from languagerefer_ros.scene.objects import STRUCTURE_LABELS, Scene

MOST_OFFERED, MOST_TRIED = 3, 8
WORTH_OFFERING = 0.03  # of the best candidate's probability
ASKING_IS_CHEAPER = 10.0  # so many times than a drive, unless a question has failed already
VISIT = "I have no words to tell which {} it is. Shall I go to the likeliest, and ask you there?"

AnswerAndTopic = tuple[Answer, Topic | None]


@dataclass(frozen=True)
class Questioning:
    scene: Scene
    plan: FloorPlan
    noun: str  # what the person called the thing, if anything
    refused: frozenset[str]
    may_visit: bool

    def about(self, answer: Answer, denied: Sequence[Description] = ()) -> AnswerAndTopic:
        """Options in words; or a visit, if a candidate without words is much likelier.

        The objects of `denied` were refused in those words, and are offered only in others.
        """
        likely = self._worth_offering(answer.candidates)
        before = {offer.object.id: offer for offer in denied}
        describer = Describer(self.scene, self.plan, [c.object for c in likely], self.noun)
        worded: dict[Description, float] = {}
        wordless: dict[Description, float] = {}
        for candidate in likely[:MOST_TRIED]:
            if len(worded) == MOST_OFFERED:
                break
            refused = before.get(candidate.object.id)
            offer = describer.reword(refused) if refused else describer.describe(candidate.object)
            if offer.claim:
                worded[offer] = candidate.probability
            elif not refused:
                wordless[offer] = candidate.probability
        if not worded and not wordless:
            others = tuple(c for c in answer.candidates if c.object.id not in before)
            return self.about(replace(answer, candidates=others))
        weight = 1.0 if self.refused else ASKING_IS_CHEAPER
        if weight * sum(worded.values()) >= max(wordless.values(), default=0.0):
            return self.offering(answer, list(worded))
        if not self.may_visit:  # then positions must do
            return self.offering(answer, [*wordless, *worded][:MOST_OFFERED])
        likeliest = replace(next(iter(wordless)), position="")
        return self._asking(answer, VISIT.format(likeliest.noun), Stage.VISIT_OFFERED, [likeliest])

    def offering(self, answer: Answer, offered: Sequence[Description]) -> AnswerAndTopic:
        options = [
            offer.said("one" if number and offer.noun == offered[number - 1].noun else None)
            for number, offer in enumerate(offered)
        ]
        return self._asking(answer, f"Do you mean {', or '.join(options)}?", Stage.OPTIONS, offered)

    def _worth_offering(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        """Nobody means a wall who has not said so."""
        things = [
            c
            for c in candidates
            if c.object.name not in STRUCTURE_LABELS
            or related(c.object.name, self.noun or ANYTHING)
        ] or list(candidates)
        return [c for c in things if c.probability >= things[0].probability * WORTH_OFFERING]

    def _asking(
        self, answer: Answer, message: str, stage: Stage, offered: Sequence[Description]
    ) -> AnswerAndTopic:
        question = replace(
            answer,
            status=Status.AMBIGUOUS,
            message=message,
            is_question=True,
            offered=tuple(offer.object for offer in offered),
        )
        return question, Topic(question, stage, self.noun, offered, self.refused)
