import numpy as np
import pytest
import torch
from torch import nn

from languagerefer_ros.networks.layers import mlp
from languagerefer_ros.training import loop
from languagerefer_ros.training.data import references
from languagerefer_ros.training.data.references import Reference
from languagerefer_ros.training.data.rooms import load_rooms
from languagerefer_ros.training.reference.generator import lexicon
from languagerefer_ros.training.reference.generator.kinds import KINDS
from languagerefer_ros.training.reference.generator.sentences import generate


def trained(folder, crash_at=None):
    torch.manual_seed(0)
    network, losses = nn.Sequential(mlp(16, 32, 1), nn.Dropout(0.1)), []
    network.config = {}

    def objective(model, rng, device):
        if len(losses) == crash_at:
            raise KeyboardInterrupt
        x = torch.tensor(rng.normal(size=(32, 16)), dtype=torch.float32, device=device)
        loss = (model(x) - x[:, :1]).square().mean()
        losses.append(loss.item())
        return loss

    run = loop.Run(folder, folder, loop.CHECKPOINT_EVERY + 50, device="cpu")
    loop.fit("toy", network, objective, lambda: "", run, rate=1e-2, weight_decay=0.01)
    return losses


def test_training_learns_and_a_resumed_run_equals_an_unbroken_one(tmp_path):
    unbroken = trained(tmp_path / "unbroken")
    assert np.mean(unbroken[-20:]) < np.mean(unbroken[:20]) / 3
    with pytest.raises(KeyboardInterrupt):
        trained(tmp_path / "broken", loop.CHECKPOINT_EVERY + 20)
    assert trained(tmp_path / "broken") == unbroken[-50:]


def test_mirroring_swaps_words_and_views():
    mirrored = references.mirrored(
        Reference("Leftmost, the bright righthand one", "", "", (0,), (0, 1))
    )
    assert (mirrored.text, mirrored.views) == ("rightmost, the bright lefthand one", (0, 3))


def test_held_out_phrasings_and_names_are_never_trained_on():
    assert all(not set(options[:-2]) & set(options[-2:]) for options in lexicon.PHRASINGS.values())
    assert not set(lexicon.novel_names("train")) & set(lexicon.novel_names("test"))


def test_generated_sentences_are_seeded_and_true(data):
    rooms = load_rooms(data, "dev")
    made = generate(rooms, "train", 300, seed=1)
    assert made == generate(rooms, "train", 300, seed=1)
    assert {reference.kind for reference in made} == {*KINDS, "not_a_command"}
    for reference in (r for r in made if r.kind == "farthest"):
        room, (target,), (anchor,) = rooms[reference.scan], reference.targets, reference.anchors
        distances = np.linalg.norm(room.boxes[:, :2] - room.boxes[anchor, :2], axis=1)
        assert distances[target] == distances[room.labels == room.labels[target]].max()


def test_the_official_test_subsets(data):
    test = references.load_nr3d(data, "test")
    counts = (
        len(test),
        sum(r.rivals <= 1 for r in test),
        sum(r.view_dependent for r in test),
        sum(len(r.views) == 1 for r in test),
    )
    assert counts == (7485, 3669, 2476, 2167)
