"""The published layout: images named by number, questions.json, and the questions of each split."""

from __future__ import annotations

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from languagerefer_ros.errors import InputError
from languagerefer_ros.files.atomic import write_atomically

SPLITS = ("train", "val", "test")
SMALL_TRAIN_STRIDE = 8  # train_idxs_small.json lists every eighth training question


@dataclass(frozen=True)
class Sample:
    img_idx: int
    question: list[str]
    answer: str
    task: str


@dataclass(frozen=True)
class DataSet:
    folder: Path
    images: Mapping[int, Path]
    splits: Mapping[str, Sequence[Sample]]

    @classmethod
    def read(cls, folder: Path) -> DataSet:
        try:
            entries = json.loads((folder / "questions.json").read_bytes())
            samples = [
                Sample(
                    int(entry["img_idx"]), entry["question"], str(entry["answer"]), entry["task"]
                )
                for entry in entries
            ]
            splits = {
                split: [
                    samples[i] for i in json.loads((folder / f"{split}_idxs.json").read_bytes())
                ]
                for split in SPLITS
            }
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise InputError(f"{folder} is not a GRiD-3D data set: {error!r}") from None
        images = {int(path.stem): path for path in folder.glob("**/*.png") if path.stem.isdecimal()}
        if absent := {sample.img_idx for sample in samples} - images.keys():
            raise InputError(f"{folder} lacks the image {min(absent)}.png")
        return cls(folder, images, splits)

    def of(
        self, split: str, tasks: Collection[str] = (), scenes: int | None = None
    ) -> list[Sample]:
        """The questions about a split's first `scenes` images. No `tasks` means all of them."""
        kept = set(sorted({sample.img_idx for sample in self.splits[split]})[:scenes])
        return [
            sample
            for sample in self.splits[split]
            if sample.img_idx in kept and (not tasks or sample.task in tasks)
        ]


def write_questions(folder: Path, splits: Mapping[str, Sequence[Sample]]) -> None:
    first = 0
    for split in SPLITS:
        rows = list(range(first, first + len(splits[split])))
        first += len(rows)
        write_atomically(folder / f"{split}_idxs.json", json.dumps(rows).encode())
        if split == "train":  # the paper's code measures its training accuracy on these
            write_atomically(
                folder / "train_idxs_small.json", json.dumps(rows[::SMALL_TRAIN_STRIDE]).encode()
            )
    samples = [vars(sample) for split in SPLITS for sample in splits[split]]
    write_atomically(folder / "questions.json", json.dumps(samples).encode())


def accuracies(samples: Sequence[Sample], answers: Sequence[str]) -> dict[str, float]:
    """In percent, by task."""
    right = np.array([s.answer == answer for s, answer in zip(samples, answers, strict=True)])
    tasks = np.array([sample.task for sample in samples])
    return {str(task): 100 * float(right[tasks == task].mean()) for task in np.unique(tasks)}
