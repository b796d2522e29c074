"""Adding classes from a folder of examples. It needs no other data, and a minute on a CPU."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from scipy.cluster.vq import kmeans2
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from languagerefer_ros.errors import InputError
from languagerefer_ros.files.point_files import SUFFIXES, point_files, read_points
from languagerefer_ros.labeling.added import AddedClasses
from languagerefer_ros.labeling.context import MEMBERS
from languagerefer_ros.labeling.labeler import Labeler
from languagerefer_ros.labeling.pointnet import FEATURES, PointNet2
from languagerefer_ros.memory.sighting import Body, refuse_millimetres
from languagerefer_ros.networks.weights import load_network, save_network
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import plain_name
from languagerefer_ros.scene.room_frame import MIN_POINTS
from languagerefer_ros.training.data.shapes import Shape, batched, load_shapes, varied
from languagerefer_ros.training.loop import Run

CLUSTERS = 1024
VIEWS_A_CLASS = 1500
STEPS = 600


class Background(nn.Module):
    """The features of all other things: a mixture of Gaussians that stands in for their scans."""

    centres: Tensor
    spread: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.config: dict[str, int] = {}
        self.register_buffer("centres", torch.zeros(CLUSTERS, FEATURES))
        self.register_buffer("spread", torch.zeros(FEATURES, FEATURES))

    def sample(self, count: int) -> Tensor:
        return (
            self.centres[torch.randint(CLUSTERS, (count,))]
            + torch.randn(count, FEATURES) @ self.spread
        )


def fit_background(run: Run, network: PointNet2) -> None:
    rng = np.random.default_rng(run.seed)
    if not (shapes := load_shapes(run.data, "train", rng)):
        return
    shapes *= math.ceil(4 * CLUSTERS / len(shapes))  # few scans are each varied many times
    features = _features(network, [varied(shape, rng) for shape in shapes]).numpy()
    centres, nearest = kmeans2(features, CLUSTERS, 5, minit="points", seed=rng)
    values, vectors = np.linalg.eigh(np.cov((features - centres[nearest]).T))
    background = Background()
    background.centres = torch.tensor(centres).float()
    background.spread = torch.tensor(vectors * np.sqrt(values.clip(min=0))).T.float()
    save_network(background, run.output / "background.safetensors")


def add_classes(examples: Path, output: Path, weights: str | None, seed: int) -> list[str]:
    """`examples` has a folder for each class, or is one such folder: a file an object, z up."""
    if not examples.is_dir():
        raise InputError(f"{examples} is not a folder")
    alone = any(path.suffix.lower() in SUFFIXES for path in examples.iterdir())
    folders = (
        [examples.resolve()]
        if alone
        else sorted(p for p in examples.iterdir() if p.is_dir() and p.name[0] != ".")
    )
    if not folders:
        raise InputError(f"{examples} holds no .ply or .pcd file, and no folder of them")
    names, rng = [plain_name(folder.name) for folder in folders], np.random.default_rng(seed)
    bodies = [[_example(path) for path in point_files(folder)] for folder in folders]
    for kept in (output, weights):
        _refuse_to_lose(Path(kept) if kept else None, names)
    labeler = Labeler.load("cpu", weights=weights)
    background = load_network(Background, "background", weights)
    views = [_view(known[i % len(known)], rng) for known in bodies for i in range(VIEWS_A_CLASS)]
    features = _features(labeler.shape, views)
    truth = torch.arange(len(names)).repeat_interleave(VIEWS_A_CLASS)
    torch.manual_seed(seed)
    added = AddedClasses(names)
    optimizer = torch.optim.AdamW(added.parameters(), 2e-3, weight_decay=0.1)
    for _ in range(STEPS):  # most things in a room are something else, and so are most of a batch
        rows = torch.randint(len(features), (16 * len(names),))
        batch = torch.cat([features[rows], background.sample(512)])
        optimizer.zero_grad()
        cross_entropy(
            added(batch), torch.cat([truth[rows], torch.full((512,), len(names))])
        ).backward()
        optimizer.step()
    # The classes hold only for these features, so the networks that make them go along.
    networks = {
        "shape": labeler.shape,
        **dict(zip(MEMBERS, labeler.contexts, strict=True)),
        "fusion": labeler.fusion,
        "background": background,
        "classes": added,
    }
    for name, network in networks.items():
        save_network(network, output / f"{name}.safetensors")
    return names


def _refuse_to_lose(folder: Path | None, names: list[str]) -> None:
    if folder and (folder / "classes.safetensors").exists():
        known = load_network(AddedClasses, "classes", folder).config["classes"]
        if lost := set(known) - set(names):
            raise InputError(
                f"{folder} has the added class {min(lost)!r}. "
                "Give its examples too, or use another folder."
            )


def _example(path: Path) -> Body:
    body = Body.measured(read_points(path).points)
    if len(body.cloud) < MIN_POINTS:
        raise InputError(f"{path} has fewer than {MIN_POINTS} points")
    refuse_millimetres([body])
    return body


def _view(body: Body, rng: np.random.Generator) -> Shape:
    """At the example's own height, or on the floor, or on furniture; in its colour or another."""
    bottom = body.bounds[0, 2]
    lift = rng.choice([bottom if 0 < bottom < 2.5 else 0.0, 0.0, rng.uniform(0, 1.2)])
    color: Array = rng.uniform(30, 220) + rng.normal(0, 25, 3)
    color = color if body.color is None or rng.random() < 0.3 else body.color
    return varied(
        Shape(body.cloud + np.array([0, 0, lift - bottom]), color, "", math.nan),
        rng,
        any_heading=0.6,
    )


@torch.no_grad()
def _features(network: PointNet2, shapes: Sequence[Shape]) -> Tensor:
    return torch.cat(
        [network.features(*batched(shapes[i : i + 64])) for i in range(0, len(shapes), 64)]
    )
