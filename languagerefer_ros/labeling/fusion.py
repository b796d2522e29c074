"""A weighted sum of the shape and context networks' logits. The weights are fitted on `dev`."""

from __future__ import annotations

import torch
from torch import Tensor, nn

WITH_POINTS, BOX_ALONE = range(2)  # the rows of the weights
SHAPE, CONTEXT, PRIOR = range(3)  # their columns; fronts have no prior


class Fusion(nn.Module):
    prior: Tensor  # log frequency of each class
    has_front: Tensor  # the share of each class that has a front

    def __init__(self, classes: list[str]) -> None:
        super().__init__()
        self.config = {"classes": classes}
        # Where fitting starts. Both networks have learned the prior, so some is taken out again.
        self.name_weights = nn.Parameter(torch.tensor([[0.6, 0.7, -0.2], [0.0, 1.0, 0.0]]))
        self.front_weights = nn.Parameter(torch.tensor([[0.7, 0.7], [0.0, 1.0]]))
        self.register_buffer("prior", torch.zeros(len(classes)))
        self.register_buffer("has_front", torch.zeros(len(classes)))

    @classmethod
    def of_shape_alone(cls, classes: list[str]) -> Fusion:
        """For classes that all have a front, and no context."""
        fusion = cls(classes).requires_grad_(False)
        for weights in (fusion.name_weights, fusion.front_weights):
            weights.zero_()[WITH_POINTS, SHAPE] = 1.0
        fusion.has_front += 1.0
        return fusion

    def forward(
        self, shape: tuple[Tensor, Tensor], context: tuple[Tensor, Tensor], has_points: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Class and front logits, from each network's. Without points, `shape` must be zero."""
        rows = torch.where(has_points, WITH_POINTS, BOX_ALONE)
        (shape_names, shape_fronts), (context_names, context_fronts) = shape, context
        weights = self.name_weights[rows].T[..., None]  # (3, objects, 1)
        names = (
            weights[SHAPE] * shape_names
            + weights[CONTEXT] * context_names
            + weights[PRIOR] * self.prior
        )
        weights = self.front_weights[rows].T[..., None]  # (2, objects, 1)
        fronts = weights[SHAPE] * shape_fronts + weights[CONTEXT] * context_fronts
        return names, fronts
