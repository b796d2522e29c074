import numpy as np
import pytest
import torch

from languagerefer_ros.cli.main import main
from languagerefer_ros.grounding.network import ReferenceModel
from languagerefer_ros.networks.weights import load_network, save_network
from languagerefer_ros.training.loop import Run
from languagerefer_ros.training.reference.batches import MAX_TOKENS
from languagerefer_ros.training.reference.loss import answer_loss, student_loss
from languagerefer_ros.training.reference.model import train_reference
from languagerefer_ros.training.reference.teachers import Teachers
from languagerefer_ros.training.reference.training_set import TrainingSet


def test_fine_tuning_starts_from_the_shipped_weights(own):
    arguments = ["--data", f"{own}/data", "--output", f"{own}/tuned", "--steps", "3"]
    assert main(["train", "reference", "--fine-tune", *arguments]) == 0
    shipped, tuned = (load_network(ReferenceModel, "reference", f) for f in (None, own / "tuned"))
    assert 0 < (shipped.gist.weight - tuned.gist.weight).abs().max() < 0.01


def test_a_student_comes_nearer_to_its_teachers(own):
    output = own / "taught"
    run = Run(own / "data", output, steps=12, device="cpu", batch=16, sentences=("nr3d",))
    output.mkdir()
    teachers = Teachers(members=1, width=128, layers=3)
    teachers.members[0] = load_network(ReferenceModel, "reference")
    save_network(teachers, output / "teachers.safetensors")
    training_set = TrainingSet(run)
    (batch,) = training_set.draw(32, 0.5, np.random.default_rng(1))
    inputs, truth = training_set.batcher.on_device(batch, drop_words=False)

    def distance(student):
        scores = student.eval()(*inputs)
        return student_loss(scores, teachers.eval()(*inputs), truth, inputs.rows).mean()

    untaught = distance(run.network(ReferenceModel, "reference"))
    train_reference(run)
    assert distance(load_network(ReferenceModel, "reference", output)) < 0.8 * untaught


def test_teachers_start_apart_and_are_stored_together(own):
    arguments = ["--data", f"{own}/data", "--output", f"{own}/teachers", "--steps", "1"]
    assert main(["train", "teachers", "--batch", "4", "--sentences", "nr3d", *arguments]) == 0
    first, second, *_ = load_network(Teachers, "teachers", own / "teachers").members
    assert not torch.equal(first.gist.weight, second.gist.weight)


def test_padding_a_batch_for_a_gpu_changes_no_loss(own):
    training_set = TrainingSet(
        Run(own / "data", own / "nothing", steps=1, device="cpu", sentences=("nr3d",))
    )
    network, losses = load_network(ReferenceModel, "reference"), []
    for training_set.is_on_gpu in (False, True):
        (batch,) = training_set.draw(16, 0.0, np.random.default_rng(0))
        inputs, truth = training_set.batcher.on_device(batch, drop_words=False)
        losses.append(answer_loss(network(*inputs), truth).detach().numpy())
    assert batch.tokens.shape == (16, MAX_TOKENS)
    assert losses[1] == pytest.approx(losses[0], abs=0.05)
