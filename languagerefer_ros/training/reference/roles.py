"""The part that each object of a room plays in a sentence."""

import re
from dataclasses import replace

import numpy as np

from languagerefer_ros.language.names import SYNONYMS, covered, related, related_to
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import STRUCTURE_LABELS, UNKNOWN_LABEL
from languagerefer_ros.training.data.references import Reference
from languagerefer_ros.training.data.rooms import ScannedRoom

TARGET, NAMED, ANCHOR = range(3)  # NAMED is of the class asked for, and ANCHOR is a landmark
ROLES = (TARGET, NAMED, ANCHOR)


def roles_of(reference: Reference, room: ScannedRoom) -> Array:
    """Objects x ROLES: whether each object has each role."""
    roles = np.zeros((len(room), len(ROLES)), bool)
    roles[list(reference.targets), TARGET] = not reference.absent
    roles[list(reference.anchors or ()), ANCHOR] = True
    if reference.targets:
        roles[:, NAMED] = covered(room.labels[reference.targets[0]], room.labels) | roles[:, TARGET]
    return roles


def with_named_anchors(reference: Reference, room: ScannedRoom) -> Reference:
    """Where landmarks are not annotated, take the objects whose label the sentence contains."""
    if reference.anchors is not None:
        return reference
    text = f" {' '.join(re.findall('[a-z]+', reference.text.lower()))} "
    target = room.labels[reference.targets[0]]
    named = {
        label
        for label in set(room.labels) - STRUCTURE_LABELS - {UNKNOWN_LABEL}
        for name in SYNONYMS.get(label, [label])
        if (f" {name} " in text or f" {name}s " in text) and not related(target, label)
    }
    return replace(reference, anchors=tuple(i for i, n in enumerate(room.labels) if n in named))


def without_class(room: ScannedRoom, row: int) -> Array:
    """Which objects stay when all that might go by this one's name are removed."""
    same = (room.classes == room.classes[row]) & (room.classes != UNKNOWN_LABEL)
    return ~(same | related_to(room.labels[row], room.labels))
