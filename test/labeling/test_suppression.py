from builders import thing

from languagerefer_ros.labeling.suppression import without_repeats
from languagerefer_ros.memory.existence import Existence
from languagerefer_ros.memory.track import Track


def kept(objects, score):
    """The earlier in the list, the more often detected."""
    tracks = [Track(item.id, Track.of(item).body) for item in objects]
    for rank, track in enumerate(tracks):
        track.existence = Existence(True, detections=9 - rank, mean_score=score, hits=1.0)
    return [item.id for item in without_repeats(objects, tracks, ())]


def test_a_part_goes_and_another_thing_within_stays():
    objects = [
        thing("couch", 0, 0, size=(2, 1, 0.8)),
        thing("sofa", 0.5, 0, size=(0.6, 0.8, 0.6)),
        thing("pillow", -0.5, 0, size=(0.4, 0.4, 0.5)),
    ]
    assert kept(objects, 0.4) == [objects[0].id, objects[2].id]
    assert len(kept(objects, 1.0)) == 3
