"""People's sentences, said in other rooms than their own. Only the teachers can answer these.

The teachers know their training sentences nearly by heart. What they have learned beyond that
shows only in new cases (the transfer set of Hinton et al. 2015).
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from languagerefer_ros.scene.directions import ALL_VIEWS
from languagerefer_ros.training.data.references import Reference
from languagerefer_ros.training.data.rooms import ScannedRoom
from languagerefer_ros.training.sampling import pick

ROOMS_COMPARED = 12  # of those with the class, to find one that has the landmarks too
SHORTENED_SHARE, WORDS_LOST = 0.5, 0.12


class Transfer:
    def __init__(self, rooms: Mapping[str, ScannedRoom]) -> None:
        self._rooms = rooms
        self._labels = {scan: set(room.labels) for scan, room in rooms.items()}
        # A room is listed once for each such object, which favours those with rivals.
        self._scans_with = defaultdict(list)
        for scan, room in rooms.items():
            for label in room.labels:
                self._scans_with[label].append(scan)

    def elsewhere(self, reference: Reference, rng: np.random.Generator) -> Reference:
        """Its target is any object of the right class, and says only which objects to keep."""
        labels = self._rooms[reference.scan].labels
        name, landmarks = labels[reference.targets[0]], set(labels[list(reference.anchors or ())])
        scans = [pick(self._scans_with[name], rng) for _ in range(ROOMS_COMPARED)]
        others = [scan for scan in scans if scan != reference.scan] or scans
        scan = max(others, key=lambda scan: len(landmarks & self._labels[scan]))
        there = self._rooms[scan].labels
        return replace(
            reference,
            text=_shortened(reference.text, rng),
            scan=scan,
            targets=(int(rng.choice(np.flatnonzero(there == name))),),
            views=ALL_VIEWS if reference.views == ALL_VIEWS else (),
            anchors=tuple(row for row, label in enumerate(there) if label in landmarks),
            has_answer=False,
        )


def _shortened(text: str, rng: np.random.Generator) -> str:
    if rng.random() > SHORTENED_SHARE:
        return text
    return " ".join(word for word in text.split() if rng.random() > WORDS_LOST) or text
