"""Fitting the logistic regression that tells a room's kind from the labels in it."""

from __future__ import annotations

import json
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from safetensors.numpy import save
from scipy.optimize import minimize
from scipy.special import log_softmax

from languagerefer_ros.files.atomic import write_atomically
from languagerefer_ros.language.names import SYNONYMS, usual_name
from languagerefer_ros.networks.weights import FORMAT_VERSION
from languagerefer_ros.rooms.kinds import KindModel, features
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import STRUCTURE_LABELS, UNKNOWN_LABEL, SceneObject
from languagerefer_ros.training.data.label_noise import LabelNoise
from languagerefer_ros.training.data.rooms import ScannedRoom, data_file, load_rooms
from languagerefer_ros.training.data.scenes import labelled_scene

KINDS = {  # by ScanNet's name
    "Bathroom": "bathroom",
    "Bedroom / Hotel": "bedroom",
    "Conference Room": "meeting room",
    "Dining Room": "dining room",
    "Hallway": "hallway",
    "Kitchen": "kitchen",
    "Laundry Room": "laundry room",
    "Living room / Lounge": "living room",
    "Office": "office",
}
MIN_ROOMS = 3  # that hold a label, for it to get a weight
VARIANTS = 12  # of each room: partly seen, and with a classifier's mistakes
LEAST_SEEN = 0.15  # of a room's objects
WEIGHT_DECAY = 6e-4
BALANCE = 0.5  # the power of its rarity by which a kind is weighted up
MADE_UP = 150  # rooms of each kind in `FURNISHINGS`
FURNISHINGS: dict[str, dict[str, float]] = yaml.safe_load(
    Path(__file__).with_name("furnishings.yaml").read_bytes()
)
TELLING_NAMES = ("dining table",)  # they say more of the room than their synonyms do


def scan_kinds(data: Path, split: str) -> dict[str, str]:
    table = pd.read_csv(data_file(data, "scannet/room_types.csv"))
    known = table[(table.split == split) & table.scene_type.isin(KINDS)]
    return dict(zip(known.scan_id, known.scene_type.map(KINDS), strict=True))


def train_kinds(data: Path, output: Path, seed: int = 0) -> None:
    rng, rooms, kind_of = (
        np.random.default_rng(seed),
        load_rooms(data, "train"),
        scan_kinds(data, "train"),
    )
    kinds, columns = sorted(KINDS.values()), _columns([rooms[scan] for scan in kind_of])
    width = max(columns.values()) + 1
    counter = KindModel(kinds, columns, np.zeros((width, len(kinds))), np.zeros(len(kinds)))
    noise = LabelNoise(rooms.values())
    inputs = np.concatenate([_variants(rooms[scan], counter, noise, rng) for scan in kind_of])
    targets = np.repeat([kinds.index(kind) for kind in kind_of.values()], VARIANTS)
    made_up = [kind for kind in FURNISHINGS for _ in range(MADE_UP)]
    inputs = np.vstack([inputs, *(_made_up(kind, counter, rng) for kind in made_up)])
    targets = np.append(targets, [kinds.index(kind) for kind in made_up])
    weights, bias = _fit(features(inputs), targets, len(kinds))
    config = json.dumps({"kinds": kinds, "columns": columns})
    tensors = {"weights": weights.astype(np.float16), "bias": bias.astype(np.float16)}
    output.mkdir(parents=True, exist_ok=True)
    content = save(tensors, {"format_version": FORMAT_VERSION, "config": config})
    write_atomically(output / "rooms.safetensors", content)


def _columns(rooms: list[ScannedRoom]) -> dict[str, int]:
    """Walls and floors are left out: whether they are labelled depends on the segmenter."""
    held = Counter(name for room in rooms for name in set(map(usual_name, room.labels)))
    common = {name for name, count in held.items() if count >= MIN_ROOMS}
    listed = {usual_name(name) for things in FURNISHINGS.values() for name in things}
    names = sorted((common | listed) - {*STRUCTURE_LABELS, UNKNOWN_LABEL})
    columns = {
        other: column for column, name in enumerate(names) for other in SYNONYMS.get(name, [name])
    }
    return columns | {name: column for column, name in enumerate(TELLING_NAMES, len(names))}


def _made_up(kind: str, counter: KindModel, rng: np.random.Generator) -> Array:
    """The counts of labels in one room of a home."""
    labels = []
    for label, mean in FURNISHINGS[kind].items():
        labels += [label] * (1 + rng.poisson(mean - 1) if mean >= 1 else rng.poisson(mean))
    objects = [SceneObject("", (0, 0, 0), (1, 1, 1), label=label) for label in labels]
    return counter.counts(objects).sum(axis=0)


def _variants(
    room: ScannedRoom, counter: KindModel, noise: LabelNoise, rng: np.random.Generator
) -> Array:
    """Counts of labels: VARIANTS x labels. Every other one is of what lies around one object."""
    true = counter.counts(labelled_scene(room).objects)
    guessed = counter.counts(labelled_scene(room, noise.guesses(room, rng)).objects)
    variants = []
    for number in range(VARIANTS):
        counts = guessed if number % 4 >= 2 else true
        distances = np.hypot(*(room.boxes[:, :2] - rng.choice(room.boxes[:, :2])).T)
        order = distances.argsort() if number % 2 else rng.permutation(len(counts))
        share = 1.0 if number == 0 else rng.uniform(LEAST_SEEN, 1.0)
        variants.append(counts[order[: max(1, round(share * len(order)))]].sum(axis=0))
    return np.array(variants)


def _fit(inputs: Array, targets: Array, kinds: int) -> tuple[Array, Array]:
    inputs, wanted = np.column_stack([inputs, np.ones(len(inputs))]), np.eye(kinds)[targets]
    importance = (np.bincount(targets) ** -BALANCE)[targets, None]
    importance /= importance.sum()

    def loss(flat: Array) -> tuple[float, Array]:
        weights = flat.reshape(-1, kinds)
        logs = log_softmax(inputs @ weights, axis=1)
        value = -(importance * wanted * logs).sum() + WEIGHT_DECAY / 2 * (weights**2).sum()
        gradient = inputs.T @ (importance * (np.exp(logs) - wanted)) + WEIGHT_DECAY * weights
        return value, gradient.ravel()

    start = np.zeros(inputs.shape[1] * kinds)
    fitted = minimize(loss, start, jac=True, method="L-BFGS-B").x.reshape(-1, kinds)
    return fitted[:-1], fitted[-1]
