import json

import pytest
from builders import thing
from safetensors.torch import load_file, save_file

from languagerefer_ros import Grounder, ModelError, Scene
from languagerefer_ros.grounding.calibration import Calibration
from languagerefer_ros.networks.weights import SHIPPED

# All the metadata that release 0.1.0 wrote for a reference model.
FORMAT_1 = {"format_version": "1", "config": '{"width": 128, "layers": 3}'}


def stored(folder, **further):
    tensors = load_file(SHIPPED / "reference.safetensors")
    save_file(tensors, folder / "reference.safetensors", FORMAT_1 | further)
    return folder


def test_weights_without_a_calibration_keep_the_numbers_of_their_release(tmp_path):
    assert Calibration.load(stored(tmp_path)) == Calibration(1.25, 1.0, 2.5)


def test_the_stored_temperature_sets_the_confidence(tmp_path, monkeypatch):
    monkeypatch.setattr("languagerefer_ros.grounding.graphs.exported", lambda *_: None)  # is slow
    scene, confidences = Scene([thing("bed", 0, 0), thing("chair", 2, 2)]), []
    for temperature in (1.0, 4.0):
        folder = stored(tmp_path, **Calibration(temperature).metadata())
        answer = Grounder.load("cpu", weights=folder).ground(scene, "go to the bed")
        confidences.append(answer.confidence)
    assert confidences[0] > 0.95 > confidences[1]


@pytest.mark.parametrize("text", ["{", "[]", json.dumps({"temperature": "hot"})])
def test_a_broken_calibration_is_named(tmp_path, text):
    with pytest.raises(ModelError, match="calibration in"):
        Calibration.load(stored(tmp_path, calibration=text))
