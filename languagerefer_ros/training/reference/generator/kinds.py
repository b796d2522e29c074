"""Each kind of generated sentence, with its relation and its share of a set."""

from collections.abc import Callable

from languagerefer_ros.scene import relations
from languagerefer_ros.scene.relations import Situation, Verdict

KINDS: dict[str, tuple[Callable[[Situation], Verdict | None], float]] = {
    "name": (relations.name, 10),
    "near": (relations.near, 11),
    "negation": (relations.negation, 3),
    "closest": (relations.closest, 7),
    "farthest": (relations.farthest, 7),
    "between": (relations.between, 2.5),
    "on": (relations.on, 4),
    "under": (relations.under, 2),
    "above": (relations.above, 2),
    "corner": (relations.corner, 1.5),
    "middle": (relations.middle, 2),
    "ordinal": (relations.ordinal, 3.5),
    "size": (relations.size, 2),
    "height": (relations.height, 2),
    "colour": (relations.colour, 3.5),
    "own_frame": (relations.own_frame, 9),
    "facing": (relations.facing, 5),
    "robot": (relations.agent, 7),
    "speaker": (relations.agent, 5),
    "nearest": (relations.nearest, 2.5),
}
