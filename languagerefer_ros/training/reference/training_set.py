"""The sentences and rooms that the reference model learns from, and those that it is checked on."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np
import torch

from languagerefer_ros.grounding.network import Scores
from languagerefer_ros.scene.directions import ALL_VIEWS
from languagerefer_ros.training.data import references as sets
from languagerefer_ros.training.data import rooms as scans
from languagerefer_ros.training.data.drives import load_drives
from languagerefer_ros.training.data.label_noise import butd_guesses
from languagerefer_ros.training.data.references import PEOPLES_SETS, Reference
from languagerefer_ros.training.labeler.out_of_fold import load_guesses
from languagerefer_ros.training.loop import Run
from languagerefer_ros.training.reference.batches import Batch, Batcher
from languagerefer_ros.training.reference.calibration import Case
from languagerefer_ros.training.reference.corpus import SHARES, if_present, training_sentences
from languagerefer_ros.training.reference.examples import Example, Examples, names_in
from languagerefer_ros.training.reference.generator.sentences import generate
from languagerefer_ros.training.reference.roles import TARGET
from languagerefer_ros.training.reference.transfer import Transfer
from languagerefer_ros.training.sampling import pick

CPU_CHUNK = 32  # sentences of like length pass through the network together; a GPU takes all
CPU_DEV_CHUNK, GPU_DEV_CHUNK = 8, 128  # whole rooms, in all views
DEV_GENERATED_A_ROOM = 14
# The dev sets of people's sentences.
TRUE_LABELS, NOISY_LABELS, DETECTED = "Nr3D", "with noisy labels", "ScanRefer, detected"
DRIVEN_SHARE = 0.2  # of people's sentences, where a drive has found what they speak of
ONE_WRONG_VIEW_SHARE = 0.6  # the other examples are tried in every wrong view

Item = TypeVar("Item")
Model = Callable[..., Scores]  # of `Inputs`


class TrainingSet:
    def __init__(self, run: Run) -> None:
        train, self.dev_rooms = (scans.load_rooms(run.data, split) for split in ("train", "dev"))
        self._rooms = {scan: scans.levelled(r) for scan, r in (train | self.dev_rooms).items()}
        self._sentences = training_sentences(run, train)
        self._drives, self._transfer = load_drives(run.output, train), Transfer(train)
        self.is_on_gpu = run.accelerator().device.type == "cuda"

        count = DEV_GENERATED_A_ROOM * len(self.dev_rooms)
        made = [r for r in generate(self.dev_rooms, "dev", count, run.seed) if r.targets]
        every = [reference for group in (*self._sentences.values(), made) for reference in group]
        names = names_in(self.dev_rooms.values()).union(*(r.renamed.values() for r in every))
        rng = np.random.default_rng(run.seed)
        guesses = load_guesses(run.output), butd_guesses(run.data, train, rng)
        self._examples = Examples([self._rooms[scan] for scan in train], names, guesses)
        self.batcher = Batcher(run.text_encoder(), self._examples.vocabulary)

        nr3d = sets.load_nr3d(run.data, "dev")
        self._dev = {
            name: [self._examples.plain(r, self._rooms[r.scan], noise_rng) for r in references]
            for name, references, noise_rng in (
                (TRUE_LABELS, nr3d, None),
                (NOISY_LABELS, nr3d, rng),
                ("generated", made, None),
            )
        }
        described = if_present(run.data, "scanrefer_train.json.gz", sets.load_scanrefer, "dev")
        self._dev[DETECTED] = [
            self._examples.detected(r, self._rooms[r.scan], rng) for r in described
        ]

    def draw(self, size: int, transfer_share: float, rng: np.random.Generator) -> list[Batch]:
        """`transfer_share` of people's sentences are said in another room."""
        shares = np.array([SHARES[name] for name in self._sentences])
        counts = rng.multinomial(size, shares / shares.sum())
        references = [
            pick(sentences, rng)
            for sentences, count in zip(self._sentences.values(), counts, strict=True)
            for _ in range(count)
        ]
        drawn = [self._varied(reference, transfer_share, rng) for reference in references]
        drawn.sort(key=lambda example: len(example.reference.text))
        return [
            self.batcher.batch(
                chunk, [_views_to_try(example.reference, rng) for example in chunk], self.is_on_gpu
            )
            for chunk in _chunks(drawn, size if self.is_on_gpu else CPU_CHUNK)
        ]

    def _varied(
        self, reference: Reference, transfer_share: float, rng: np.random.Generator
    ) -> Example:
        is_peoples = reference.kind in PEOPLES_SETS
        if is_peoples and rng.random() < transfer_share:
            reference = self._transfer.elsewhere(reference, rng)
        room, drive = self._rooms[reference.scan], self._drives.get(reference.scan)
        known = np.ones(len(room), bool)
        spoken_of = [*reference.targets, *(reference.anchors or ())]
        if is_peoples and drive and drive.found[spoken_of].all() and rng.random() < DRIVEN_SHARE:
            room, known = drive
        mirror = sets.mirrored(reference)
        # A generated sentence may have "right" in another sense: "go right to the bed".
        if rng.random() < 0.5 and (is_peoples or mirror.text == reference.text):
            reference, room = mirror, scans.mirrored(room)
        affinity = self.batcher.affinity(reference.text)
        return self._examples.varied(reference, room, known, affinity, rng)

    def report(self, model: Model) -> str:
        figures = [
            f"{name} {np.mean([case.is_right for case in self._cases(model, examples)]):.1%}"
            for name, examples in self._dev.items()
            if examples
        ]
        return ", ".join(figures) or "no sentences"

    def cases(self, model: Model) -> list[Case]:
        """People's `dev` sentences, with true labels, with noisy ones, and among detections."""
        examples = [e for name in (TRUE_LABELS, NOISY_LABELS, DETECTED) for e in self._dev[name]]
        return self._cases(model, examples)

    @torch.no_grad()
    def _cases(self, model: Model, examples: Sequence[Example]) -> list[Case]:
        cases = []
        by_size = sorted(examples, key=lambda example: len(example.roles))
        for chunk in _chunks(by_size, GPU_DEV_CHUNK if self.is_on_gpu else CPU_DEV_CHUNK):
            batch = self.batcher.batch(chunk, [ALL_VIEWS] * len(chunk))
            inputs, _ = self.batcher.on_device(batch, drop_words=False)
            scores = model(*inputs)
            every_logits, every_weights = (
                part.unflatten(0, (len(chunk), -1)).double().cpu().numpy()
                for part in (scores.objects, scores.view_weight())
            )
            for example, logits, weights in zip(chunk, every_logits, every_weights, strict=True):
                is_target = example.roles[:, TARGET]
                views = example.reference.views
                cases.append(Case(logits[:, : len(is_target)], weights, is_target, views))
        return cases


def _chunks(items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    return [items[first : first + size] for first in range(0, len(items), size)]


def _views_to_try(reference: Reference, rng: np.random.Generator) -> list[int]:
    """One valid view, and a sample of the wrong ones: far cheaper than all four."""
    if not reference.views:
        return list(ALL_VIEWS)
    wrong = [
        view for view in rng.permutation(len(ALL_VIEWS)).tolist() if view not in reference.views
    ]
    valid = reference.views[rng.integers(len(reference.views))]
    if rng.random() < ONE_WRONG_VIEW_SHARE:
        wrong = wrong[:1]
    return [valid, *wrong]
