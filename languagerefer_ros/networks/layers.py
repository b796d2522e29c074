"""Building blocks that the labeler's and the grounder's networks share."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

MASKED = -1e4  # a logit that softmax ignores, in half precision too
APPEARANCE_FEATURES = 10


def mlp(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))


def appearance(colors: Tensor) -> Tensor:
    """Colour, chroma and brightness from (..., 3) rgb. All zero where the colour is NaN."""
    known = ~colors[..., :1].isnan()
    rgb = colors.nan_to_num() / 255
    light = rgb.mean(-1, keepdim=True)
    chroma = (rgb - light) / (light + 0.1)
    spread = chroma.norm(dim=-1, keepdim=True)
    parts = [rgb * 4 - 2, chroma * 5, spread * 4, (light + 0.03).log() + 1, light * 4 - 2, known]
    return torch.cat(parts, -1) * known


def box_gaps(boxes: Tensor) -> tuple[Tensor, Tensor]:
    """Offset from box i to box j, and their clearance on each axis: each (batch, i, j, 3)."""
    offset = boxes[:, None, :, :3] - boxes[:, :, None, :3]
    return offset, offset.abs() - (boxes[:, None, :, 3:] + boxes[:, :, None, 3:]) / 2


def contact(boxes: Tensor, gap: Tensor) -> list[Tensor]:
    """Whether i rests on j or j on i, and how much of each footprint the other covers."""
    bottom, top = boxes[..., 2] - boxes[..., 5] / 2, boxes[..., 2] + boxes[..., 5] / 2
    stacked = ((bottom[:, :, None] - top[:, None]) * 4).tanh()
    mine, theirs = boxes[:, :, None, 3:5], boxes[:, None, :, 3:5]
    shared = torch.minimum((-gap[..., :2]).clamp(min=0), torch.minimum(mine, theirs)) / mine
    covered = shared[..., 0] * shared[..., 1]
    return [stacked, stacked.mT, covered, covered.mT]


class PairAttention(nn.Module):
    """Attention among objects that also scores, and reads, a vector for each pair."""

    def __init__(self, width: int, heads: int, pair_width: int) -> None:
        super().__init__()
        self.heads = heads
        self.norm = nn.LayerNorm(width)
        self.project = nn.Linear(width, 3 * width)
        self.pair_query = nn.Linear(width, heads * pair_width)
        self.output = nn.Linear(width + heads * pair_width, width)

    def forward(self, x: Tensor, pairs: Tensor, mask: Tensor) -> Tensor:
        """`x` is (batch, objects, width), `pairs` (batch, i, j, pair_width), `mask` (batch, j)."""
        x = self.norm(x)
        query, key, value = (
            self.project(x).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        )
        by_pair = self.pair_query(x).unflatten(-1, (self.heads, -1)) @ pairs.mT  # (batch, i, h, j)
        scores = (query @ key.mT + by_pair.transpose(1, 2)) * query.shape[-1] ** -0.5
        weights = (scores + MASKED * ~mask[:, None, None]).softmax(-1)
        values = (weights @ value).transpose(1, 2).flatten(2)
        relations = (weights.transpose(1, 2) @ pairs).flatten(2)
        return self.output(torch.cat([values, relations], -1))


def feed_forward(width: int) -> nn.Sequential:
    return nn.Sequential(nn.LayerNorm(width), mlp(width, 2 * width, width))


def padded(rows: Sequence[np.ndarray], fill: float = 0.0, length: int = 0) -> np.ndarray:
    """Arrays of different lengths as one, with floats in single precision."""
    kind = np.float32 if rows[0].dtype.kind == "f" else rows[0].dtype
    batch = np.full((len(rows), max(length, *map(len, rows)), *rows[0].shape[1:]), fill, kind)
    for entry, row in zip(batch, rows, strict=True):
        entry[: len(row)] = row
    return batch


def stacked(rows: Sequence[np.ndarray], fill: float = 0.0) -> Tensor:
    return torch.from_numpy(padded(rows, fill))
