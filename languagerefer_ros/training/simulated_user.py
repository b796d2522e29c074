"""Dialogues with an honest user, who knows the true scene and only chooses or refuses.

The user accepts a description if it is true of the target and of no rival, by true labels. Which
object the robot has in mind is hidden from the user, and a bare position tells the user nothing.
"""

from dataclasses import dataclass, replace

import numpy as np

from languagerefer_ros.dialogue.claims import Comparison
from languagerefer_ros.dialogue.descriptions import Description
from languagerefer_ros.dialogue.dialogue import Dialogue
from languagerefer_ros.dialogue.topics import Stage, Topic
from languagerefer_ros.grounding.grounder import Grounder
from languagerefer_ros.grounding.locator import part_of
from languagerefer_ros.language.names import covers, related
from languagerefer_ros.language.wording import ANYTHING
from languagerefer_ros.rooms.floor_plan import UNNAMED, FloorPlan
from languagerefer_ros.scene.objects import Scene, SceneObject
from languagerefer_ros.training.sampling import pick

MOST_QUESTIONS = 2


@dataclass(frozen=True)
class Ending:
    right: bool | None  # whether the first goal was at the target; None if there was no goal
    questions: int
    is_visit: bool = False  # the robot had no words for the object, and went there to ask


@dataclass(frozen=True)
class User:
    truth: Scene
    target: SceneObject
    first_words: str

    def reply(self, topic: Topic, rng: np.random.Generator) -> str:
        if topic.stage is Stage.NAME:
            return f"the {self.target.name}"
        if topic.stage is Stage.VISIT_OFFERED:
            return "yes"
        offered = topic.offered
        place = next((i for i, offer in enumerate(offered) if self.accepts(offer)), None)
        if place is None:
            return ("no", "neither", "none of them")[len(offered) - 1]
        by_place = f"the {('first', 'second', 'third')[place]} one" if len(offered) > 1 else "yes"
        return pick([by_place, offered[place].said(by_robot=False)], rng)

    def accepts(self, offer: Description) -> bool:
        scene, target = self._in_its_room(offer), self.target
        is_own_word = offer.noun == ANYTHING or offer.noun in self.first_words.lower()
        if not (scene and offer.claim and (is_own_word or related(offer.noun, target.name))):
            return False
        things = [
            item
            for item in scene.objects
            if covers(offer.noun, item.name) or covers(target.name, item.name)
        ]
        return Comparison(scene, things).fitting(offer.claim) == [target]

    def _in_its_room(self, offer: Description) -> Scene | None:
        """The part of the scene that the offer speaks of. None if the target is not in it."""
        if offer.room is None:
            return self.truth
        name, contents, ids = offer.room.name, offer.room.contents, set[str]()
        for room in FloorPlan(self.truth).rooms:
            labels = (item.name for item in part_of(self.truth, room).objects)
            has_contents = not contents or any(covers(contents, label) for label in labels)
            if name in (room.name, UNNAMED) and has_contents:
                ids |= room.object_ids
        objects = [item for item in self.truth.objects if item.id in ids]
        return replace(self.truth, objects=objects) if self.target.id in ids else None


def converse(
    grounder: Grounder, scene: Scene, text: str, truth: Scene, target: str, rng: np.random.Generator
) -> Ending:
    """The robot knows `scene`, and the user `truth`. `target` is an id in both."""
    user = User(truth, next(item for item in truth.objects if item.id == target), text)
    dialogue, is_visit = Dialogue(lifetime=60.0), False
    for questions in range(MOST_QUESTIONS + 1):
        answer = dialogue.respond(grounder, scene, text, 0.0)
        if answer.target:
            return Ending(answer.target.id == target, questions, is_visit)
        if not answer.is_question or dialogue.topic is None:
            break
        text, is_visit = (
            user.reply(dialogue.topic, rng),
            dialogue.topic.stage is Stage.VISIT_OFFERED,
        )
    return Ending(None, questions)


def shares(endings: list[Ending]) -> dict[str, tuple[float, int]]:
    counts = {
        "right within two questions": sum(e.right is True for e in endings),
        **{
            f"right after {word}": sum(e.right is True and e.questions == n for e in endings)
            for n, word in enumerate(("no question", "one", "two"))
        },
        "a wrong goal, unasked": sum(e.right is False and not e.questions for e in endings),
        "a wrong goal, after an answer": sum(
            e.right is False and e.questions > 0 and not e.is_visit for e in endings
        ),
        "a visit to another object": sum(e.right is False and e.is_visit for e in endings),
        "no goal": sum(e.right is None for e in endings),
    }
    return {name: (100 * count / len(endings), len(endings)) for name, count in counts.items()}
