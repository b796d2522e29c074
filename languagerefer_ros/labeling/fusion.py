"""How much the shape and the context each count: a few numbers, fitted on `dev`."""

from __future__ import annotations

import torch
from torch import Tensor, nn


class Fusion(nn.Module):
    prior: Tensor  # log frequency of each class
    has_front: Tensor  # the share of each class that has a front

    def __init__(self, classes: list[str]) -> None:
        super().__init__()
        self.config = {"classes": classes}
        # Rows: with points, and a box alone. Columns: shape, context, prior.
        self.name_weights = nn.Parameter(torch.tensor([[0.6, 0.7, -0.2], [0.0, 1.0, 0.0]]))
        self.front_weights = nn.Parameter(torch.tensor([[0.7, 0.7], [0.0, 1.0]]))
        self.register_buffer("prior", torch.zeros(len(classes)))
        self.register_buffer("has_front", torch.zeros(len(classes)))

    @classmethod
    def of_shape_alone(cls, classes: list[str]) -> Fusion:
        """For classes that all have a front, and no context."""
        fusion = cls(classes).requires_grad_(False)
        for weights in (fusion.name_weights, fusion.front_weights):
            weights.zero_()[0, 0] = 1.0
        fusion.has_front += 1.0
        return fusion

    def forward(
        self, shape: tuple[Tensor, Tensor], context: tuple[Tensor, Tensor], has_points: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Class and front logits, from each network's. Without points, `shape` must be zero."""
        row = (~has_points).long()
        a, b, c = self.name_weights[row].T[..., None]
        d, e = self.front_weights[row].T[..., None]
        return a * shape[0] + b * context[0] + c * self.prior, d * shape[1] + e * context[1]
