"""A small PointNet++ (Qi et al. 2017) that also knows metric size, height and colour."""

import torch
from torch import Tensor, nn

from languagerefer_ros.labeling.features import BOX_FEATURES, FRONT_BINS, box_features
from languagerefer_ros.networks.layers import mlp

POINTS = 384
FEATURES = 256 + 128  # of the shape, and of its box and colour


def _pooled(features: Tensor, axis: int) -> Tensor:
    """`amax` is the faster, but not backwards."""
    return features.max(axis).values if features.requires_grad else features.amax(axis)


def _nearest(centres: Tensor, xyz: Tensor, count: int) -> Tensor:
    """Indices (batch, centres, count). A centre's own square would not change their order."""
    order = torch.baddbmm(xyz.square().sum(-1)[:, None], centres, xyz.mT, alpha=-2).detach()
    return order.topk(count, largest=False, sorted=False).indices


class SetAbstraction(nn.Module):
    """Describe the neighbourhood of each centre. Points come shuffled, so the first ones serve."""

    def __init__(self, centres: int, neighbours: int, inputs: int, outputs: int) -> None:
        super().__init__()
        self.centres, self.neighbours = centres, neighbours
        hidden = outputs // 2
        # The first layer is linear, so it runs once a point and not once a neighbour.
        self.point = nn.Linear(inputs, hidden)
        self.position = nn.Linear(3, hidden, bias=False)
        self.neighbour = nn.Linear(hidden, outputs, bias=False)
        self.norm = nn.LayerNorm(outputs)

    def forward(self, xyz: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        centres = xyz[:, : self.centres]
        near = _nearest(centres, xyz, self.neighbours)
        near = near + torch.arange(len(xyz), device=xyz.device)[:, None, None] * xyz.shape[1]
        placed = self.position(xyz * (self.centres**0.5))
        points = (self.point(features) + placed).flatten(0, 1)
        grouped = points.index_select(0, near.flatten()).unflatten(0, near.shape)
        local = grouped.sub_(placed[:, : self.centres, None]).relu_()
        return centres, self.norm(_pooled(self.neighbour(local), 2))


class PointNet2(nn.Module):
    def __init__(self, classes: list[str]) -> None:
        super().__init__()
        self.config = {"classes": classes}
        self.fine = SetAbstraction(64, 12, 4, 64)
        self.coarse = SetAbstraction(20, 10, 64, 128)
        self.whole = mlp(128 + 3, 128, 256)
        self.box = mlp(BOX_FEATURES, 128, 128)
        self.norm = nn.LayerNorm(256)
        self.head = nn.Sequential(
            nn.Dropout(0.2),
            nn.Linear(FEATURES, 256),
            nn.ReLU(),
            nn.Dropout(0.3),
            nn.Linear(256, len(classes) + FRONT_BINS),
        )

    def forward(self, points: Tensor, colors: Tensor) -> tuple[Tensor, Tensor]:
        return self.classify(self.features(points, colors))

    def classify(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """Class and front logits."""
        logits = self.head(features)
        return logits[:, :-FRONT_BINS], logits[:, -FRONT_BINS:]

    def features(self, points: Tensor, colors: Tensor) -> Tensor:
        """From shuffled points (batch, POINTS, 3) above a floor at zero."""
        low, high = points.amin(1), points.amax(1)
        box = torch.cat([(low + high) / 2, (high - low).clamp(min=0.01)], -1)
        xyz = (points - box[:, None, :3]) / box[:, 3:].amax(-1)[:, None, None] * 2
        xyz, features = self.fine(xyz, torch.cat([xyz, points[..., 2:]], -1))
        xyz, features = self.coarse(xyz, features)
        shape = self.norm(_pooled(self.whole(torch.cat([features, xyz * 3], -1)), 1))
        return torch.cat([shape, self.box(box_features(box, colors))], -1)
