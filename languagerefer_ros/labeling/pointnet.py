"""A small PointNet++ (Qi et al. 2017) that also knows metric size, height and colour."""

from functools import reduce

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from languagerefer_ros.labeling.features import BOX_FEATURES, FRONT_BINS, box_features
from languagerefer_ros.networks.layers import mlp
from languagerefer_ros.scene.boxes import (
    CENTRE,
    SIZE,
    Z,
)
from languagerefer_ros.scene.room_frame import MIN_SIZE

POINTS = 384
POINT_FEATURES = 4  # x, y and z within the box, and the height above the floor
FINE_WIDTH, COARSE_WIDTH, SHAPE_WIDTH = 64, 128, 256
BOX_WIDTH = 128  # of the box and the colour
FEATURES = SHAPE_WIDTH + BOX_WIDTH
HEAD_WIDTH = 256
FEATURE_DROPOUT, HEAD_DROPOUT = 0.2, 0.3
CENTRE_SCALE = 3  # brings the coarse centres' coordinates to the size of their features
CPU_BATCH = 40  # clouds; with more, the allocator asks the kernel for fresh memory at each step


def _pooled(features: Tensor, axis: int) -> Tensor:
    """Max pooling. `amax` is faster for inference, and `max` for backpropagation."""
    return features.max(axis).values if features.requires_grad else features.amax(axis)


def _is_cpu_inference(module: nn.Module, inputs: Tensor) -> bool:
    return inputs.device.type == "cpu" and not module.training


def _nearest(centres: int, xyz: Tensor, count: int) -> Tensor:
    """Indices (batch, centres, count) of the points nearest to each of the first `centres`."""
    # The squared distance |p|^2 - 2 c.p + |c|^2, as one product.
    squares = (xyz * xyz).sum(-1, keepdim=True)
    ones, first = torch.ones_like(squares), slice(centres)
    of_centres = torch.cat([ones[:, first], -2 * xyz[:, first], squares[:, first]], -1)
    distances = (of_centres @ torch.cat([squares.mT, xyz.mT, ones.mT], 1)).detach()
    if distances.device.type == "cpu":
        return _least(distances.float(), count)
    return distances.topk(count, largest=False, sorted=False).indices


def _least(values: Tensor, count: int) -> Tensor:
    """Indices of the `count` least of each row of positive float32s, which it overwrites.

    Numpy partitions values five times as fast as it or torch finds indices. Positive floats sort as
    their bits do, so each index rides in its value's lowest bits, and only breaks near ties.
    """
    length = values.shape[-1]
    index_bits = (1 << length.bit_length()) - 1
    keys = values.view(torch.int32)
    keys &= ~index_bits
    keys |= torch.arange(length, dtype=torch.int32)
    keys.numpy().partition(count - 1)
    return keys[..., :count] & index_bits


class SetAbstraction(nn.Module):
    """Features of the neighbourhoods of some centres.

    The points come shuffled, so the first ones are a random sample and are taken as the centres.
    """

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
        """From points (batch, points, 3) and their features, to centres and theirs."""
        centres = xyz[:, : self.centres]  # (batch, centres, 3)
        near = _nearest(self.centres, xyz, self.neighbours)  # (batch, centres, neighbours)
        first_rows = torch.arange(len(xyz), device=xyz.device) * xyz.shape[1]
        # As rows of the flattened batch: (neighbours, batch * centres).
        near = (near + first_rows[:, None, None]).flatten(0, 1).T.contiguous()
        # More centres have smaller neighbourhoods, so their offsets are scaled up more.
        position = self.position.weight * self.centres**0.5
        weight = torch.cat([self.point.weight, position], 1)
        points = linear(torch.cat([features, xyz], -1), weight, self.point.bias).flatten(0, 1)
        origins = linear(centres, position).flatten(0, 1)  # (batch * centres, hidden)

        def relative(rows: Tensor) -> Tensor:
            """The features of these neighbours, as seen from their centres."""
            gathered = points.index_select(0, rows.flatten()).unflatten(0, rows.shape)
            return self.neighbour(gathered.sub_(origins).relu_())

        if _is_cpu_inference(self, xyz):  # one neighbour at a time stays in the cache
            pooled = reduce(Tensor.clamp_min_, map(relative, near))  # the maximum, in place
        else:
            pooled = _pooled(relative(near), 0)
        pooled = pooled.unflatten(0, centres.shape[:2])  # (batch, centres, outputs)
        return centres, self.norm(pooled)


class PointNet2(nn.Module):
    def __init__(self, classes: list[str]) -> None:
        super().__init__()
        self.config = {"classes": classes}
        self.fine = SetAbstraction(
            centres=64, neighbours=12, inputs=POINT_FEATURES, outputs=FINE_WIDTH
        )
        self.coarse = SetAbstraction(
            centres=20, neighbours=10, inputs=FINE_WIDTH, outputs=COARSE_WIDTH
        )
        self.whole = mlp(COARSE_WIDTH + 3, COARSE_WIDTH, SHAPE_WIDTH)  # features, and x, y and z
        self.box = mlp(BOX_FEATURES, BOX_WIDTH, BOX_WIDTH)
        self.norm = nn.LayerNorm(SHAPE_WIDTH)
        self.head = nn.Sequential(
            nn.Dropout(FEATURE_DROPOUT),
            nn.Linear(FEATURES, HEAD_WIDTH),
            nn.ReLU(),
            nn.Dropout(HEAD_DROPOUT),
            nn.Linear(HEAD_WIDTH, len(classes) + FRONT_BINS),
        )

    def forward(self, points: Tensor, colors: Tensor) -> tuple[Tensor, Tensor]:
        return self.classify(self.features(points, colors))

    def classify(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """Class and front logits."""
        logits = self.head(features)  # (batch, classes + FRONT_BINS)
        return logits[:, :-FRONT_BINS], logits[:, -FRONT_BINS:]

    def features(self, points: Tensor, colors: Tensor) -> Tensor:
        """(batch, FEATURES), from shuffled points (batch, POINTS, 3) above a floor at zero."""
        by_axis = points.mT.contiguous()  # (batch, 3, POINTS), along which the next steps are fast
        low, high = by_axis.amin(2), by_axis.amax(2)
        box = torch.cat([(low + high) / 2, (high - low).clamp(min=MIN_SIZE)], -1)  # (batch, 6)
        longest = box[:, SIZE].amax(-1)[:, None, None]
        xyz = (by_axis - box[:, CENTRE, None]) * (2 / longest)  # from -1 to 1
        features = torch.cat([xyz, by_axis[:, Z, None]], 1).mT  # (batch, POINTS, POINT_FEATURES)
        at_once = CPU_BATCH if _is_cpu_inference(self, points) else len(points)
        shape = self.norm(torch.cat([self._shape(part) for part in features.split(at_once)]))
        return torch.cat([shape, self.box(box_features(box, colors))], -1)

    def _shape(self, features: Tensor) -> Tensor:
        """From (batch, POINTS, POINT_FEATURES) to (batch, SHAPE_WIDTH)."""
        xyz, features = self.fine(features[..., CENTRE], features)  # (batch, centres, FINE_WIDTH)
        xyz, features = self.coarse(xyz, features)  # (batch, centres, COARSE_WIDTH)
        return _pooled(self.whole(torch.cat([features, xyz * CENTRE_SCALE], -1)), 1)
