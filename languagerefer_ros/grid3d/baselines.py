"""Training FiLM, MAC, or a model that sees no image, on any of the tasks."""

from __future__ import annotations

import json
from collections import defaultdict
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

QUESTIONS_PER_IMAGE = 4  # in a batch, where they share the image's pass through the stem
MAX_GRADIENT_NORM = 8.0
TRAIN_SCENES_PER_HELD_OUT = 8


class Blind(nn.Module):
    """If this does better than chance, the questions give their answers away."""

    def __init__(self, words: int, answers: int, channels: int, width: int) -> None:
        super().__init__()
        self.words, self.head = nn.Embedding(words, width), nn.Linear(width, answers)
        self.reader = nn.GRU(width, width, batch_first=True)

    def forward(self, features: Tensor, images: Tensor, tokens: Tensor) -> Tensor:
        states, _ = self.reader(self.words(tokens))  # (questions, tokens, width)
        return self.head(states.amax(dim=1))


MODELS = {"film": FiLM, "mac": MAC, "blind": Blind}
LEARNING_RATES = {"film": 3e-4, "mac": 1e-4, "blind": 1e-3}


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
    batch: int = 64  # questions


@dataclass(frozen=True)
class History:
    setting: Setting
    train: list[dict[str, float]]  # accuracy by task, during each epoch
    val: list[dict[str, float]]  # and after it
    test: dict[str, float]  # at the end


def train_baseline(data: DataSet, setting: Setting, output: Path, device_name: str) -> History:
    """A run that has already finished in `output` is read, and not repeated."""
    if setting.batch < 2:
        raise InputError("a batch needs at least two questions")
    tasks = "+".join(short_name(task) for task in setting.tasks) or "all"
    record = output / f"{setting.model}-{tasks}-{setting.seed}.json"
    described = json.loads(json.dumps(asdict(setting) | {"data": str(data.folder.resolve())}))
    if record.exists():
        stored = json.loads(record.read_bytes())
        if stored["setting"] == described:
            return History(setting, stored["train"], stored["val"], stored["test"])
    trainer = _Trainer(data, setting, output, choose_device(device_name))
    train, val = [], []
    for epoch in range(1, setting.epochs + 1):
        train.append(trainer.epoch("train"))
        val.append(trainer.epoch("val"))
        print(f"{record.stem}, epoch {epoch}, val: {summary(val[-1])}", flush=True)
    history = History(setting, train, val, trainer.epoch("test"))
    weights = {name: value.clone() for name, value in trainer.model.state_dict().items()}
    write_atomically(record.with_suffix(".safetensors"), save(weights))
    write_atomically(record, json.dumps(asdict(history) | {"setting": described}).encode())
    return history


def short_name(task: str) -> str:
    """`triple` for `triple_classification`."""
    return task.split("_")[0]


def summary(figures: dict[str, float]) -> str:
    return ", ".join(f"{short_name(task)} {value:.1f}" for task, value in figures.items())


@dataclass(frozen=True)
class _Split:
    """A split's questions as numbers, made once, since a GPU would otherwise wait for Python."""

    samples: list[Sample]
    images: Array  # (questions,): rows of the features
    lengths: Array  # (questions,)
    tokens: Tensor  # (questions, longest), on the device
    answers: Tensor  # (questions,), on the device


class _Trainer:
    def __init__(self, data: DataSet, setting: Setting, output: Path, device: torch.device) -> None:
        held_out = max(1, setting.scenes // TRAIN_SCENES_PER_HELD_OUT) if setting.scenes else None
        scenes = {"train": setting.scenes, "val": held_out, "test": held_out}
        chosen = {split: data.of(split, setting.tasks, scenes[split]) for split in SPLITS}
        if empty := [split for split, samples in chosen.items() if not samples]:
            raise InputError(f"{data.folder} has no such questions in its {empty[0]} split")
        self._device, self._batch = device, setting.batch
        self._rng = np.random.default_rng(setting.seed)
        # Words, answers and images come from all tasks, so that runs on different ones share them.
        samples = [sample for split in SPLITS for sample in data.of(split, scenes=scenes[split])]
        words = sorted({word for sample in samples for word in sample.question})
        self._word_ids = {word: number for number, word in enumerate(words, 1)}  # 0 is padding
        self._answers = sorted({sample.answer for sample in samples})
        self._images = sorted({sample.img_idx for sample in samples})
        self._splits = {split: self._encoded(samples) for split, samples in chosen.items()}
        paths = [data.images[index] for index in self._images]
        if setting.model == "blind":
            self._features = torch.zeros(len(paths), 1, device=device)
        else:
            self._features = image_features(paths, setting.resnet, output / "features", device)
        torch.manual_seed(setting.seed)
        channels = self._features.shape[1]
        model = MODELS[setting.model](len(words) + 1, len(self._answers), channels, setting.width)
        self.model = model.to(device)
        rate = setting.rate or LEARNING_RATES[setting.model]
        self._optimizer = torch.optim.Adam(self.model.parameters(), rate)
        # bfloat16 has float32's range, so the loss needs no scaling.
        self._is_mixed = device.type == "cuda" and torch.cuda.is_bf16_supported()

    def _encoded(self, samples: list[Sample]) -> _Split:
        tokens = [np.array([self._word_ids[word] for word in s.question]) for s in samples]
        answers = [self._answers.index(sample.answer) for sample in samples]
        return _Split(
            samples,
            images=np.searchsorted(self._images, [sample.img_idx for sample in samples]),
            lengths=np.array([len(sample.question) for sample in samples]),
            tokens=stacked(tokens).to(self._device),
            answers=torch.tensor(answers, device=self._device),
        )

    def epoch(self, name: str) -> dict[str, float]:
        """Accuracies over one pass. Only the training split changes the weights."""
        split, is_training = self._splits[name], name == "train"
        order = self._shuffled(split.images) if is_training else np.arange(len(split.samples))
        if is_training and len(order) % self._batch == 1:
            order = order[:-1]  # batch normalisation cannot learn from one question
        predictions = []
        self.model.train(is_training)
        for first in range(0, len(order), self._batch):
            batch = order[first : first + self._batch]
            with torch.set_grad_enabled(is_training):
                logits = self._logits(split, batch)
            if is_training:
                self._optimizer.zero_grad()
                cross_entropy(logits, split.answers[batch]).backward()
                nn.utils.clip_grad_norm_(self.model.parameters(), MAX_GRADIENT_NORM)
                self._optimizer.step()
            predictions.append(logits.argmax(-1))
        answers = [self._answers[index] for index in torch.cat(predictions).tolist()]
        return accuracies([split.samples[row] for row in order], answers)

    def _logits(self, split: _Split, batch: Array) -> Tensor:
        rows, images = np.unique(split.images[batch], return_inverse=True)
        features = self._features[rows].float()
        tokens = split.tokens[batch, : split.lengths[batch].max()]
        with torch.autocast(self._device.type, torch.bfloat16, enabled=self._is_mixed):
            logits = self.model(features, torch.from_numpy(images).to(self._device), tokens)
        return logits.float()

    def _shuffled(self, images: Array) -> Array:
        """The questions' rows in random order, but for small groups about the same image."""
        by_image = defaultdict(list)
        for row in self._rng.permutation(len(images)):
            by_image[images[row]].append(row)
        groups = [
            rows[first : first + QUESTIONS_PER_IMAGE]
            for rows in by_image.values()
            for first in range(0, len(rows), QUESTIONS_PER_IMAGE)
        ]
        return np.array([row for n in self._rng.permutation(len(groups)) for row in groups[n]])
