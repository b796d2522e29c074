"""Training for the reference model."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from languagerefer_ros.errors import InputError
from languagerefer_ros.grounding.inputs import Rooms, collate
from languagerefer_ros.grounding.network import ReferenceModel, Scores
from languagerefer_ros.grounding.text import TextEncoder
from languagerefer_ros.scene.directions import ALL_VIEWS
from languagerefer_ros.training.data import references as sets
from languagerefer_ros.training.data import rooms as scans
from languagerefer_ros.training.data.label_noise import LabelNoise
from languagerefer_ros.training.data.references import Reference
from languagerefer_ros.training.labeler.out_of_fold import load_guesses
from languagerefer_ros.training.loop import Run, fit
from languagerefer_ros.training.reference.examples import Example, Examples
from languagerefer_ros.training.reference.generator.lexicon import phrase
from languagerefer_ros.training.reference.generator.proximity import proximity
from languagerefer_ros.training.reference.generator.sentences import generate
from languagerefer_ros.training.reference.loss import reference_loss
from languagerefer_ros.training.reference.roles import (
    TARGET,
    with_named_anchors,
)
from languagerefer_ros.training.reference.text_cache import TextCache

SENTENCES_A_STEP = {
    "nr3d": 46,
    "unclear": 4,
    "generated": 42,
    "sr3d": 10,
    "proximity": 9,
    "scanrefer": 17,
}
GENERATED_A_ROOM, PROXIMITY_A_ROOM = 48, 12
CHUNK = 32  # sentences of like length pass through the network together
DEV_CHUNK = 8  # whole rooms, in all views
DEV_GENERATED_A_ROOM = 14
RATE, WEIGHT_DECAY = 2.5e-3, 0.1
WORD_DROPOUT = 0.05  # keeps people's sentences from being memorised
AS_COMMAND_SHARE = 0.35
ONE_WRONG_VIEW_SHARE = 0.6  # the other examples are tried in every wrong view


def train_reference(run: Run) -> None:
    with run.accelerator().main_process_first():  # the others then find the cache filled
        training_set = TrainingSet(run)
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


class TrainingSet:
    """The sentences and rooms that the model learns from, and those that it is checked on."""

    def __init__(self, run: Run) -> None:
        train, dev = (scans.load_rooms(run.data, split) for split in ("train", "dev"))
        self.rooms = {scan: scans.levelled(room) for scan, room in (train | dev).items()}
        noise, guesses = LabelNoise(train.values()), load_guesses(run.output)
        self.examples = Examples(self.rooms.values(), noise, guesses)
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
        self.dev = {
            name: [self.examples.plain(r, self.rooms[r.scan], noise_rng) for r in references]
            for name, references, noise_rng in (
                ("Nr3D", nr3d_dev, None),
                ("with noisy labels", nr3d_dev, rng),
                ("generated", made, None),
            )
        }
        encoder = TextEncoder(run.distilbert, run.accelerator().device)
        mirrors = [sets.mirrored(reference) for reference in loaded.get("nr3d", ())]
        texts = [[r.text for r in group] for group in (*loaded.values(), mirrors, nr3d_dev, made)]
        self.texts = TextCache(encoder, texts, run.output / "cache")
        self.vocabulary = encoder.label_vectors(self.examples.vocabulary)
        words = torch.from_numpy(encoder.words(np.arange(len(encoder.embeddings))))
        cosines = torch.einsum("td,lkd->tlk", words, torch.from_numpy(self.vocabulary))
        self.affinity = cosines.amax(-1).clamp(min=0).square().numpy()  # (tokens, labels)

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
        affinity = self.affinity[list(self.texts.tokens[reference.text])].max(axis=0)
        return self.examples.varied(reference, room, affinity, rng)

    def _scores(
        self, model: nn.Module, examples: Sequence[Example], views: Sequence[Sequence[int]]
    ) -> tuple[Scores, Tensor, Tensor]:
        sentences = self.texts.sentences([example.reference.text for example in examples])
        if model.training:
            kept = torch.rand_like(sentences.features[..., 0]) > WORD_DROPOUT
            kept[:, 0] = True  # [CLS]
            human = [example.reference.kind in ("nr3d", "scanrefer") for example in examples]
            kept |= ~torch.tensor(human, device=kept.device)[:, None]
            sentences = sentences._replace(mask=sentences.mask & kept)
        pairs = [(row, view) for row, tried in enumerate(views) for view in tried]
        device = sentences.mask.device
        rows, turns = torch.tensor(pairs, device=device).T
        arrays = collate([example.layout for example in examples], self.vocabulary)
        rooms = Rooms(*(torch.from_numpy(array).to(device) for array in arrays))
        return model(sentences, rooms, rows, turns), rows, turns

    def report(self, network: nn.Module) -> str:
        figures = []
        for name, examples in self.dev.items():
            if not examples:
                continue
            right = []
            by_size = sorted(examples, key=lambda example: len(example.roles))
            for chunk in _chunks(by_size, DEV_CHUNK):
                scores, _, _ = self._scores(network, chunk, [ALL_VIEWS] * len(chunk))
                joint = scores.objects.log_softmax(-1) + scores.view_weight()[:, None]
                best = joint.unflatten(0, (-1, len(ALL_VIEWS))).logsumexp(1).argmax(-1).tolist()
                right += [e.roles[row, TARGET] for e, row in zip(chunk, best, strict=True)]
            figures.append(f"{name} {np.mean(right):.1%}")
        return ", ".join(figures) or "no sentences"


def _sentences(
    run: Run, rooms: dict[str, scans.ScannedRoom], rng: np.random.Generator
) -> dict[str, list[Reference]]:
    def nr3d(clear: bool) -> list[Reference]:
        return [_as_command(r, rng) for r in sets.load_nr3d(run.data, "train", clear)]

    def optional(file: str, load: Callable[[Path, str], list[Reference]]) -> list[Reference]:
        return load(run.data, "train") if (run.data / "sentences" / file).exists() else []

    sources: dict[str, Callable[[], list[Reference]]] = {
        "nr3d": lambda: nr3d(True),
        "unclear": lambda: nr3d(False),
        "generated": lambda: generate(rooms, "train", GENERATED_A_ROOM * len(rooms), run.seed),
        "sr3d": lambda: optional("sr3d.csv.gz", sets.load_sr3d),
        "proximity": lambda: proximity(rooms, PROXIMITY_A_ROOM * len(rooms), run.seed),
        "scanrefer": lambda: optional("scanrefer_train.json.gz", sets.load_scanrefer),
    }
    wanted = run.sentences or sources
    return {name: load() for name, load in sources.items() if name in wanted}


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
