"""Training FiLM, MAC, or a model that sees no image, on any of the tasks."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from languagerefer_ros.errors import InputError
from languagerefer_ros.files.atomic import write_atomically
from languagerefer_ros.grid3d.data_set import SPLITS, DataSet, Sample, accuracies
from languagerefer_ros.grid3d.film import FiLM
from languagerefer_ros.grid3d.image_features import image_features
from languagerefer_ros.grid3d.mac import MAC
from languagerefer_ros.networks.layers import stacked
from languagerefer_ros.networks.weights import choose_device
from languagerefer_ros.scene.geometry import Array

BATCH, AN_IMAGE = 64, 4  # questions; those of one image share its pass through the stem


class Blind(nn.Module):
    """If this does better than chance, the questions give their answers away."""

    def __init__(self, words: int, answers: int, channels: int, width: int) -> None:
        super().__init__()
        self.words, self.head = nn.Embedding(words, width), nn.Linear(width, answers)
        self.reader = nn.GRU(width, width, batch_first=True)

    def forward(self, features: Tensor, images: Tensor, tokens: Tensor) -> Tensor:
        return self.head(self.reader(self.words(tokens))[0].amax(1))


MODELS = {"film": (FiLM, 3e-4), "mac": (MAC, 1e-4), "blind": (Blind, 1e-3)}  # and Adam's rate


@dataclass(frozen=True)
class Setting:
    model: str
    tasks: tuple[str, ...] = ()  # empty for all
    epochs: int = 50
    width: int = 128
    scenes: int | None = None  # for training; an eighth as many are taken of each other split
    resnet: str = "microsoft/resnet-50"
    rate: float | None = None
    seed: int = 0


@dataclass(frozen=True)
class History:
    setting: Setting
    train: list[dict[str, float]]  # accuracy by task, during each epoch
    val: list[dict[str, float]]  # and after it
    test: dict[str, float]  # at the end


def train_baseline(data: DataSet, setting: Setting, output: Path, device_name: str) -> History:
    """A run that has already finished in `output` is read, and not repeated."""
    tasks = "+".join(task.split("_")[0] for task in setting.tasks) or "all"
    record = output / f"{setting.model}-{tasks}-{setting.seed}.json"
    described = json.loads(json.dumps(asdict(setting) | {"data": str(data.folder.resolve())}))
    if record.exists() and (stored := json.loads(record.read_bytes())).pop("setting") == described:
        return History(setting, **stored)
    run = _Run(data, setting, output, choose_device(device_name))
    train, val = [], []
    for epoch in range(1, setting.epochs + 1):
        train.append(run.through("train"))
        val.append(run.through("val"))
        print(f"{record.stem}, epoch {epoch}, val: {summary(val[-1])}", flush=True)
    history = History(setting, train, val, run.through("test"))
    weights = {name: value.clone() for name, value in run.model.state_dict().items()}
    write_atomically(record.with_suffix(".safetensors"), save(weights))
    write_atomically(record, json.dumps(asdict(history) | {"setting": described}).encode())
    return history


def summary(figures: dict[str, float]) -> str:
    return ", ".join(f"{task.split('_')[0]} {value:.1f}" for task, value in figures.items())


class _Run:
    def __init__(self, data: DataSet, setting: Setting, output: Path, device: torch.device) -> None:
        few = setting.scenes and max(1, setting.scenes // 8)
        whole = {s: data.of(s, scenes=setting.scenes if s == "train" else few) for s in SPLITS}
        self._samples = {
            split: [s for s in samples if s.task in (setting.tasks or [s.task])]
            for split, samples in whole.items()
        }
        if empty := [split for split, samples in self._samples.items() if not samples]:
            raise InputError(f"{data.folder} has no such questions in its {empty[0]} split")
        every = [sample for samples in whole.values() for sample in samples]
        self._words = {
            w: i for i, w in enumerate(sorted({w for s in every for w in s.question}), 1)
        }
        self._answers = sorted({sample.answer for sample in every})
        images = {index: data.images[index] for index in sorted({s.img_idx for s in every})}
        self._features: dict[int, Array] = (
            dict.fromkeys(images, np.zeros(1))
            if setting.model == "blind"
            else image_features(images, setting.resnet, output / "features", device)
        )
        self._device, self._rng = device, np.random.default_rng(setting.seed)
        torch.manual_seed(setting.seed)
        (kind, rate), channels = MODELS[setting.model], len(self._features[every[0].img_idx])
        self.model = kind(len(self._words) + 1, len(self._answers), channels, setting.width).to(
            device
        )
        self._optimizer = torch.optim.Adam(self.model.parameters(), setting.rate or rate)

    def through(self, split: str) -> dict[str, float]:
        """One pass, which learns if it is the training split."""
        learns, asked, answers = split == "train", list[Sample](), []
        self.model.train(learns)
        for batch in self._batches(self._samples[split], learns):
            indices, images = np.unique([sample.img_idx for sample in batch], return_inverse=True)
            inputs = (
                torch.from_numpy(np.stack([self._features[index] for index in indices])).float(),
                torch.from_numpy(images),
                stacked([np.array([self._words[word] for word in s.question]) for s in batch]),
            )
            with torch.set_grad_enabled(learns):
                logits = self.model(*(tensor.to(self._device) for tensor in inputs))
            if learns:
                truth = [self._answers.index(sample.answer) for sample in batch]
                self._optimizer.zero_grad()
                cross_entropy(logits, torch.tensor(truth, device=self._device)).backward()
                nn.utils.clip_grad_norm_(self.model.parameters(), 8.0)
                self._optimizer.step()
            asked += batch
            answers += [self._answers[index] for index in logits.argmax(-1).tolist()]
        return accuracies(asked, answers)

    def _batches(self, samples: Sequence[Sample], shuffled: bool) -> Iterator[list[Sample]]:
        if shuffled:
            by_image = defaultdict(list)
            for index in self._rng.permutation(len(samples)):
                by_image[samples[index].img_idx].append(samples[index])
            groups = [
                its[i : i + AN_IMAGE]
                for its in by_image.values()
                for i in range(0, len(its), AN_IMAGE)
            ]
            samples = [s for index in self._rng.permutation(len(groups)) for s in groups[index]]
        # Batch normalisation cannot learn from a lone question.
        return (list(samples[i : i + BATCH]) for i in range(0, len(samples) - shuffled, BATCH))
