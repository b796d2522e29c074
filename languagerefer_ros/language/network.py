"""The reader's network: from DistilBERT's features to a sentence's label and its words' tags."""

import torch
from torch import Tensor, nn

from languagerefer_ros.language.labels import LABELS, TAGS
from languagerefer_ros.networks.layers import TextLayer, masking, mlp

HEADS = 4
FLAGS = 2  # `opens` and `is_anchor` of a word


class ReaderNetwork(nn.Module):
    def __init__(self, features: int = 768, width: int = 128, layers: int = 2) -> None:
        super().__init__()
        self.config = {"features": features, "width": width, "layers": layers}
        self.project = nn.Linear(features, width)
        self.dropout = nn.Dropout(0.15)
        self.neighbours = nn.Linear(2 * width, width)
        self.layers = nn.ModuleList(TextLayer(width, HEADS) for _ in range(layers))
        self.norm = nn.LayerNorm(width)
        self.label = mlp(2 * width, width, len(LABELS))
        self.tag, self.flags = nn.Linear(width, len(TAGS)), nn.Linear(width, FLAGS)

    def forward(self, features: Tensor, mask: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Logits of labels (batch, labels), and of tags and flags (batch, tokens, ...)."""
        x = self.dropout(self.project(features)) * mask[..., None]  # (batch, tokens, width)
        edge = torch.zeros_like(x[:, :1])
        before, after = torch.cat([edge, x], 1)[:, :-1], torch.cat([x, edge], 1)[:, 1:]
        x = x + self.neighbours(torch.cat([before, after], -1)).relu()
        padding = masking(mask)
        for layer in self.layers:
            x = layer(x, padding[:, None, None])
        x = self.norm(x)
        summary = torch.cat([x[:, 0], (x + padding[..., None]).amax(1)], -1)
        return self.label(summary), self.tag(x), self.flags(x)
