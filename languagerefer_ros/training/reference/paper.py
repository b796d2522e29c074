"""Training for the paper's baseline, with the switches of its Tables 2, 3 and 4."""

from __future__ import annotations

import json
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from transformers import DistilBertModel

from languagerefer_ros.grounding.paper import HUB_NAME, PaperNetwork, Sequences, sequences
from languagerefer_ros.grounding.text import FILES, distilbert_folder
from languagerefer_ros.networks.hub import hub_folder
from languagerefer_ros.networks.layers import stacked
from languagerefer_ros.scene.directions import ALL_VIEWS, QUARTER_TURN
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.room_frame import footprint
from languagerefer_ros.training.data import references as sets
from languagerefer_ros.training.data import rooms as scans
from languagerefer_ros.training.data.references import Reference
from languagerefer_ros.training.loop import Run, fit
from languagerefer_ros.training.sampling import pick

MOST_OBJECTS = 52  # of a room in training, as in ReferIt3D
MASKED_NOUNS = 0.15
MASK_TOKEN_BELOW, RANDOM_TOKEN_BELOW = 0.8, 0.9  # of a uniform draw, as in BERT; the rest stay
AUXILIARY_WEIGHT = 0.5  # of each loss that the recipe switches on
RATE, WEIGHT_DECAY = 1e-4, 0.01
LENGTH_GROUPS = 4
_UNMASKED = -1


@dataclass(frozen=True)
class Recipe:
    losses: Sequence[str] = ("class", "mask")  # beside the reference loss; also "text"
    true_labels: bool = False
    orientation: bool = False  # turn each room to its sentence's annotated viewpoint
    batch: int = 32


class _Batch(NamedTuple):
    """All that a step needs, so that the device never has to tell the CPU a count."""

    tokens: Tensor  # these three are the network's `Sequences`
    firsts: Tensor
    boxes: Tensor
    targets: Tensor  # (batch,): rows of the objects
    has_class: Tensor  # (batch, objects): whether it is the target's
    sentences: Tensor  # (batch, tokens): without labels or masks
    classes: Tensor  # (batch,): the target's
    masked_places: Tensor  # (masked, 2): a row of the batch, and a place in it
    masked_tokens: Tensor  # (masked,): what was there

    def to(self, device: torch.device) -> _Batch:
        return _Batch(*(part.to(device, non_blocking=True) for part in self))

    @property
    def inputs(self) -> Sequences:
        return Sequences(self.tokens, self.firsts, self.boxes)


def untrained(classes: list[str], distilbert: str | None = None) -> tuple[PaperNetwork, Path]:
    """With cased DistilBERT's weights, and the folder that they came from."""
    folder = distilbert_folder(distilbert or hub_folder(HUB_NAME, FILES))
    network = PaperNetwork(json.loads((folder / "config.json").read_bytes()), classes)
    pretrained = DistilBertModel.from_pretrained(folder, use_safetensors=True).state_dict()
    for bert in (network.bert, network.target_bert):
        bert.load_state_dict(pretrained)
    return network, folder


def train_paper(run: Run, recipe: Recipe) -> None:
    rooms = {**scans.load_rooms(run.data, "train"), **scans.load_rooms(run.data, "dev")}
    if "sr3d" in run.sentences:
        train, dev = (sets.load_sr3d(run.data, split) for split in ("train", "dev"))
    else:
        train, dev = (sets.load_nr3d(run.data, split, True) for split in ("train", "dev"))
    labels = {
        scan: r.labels if recipe.true_labels else r.paper_top5[:, 0] for scan, r in rooms.items()
    }
    kinds = {scan: r.labels if recipe.true_labels else r.classes for scan, r in rooms.items()}
    classes = sorted({name for names in kinds.values() for name in names})
    torch.manual_seed(run.seed)
    network, folder = untrained(classes, run.distilbert)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    run.output.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(folder / "tokenizer.json", run.output / "tokenizer.json")
    nouns = {label.split()[-1] for room in rooms.values() for label in room.labels}
    lengths = np.array(  # roughly: a label is a word and a separator
        [len(r.text.split()) + 2 * min(len(rooms[r.scan]), MOST_OBJECTS) for r in train]
    )

    def batch_of(chosen: Sequence[Reference], rng: np.random.Generator, mask: bool) -> _Batch:
        """The objects are shuffled, so that the target's place in the sequence tells nothing."""
        samples, originals, targets, same, wanted = [], [], [], [], []
        for reference in chosen:
            kind, (target,) = kinds[reference.scan], reference.targets
            # A large room keeps the target first, then its class, then others at random.
            priority = rng.random(len(kind))
            priority[kind == kind[target]] += 1
            priority[target] += 1
            rows = rng.permutation(np.argsort(-priority)[:MOST_OBJECTS])
            views = reference.views if recipe.orientation and reference.views else ALL_VIEWS
            view = pick(views, rng)
            tokens, hidden = _masked(tokenizer, reference.text, nouns if mask else set(), rng)
            boxes = _facing(rooms[reference.scan], view)[rows]
            samples.append((tokens, labels[reference.scan][rows].tolist(), boxes))
            originals.append(hidden)
            targets.append(rows.tolist().index(target))
            same.append(kind[rows] == kind[target])
            wanted.append(classes.index(kind[target]))
        hidden_tokens = stacked(originals, _UNMASKED)
        is_masked = hidden_tokens != _UNMASKED
        return _Batch(
            *sequences(tokenizer, samples),
            targets=torch.tensor(targets),
            has_class=stacked(same).float(),
            sentences=stacked([np.array(tokenizer.encode(r.text).ids) for r in chosen]),
            classes=torch.tensor(wanted),
            masked_places=is_masked.nonzero(),
            masked_tokens=hidden_tokens[is_masked],
        )

    def draw(rng: np.random.Generator) -> list[_Batch]:
        chosen = [train[row] for row in similar_rows(lengths, recipe.batch, rng)]
        return [batch_of(chosen, rng, "mask" in recipe.losses)]

    def objective(model: nn.Module, batch: _Batch, device: torch.device) -> Tensor:
        parts = _losses(model, network, batch.to(device))
        # A loss that is switched off stays in at zero: several processes need every gradient.
        extra = sum(
            parts[name] * (AUXILIARY_WEIGHT if name in recipe.losses else 0.0)
            for name in ("class", "mask", "text")
        )
        return parts["reference"] + parts["target"] + extra

    def report() -> str:
        rng, right = np.random.default_rng(0), []
        for first in range(0, len(dev), recipe.batch):
            batch = batch_of(dev[first : first + recipe.batch], rng, False)
            picks, _, _ = network.eval()(batch.to(network.text.weight.device).inputs)
            right += (picks.argmax(-1).cpu() == batch.targets).tolist()
        return f"{np.mean(right):.1%} before the class filter" if right else "no sentences"

    # cuDNN's attention plans anew for each length of a batch, which takes longer than many steps.
    with sdpa_kernel([SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]):
        fit(
            "paper",
            network,
            objective,
            report,
            run,
            rate=RATE,
            weight_decay=WEIGHT_DECAY,
            muon=False,
            draw=draw,
        )


def similar_rows(lengths: Array, count: int, rng: np.random.Generator) -> Array:
    """Random rows of about one length, so that little is padding. Each row is as likely."""
    rows = rng.integers(len(lengths), size=LENGTH_GROUPS * count)
    groups = rows[np.argsort(lengths[rows], kind="stable")].reshape(LENGTH_GROUPS, count)
    return groups[rng.integers(LENGTH_GROUPS)]


def _losses(model: nn.Module, network: PaperNetwork, batch: _Batch) -> dict[str, Tensor]:
    """`model` is `network` as the training loop wraps it."""
    picks, named, features = model(batch.inputs)
    real = (batch.firsts > 0).float()
    class_loss = binary_cross_entropy_with_logits(named, batch.has_class, real, reduction="sum")
    guessed = network.word_logits(features[batch.masked_places.unbind(1)])  # (masked, vocabulary)
    mask_loss = cross_entropy(guessed, batch.masked_tokens, reduction="sum")
    return {
        "reference": cross_entropy(picks, batch.targets),
        "class": class_loss / real.sum(),
        "mask": mask_loss / max(1, len(guessed)),
        "text": cross_entropy(network.text(features[:, 0]), batch.classes),
        "target": cross_entropy(network.target_class(batch.sentences), batch.classes),
    }


def _facing(room: scans.ScannedRoom, view: int) -> Array:
    boxes = scans.rotated(scans.levelled(room), -view * QUARTER_TURN).boxes
    return boxes - [*footprint(boxes)[0], 0, 0, 0, 0]


def _masked(
    tokenizer: Tokenizer, text: str, nouns: set[str], rng: np.random.Generator
) -> tuple[Sequence[int], Array]:
    """Tokens with some nouns hidden, and what was there. A noun is a word that ends a label."""
    encoding = tokenizer.encode(text)
    tokens, hidden = list(encoding.ids), np.full(len(encoding.ids), _UNMASKED)
    words = [w for w in re.finditer(r"\w+", text) if {w[0].lower(), w[0].lower()[:-1]} & nouns]
    for place, (start, end) in enumerate(encoding.offsets):
        if any(w.start() <= start < end <= w.end() for w in words) and rng.random() < MASKED_NOUNS:
            hidden[place], draw = tokens[place], rng.random()
            if draw < MASK_TOKEN_BELOW:
                tokens[place] = tokenizer.encode("[MASK]").ids[1]
            elif draw < RANDOM_TOKEN_BELOW:
                tokens[place] = int(rng.integers(1, tokenizer.get_vocab_size()))
    return tokens, hidden
