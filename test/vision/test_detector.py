"""With the real models."""

import json

import numpy as np
import pytest
from photographs import DISTANCE, photograph, photograph_frames

from languagerefer_ros.cli.main import main
from languagerefer_ros.vision.detector import Detector


@pytest.fixture(scope="module")
def detector():
    return Detector.load("cpu", ["Flag", "sofa", "chairs"])


def test_only_new_names_are_added(detector):
    assert detector.engine == "ONNX Runtime"
    assert detector.vocabulary.names[-1] == "flag"
    assert not {"sofa", "chairs"} & set(detector.vocabulary.names)


def test_a_default_name_and_an_added_one_get_their_own_pixels(detector):
    segments = detector.detect(photograph())
    height, width = segments.instances.shape

    def name_at(x, y):
        number = segments.instances[int(y * height), int(x * width)]
        return segments.boxes[number - 1].name if number else None

    assert name_at(0.5, 0.15) == "hat"
    assert name_at(0.08, 0.3) == "flag"
    assert name_at(0.95, 0.2) is None


@pytest.mark.parametrize("shape", [(720, 1280), (1, 1)])
def test_a_blank_picture_of_any_shape_shows_nothing_likely(detector, shape):
    segments = detector.detect(np.zeros((*shape, 3), np.uint8))
    assert all(box.score < 0.35 for box in segments.boxes)


def test_ground_looks_through_posed_frames_for_a_name_that_is_not_listed(tmp_path, capsys):
    photograph_frames(tmp_path)
    assert main(["ground", str(tmp_path), "go to the flag", "go to the canoe", "--json"]) == 0
    printed = capsys.readouterr()
    flag, canoe = map(json.loads, printed.out.splitlines())
    assert flag["status"] in ("grounded", "ambiguous")  # it may ask "Do you mean the flag?"
    assert flag["label"] == "flag"
    x, y, _ = flag["center"]
    assert x == pytest.approx(DISTANCE, abs=0.1) and y > 0.3
    assert canoe["status"] == "not_found"
    assert "3/3" in printed.err
