"""One training loop for every network: seeded, resumable, and on any hardware."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator
from safetensors.torch import load_file, save
from torch import Tensor, nn
from torch.optim import AdamW, Optimizer
from torch.utils.data import DataLoader, Dataset
from tqdm import tqdm

from languagerefer_ros.files.atomic import write_atomically
from languagerefer_ros.grounding.text import TextEncoder
from languagerefer_ros.networks.weights import Network, choose_device, load_network, save_network
from languagerefer_ros.training.muon import Muon

CHECKPOINT_EVERY = 250
REPORT_EVERY = 4 * CHECKPOINT_EVERY
GPU_RARITY = 4  # where steps are fast, both are so many times rarer
LOSS_SHOWN_EVERY = 20  # reading it makes the CPU wait for the GPU
WARM_UP = 100  # steps, but at most a fifth of the run
DECAY_SHARE = 0.7  # the last part of the run, in which the learning rate falls to zero
MAX_GRADIENT_NORM = 2.0
MUON_LEAST_SIDE = 16  # thinner matrices, and all vectors, are left to AdamW
ADAMW_BETAS = (0.9, 0.98)
SPARE_CORES, MOST_WORKERS = 2, 12  # of the processes that draw batches for a GPU

# Makes one step's batch on the CPU, in parts. Each part's gradient is taken before the next part
# is begun, which bounds the memory.
Draw = Callable[[np.random.Generator], Sequence[Any]]
# The loss of one part under the network, which lives on the device.
Objective = Callable[[nn.Module, Any, torch.device], Tensor]


@dataclass(frozen=True)
class Run:
    data: Path
    output: Path
    steps: int
    seed: int = 0
    device: str = "auto"
    distilbert: str | None = None
    furniture: Path | None = None
    start: Path | None = None  # weights to fine-tune
    rate: float = 1.0  # as a share of each network's own learning rate
    sentences: tuple[str, ...] = ()  # the sets to learn from; empty for all
    batch: int | None = None  # sentences a step, in place of the model's own number

    def network(self, kind: type[Network], name: str, **config: Any) -> Network:
        if self.start:
            return load_network(kind, name, self.start)
        torch.manual_seed(self.seed)
        return kind(**config)

    def text_encoder(self) -> TextEncoder:
        """Pruned as it will be for the weights in `output`."""
        has_own = (self.output / "encoder.safetensors").exists()
        device = self.accelerator().device
        return TextEncoder(self.distilbert, device, self.output if has_own else None)

    def accelerator(self) -> Accelerator:
        return Accelerator(cpu=choose_device(self.device).type == "cpu")


@dataclass(frozen=True)
class _Steps(Dataset[tuple[int, Sequence[Any]]]):
    """Each step has its own seed, so a resumed run equals an unbroken one."""

    draw: Draw | None
    seed: int
    process: int

    def __getitem__(self, step: int) -> tuple[int, Sequence[Any]]:
        """A seed for torch, and the batch."""
        rng = np.random.default_rng([self.seed, step, self.process])
        return int(rng.integers(2**31)), self.draw(rng) if self.draw else [rng]


def fit(
    name: str,
    network: nn.Module,
    objective: Objective,
    dev_report: Callable[[], str],
    run: Run,
    *,
    rate: float,
    weight_decay: float,
    muon: bool = True,
    draw: Draw | None = None,
) -> None:
    """Train to `run.steps`, from the checkpoint in `run.output` if there is one.

    Without `draw`, the objective is given the step's random generator, and draws for itself. With
    it, a GPU gets its batches from other processes, and works in bfloat16.
    """
    accelerator, rate = run.accelerator(), rate * run.rate
    network.to(accelerator.device)
    optimizers = (
        _optimizers(network, rate, weight_decay)
        if muon
        else [AdamW(network.parameters(), rate, weight_decay=weight_decay)]
    )
    checkpoint = run.output / "checkpoints" / f"{name}.safetensors"
    first = _resume(checkpoint, network, optimizers) if checkpoint.exists() else 0
    model, *prepared = accelerator.prepare(network, *optimizers)
    quiet = not accelerator.is_main_process
    is_fast = draw is not None and accelerator.device.type == "cuda"
    rarity = GPU_RARITY if is_fast else 1
    batches = _batches(
        _Steps(draw, run.seed, accelerator.process_index),
        range(first, run.steps),
        _workers(accelerator.num_processes) if is_fast else 0,
    )
    progress = tqdm(batches, name, run.steps, initial=first, disable=quiet)
    for step, (seed, parts) in enumerate(progress, first):
        torch.manual_seed(seed)
        model.train()
        loss = torch.zeros((), device=accelerator.device)
        for part in parts:
            with torch.autocast(accelerator.device.type, torch.bfloat16, enabled=is_fast):
                part_loss = objective(model, part, accelerator.device)
            accelerator.backward(part_loss)
            loss += part_loss.detach()
        accelerator.clip_grad_norm_(model.parameters(), MAX_GRADIENT_NORM)
        for optimizer in prepared:
            for group in optimizer.param_groups:
                group["lr"] = rate * _schedule(step, run.steps)
            optimizer.step()
            optimizer.zero_grad()
        if step % LOSS_SHOWN_EVERY == 0:
            progress.set_postfix(loss=f"{loss.item():.3f}", refresh=False)
        if not quiet and ((step + 1) % (CHECKPOINT_EVERY * rarity) == 0 or step + 1 == run.steps):
            _checkpoint(checkpoint, network, optimizers, step + 1)
            save_network(network.eval(), run.output / f"{name}.safetensors")
        if not quiet and ((step + 1) % (REPORT_EVERY * rarity) == 0 or step + 1 == run.steps):
            with torch.no_grad():
                progress.write(f"{name}, step {step + 1}, dev: {dev_report()}")
    accelerator.wait_for_everyone()
    network.eval()


def _workers(processes: int) -> int:
    cores = len(os.sched_getaffinity(0)) // processes
    return max(1, min(MOST_WORKERS, cores - SPARE_CORES))


def _batches(steps: _Steps, numbers: range, workers: int) -> Iterable[tuple[int, Sequence[Any]]]:
    return DataLoader(
        steps,
        batch_size=None,
        sampler=numbers,
        num_workers=workers,
        collate_fn=lambda drawn: drawn,  # as it is, and not as tensors
        multiprocessing_context="fork" if workers else None,  # which shares the training set
    )


def _schedule(step: int, steps: int) -> float:
    """The share of the learning rate: a linear warm-up, a plateau, and a linear decay."""
    rising = (step + 1) / min(WARM_UP, steps / 5)
    falling = (1 - step / steps) / DECAY_SHARE
    return min(rising, 1, falling)


def _optimizers(network: nn.Module, rate: float, weight_decay: float) -> list[Optimizer]:
    def suits_muon(parameter: Tensor) -> bool:
        return parameter.ndim == 2 and min(parameter.shape) >= MUON_LEAST_SIDE

    matrices = [p for p in network.parameters() if suits_muon(p)]
    rest = [p for p in network.parameters() if not suits_muon(p)]
    return [Muon(matrices, rate, weight_decay), AdamW(rest, rate, ADAMW_BETAS, weight_decay=0.0)]


def _checkpoint(path: Path, network: nn.Module, optimizers: Sequence[Optimizer], step: int) -> None:
    tensors = {f"network/{key}": value for key, value in network.state_dict().items()}
    for number, optimizer in enumerate(optimizers):
        for index, state in optimizer.state_dict()["state"].items():
            tensors |= {f"{number}/{index}/{key}": value for key, value in state.items()}
    write_atomically(path, save(tensors | {"step": torch.tensor(step)}))


def _resume(path: Path, network: nn.Module, optimizers: Sequence[Optimizer]) -> int:
    tensors = load_file(path)
    network.load_state_dict({key: tensors.pop(f"network/{key}") for key in network.state_dict()})
    step = int(tensors.pop("step"))
    states = [optimizer.state_dict() for optimizer in optimizers]
    for name, value in tensors.items():
        number, index, key = name.split("/")
        states[int(number)]["state"].setdefault(int(index), {})[key] = value
    for optimizer, state in zip(optimizers, states, strict=True):
        optimizer.load_state_dict(state)
    return step
