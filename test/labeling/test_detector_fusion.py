import pytest

from languagerefer_ros.labeling.detector_fusion import fused

CLASSES = {"toilet", "trash can", "chair", "couch", "bed"}


def best(detected, confidence, geometric):
    return next(iter(fused(detected, confidence, geometric, CLASSES).items()))


def test_shape_settles_what_the_detector_is_unsure_of():
    name, probability = best({"toilet": 0.6, "trash can": 0.4}, 0.3, {"trash can": 0.9, "bed": 0.1})
    assert (name, probability > 0.9) == ("trash can", True)


def test_synonyms_add_up_under_the_detectors_own_spelling():
    assert best({"bed": 0.4, "sofa": 0.35, "couch": 0.25}, 0.3, {"object": 1.0})[0] == "sofa"


@pytest.mark.parametrize(("name", "confidence"), [("forklift", 0.5), ("toilet", 0.9)])
def test_an_unknown_name_and_a_confident_one_are_kept(name, confidence):
    assert best({name: 1.0}, confidence, {"chair": 0.95, "object": 0.05})[0] == name
