"""Which tracks are one object, by the consensus of the views that show them together."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from languagerefer_ros.memory.association import Association, label_cosine, nearby
from languagerefer_ros.memory.config import CONFIG
from languagerefer_ros.memory.track import Track

NEIGHBOUR = 0.3  # metres between two objects that a mask might run together
SURE_SEPARATION = 3  # views that one counts for: a sure segmenter seldom parts what is one
MOST_SEPARATIONS = 12  # so that two tracks can still turn out to be one


def duplicates(
    seen: Sequence[Track], tracks: Sequence[Track], association: Association
) -> Iterator[tuple[Track, Track]]:
    """Two ends of a sofa, first seen apart, are one once more views show them as one than as two.

    `seen` holds the track of each sighting, and `tracks` those that `association` compared.
    """
    bodies = [track.body for track in seen]
    for i, j in nearby(bodies, bodies, NEIGHBOUR):
        separations = seen[i].separations
        weight = SURE_SEPARATION if seen[i].existence.is_sure and seen[j].existence.is_sure else 1
        separations[seen[j].id] = min(separations[seen[j].id] + weight, MOST_SEPARATIONS)
    present = set(seen)
    for i, j in np.argwhere(association.cover >= CONFIG.covered_share).tolist():
        whole, part = seen[i], tracks[j]
        if part in present:
            continue
        has_same_label = label_cosine(whole.votes, part.votes) >= CONFIG.same_label
        if has_same_label or association.overlap[i, j] >= CONFIG.same_shape:
            part.separations[whole.id] -= 1
            whole.separations[part.id] -= 1
            if part.separations[whole.id] < 0:
                yield whole, part
    for i, j in nearby(bodies, [track.body for track in tracks], 0.0):
        if seen[i] is not tracks[j] and _is_fragment(seen[i], tracks[j]):
            yield seen[i], tracks[j]


def _is_fragment(first: Track, second: Track) -> bool:
    """Whether the smaller lies on the surface of the larger, and has its name."""
    if first.separations[second.id] > 0:
        return False
    if not (first.votes and second.votes):  # or it might be a book on a shelf
        return False
    if label_cosine(first.votes, second.votes) < CONFIG.same_label:
        return False
    part, whole = sorted([first.body, second.body], key=lambda body: body.length)
    if part.points is None or whole.points is None:
        return False
    return bool(whole.touches(part.few_probes).mean() >= CONFIG.covered_share)
