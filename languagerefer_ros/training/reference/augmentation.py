"""How often, and how, a training sentence's room loses objects, agents and fronts."""

from dataclasses import dataclass, replace

import numpy as np

from languagerefer_ros.language.names import related
from languagerefer_ros.scene.directions import QUARTER_TURN
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import UNKNOWN_LABEL
from languagerefer_ros.training.data.references import Reference
from languagerefer_ros.training.data.rooms import ScannedRoom, without_fronts
from languagerefer_ros.training.reference.generator.sentences import random_pose
from languagerefer_ros.training.reference.roles import NAMED, roles_of, without_class
from languagerefer_ros.training.sampling import pick

TARGET_REMOVAL_FACTOR = 1.5  # times `Augmentation.removal_share`
TARGET_SPARED_SHARE = 0.5  # of missed targets: people speak of what is easily seen
SPEAKER_SHARE = 0.2  # have a speaker whom the sentence does not need
AGENT_UNKNOWN_SHARE = 0.1  # lack the agent whom it does need
FRONTS_SHARE, NEEDED_FRONTS_SHARE = 0.45, 0.88  # have fronts, by whether the sentence uses them
FRONT_NOISE = 0.08  # radians
NOISY_FRONTS_SHARE = 0.6  # of rooms with noisy labels
FRONT_MISSING_BELOW, FRONT_RANDOM_ABOVE = 0.12, 0.9  # of a uniform draw for each object


@dataclass(frozen=True)
class Augmentation:
    """The settings that differ between generated sentences and those of the public sets."""

    jitter: float
    removal_share: float  # lose the target's class, and as many again lose a landmark's
    noisy_labels_share: float
    robot_share: float  # have a robot that the sentence does not need
    detected_share: float  # have a detector's boxes, with all its mistakes


GENERATED = Augmentation(
    jitter=0.5, removal_share=0.09, noisy_labels_share=0.25, robot_share=0.7, detected_share=0.18
)
PUBLIC = Augmentation(
    jitter=1.0, removal_share=0.025, noisy_labels_share=0.45, robot_share=0.35, detected_share=0.33
)


def augmentation_of(reference: Reference) -> Augmentation:
    return GENERATED if reference.is_generated else PUBLIC


def with_absences(
    reference: Reference, room: ScannedRoom, rng: np.random.Generator
) -> tuple[Reference, Array]:
    """Sometimes remove the class, a landmark or the target, so that the answer is "none of these".

    The array says which objects are still present.
    """
    present = np.ones(len(room), bool)
    draw = rng.random() / augmentation_of(reference).removal_share  # each unit is one such share
    if not reference.targets or reference.absent:
        return reference, present
    if draw < 1 or (draw < 2 and reference.kind == "name"):
        present = without_class(room, reference.targets[0])
    elif draw < 2 and reference.anchors:
        present = without_class(room, pick(reference.anchors, rng))
    elif 2 < draw < 2 + TARGET_REMOVAL_FACTOR and reference.strict:
        present[list(reference.targets)] = False
    if present.all() or not present.any():
        return reference, np.ones(len(room), bool)
    return replace(reference, absent=True), present


def with_lookalikes(
    reference: Reference, room: ScannedRoom, gone: Array, rng: np.random.Generator
) -> ScannedRoom:
    """Copies of the removed objects under another name, so that a fitting size is not enough."""
    spoken_of = room.labels[[*reference.targets, *(reference.anchors or ())]]
    guesses = (name for name in room.paper_top5[gone[0]] if name != UNKNOWN_LABEL)
    others = [name for name in guesses if not any(related(name, said) for said in spoken_of)]
    if not others:
        return room
    grown = room.take(np.append(np.arange(len(room)), gone))
    added, name = slice(len(room), None), pick(others, rng)
    for column in (grown.labels, grown.classes, grown.paper_top5):
        column[added] = name
    return grown


def with_misses(
    reference: Reference, present: Array, found: Array, rng: np.random.Generator
) -> tuple[Reference, Array]:
    """Which rows a detector has `found`. If it has missed the target, nothing fits.

    A generated sentence has no words to spare, so what it speaks of is never missed.
    """
    found, targets = found.copy(), list(reference.targets)
    if reference.is_generated:
        spoken_of = [*targets, *(reference.anchors or ())]
        found[spoken_of] = present[spoken_of]
    elif rng.random() < TARGET_SPARED_SHARE:
        found[targets] = present[targets]
    is_missed = bool(targets) and not found[targets].any()
    return replace(reference, absent=reference.absent or is_missed), found


def with_agents(reference: Reference, room: ScannedRoom, rng: np.random.Generator) -> Reference:
    """Sometimes add a robot or a speaker that the sentence does not need, or remove one it does."""
    robot, speaker = reference.robot, reference.speaker
    if not robot and rng.random() < augmentation_of(reference).robot_share:
        robot = random_pose(room.boxes, rng)
    if not speaker and rng.random() < SPEAKER_SHARE:
        speaker = random_pose(room.boxes, rng)
    if (reference.robot or reference.speaker) and rng.random() < AGENT_UNKNOWN_SHARE:
        # Without the agent's pose, "on my left" may mean any of the class.
        named = np.flatnonzero(roles_of(reference, room)[:, NAMED])
        robot, speaker = (None, speaker) if reference.robot else (robot, None)
        reference = replace(reference, targets=tuple(named.tolist()))
    return replace(reference, robot=robot, speaker=speaker)


def with_perceived_fronts(
    reference: Reference, room: ScannedRoom, noisy_labels: bool, rng: np.random.Generator
) -> ScannedRoom:
    if rng.random() > (NEEDED_FRONTS_SHARE if reference.uses_fronts else FRONTS_SHARE):
        return without_fronts(room)
    fronts: Array = room.fronts + rng.normal(0, FRONT_NOISE, len(room))
    # Beside wrong labels, true fronts would give away which objects' classes have one.
    if noisy_labels and rng.random() < NOISY_FRONTS_SHARE:
        draw = rng.random(len(room))
        fronts[draw < FRONT_MISSING_BELOW] = np.nan
        random_fronts = rng.integers(4, size=len(room)) * QUARTER_TURN
        fronts = np.where(draw > FRONT_RANDOM_ABOVE, random_fronts, fronts)
    return replace(room, fronts=fronts)
