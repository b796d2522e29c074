"""A detector reports a cabinet and also its doors. Where their masks overlap, the doors are on top.

Left as they are, the parts become objects, and the whole is a frame around holes.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from languagerefer_ros.memory.association import label_cosine, nearby
from languagerefer_ros.memory.config import CONFIG
from languagerefer_ros.memory.sighting import NOISE, Body, Box, Sighting, View, thinned
from languagerefer_ros.scene.geometry import Array


def with_parts_joined(view: View) -> View:
    """The view, with each mask that is a part of another added to that one."""
    sightings = view.sightings
    unsure = [number for number, seen in enumerate(sightings) if _is_unsure_mask(seen)]
    unsure.sort(key=lambda number: -sightings[number].body.length)
    bodies = [sightings[number].body for number in unsure]
    joined = dict(enumerate(sightings))
    for i, j in nearby(bodies, bodies, 0.0):
        whole, part = unsure[i], unsure[j]
        are_free = i < j and whole in joined and part in joined
        if are_free and _is_part(sightings[part], sightings[whole]):
            joined[whole] = _with_part(joined[whole], joined.pop(part))
    return replace(view, sightings=list(joined.values()))


def _with_part(whole: Sighting, part: Sighting) -> Sighting:
    assert whole.body.points is not None and part.body.points is not None
    points = thinned(np.concatenate([whole.body.points, part.body.points]))
    return replace(whole, body=Body(points, None))


def _is_unsure_mask(sighting: Sighting) -> bool:
    return sighting.body.box is None and sighting.score < CONFIG.sure_score


def _is_part(part: Sighting, whole: Sighting) -> bool:
    """One that scores as well as the mask around it is more often one of a group, like stools."""
    if part.score > CONFIG.most_part_score * whole.score:
        return False
    if label_cosine(part.names, whole.names) < CONFIG.part_label:
        return False
    box = Box.around(whole.body.cloud, _principal_yaw(whole.body.probes))
    return bool(box.holds(part.body.probes, NOISE).mean() >= CONFIG.nested_share)


def _principal_yaw(points: Array) -> float:
    """The direction in which they spread the most, seen from above."""
    (xx, xy), (_, yy) = np.cov(points[:, :2].T)
    return float(np.arctan2(2 * xy, xx - yy) / 2)
