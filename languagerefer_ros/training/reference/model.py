"""Training for the reference model: from the true answers, or from teachers."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import torch
from torch import Tensor, nn

from languagerefer_ros.errors import InputError
from languagerefer_ros.grounding.calibration import Calibration
from languagerefer_ros.grounding.network import ReferenceModel, Scores
from languagerefer_ros.networks.weights import load_network, save_network
from languagerefer_ros.training.loop import Run, fit
from languagerefer_ros.training.reference.batches import Batch
from languagerefer_ros.training.reference.calibration import fit_calibration
from languagerefer_ros.training.reference.loss import answer_loss, student_loss
from languagerefer_ros.training.reference.teachers import Teachers, consensus
from languagerefer_ros.training.reference.training_set import TrainingSet

BATCH, BATCH_WITH_TEACHERS = 128, 512  # the larger keeps a GPU busy
RATE = 3e-3
WEIGHT_DECAY = 0.2
STUDENT_WEIGHT_DECAY = 0.05  # a student hardly overfits
TRANSFER_SHARE = 0.5  # of a student's sentences by people

Function = TypeVar("Function", bound=Callable[..., Any])


def train_teachers(run: Run) -> None:
    if run.start:
        raise InputError("`train teachers` cannot fine-tune: no teachers are shipped")
    training_set, size = TrainingSet(run), run.batch or BATCH_WITH_TEACHERS
    teachers = run.network(Teachers, "teachers")
    loss = _compiled_for(training_set, answer_loss, *teachers.members)

    def objective(model: nn.Module, batch: Batch, _: torch.device) -> Tensor:
        inputs, truth = training_set.batcher.on_device(batch, drop_words=True)
        return torch.stack([loss(scores, truth).sum() for scores in model(*inputs)]).mean() / size

    def together(*inputs: Any) -> Scores:
        return consensus([member.forward(*inputs) for member in teachers.members])

    fit(
        "teachers",
        teachers,
        objective,
        lambda: training_set.report(together),
        run,
        rate=RATE,
        weight_decay=WEIGHT_DECAY,
        draw=partial(training_set.draw, size, 0.0),
    )


def train_reference(run: Run) -> None:
    """From the teachers in `run.output`. Without any, from the true answers alone."""
    training_set, teachers = TrainingSet(run), None
    if (run.output / "teachers.safetensors").exists():
        teachers = load_network(Teachers, "teachers", run.output).to(run.accelerator().device)
    network = run.network(ReferenceModel, "reference")
    size = run.batch or (BATCH_WITH_TEACHERS if teachers else BATCH)
    members = teachers.members if teachers else ()
    taught_loss = _compiled_for(training_set, student_loss, network, *members)

    def objective(model: nn.Module, batch: Batch, _: torch.device) -> Tensor:
        inputs, truth = training_set.batcher.on_device(batch, drop_words=True)
        if teachers is None:
            return answer_loss(model(*inputs), truth).sum() / size
        with torch.no_grad():
            opinions = teachers(*inputs)
        return taught_loss(model(*inputs), opinions, truth, inputs.rows).sum() / size

    fit(
        "reference",
        network,
        objective,
        lambda: training_set.report(network.forward),
        run,
        rate=RATE,
        weight_decay=STUDENT_WEIGHT_DECAY if teachers else WEIGHT_DECAY,
        draw=partial(training_set.draw, size, TRANSFER_SHARE if teachers else 0.0),
    )
    if run.accelerator().is_main_process:
        before = Calibration.load(run.start) if run.start else Calibration()
        cases = training_set.cases(network.forward)
        calibration = fit_calibration(cases, run.data, training_set.dev_rooms, before)
        save_network(network, run.output / "reference.safetensors", calibration.metadata())
        print(f"reference, fitted on dev: {calibration}")


def _compiled_for(training_set: TrainingSet, loss: Function, *networks: nn.Module) -> Function:
    """A GPU gets the loss and the networks compiled, for its batches' one shape.

    A network's `forward` stays as it is, for `dev` rooms of any size.
    """
    if not training_set.is_on_gpu:
        return loss
    for network in networks:
        network.compile(dynamic=False)
    return torch.compile(loss, dynamic=False)  # type: ignore[return-value]
