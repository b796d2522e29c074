"""Labels and fronts from a room's boxes and colours alone: chairs stand at tables."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from languagerefer_ros.labeling.features import BOX_FEATURES, FRONT_BINS, box_features
from languagerefer_ros.networks.layers import (
    PairAttention,
    box_gaps,
    columns_last,
    contact,
    feed_forward,
    lengths,
    masking,
    mlp,
)
from languagerefer_ros.scene.boxes import (
    HEIGHT,
    SIZE_XY,
    XY,
    X,
    Y,
)

HEADS = 4
PAIR_HIDDEN, PAIR_WIDTH = 32, 16
DROPOUT = 0.2
# Each overfits in its own way, so two are averaged. These are their files' names.
MEMBERS = ("context", "context_2")


class _Pair(NamedTuple):
    """The input columns for boxes i and j. Their order and scales belong to the shipped weights."""

    offset_x: Tensor
    offset_y: Tensor
    offset_z: Tensor
    bearing_x: Tensor
    bearing_y: Tensor
    log_distance: Tensor
    gap_x: Tensor
    gap_y: Tensor
    gap_z: Tensor
    log_clearance: Tensor
    touching: Tensor
    same_size: Tensor
    same_colour: Tensor
    i_on_j: Tensor
    j_on_i: Tensor
    i_covered: Tensor  # the share of its footprint that j covers
    j_covered: Tensor


PAIR_FEATURES = len(_Pair._fields)
OBJECT_FEATURES = BOX_FEATURES + 2  # and the sizes along x and y, which tell how a box is turned


def pair_features(boxes: Tensor, colors: Tensor) -> Tensor:
    """(batch, i, j, PAIR_FEATURES), each of about unit size."""
    offset, gap = box_gaps(boxes)  # (batch, 3, i, j)
    distance, clearance = lengths(offset[:, XY]), lengths(gap.relu())
    long, short = boxes[..., SIZE_XY].amax(-1), boxes[..., SIZE_XY].amin(-1)
    log_size, rgb = (
        torch.stack([long, short, boxes[..., HEIGHT]], -1).log(),
        colors.nan_to_num() / 64,
    )
    offset_x, offset_y, offset_z = offset.tanh().unbind(1)
    gap_x, gap_y, gap_z = (gap * 2).tanh().unbind(1)
    i_on_j, j_on_i, i_covered, j_covered = contact(boxes, gap)
    pair = _Pair(
        offset_x=offset_x,
        offset_y=offset_y,
        offset_z=offset_z,
        bearing_x=offset[:, X] / (distance + 0.05),
        bearing_y=offset[:, Y] / (distance + 0.05),
        log_distance=(distance + 0.1).log(),
        gap_x=gap_x,
        gap_y=gap_y,
        gap_z=gap_z,
        log_clearance=(clearance + 0.05).log(),
        touching=(-clearance * 5).exp(),
        same_size=(-torch.cdist(log_size, log_size) * 2).exp(),
        same_colour=(-torch.cdist(rgb, rgb) * 2).exp(),
        i_on_j=i_on_j,
        j_on_i=j_on_i,
        i_covered=i_covered,
        j_covered=j_covered,
    )
    return columns_last(pair)


class ContextNetwork(nn.Module):
    def __init__(self, classes: list[str], width: int = 128, layers: int = 3) -> None:
        super().__init__()
        self.classes = classes
        self.config = {"classes": classes, "width": width, "layers": layers}
        self.box = mlp(OBJECT_FEATURES, 2 * width, width)
        self.pair = mlp(PAIR_FEATURES, PAIR_HIDDEN, PAIR_WIDTH)
        self.attention = nn.ModuleList(
            PairAttention(width, HEADS, PAIR_WIDTH) for _ in range(layers)
        )
        self.feed_forward = nn.ModuleList(feed_forward(width) for _ in range(layers))
        self.head = nn.Sequential(
            nn.LayerNorm(width), nn.Dropout(DROPOUT), nn.Linear(width, len(classes) + FRONT_BINS)
        )

    def forward(self, boxes: Tensor, colors: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Class and front logits for boxes (batch, objects, 6) in the room's frame."""
        features = torch.cat([box_features(boxes, colors), boxes[..., SIZE_XY].log()], -1)
        x = self.box(features)  # (batch, objects, width)
        pairs = self.pair(pair_features(boxes, colors))  # (batch, i, j, PAIR_WIDTH)
        padding = masking(mask)
        for attention, forward in zip(self.attention, self.feed_forward, strict=True):
            x = x + attention(x, pairs, padding)
            x = x + forward(x)
        logits = self.head(x)  # (batch, objects, classes + FRONT_BINS)
        return logits[..., :-FRONT_BINS], logits[..., -FRONT_BINS:]
