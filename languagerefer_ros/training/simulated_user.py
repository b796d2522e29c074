"""Dialogues with a user who knows the target, answers truthfully, and only chooses or refuses."""

from dataclasses import dataclass

import numpy as np

from languagerefer_ros.dialogue.dialogue import Dialogue
from languagerefer_ros.grounding.grounder import Grounder
from languagerefer_ros.scene.objects import Scene
from languagerefer_ros.training.sampling import pick

MOST_QUESTIONS = 2


@dataclass(frozen=True)
class Ending:
    right: bool | None  # None if there was no goal
    questions: int
    by_position: bool = False  # the robot had no other words for the target


def converse(
    grounder: Grounder, scene: Scene, text: str, target: str, name: str, rng: np.random.Generator
) -> Ending:
    """`target` is an id. The user gives its true `name` if asked what it is called."""
    dialogue, by_position = Dialogue(lifetime=60.0), False
    for questions in range(MOST_QUESTIONS + 1):
        answer = dialogue.respond(grounder, scene, text, 0.0)
        if answer.target:
            return Ending(answer.target.id == target, questions, by_position)
        if not answer.is_question:
            break
        offered = dialogue.topic.offered if dialogue.topic else ()
        place = next((i for i, offer in enumerate(offered) if offer.object.id == target), None)
        if not offered:
            text = f"the {name}"
        elif place is None:
            text = ("no", "neither", "none of them")[len(offered) - 1]
        else:
            by_position = not offered[place].checked
            by_place = (
                f"the {('first', 'second', 'third')[place]} one" if len(offered) > 1 else "yes"
            )
            text = by_place if by_position else pick([by_place, offered[place].heard("one")], rng)
    return Ending(None, questions)


def shares(endings: list[Ending]) -> dict[str, tuple[float, int]]:
    counts = {
        "right within two questions": sum(e.right is True for e in endings),
        **{
            f"right after {word}": sum(e.right is True and e.questions == n for e in endings)
            for n, word in enumerate(("no question", "one", "two"))
        },
        "right, but only by its position": sum(bool(e.right and e.by_position) for e in endings),
        "a wrong goal": sum(e.right is False for e in endings),
        "no goal": sum(e.right is None for e in endings),
    }
    return {name: (100 * count / len(endings), len(endings)) for name, count in counts.items()}
