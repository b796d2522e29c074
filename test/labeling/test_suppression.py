import numpy as np
import pytest
from builders import thing

from languagerefer_ros.labeling.suppression import without_repeats
from languagerefer_ros.memory.existence import Existence
from languagerefer_ros.memory.sighting import Body
from languagerefer_ros.memory.track import Track


def tracks_of(objects, scores):
    """They have been seen together, as separate masks."""
    tracks = [Track(item.id, Track.of(item).body) for item in objects]
    for rank, (track, score) in enumerate(zip(tracks, scores, strict=True)):
        track.existence = Existence(True, detections=9 - rank, mean_score=score, hits=1.0)
        track.votes = dict(objects[rank].names)
        track.separations.update({item.id: 5 for item in objects})
    return tracks


def kept(objects, scores):
    return without_repeats(objects, tracks_of(objects, scores), ())


def test_a_part_goes_and_another_thing_within_stays():
    couch, _, pillow = objects = [
        thing("couch", 0, 0, size=(2, 1, 0.8)),
        thing("sofa", 0.5, 0, size=(0.6, 0.8, 0.6)),
        thing("pillow", -0.5, 0, size=(0.4, 0.4, 0.5)),
    ]
    assert kept(objects, [0.4] * 3) == [couch, pillow]
    assert kept(objects, [1.0] * 3) == objects


def test_a_weaker_part_joins_the_whole_and_an_equal_neighbour_stays():
    objects = [
        thing("stool", 0, 0, size=(0.8, 0.4, 0.7)),
        thing("stool", 0.35, 0, size=(0.4, 0.4, 0.7)),
    ]
    assert kept(objects, [0.5, 0.5]) == objects
    (whole,) = kept(objects, [0.5, 0.3])
    assert (whole.id, whole.size[0]) == (objects[0].id, pytest.approx(0.95))


def test_a_misnamed_part_goes_only_if_it_is_on_the_surface_of_the_whole():
    objects = [
        thing("desk", 0, 0, size=(1.4, 0.7, 0.75)),
        thing("file cabinet", 0.4, 0, size=(0.45, 0.6, 0.65)),
    ]
    desk, cabinet = tracks = tracks_of(objects, [0.5, 0.3])
    lattice = desk.body.cloud
    desk.body = Body.measured(lattice[(lattice[:, 2] > 0.7) | (lattice[:, 0] < -0.6)])
    cabinet.body = Body.measured(cabinet.body.cloud)
    assert without_repeats(objects, tracks, ()) == objects
    desk.body = Body.measured(np.vstack([desk.body.cloud, cabinet.body.cloud]))
    assert without_repeats(objects, tracks, ()) == objects[:1]
