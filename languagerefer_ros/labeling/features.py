"""What the shape and context networks both read from a box, and both predict."""

import math

import torch
from torch import Tensor

from languagerefer_ros.networks.layers import APPEARANCE_FEATURES, appearance

FRONT_BINS = 12  # bin k faces k * 30 degrees from the room's heading
BOX_FEATURES = 6 * 8 + 2 + APPEARANCE_FEATURES


def box_features(boxes: Tensor, colors: Tensor) -> Tensor:
    """Size, height above the floor and colour of (..., 6) boxes, however they are turned."""
    long, short = boxes[..., 3:5].amax(-1), boxes[..., 3:5].amin(-1)
    z, height = boxes[..., 2], boxes[..., 5]
    metres = torch.stack([long, short, height, z - height / 2, z, z + height / 2], -1)
    waves = [wave(metres * rate) for rate in (2.0, 5.0, 11.0) for wave in (torch.sin, torch.cos)]
    ratios = torch.stack([long / short, height / long], -1).log()
    logs = (metres.abs() + 0.02).log()
    return torch.cat([metres.clamp(-1, 5), logs, *waves, ratios, appearance(colors)], -1)


def front_angles() -> Tensor:
    return torch.arange(FRONT_BINS) * math.tau / FRONT_BINS
