"""A user's own classes, told from all others by PointNet++'s features."""

from torch import Tensor, nn

from languagerefer_ros.labeling.pointnet import FEATURES
from languagerefer_ros.networks.layers import mlp

HIDDEN = 64


class AddedClasses(nn.Module):
    def __init__(self, classes: list[str]) -> None:
        super().__init__()
        self.config = {"classes": classes}
        self.head = mlp(FEATURES, HIDDEN, len(classes) + 1)

    def forward(self, features: Tensor) -> Tensor:
        """Logits (batch, classes + 1). The last column is "none of these"."""
        return self.head(features)
