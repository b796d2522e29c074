"""Training FiLM, MAC, or a model that sees no image, on any of the tasks."""

from __future__ import annotations

import json
import math
import time
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.optim.lr_scheduler import LinearLR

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
WARM_UP = 200  # steps in which the learning rate rises
FIRST_LOSS_SCALE = 1024.0
TRAIN_SCENES_PER_HELD_OUT = 8


class Blind(nn.Module):
    """If this does better than chance, the questions give their answers away."""

    def __init__(self, words: int, answers: int, channels: int, width: int) -> None:
        super().__init__()
        self.words, self.head = nn.Embedding(words, width), nn.Linear(width, answers)
        self.reader = nn.GRU(width, width, batch_first=True)

    def forward(self, features: Tensor, tokens: Tensor) -> Tensor:
        states, _ = self.reader(self.words(tokens.flatten(0, 1)))  # (questions, tokens, width)
        return self.head(states.amax(dim=1)).unflatten(0, tokens.shape[:2])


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
    test: dict[str, float]  # after the last


def train_baseline(data: DataSet, setting: Setting, output: Path, device_name: str) -> History:
    """A run that has already finished in `output` is read, and not repeated.

    Its record is written after every epoch, so one that is cut short still leaves its figures.
    """
    tasks = "+".join(short_name(task) for task in setting.tasks) or "all"
    record = output / f"{setting.model}-{tasks}-{setting.seed}.json"
    described = json.loads(json.dumps(asdict(setting) | {"data": str(data.folder.resolve())}))
    if record.exists():
        stored = json.loads(record.read_bytes())
        if stored["setting"] == described and len(stored["val"]) == setting.epochs:
            return History(setting, stored["train"], stored["val"], stored["test"])
    trainer = _Trainer(data, setting, output, choose_device(device_name))
    history = History(setting, [], [], {})
    for epoch in range(1, setting.epochs + 1):
        start = time.perf_counter()
        train, val, test = map(trainer.epoch, SPLITS)
        history = History(setting, [*history.train, train], [*history.val, val], test)
        if epoch == setting.epochs:  # before the record, which then says that the run is done
            _save_weights(trainer.model, record.with_suffix(".safetensors"))
        write_atomically(record, json.dumps(asdict(history) | {"setting": described}).encode())
        print(
            f"{record.stem}, epoch {epoch}, {time.perf_counter() - start:.1f} s."
            f" train: {summary(train)}; val: {summary(val)}",
            flush=True,
        )
    return history


def _save_weights(model: nn.Module, path: Path) -> None:
    weights = {
        name: value.clone(memory_format=torch.contiguous_format)
        for name, value in model.state_dict().items()
    }
    write_atomically(path, save(weights))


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
    tokens: Tensor  # (questions, longest), on the device
    answers: Tensor  # (questions,), on the device


class _Trainer:
    def __init__(self, data: DataSet, setting: Setting, output: Path, device: torch.device) -> None:
        held_out = max(1, setting.scenes // TRAIN_SCENES_PER_HELD_OUT) if setting.scenes else None
        scenes = {"train": setting.scenes, "val": held_out, "test": held_out}
        chosen = {split: data.of(split, setting.tasks, scenes[split]) for split in SPLITS}
        if empty := [split for split, samples in chosen.items() if not samples]:
            raise InputError(f"{data.folder} has no such questions in its {empty[0]} split")
        self._device = device
        self._images_per_step = math.ceil(setting.batch / QUESTIONS_PER_IMAGE)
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
            self._features = torch.zeros(len(paths), 1, 1, 1, device=device)
        else:
            self._features = image_features(paths, setting.resnet, output / "features", device)
        torch.manual_seed(setting.seed)
        channels = self._features.shape[1]
        model = MODELS[setting.model](len(words) + 1, len(self._answers), channels, setting.width)
        self.model = model.to(device).to(memory_format=torch.channels_last)
        rate, on_gpu = setting.rate or LEARNING_RATES[setting.model], device.type == "cuda"
        self._optimizer = torch.optim.Adam(self.model.parameters(), rate, fused=on_gpu)
        self._warm_up = LinearLR(self._optimizer, 1 / WARM_UP, total_iters=WARM_UP)
        # Half precision is float16, with a scaled loss: cuDNN's recurrent layers take no other.
        self._scaler = torch.amp.GradScaler("cuda", FIRST_LOSS_SCALE, enabled=on_gpu)

    def _encoded(self, samples: list[Sample]) -> _Split:
        tokens = [np.array([self._word_ids[word] for word in s.question]) for s in samples]
        answers = [self._answers.index(sample.answer) for sample in samples]
        return _Split(
            samples,
            images=np.searchsorted(self._images, [sample.img_idx for sample in samples]),
            tokens=stacked(tokens).to(self._device),
            answers=torch.tensor(answers, device=self._device),
        )

    def epoch(self, name: str) -> dict[str, float]:
        """Accuracies over one pass. Only the training split changes the weights.

        No step copies to or from the device, so a GPU never waits for Python.
        """
        split, is_training = self._splits[name], name == "train"
        groups = grouped_by_image(split.images, self._rng)  # (groups, QUESTIONS_PER_IMAGE)
        steps = math.ceil(len(groups) / self._images_per_step)
        # The last step is filled from the first, since cuDNN plans anew for each shape.
        batches = np.resize(groups, (steps, self._images_per_step, QUESTIONS_PER_IMAGE))
        rows = torch.from_numpy(batches).to(self._device)
        images = torch.from_numpy(split.images[batches[..., 0]]).to(self._device)
        self.model.train(is_training)
        predictions = []
        for shown, tokens, truth in zip(
            images, split.tokens[rows], split.answers[rows], strict=True
        ):
            with torch.set_grad_enabled(is_training):
                logits = self._logits(shown, tokens)
            if is_training:
                self._learn(cross_entropy(logits.flatten(0, 1), truth.flatten()))
            predictions.append(logits.argmax(-1))
        predicted = np.empty(len(split.samples), int)
        predicted[batches] = torch.stack(predictions).cpu().numpy()
        return accuracies(split.samples, [self._answers[index] for index in predicted])

    def _logits(self, images: Tensor, tokens: Tensor) -> Tensor:
        is_half = self._scaler.is_enabled()
        features = self._features.index_select(0, images).contiguous(
            memory_format=torch.channels_last
        )
        with torch.autocast(self._device.type, torch.float16, enabled=is_half):
            return self.model(features if is_half else features.float(), tokens).float()

    def _learn(self, loss: Tensor) -> None:
        self._optimizer.zero_grad()
        self._scaler.scale(loss).backward()
        self._scaler.unscale_(self._optimizer)
        nn.utils.clip_grad_norm_(self.model.parameters(), MAX_GRADIENT_NORM)
        self._scaler.step(self._optimizer)
        self._scaler.update()
        self._warm_up.step()


def grouped_by_image(images: Array, rng: np.random.Generator) -> Array:
    """Rows of `images` in groups about one image, all in random order.

    Where an image's questions do not fill its last group, some of them are asked again.
    """
    rows = np.lexsort((rng.random(len(images)), images))
    by_image = np.split(rows, np.flatnonzero(np.diff(images[rows])) + 1)
    groups = [
        np.resize(own, (math.ceil(len(own) / QUESTIONS_PER_IMAGE), QUESTIONS_PER_IMAGE))
        for own in by_image
    ]
    return rng.permutation(np.concatenate(groups))
