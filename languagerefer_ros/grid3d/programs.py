"""The six tasks as programs over a true scene, and a balanced, worded sample of them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations

import numpy as np

from languagerefer_ros.grid3d.data_set import Sample
from languagerefer_ros.grid3d.kinds import KINDS
from languagerefer_ros.grid3d.renderer import Placement
from languagerefer_ros.language.questions import Question, Task
from languagerefer_ros.scene.directions import DIRECTIONS, compass, direction_of
from languagerefer_ros.training.sampling import pick

QUESTIONS_PER_SCENE = 445_080 / 8_000  # the paper's, as are the tasks' shares
SHARES = {
    Task.EXISTENCE: 0.13,
    Task.ORIENTATION: 0.06,
    Task.LINK: 0.09,
    Task.RELATION: 0.16,
    Task.COUNTING: 0.19,
    Task.TRIPLE: 0.37,
}
# {t} is the thing, {a} the anchor, {p} a place such as "left of the sofa"; (x|y) is a choice.
# {a_t} is the thing with its article.
WORDINGS = {
    Task.EXISTENCE: (
        "(is there|do you see|can you see) {a_t}(| in the scene| in the image| anywhere)",
        "does the (scene|image) contain {a_t}",
    ),
    Task.ORIENTATION: (
        "(which|what) (way|direction|cardinal direction) is the {a} (facing|pointing)",
        "(in which direction|which way) does the {a} (face|point)",
        "what is the orientation of the {a}",
    ),
    Task.LINK: ("(what|which) (object|thing|item) (is|stands|is located) {p}", "what is {p}"),
    Task.RELATION: (
        "where is the {t} (|located )"
        "(relative to|in relation to|with respect to|as seen from) the {a}",
        "in which direction is the {t} from the {a}",
    ),
    Task.COUNTING: (
        "how many (objects|things|items) (are|are there|are located|can you see) {p}",
        "(what is the number of|count the) (objects|things|items) {p}",
    ),
    Task.TRIPLE: ("is the {t} (|located |standing ){p}", "(is there|do you see) {a_t} {p}"),
}
_SYNONYMS = {"sofa": "couch", "bicycle": "bike", "bookcase": "bookshelf", "person": "human"}


def programs(scene: Sequence[Placement]) -> Iterator[tuple[Question, str]]:
    """All that can be asked of a scene, with the answers."""
    present = {item.kind for item in scene}
    for kind in KINDS:
        yield Question(Task.EXISTENCE, kind), "yes" if kind in present else "no"
    directions = {
        (thing.kind, anchor.kind): direction_of(
            np.array([thing.x - anchor.x, thing.y - anchor.y]), anchor.yaw
        )
        for thing, anchor in permutations(scene, 2)
    }
    for (thing, anchor_kind), true_direction in directions.items():
        yield Question(Task.RELATION, thing, anchor_kind), true_direction
        for direction in DIRECTIONS:
            answer = "yes" if direction == true_direction else "no"
            yield Question(Task.TRIPLE, thing, anchor_kind, direction), answer
    for anchor in scene:
        yield Question(Task.ORIENTATION, anchor=anchor.kind), compass(anchor.yaw)
        for direction in DIRECTIONS:
            there = [
                item.kind for item in scene if directions.get((item.kind, anchor.kind)) == direction
            ]
            yield Question(Task.COUNTING, "", anchor.kind, direction), str(len(there))
            if len(there) == 1:
                yield Question(Task.LINK, "", anchor.kind, direction), there[0]


def samples(scenes: Mapping[int, Sequence[Placement]], rng: np.random.Generator) -> list[Sample]:
    """Within a task every answer is equally common. A rare one is asked again in other words."""
    pools: dict[Task, dict[str, list[tuple[int, Question]]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for index, scene in scenes.items():
        for question, answer in programs(scene):
            pools[question.task][answer].append((index, question))
    chosen = []
    for task, answers in pools.items():
        per_answer = round(SHARES[task] * QUESTIONS_PER_SCENE * len(scenes) / len(answers))
        for answer, pool in answers.items():
            # resize repeats a pool that is too small.
            for row in np.resize(rng.permutation(len(pool)), per_answer):
                index, question = pool[row]
                chosen.append(Sample(index, worded(question, rng), answer, task.value))
    return sorted(chosen, key=lambda sample: sample.img_idx)


def worded(question: Question, rng: np.random.Generator) -> list[str]:
    thing, anchor = (
        pick([name, _SYNONYMS.get(name, name)], rng) for name in (question.thing, question.anchor)
    )
    place = f"{question.direction} the {anchor}"
    if question.direction in ("left", "right"):
        place = f"{pick(['', 'to the ', 'on the '], rng)}{question.direction} of the {anchor}"
    template = re.sub(
        r"\(([^()]*)\)",
        lambda group: pick(group[1].split("|"), rng),
        pick(WORDINGS[question.task], rng),
    )
    article = "an" if thing.startswith(tuple("aeiou")) else "a"
    return template.format(t=thing, a=anchor, a_t=f"{article} {thing}", p=place).split()
