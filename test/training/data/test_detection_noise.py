import numpy as np

from languagerefer_ros.scene.geometry import box_ious
from languagerefer_ros.training.data.detection_noise import DetectionNoise
from languagerefer_ros.training.data.label_noise import LabelNoise
from languagerefer_ros.training.data.rooms import load_rooms


def test_rooms_lose_gain_and_keep_boxes(own):
    rooms = list(load_rooms(own / "data", "train").values())
    room, rng = rooms[0], np.random.default_rng(0)
    before, present = room.boxes.copy(), np.arange(len(room)) > 0
    noise = DetectionNoise(rooms, LabelNoise(rooms))
    runs = [noise.detect(room, present, rng) for _ in range(200)]
    assert (room.boxes == before).all()
    assert "object" not in room.labels
    assert not any(run.found[0] for run in runs)  # it was not present
    assert 0.7 < np.mean([run.found[1 : len(room)] for run in runs]) < 0.95
    assert 0.1 < np.mean([len(run.room) / len(room) - 1 for run in runs]) < 0.6
    own_ious = [box_ious(run.room.boxes[: len(room)], before).diagonal() for run in runs]
    assert np.mean(np.array(own_ious) > 0.25) > 0.9
    for run in runs:
        assert run.names.shape == run.weights.shape == (len(run.room), 5)
        assert (run.weights.argmax(axis=1) == 0).all()
