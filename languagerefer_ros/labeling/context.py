"""Labels and fronts from a room's boxes and colours alone: chairs stand at tables."""

import torch
from torch import Tensor, nn

from languagerefer_ros.labeling.features import BOX_FEATURES, FRONT_BINS, box_features
from languagerefer_ros.networks.layers import PairAttention, box_gaps, contact, feed_forward, mlp

PAIR_FEATURES = 17
# Each overfits in its own way, so two are averaged. These are their files' names.
MEMBERS = ("context", "context_2")


def pair_features(boxes: Tensor, colors: Tensor) -> Tensor:
    offset, gap = box_gaps(boxes)
    distance = offset[..., :2].norm(dim=-1, keepdim=True)
    clearance = gap.clamp(min=0).norm(dim=-1)
    shape = torch.stack([boxes[..., 3:5].amax(-1), boxes[..., 3:5].amin(-1), boxes[..., 5]], -1)
    shape, rgb = shape.log(), colors.nan_to_num() / 64
    scalars = [
        (clearance + 0.05).log(),
        (-clearance * 5).exp(),
        (-torch.cdist(shape, shape) * 2).exp(),
        (-torch.cdist(rgb, rgb) * 2).exp(),
        *contact(boxes, gap),
    ]
    vectors = [offset.tanh(), offset[..., :2] / (distance + 0.05), (distance + 0.1).log()]
    return torch.cat([*vectors, (gap * 2).tanh(), torch.stack(scalars, -1)], -1)


class ContextNetwork(nn.Module):
    def __init__(self, classes: list[str], width: int = 128, layers: int = 3) -> None:
        super().__init__()
        self.classes = classes
        self.config = {"classes": classes, "width": width, "layers": layers}
        self.box = mlp(BOX_FEATURES + 2, 2 * width, width)
        self.pair = mlp(PAIR_FEATURES, 32, 16)
        self.attention = nn.ModuleList(PairAttention(width, 4, 16) for _ in range(layers))
        self.feed_forward = nn.ModuleList(feed_forward(width) for _ in range(layers))
        self.head = nn.Sequential(
            nn.LayerNorm(width), nn.Dropout(0.2), nn.Linear(width, len(classes) + FRONT_BINS)
        )

    def forward(self, boxes: Tensor, colors: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Class and front logits for boxes (batch, objects, 6) in the room's frame."""
        x = self.box(torch.cat([box_features(boxes, colors), boxes[..., 3:5].log()], -1))
        pairs = self.pair(pair_features(boxes, colors))
        for attention, forward in zip(self.attention, self.feed_forward, strict=True):
            x = x + attention(x, pairs, mask)
            x = x + forward(x)
        logits = self.head(x)
        return logits[..., :-FRONT_BINS], logits[..., -FRONT_BINS:]
