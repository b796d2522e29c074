"""The paper's pipeline in plain float32 PyTorch. Untrained weights take as long as trained ones."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from benchmarks.speed import inputs
from benchmarks.speed.timing import timed
from languagerefer_ros import Scene
from languagerefer_ros.grounding.paper import PaperModel
from languagerefer_ros.networks.weights import choose_device
from languagerefer_ros.training.reference.paper import untrained

POINTS, CLASSES = 1024, 110


class SetAbstraction(nn.Module):
    """Farthest points as centres, then a ball of neighbours around each."""

    def __init__(self, centres: int, radius: float, neighbours: int, widths: Sequence[int]) -> None:
        super().__init__()
        self.centres, self.radius, self.neighbours = centres, radius, neighbours
        layers = (
            (nn.Conv2d(a, b, 1, bias=False), nn.BatchNorm2d(b), nn.ReLU())
            for a, b in pairwise(widths)
        )
        self.mlp = nn.Sequential(*(part for layer in layers for part in layer))

    def forward(self, xyz: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        rows, count = torch.arange(len(xyz), device=xyz.device), xyz.shape[1]
        chosen, distances = [xyz[:, 0]], xyz.new_full(xyz.shape[:2], torch.inf)
        for _ in range(self.centres - 1):
            distances = distances.minimum((xyz - chosen[-1][:, None]).square().sum(-1))
            chosen.append(xyz[rows, distances.argmax(1)])
        centres = torch.stack(chosen, 1)
        inside = torch.where(
            torch.cdist(centres, xyz) < self.radius, rows.new_ones(count).cumsum(0) - 1, count
        )
        near = inside.topk(min(self.neighbours, count), largest=False).values
        near = torch.where(near == count, near[..., :1], near)
        batch = rows[:, None, None]
        grouped = torch.cat([xyz[batch, near] - centres[:, :, None], features[batch, near]], -1)
        return centres, self.mlp(grouped.permute(0, 3, 1, 2)).amax(-1).mT


def label_time(split: str, fine: int, coarse: int) -> float:
    device = choose_device("auto")
    stages = nn.ModuleList(
        [
            SetAbstraction(fine, 0.2, 32, (6, 64, 64, 128)),
            SetAbstraction(coarse, 0.4, 64, (131, 128, 128, 256)),
            SetAbstraction(1, 99.0, coarse, (259, 256, 512, 1024)),
        ]
    )
    head = nn.Sequential(
        nn.Linear(1024, 512), nn.ReLU(), nn.Linear(512, 256), nn.ReLU(), nn.Linear(256, CLASSES)
    )
    nn.ModuleList([stages, head]).eval().to(device)

    @torch.inference_mode()
    def label(scene: Scene) -> None:
        clouds = [np.resize(o.points, (POINTS, 3)) for o in scene.objects if o.points is not None]
        xyz = torch.tensor(np.array(clouds), dtype=torch.float32, device=device)
        xyz = xyz - xyz.mean(1, keepdim=True)
        xyz = features = xyz / xyz.norm(dim=-1).amax(1)[:, None, None]  # as wide as colour
        for stage in stages:
            xyz, features = stage(xyz, features)
        head(features[:, 0]).cpu()

    scans = inputs.scans(split)
    label(scans[0])
    return timed(
        f"the paper: label a room, {fine} and {coarse} centres", (partial(label, s) for s in scans)
    ).p50


def ground_time(split: str) -> float:
    """Its model alone: it has no reader, and words no reply."""
    (network, folder), device = untrained([str(n) for n in range(CLASSES)]), choose_device("auto")
    model = PaperModel(
        network.eval().to(device), Tokenizer.from_file(str(folder / "tokenizer.json"))
    )
    cases = [case for visit in inputs.visits(split) for case in visit[1:]]
    return timed("the paper: a sentence", (partial(model.believe, *case) for case in cases)).p50
