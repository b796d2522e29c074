"""Sentences like Sr3D's closest and farthest ones, most of which its training table lacks."""

from collections import Counter
from collections.abc import Iterator, Mapping

import numpy as np

from languagerefer_ros.scene.geometry import gaps
from languagerefer_ros.scene.objects import STRUCTURE_LABELS, UNKNOWN_LABEL
from languagerefer_ros.training.data.references import Reference
from languagerefer_ros.training.data.rooms import ScannedRoom
from languagerefer_ros.training.sampling import pick

MARGIN = 0.45  # metres between the winner and the next, surface to surface
MOST_OF_A_CLASS = 6
_VERBS = ("", "find ", "choose ", "select ")
_RELATIONS = {  # by the sign that makes the target's distance the least
    1: ("close to", "closer to", "near", "closest to"),
    -1: ("far from", "far away from", "farthest from"),
}


def proximity(rooms: Mapping[str, ScannedRoom], count: int, seed: int) -> list[Reference]:
    """As in Sr3D, the rivals have exactly the target's label, and the landmark is unique."""
    rng = np.random.default_rng(seed)
    every = [made for scan, room in rooms.items() for made in _in_room(scan, room, rng)]
    return [every[index] for index in rng.permutation(len(every))[:count]]


def _in_room(scan: str, room: ScannedRoom, rng: np.random.Generator) -> Iterator[Reference]:
    counts = Counter(
        label for label in room.labels if label not in {*STRUCTURE_LABELS, UNKNOWN_LABEL}
    )
    distances = np.linalg.norm(gaps(room.boxes, room.boxes).clip(min=0), axis=-1)
    anchors = [row for row, label in enumerate(room.labels) if counts[label] == 1]
    for label in (label for label, count in counts.items() if 2 <= count <= MOST_OF_A_CLASS):
        rows = np.flatnonzero(room.labels == label)
        for anchor in anchors:
            for sign, relations in _RELATIONS.items():
                cost = sign * distances[rows, anchor]
                if np.diff(np.sort(cost))[0] > MARGIN:
                    text = f"the {label} that is {pick(relations, rng)} the {room.labels[anchor]}"
                    yield Reference(
                        pick(_VERBS, rng) + text,
                        scan,
                        "sr3d",
                        (int(rows[cost.argmin()]),),
                        anchors=(anchor,),
                        rivals=len(rows) - 1,
                    )
