import numpy as np

from languagerefer_ros.training.data.rooms import load_rooms
from languagerefer_ros.training.reference.generator.kinds import KINDS
from languagerefer_ros.training.reference.generator.sentences import generate


def test_generated_sentences_are_seeded_and_true(data):
    rooms = load_rooms(data, "dev")
    made = generate(rooms, "train", 300, seed=1)
    assert made == generate(rooms, "train", 300, seed=1)
    assert {reference.kind for reference in made} == {*KINDS, "not_a_command"}
    for reference in (r for r in made if r.kind == "farthest"):
        room, (target,), (anchor,) = rooms[reference.scan], reference.targets, reference.anchors
        distances = np.linalg.norm(room.boxes[:, :2] - room.boxes[anchor, :2], axis=1)
        assert distances[target] == distances[room.labels == room.labels[target]].max()
