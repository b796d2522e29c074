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
from languagerefer_ros.scene.relations import pick

QUESTIONS_A_SCENE = 445_080 / 8_000
SHARES = {
    Task.EXISTENCE: 0.13,
    Task.ORIENTATION: 0.06,
    Task.LINK: 0.09,
    Task.RELATION: 0.16,
    Task.COUNTING: 0.19,
    Task.TRIPLE: 0.37,
}
# {t} is the thing, {a} the anchor, {p} a place such as "left of the sofa"; (x|y) is a choice.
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
_ALSO = {"sofa": "couch", "bicycle": "bike", "bookcase": "bookshelf", "person": "human"}


def programs(scene: Sequence[Placement]) -> Iterator[tuple[Question, str]]:
    """All that can be asked of a scene, with the answers."""
    present = {item.kind for item in scene}
    for kind in KINDS:
        yield Question(Task.EXISTENCE, kind), "yes" if kind in present else "no"
    ways = {
        (thing.kind, anchor.kind): direction_of(
            np.array([thing.x - anchor.x, thing.y - anchor.y]), anchor.yaw
        )
        for thing, anchor in permutations(scene, 2)
    }
    for (thing, name), way in ways.items():
        yield Question(Task.RELATION, thing, name), way
        for direction in DIRECTIONS:
            yield Question(Task.TRIPLE, thing, name, direction), "yes" if direction == way else "no"
    for anchor in scene:
        yield Question(Task.ORIENTATION, anchor=anchor.kind), compass(anchor.yaw)
        for direction in DIRECTIONS:
            there = [t for (t, a), way in ways.items() if (a, way) == (anchor.kind, direction)]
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
    chosen = [
        Sample(index, worded(question, rng), answer, task.value)
        for task, answers in pools.items()
        for quota in [round(SHARES[task] * QUESTIONS_A_SCENE * len(scenes) / len(answers))]
        for answer, pool in answers.items()
        for index, question in (pool[i] for i in np.resize(rng.permutation(len(pool)), quota))
    ]
    return sorted(chosen, key=lambda sample: sample.img_idx)


def worded(question: Question, rng: np.random.Generator) -> list[str]:
    thing, anchor = (
        pick([name, _ALSO.get(name, name)], rng) for name in (question.thing, question.anchor)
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
