"""Building blocks that the labeler's and the grounder's networks share."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import linear, scaled_dot_product_attention

from languagerefer_ros.scene.boxes import CENTRE, SIZE, SIZE_XY, XY, bottom_of, top_of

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


def masking(allowed: Tensor) -> Tensor:
    """What to add to logits so that a softmax ignores all but the `allowed` ones."""
    return torch.where(allowed, 0.0, MASKED)


def columns_last(columns: Sequence[Tensor]) -> Tensor:
    """As `torch.stack(columns, -1)`, which is several times slower, writing number by number."""
    return torch.stack(list(columns), 1).movedim(1, -1)


def box_gaps(boxes: Tensor) -> tuple[Tensor, Tensor]:
    """Offset from box i to box j, and their clearance on each axis: each (batch, 3, i, j).

    The axes come before the pairs, since arithmetic is slow on a short last dimension.
    """
    centre, half = boxes.mT[:, CENTRE].contiguous(), boxes.mT[:, SIZE].contiguous() / 2
    offset = centre[:, :, None] - centre[..., None]
    return offset, offset.abs() - (half[:, :, None] + half[..., None])


def lengths(vectors: Tensor) -> Tensor:
    """From (batch, axes, i, j) to (batch, i, j)."""
    return (vectors * vectors).sum(1).sqrt()


def contact(boxes: Tensor, gap: Tensor) -> list[Tensor]:
    """Whether i rests on j or j on i, and how much of each footprint the other covers."""
    stacked = ((bottom_of(boxes)[:, :, None] - top_of(boxes)[:, None]) * 4).tanh()
    size = boxes.mT[:, SIZE_XY].contiguous()
    mine, theirs = size[..., None], size[:, :, None]
    shared = torch.minimum((-gap[:, XY]).relu(), torch.minimum(mine, theirs)) / mine
    along_x, along_y = shared.unbind(1)
    covered = along_x * along_y
    return [stacked, stacked.mT, covered, covered.mT]


def self_attention(projected: Tensor, heads: int, bias: Tensor) -> Tensor:
    """From query, key and value, joined as (batch, tokens, 3 width), to (batch, tokens, width).

    `bias` is added to the logits of each key: (batch, 1, 1, tokens).
    """
    query, key, value = projected.unflatten(-1, (3 * heads, -1)).transpose(1, 2).chunk(3, 1)
    return scaled_dot_product_attention(query, key, value, bias).transpose(1, 2).flatten(2)


class TextLayer(nn.TransformerEncoderLayer):
    """Torch's layer with its norms first, in a third of the operations that its own export has."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__(width, heads, 2 * width, dropout=0.0, batch_first=True, norm_first=True)

    def forward(self, x: Tensor, bias: Tensor) -> Tensor:  # type: ignore[override]
        """`x` is (batch, tokens, width), and `bias` as for `self_attention`."""
        attention = self.self_attn
        projected = linear(self.norm1(x), attention.in_proj_weight, attention.in_proj_bias)
        x = x + attention.out_proj(self_attention(projected, attention.num_heads, bias))
        return x + self.linear2(self.linear1(self.norm2(x)).relu())


class PairAttention(nn.Module):
    """Attention among objects that also scores, and reads, a vector for each pair."""

    def __init__(self, width: int, heads: int, pair_width: int) -> None:
        super().__init__()
        self.heads = heads
        self.norm = nn.LayerNorm(width)
        self.project = nn.Linear(width, 3 * width)
        self.pair_query = nn.Linear(width, heads * pair_width)
        self.output = nn.Linear(width + heads * pair_width, width)

    def forward(self, x: Tensor, pairs: Tensor, padding: Tensor) -> Tensor:
        """`x` is (batch, objects, width), and `pairs` (batch, i, j, pair_width).

        `padding` is the `masking` of the objects that are there: (batch, j).
        """
        x = self.norm(x)
        projected = self.project(x).unflatten(-1, (3 * self.heads, -1)).transpose(1, 2)
        query, key, value = projected.chunk(3, 1)  # (batch, heads, objects, size)
        by_pair = self.pair_query(x).unflatten(-1, (self.heads, -1)) @ pairs.mT  # (batch, i, h, j)
        scores = (query @ key.mT + by_pair.transpose(1, 2)) * query.shape[-1] ** -0.5
        weights = (scores + padding[:, None, None]).softmax(-1)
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
