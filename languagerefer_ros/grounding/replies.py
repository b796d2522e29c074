"""What the robot says about an answer. Nothing here changes the answer."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import compress

import numpy as np

from languagerefer_ros.grounding.answer import Candidate
from languagerefer_ros.language.intent import Mention
from languagerefer_ros.language.names import plural, related
from languagerefer_ros.language.wording import indefinite, is_landmark, spoken_name
from languagerefer_ros.rooms.walls import Walls
from languagerefer_ros.scene.colours import COLOUR_WORDS, colour_name
from languagerefer_ros.scene.objects import Scene, SceneObject

NOT_A_COMMAND = "That does not sound like a place to go."
BESIDE, WALL_RANGE = 0.5, 2.0  # metres
MOST_RIVALS = 3  # the nearest, with which a landmark is compared
NO_SCENE = "I have not seen any objects yet."
UNLABELLED = "No object has a label. Pass the scene through Labeler first."


def grounded(target: SceneObject, scene: Scene, noun: str, by_heading: bool) -> str:
    """`noun` is the person's word. With `by_heading`, it rests on which way somebody faces."""
    whose = " as you see it" if scene.speaker else " as I see it"
    name = spoken_name(target, noun)
    return f"OK, the {name}{_landmark(target, scene)}{whose if by_heading else ''}."


def _landmark(target: SceneObject, scene: Scene) -> str:
    """Where it has rivals, the largest thing beside it, so that a mistake is noticed early."""
    rivals = [item for item in scene.objects if item.label == target.label and item is not target]
    if not rivals:
        return ""
    rivals.sort(key=lambda item: math.dist(item.center, target.center))
    beside = _beside(target, scene.objects)
    shared = {item.name for item in beside}  # with every one of the nearest rivals
    alike = [item for item in scene.objects if item.name in shared]
    for rival in rivals[:MOST_RIVALS]:
        shared &= {item.name for item in _beside(rival, alike)}
    telling = [item for item in beside if item.name not in shared]
    if not telling:
        return ""
    around = [
        o
        for o in scene.objects
        if o.name == "wall" or math.dist(o.center, target.center) < WALL_RANGE
    ]
    walls = Walls(around, scene.map and scene.map.around(target.corners, WALL_RANGE))
    in_sight = list(compress(telling, ~walls.separating(target, telling)))
    return f" by the {max(in_sight, key=lambda item: max(item.size)).name}" if in_sight else ""


def _beside(target: SceneObject, objects: Sequence[SceneObject]) -> list[SceneObject]:
    reach, place = max(target.size[:2]) / 2 + BESIDE, np.array(target.center[:2])
    return [
        item
        for item in objects
        if math.dist(item.center[:2], target.center[:2]) < reach + math.hypot(*item.size[:2]) / 2
        and item.name != target.name
        and is_landmark(item)
        and item.distances(place) < reach
    ]


def ambiguous(candidates: Sequence[Candidate]) -> str:
    likely = [c.object for c in candidates if c.probability >= candidates[0].probability / 5]
    if len(likely) > 1:
        return f"Which one do you mean? {_counted(likely).capitalize()} could fit."
    return f"I am not sure that you mean the {likely[0].name}. What is it near?"


def not_found(unseen: Sequence[str], similar: Sequence[SceneObject]) -> str:
    missing = f"any {' or '.join(unseen[:2])}" if unseen else "anything that fits that"
    offer = f" I have seen {_counted(similar)}." if similar else ""
    return f"I have not seen {missing}.{offer}"


def differs_in_a_word(thing: Mention, item: SceneObject) -> bool:
    """Whether the object is of the kind that was named, and no landmark is to blame."""
    return bool(thing.noun) and related(thing.noun, item.name) and not thing.landmarks


def only_known(thing: Mention, item: SceneObject) -> str:
    """To "the green sofa" or "the dog bed", where the sofa is grey and the bed is for people."""
    names_a_colour = not COLOUR_WORDS.isdisjoint(thing.description.split())
    colour = f"{colour_name(item.color)} " if names_a_colour and item.color else ""
    return f"I only know {indefinite(colour + item.name)}."


def _counted(objects: Sequence[SceneObject]) -> str:
    counts = Counter(item.name for item in objects).most_common(3)
    return " and ".join(f"{n} {plural(name)}" if n > 1 else f"one {name}" for name, n in counts)
