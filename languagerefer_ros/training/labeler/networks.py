"""Training for the labeler's two networks."""

import math
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from languagerefer_ros.errors import InputError
from languagerefer_ros.labeling.context import MEMBERS, ContextNetwork
from languagerefer_ros.labeling.features import front_angles
from languagerefer_ros.labeling.pointnet import PointNet2
from languagerefer_ros.networks.layers import stacked
from languagerefer_ros.scene.boxes import (
    SIZE,
    XY,
)
from languagerefer_ros.scene.directions import QUARTER_TURN
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import STRUCTURE_LABELS
from languagerefer_ros.training.data import rooms as scans
from languagerefer_ros.training.data.furniture import simulated_shapes
from languagerefer_ros.training.data.partial_views import partial_rooms, partial_shapes
from languagerefer_ros.training.data.rooms import ScannedRoom
from languagerefer_ros.training.data.shapes import (
    ANY_HEADING_SHARE,
    Shape,
    batched,
    load_shapes,
    varied,
)
from languagerefer_ros.training.loop import Run, fit

OBJECTS_A_STEP = 96
ROOMS_A_STEP = 24
OBJECTS_A_ROOM = 36
RATE, SHAPE_WEIGHT_DECAY = 4e-3, 0.1
LABEL_SMOOTHING = 0.1
FRONT_CONCENTRATION = 12  # of the von Mises distribution that spreads a true front over the bins
SIMULATED_SHARE = 0.25  # beside the real scans, where furniture models are given
PARTIAL_SHARE = 0.45  # of the real examples are cut by a simulated camera
SHAPE_LOOKS, ROOM_LOOKS = 10, 5  # the places in each room from which it looks
REAL_BALANCE, SIMULATED_BALANCE = 0.25, 0.5  # 0 draws all objects alike, and 1 all classes

# Augmentations of a room. A share is that of the rooms that get one.
KEPT_RANGE = (0.65, 1.1)  # of the chance that an object has been seen
NO_STRUCTURE_SHARE = 0.15
MANY_OBJECTS_SHARE, FEW_OBJECTS = 0.88, 11
CROPPED_SHARE, CROPPED_AXES, MOST_CROPPED = 0.15, 0.3, 0.5  # of rooms, of axes, and of a length
SKEWED_SHARE, SKEW_NOISE = 0.3, 0.03  # radians
COLOURED_SHARE = 0.87


class Regularisation(NamedTuple):
    jitter: float
    weight_decay: float


CONTEXT_REGULARISATION = (Regularisation(1.4, 0.15), Regularisation(2.2, 0.35))  # of each member


def class_names(run: Run) -> list[str]:
    train, dev = (scans.load_rooms(run.data, split).values() for split in ("train", "dev"))
    if not (train and dev):
        raise InputError(f"the labeler needs rooms in `train` and in `dev`, which {run.data} lacks")
    return sorted({name for room in (*train, *dev) for name in room.classes})


def train_shape(run: Run) -> None:
    network = run.network(PointNet2, "shape", classes=class_names(run))
    rng = np.random.default_rng(run.seed)
    rooms, dev = scans.load_rooms(run.data, "train"), load_shapes(run.data, "dev", rng)
    whole = load_shapes(run.data, "train", rng)
    if not (whole and dev):
        raise InputError(f"PointNet++ needs points in `train` and in `dev`, which {run.data} lacks")
    groups = [
        (whole, 1 - PARTIAL_SHARE, REAL_BALANCE),
        (partial_shapes(run.data, rooms, SHAPE_LOOKS, rng), PARTIAL_SHARE, REAL_BALANCE),
    ]
    if run.furniture:
        groups.append(
            (
                simulated_shapes(run.furniture, rooms.values(), rng),
                SIMULATED_SHARE,
                SIMULATED_BALANCE,
            )
        )
    train = [shape for shapes, _, _ in groups for shape in shapes]
    chance = np.concatenate([share * _balanced(shapes, power) for shapes, share, power in groups])
    fit_shape(network, train, chance, dev, run)


def fit_shape(
    network: PointNet2,
    train: list[Shape],
    chance: Array,
    dev: list[Shape],
    run: Run,
    any_heading: float = ANY_HEADING_SHARE,
) -> None:
    classes = network.config["classes"]

    def predict(model: nn.Module, shapes: list[Shape]) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        device = next(model.parameters()).device
        names, fronts = model(*(tensor.to(device) for tensor in batched(shapes)))
        true_names = torch.tensor([classes.index(shape.name) for shape in shapes], device=device)
        return names, fronts, true_names, torch.tensor([s.front for s in shapes], device=device)

    def objective(model: nn.Module, rng: np.random.Generator, _: torch.device) -> Tensor:
        drawn = rng.choice(len(train), OBJECTS_A_STEP, p=chance / chance.sum())
        return _loss(*predict(model, [varied(train[index], rng, any_heading) for index in drawn]))

    def report() -> str:
        return _report(*predict(network, dev))

    fit("shape", network, objective, report, run, rate=RATE, weight_decay=SHAPE_WEIGHT_DECAY)


def _balanced(shapes: list[Shape], power: float) -> Array:
    """The chance of drawing each. It is lower in a frequent class, such as walls."""
    counts = Counter(shape.name for shape in shapes)
    weights = np.array([counts[shape.name] ** -power for shape in shapes])
    return weights / weights.sum()


def train_context(run: Run, member: int = 0) -> None:
    run, rooms = replace(run, seed=run.seed + member), scans.load_rooms(run.data, "train")
    network = run.network(ContextNetwork, MEMBERS[member], classes=class_names(run))
    partial = partial_rooms(run.data, rooms, ROOM_LOOKS, np.random.default_rng(run.seed))
    whole = sorted(map(scans.levelled, rooms.values()), key=len)
    fit_context(MEMBERS[member], network, whole, partial, run, CONTEXT_REGULARISATION[member])


def fit_context(
    name: str,
    network: ContextNetwork,
    whole: list[ScannedRoom],
    partial: list[ScannedRoom],
    run: Run,
    regularisation: Regularisation = CONTEXT_REGULARISATION[0],
) -> None:
    jitter, weight_decay = regularisation
    dev = [scans.levelled(room) for room in scans.load_rooms(run.data, "dev").values()]
    number = {label: index for index, label in enumerate(network.classes)}

    def predict(
        model: nn.Module, rooms: list[ScannedRoom]
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        device = next(model.parameters()).device
        truth = stacked([np.array([number[n] for n in r.classes]) for r in rooms], -1).to(device)
        boxes, colors, fronts = (
            stacked([getattr(room, column) for room in rooms], 1.0).to(device)
            for column in ("boxes", "colors", "fronts")
        )
        mask = truth >= 0
        names, facing = model(boxes, colors, mask)
        return names[mask], facing[mask], truth[mask], fronts[mask]

    def objective(model: nn.Module, rng: np.random.Generator, _: torch.device) -> Tensor:
        pools = [
            partial if partial and draw < PARTIAL_SHARE else whole
            for draw in rng.random(ROOMS_A_STEP)
        ]
        rooms = [_varied_room(pool[rng.integers(len(pool))], rng, jitter) for pool in pools]
        return _loss(*predict(model, rooms))

    def report() -> str:
        return _report(*predict(network, dev))

    fit(name, network, objective, report, run, rate=RATE, weight_decay=weight_decay)


def _varied_room(room: ScannedRoom, rng: np.random.Generator, jitter: float) -> ScannedRoom:
    """Part of a room, as a robot that has not seen all of it would know it."""
    keep = rng.random(len(room)) < rng.uniform(*KEPT_RANGE)
    if rng.random() < NO_STRUCTURE_SHARE:
        keep &= ~np.isin(room.classes, list(STRUCTURE_LABELS))
    middle = rng.integers(len(room))
    keep[middle] = True
    nearest = np.argsort(np.linalg.norm(room.boxes[:, XY] - room.boxes[middle, XY], axis=1))
    most = OBJECTS_A_ROOM if rng.random() < MANY_OBJECTS_SHARE else rng.integers(1, FEW_OBJECTS + 1)
    room = room.take(nearest[keep[nearest]][:most])
    if rng.random() < CROPPED_SHARE:
        cut = rng.uniform(0, MOST_CROPPED, (len(room), 3))
        cut[rng.random(cut.shape) >= CROPPED_AXES] = 0.0
        lost = room.boxes[:, SIZE] * cut
        moved = lost / 2 * rng.choice([-1, 1], cut.shape)
        room = replace(room, boxes=room.boxes + np.hstack([moved, -lost]))
    if rng.random() < 0.5:
        room = scans.mirrored(room)
    skew = rng.normal(0, SKEW_NOISE) if rng.random() < SKEWED_SHARE else 0.0
    room = scans.jittered(scans.rotated(room, rng.integers(4) * QUARTER_TURN + skew), rng, jitter)
    return room if rng.random() < COLOURED_SHARE else scans.without_colors(room)


def _loss(names: Tensor, fronts: Tensor, true_names: Tensor, true_fronts: Tensor) -> Tensor:
    return cross_entropy(names, true_names, label_smoothing=LABEL_SMOOTHING) + front_loss(
        fronts, true_fronts
    )


def front_loss(fronts: Tensor, true_fronts: Tensor) -> Tensor:
    known = ~true_fronts.isnan()
    errors = true_fronts[known, None] - front_angles().to(fronts)  # (objects, bins)
    wanted = (errors.cos() * FRONT_CONCENTRATION).softmax(-1)
    return cross_entropy(fronts[known], wanted, reduction="sum") / len(fronts)


def _report(names: Tensor, fronts: Tensor, true_names: Tensor, true_fronts: Tensor) -> str:
    error = (front_angles().to(fronts)[fronts.argmax(-1)] - true_fronts)[~true_fronts.isnan()]
    right, facing = names.argmax(-1) == true_names, error.cos() > math.cos(math.pi / 4)
    return f"top-1 {right.float().mean():.1%}, front {facing.float().mean():.1%}"
