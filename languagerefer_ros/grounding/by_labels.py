"""Where the model wavers over a short order, labels and geometry may still settle it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from languagerefer_ros.grounding import replies
from languagerefer_ros.grounding.answer import Answer, Candidate, Status
from languagerefer_ros.grounding.supports import supports_of
from languagerefer_ros.language.intent import Mention
from languagerefer_ros.language.mentions import without_article
from languagerefer_ros.language.names import so_called
from languagerefer_ros.scene.objects import Scene, SceneObject

if TYPE_CHECKING:
    from languagerefer_ros.grounding.grounder import Grounder

SURELY_SO_CALLED = 0.7  # the probability of a label, for an object to outrank those of other names
HARDLY_SO_CALLED = 0.05
OTHER_NAME_WEIGHT = 0.02  # of a candidate that then does not go by the noun


def find_by_labels(grounder: Grounder, scene: Scene, thing: Mention, command: float) -> Answer:
    """As `Grounder.find`, but "the armchair" is no chair where there is an armchair."""
    supports = supports_of(scene.objects, thing.noun, thing.load) if thing.load else []
    if len(supports) == 1 and command >= grounder.threshold:
        message = f"OK, the {supports[0].name} with the {thing.load}."
        return Answer(Status.GROUNDED, message, (Candidate(supports[0], command),))
    answer = grounder.find(scene, thing, command)
    if answer.status not in (Status.GROUNDED, Status.AMBIGUOUS):
        return answer
    is_misnamed = so_called(thing.noun, answer.candidates[0].object) < HARDLY_SO_CALLED
    if is_misnamed and _is_bare_name(thing) and (named := _surely(thing.noun, scene)):
        return _ranked(grounder, scene, answer, thing.noun, dict.fromkeys(named, 1.0))
    wavers = answer.status is Status.AMBIGUOUS and answer.confidence < grounder.threshold
    if thing.is_whole_text or not wavers:
        return answer
    if scene.robot and _is_the_nearest(thing) and (named := _surely(thing.noun, scene)):
        here = np.array([scene.robot.x, scene.robot.y])
        nearest = min(named, key=lambda item: float(item.distances(here)))
        return _ranked(grounder, scene, answer, thing.noun, {nearest: 1.0})
    fits = [so_called(thing.noun, candidate.object) for candidate in answer.candidates]
    if max(fits) < SURELY_SO_CALLED or min(fits) >= SURELY_SO_CALLED:
        return answer
    weights = {
        candidate.object: candidate.probability
        * max(min(1.0, fit / SURELY_SO_CALLED), OTHER_NAME_WEIGHT)
        for candidate, fit in zip(answer.candidates, fits, strict=True)
    }
    return _ranked(grounder, scene, answer, thing.noun, weights)


def _surely(noun: str, scene: Scene) -> list[SceneObject]:
    return [item for item in scene.objects if so_called(noun, item) >= SURELY_SO_CALLED]


def _is_the_nearest(thing: Mention) -> bool:
    """The model reads one room at a time, so it cannot compare distances across rooms."""
    return without_article(thing.description) in (f"nearest {thing.noun}", f"closest {thing.noun}")


def _is_bare_name(thing: Mention) -> bool:
    return without_article(thing.description) == thing.noun


def _ranked(
    grounder: Grounder,
    scene: Scene,
    answer: Answer,
    noun: str,
    weights: Mapping[SceneObject, float],
) -> Answer:
    """All that the answer's candidates have, shared out by these weights."""
    scale = sum(candidate.probability for candidate in answer.candidates) / sum(weights.values())
    best_first = sorted(weights, key=weights.__getitem__, reverse=True)
    candidates = tuple(Candidate(item, weights[item] * scale) for item in best_first)
    if candidates[0].probability < grounder.threshold:
        return replace(
            answer,
            status=Status.AMBIGUOUS,
            message=replies.ambiguous(candidates),
            candidates=candidates,
        )
    message = replies.grounded(candidates[0].object, scene, noun, by_heading=False)
    return replace(answer, status=Status.GROUNDED, message=message, candidates=candidates)
