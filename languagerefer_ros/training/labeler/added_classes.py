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
STEPS, RATE, WEIGHT_DECAY = 600, 2e-3, 0.1
# Most things in a room are something else, and so are most of a batch.
VIEWS_A_CLASS_A_STEP, BACKGROUND_A_STEP = 16, 512
SHAPES_A_CLUSTER, KMEANS_STEPS = 4, 5  # where scans are too few, each is augmented several times
SHAPES_AT_ONCE = 64
MOST_OWN_HEIGHT, MOST_FURNITURE_HEIGHT = 2.5, 1.2  # metres, of an example's underside
RECOLOURED_SHARE = 0.3
GREY_RANGE, TINT_NOISE = (30, 220), 25  # of a random colour, out of 255
ANY_HEADING_SHARE = 0.6


class Background(nn.Module):
    """The features of all other things: a mixture of Gaussians that stands in for their scans."""

    centres: Tensor
    spread: Tensor  # a square root of the covariance that all clusters share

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
    shapes *= math.ceil(SHAPES_A_CLUSTER * CLUSTERS / len(shapes))
    features = _features(network, [varied(shape, rng) for shape in shapes]).numpy()
    centres, nearest = kmeans2(features, CLUSTERS, KMEANS_STEPS, minit="points", seed=rng)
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
    optimizer = torch.optim.AdamW(added.parameters(), RATE, weight_decay=WEIGHT_DECAY)
    none_of_these = torch.full((BACKGROUND_A_STEP,), len(names))
    for _ in range(STEPS):
        rows = torch.randint(len(features), (VIEWS_A_CLASS_A_STEP * len(names),))
        batch = torch.cat([features[rows], background.sample(BACKGROUND_A_STEP)])
        optimizer.zero_grad()
        cross_entropy(added(batch), torch.cat([truth[rows], none_of_these])).backward()
        optimizer.step()
    # The classes hold only for these features, so the networks that make them are saved too.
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
    own_height = bottom if 0 < bottom < MOST_OWN_HEIGHT else 0.0
    lift = rng.choice([own_height, 0.0, rng.uniform(0, MOST_FURNITURE_HEIGHT)])
    color: Array = rng.uniform(*GREY_RANGE) + rng.normal(0, TINT_NOISE, 3)
    if body.color is not None and rng.random() >= RECOLOURED_SHARE:
        color = body.color
    shape = Shape(body.cloud + np.array([0, 0, lift - bottom]), color, "", math.nan)
    return varied(shape, rng, ANY_HEADING_SHARE)


@torch.no_grad()
def _features(network: PointNet2, shapes: Sequence[Shape]) -> Tensor:
    starts = range(0, len(shapes), SHAPES_AT_ONCE)
    return torch.cat([network.features(*batched(shapes[i : i + SHAPES_AT_ONCE])) for i in starts])
