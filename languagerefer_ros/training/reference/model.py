"""Training for the reference model."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from languagerefer_ros.errors import InputError
from languagerefer_ros.grounding.calibration import Calibration
from languagerefer_ros.grounding.inputs import Rooms, collate
from languagerefer_ros.grounding.network import ReferenceModel, Scores
from languagerefer_ros.grounding.text import TextEncoder
from languagerefer_ros.networks.weights import save_network
from languagerefer_ros.scene.directions import ALL_VIEWS
from languagerefer_ros.training.data import references as sets
from languagerefer_ros.training.data import rooms as scans
from languagerefer_ros.training.data.references import PEOPLES_SETS, Reference
from languagerefer_ros.training.labeler.out_of_fold import load_guesses
from languagerefer_ros.training.loop import Run, fit
from languagerefer_ros.training.reference.calibration import Case, fit_calibration
from languagerefer_ros.training.reference.examples import Example, Examples, names_in
from languagerefer_ros.training.reference.generator.lexicon import phrase
from languagerefer_ros.training.reference.generator.modifiers import modified
from languagerefer_ros.training.reference.generator.proximity import proximity
from languagerefer_ros.training.reference.generator.sentences import generate
from languagerefer_ros.training.reference.loss import reference_loss
from languagerefer_ros.training.reference.roles import (
    TARGET,
    with_named_anchors,
)
from languagerefer_ros.training.reference.text_cache import TextCache

SENTENCES_A_STEP = {
    "nr3d": 44,
    "unclear": 4,
    "generated": 28,
    "modified": 14,
    "sr3d": 5,
    "proximity": 4,
    "scanrefer": 27,
    "sg3d": 2,
}
GENERATED_A_ROOM, MODIFIED_A_ROOM, PROXIMITY_A_ROOM = 40, 32, 8
CHUNK = 32  # sentences of like length pass through the network together
DEV_CHUNK = 8  # whole rooms, in all views
DEV_GENERATED_A_ROOM = 14
# The dev sets of people's sentences.
TRUE_LABELS, NOISY_LABELS, DETECTED = "Nr3D", "with noisy labels", "ScanRefer, detected"
RATE, WEIGHT_DECAY = 2.5e-3, 0.1
WORD_DROPOUT = 0.05  # keeps people's sentences from being memorised
AS_COMMAND_SHARE = 0.35
ONE_WRONG_VIEW_SHARE = 0.6  # the other examples are tried in every wrong view


def train_reference(run: Run) -> None:
    dev = scans.load_rooms(run.data, "dev")
    with run.accelerator().main_process_first():  # the others then find the cache filled
        training_set = TrainingSet(run, dev)
    network = run.network(ReferenceModel, "reference")
    fit(
        "reference",
        network,
        training_set.loss,
        lambda: training_set.report(network),
        run,
        rate=RATE,
        weight_decay=WEIGHT_DECAY,
    )
    if run.accelerator().is_main_process:
        before = Calibration.load(run.start) if run.start else Calibration()
        calibration = fit_calibration(training_set.cases(network), run.data, dev, before)
        save_network(network, run.output / "reference.safetensors", calibration.metadata())
        print(f"reference, fitted on dev: {calibration}")


class TrainingSet:
    """The sentences and rooms that the model learns from, and those that it is checked on."""

    def __init__(self, run: Run, dev: dict[str, scans.ScannedRoom]) -> None:
        train = scans.load_rooms(run.data, "train")
        self.rooms = {scan: scans.levelled(room) for scan, room in (train | dev).items()}
        rng = np.random.default_rng(run.seed)
        loaded = _sentences(run, train, rng)
        if not any(loaded.values()):
            raise InputError(f"{run.data} holds no training sentences of the sets asked for")
        self.train = {
            name: [with_named_anchors(reference, train[reference.scan]) for reference in references]
            for name, references in loaded.items()
        }
        nr3d_dev = sets.load_nr3d(run.data, "dev")[::2]
        made = [
            r for r in generate(dev, "dev", DEV_GENERATED_A_ROOM * len(dev), run.seed) if r.targets
        ]
        every = [reference for group in (*loaded.values(), made) for reference in group]
        names = names_in(dev.values()).union(*(r.renamed.values() for r in every))
        levelled = [self.rooms[scan] for scan in train]
        self.examples = Examples(levelled, names, load_guesses(run.output))
        self.dev = {
            name: [self.examples.plain(r, self.rooms[r.scan], noise_rng) for r in references]
            for name, references, noise_rng in (
                (TRUE_LABELS, nr3d_dev, None),
                (NOISY_LABELS, nr3d_dev, rng),
                ("generated", made, None),
            )
        }
        described = _if_present(run, "scanrefer_train.json.gz", sets.load_scanrefer, "dev")
        self.dev[DETECTED] = [self.examples.detected(r, self.rooms[r.scan], rng) for r in described]
        encoder = TextEncoder(run.distilbert, run.accelerator().device)
        mirrors = [sets.mirrored(r) for r in every if r.kind in PEOPLES_SETS]
        texts = [reference.text for reference in (*every, *mirrors, *nr3d_dev, *described)]
        self.texts = TextCache(encoder, texts, run.output / "cache" / "features.sqlite")
        self.vocabulary = encoder.label_vectors(self.examples.vocabulary)
        words = torch.from_numpy(encoder.words(np.arange(len(encoder.embeddings))))
        whole, last = (words @ names.T for names in torch.from_numpy(self.vocabulary).unbind(1))
        self.affinity = whole.maximum(last).clamp_(min=0).square_().numpy()  # (tokens, labels)

    def loss(self, model: nn.Module, rng: np.random.Generator, device: torch.device) -> Tensor:
        drawn = [
            self._varied(self.train[name][index], rng)
            for name, count in SENTENCES_A_STEP.items()
            if self.train.get(name)
            for index in rng.integers(len(self.train[name]), size=count)
        ]
        drawn.sort(key=lambda example: len(self.texts.tokens[example.reference.text]))
        total = torch.zeros((), device=device)
        for chunk in _chunks(drawn):
            views = [_views_to_try(example.reference, rng) for example in chunk]
            total = total + reference_loss(*self._scores(model, chunk, views), chunk)
        return total / len(drawn)

    def _varied(self, reference: Reference, rng: np.random.Generator) -> Example:
        room = self.rooms[reference.scan]
        if rng.random() < 0.5:
            mirror = sets.mirrored(reference)
            if mirror.text in self.texts.tokens:
                reference, room = mirror, scans.mirrored(room)
        affinity = self.affinity[self.texts.tokens[reference.text]].max(axis=0)
        return self.examples.varied(reference, room, affinity, rng)

    def _scores(
        self, model: nn.Module, examples: Sequence[Example], views: Sequence[Sequence[int]]
    ) -> tuple[Scores, Tensor, Tensor]:
        sentences = self.texts.sentences([example.reference.text for example in examples])
        if model.training:
            kept = torch.rand_like(sentences.features[..., 0]) > WORD_DROPOUT
            kept[:, 0] = True  # [CLS]
            human = [example.reference.kind in PEOPLES_SETS for example in examples]
            kept |= ~torch.tensor(human, device=kept.device)[:, None]
            sentences = sentences._replace(mask=sentences.mask & kept)
        pairs = [(row, view) for row, tried in enumerate(views) for view in tried]
        device = sentences.mask.device
        rows, turns = torch.tensor(pairs, device=device).T
        arrays = collate([example.layout for example in examples], self.vocabulary)
        rooms = Rooms(*(torch.from_numpy(array).to(device) for array in arrays))
        return model(sentences, rooms, rows, turns), rows, turns

    def report(self, network: nn.Module) -> str:
        figures = [
            f"{name} {np.mean([case.is_right for case in self._cases(network, examples)]):.1%}"
            for name, examples in self.dev.items()
            if examples
        ]
        return ", ".join(figures) or "no sentences"

    def cases(self, network: nn.Module) -> list[Case]:
        """People's `dev` sentences, with true labels, with noisy ones, and among detections."""
        examples = [e for name in (TRUE_LABELS, NOISY_LABELS, DETECTED) for e in self.dev[name]]
        return self._cases(network, examples)

    @torch.no_grad()
    def _cases(self, network: nn.Module, examples: Sequence[Example]) -> list[Case]:
        cases = []
        for chunk in _chunks(sorted(examples, key=lambda e: len(e.roles)), DEV_CHUNK):
            scores, _, _ = self._scores(network, chunk, [ALL_VIEWS] * len(chunk))
            every_logits, every_weights = (
                part.unflatten(0, (len(chunk), -1)).double().cpu().numpy()
                for part in (scores.objects, scores.view_weight())
            )
            for example, logits, weights in zip(chunk, every_logits, every_weights, strict=True):
                is_target = example.roles[:, TARGET]
                views = example.reference.views
                cases.append(Case(logits[:, : len(is_target)], weights, is_target, views))
        return cases


def _sentences(
    run: Run, rooms: dict[str, scans.ScannedRoom], rng: np.random.Generator
) -> dict[str, list[Reference]]:
    def nr3d(clear: bool) -> list[Reference]:
        return [_as_command(r, rng) for r in sets.load_nr3d(run.data, "train", clear)]

    sources: dict[str, Callable[[], list[Reference]]] = {
        "nr3d": lambda: nr3d(True),
        "unclear": lambda: nr3d(False),
        "generated": lambda: generate(rooms, "train", GENERATED_A_ROOM * len(rooms), run.seed),
        "modified": lambda: modified(rooms, "train", MODIFIED_A_ROOM * len(rooms), run.seed),
        "sr3d": lambda: _if_present(run, "sr3d.csv.gz", sets.load_sr3d),
        "proximity": lambda: proximity(rooms, PROXIMITY_A_ROOM * len(rooms), run.seed),
        "scanrefer": lambda: _if_present(run, "scanrefer_train.json.gz", sets.load_scanrefer),
        "sg3d": lambda: _if_present(run, "sg3d_steps.csv.gz", sets.load_sg3d),
    }
    wanted = run.sentences or sources
    return {name: load() for name, load in sources.items() if name in wanted}


def _if_present(
    run: Run, file: str, load: Callable[[Path, str], list[Reference]], split: str = "train"
) -> list[Reference]:
    return load(run.data, split) if (run.data / "sentences" / file).exists() else []


def _chunks(examples: Sequence[Example], size: int = CHUNK) -> list[Sequence[Example]]:
    return [examples[first : first + size] for first in range(0, len(examples), size)]


def _as_command(reference: Reference, rng: np.random.Generator) -> Reference:
    """Some of people's noun phrases become orders, so that "go to" marks no kind of sentence."""
    words = reference.text.lower().rstrip(". ").split()
    if words[0] != "the" or {"is", "are", "has"} & set(words) or rng.random() > AS_COMMAND_SHARE:
        return reference
    return replace(reference, text=phrase("command", "train", rng, np=" ".join(words)))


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
