"""The box features and the front bins that the shape and context networks share."""

import math

import torch
from torch import Tensor

from languagerefer_ros.networks.layers import APPEARANCE_FEATURES, appearance
from languagerefer_ros.scene.boxes import (
    HEIGHT,
    SIZE_XY,
    Z,
    bottom_of,
    top_of,
)

FRONT_BINS = 12  # bin k faces k * 30 degrees from the room's heading
LENGTHS = ("long side", "short side", "height", "bottom", "centre's height", "top")
RATIOS = ("long side to short side", "height to long side")
WAVE_RATES = (2.0, 5.0, 11.0)  # radians a metre
LENGTH_LIMITS = (-1, 5)  # metres
LOG_OFFSET = 0.02  # metres, so that zero has a logarithm
_FORMS_OF_A_LENGTH = 2 + 2 * len(WAVE_RATES)  # itself, its logarithm, and sines and cosines
BOX_FEATURES = len(LENGTHS) * _FORMS_OF_A_LENGTH + len(RATIOS) + APPEARANCE_FEATURES


def box_features(boxes: Tensor, colors: Tensor) -> Tensor:
    """(..., BOX_FEATURES) from boxes (..., 6) and colours. A quarter turn changes none of them."""
    long, short = boxes[..., SIZE_XY].amax(-1), boxes[..., SIZE_XY].amin(-1)
    z, height = boxes[..., Z], boxes[..., HEIGHT]
    lengths = torch.stack([long, short, height, bottom_of(boxes), z, top_of(boxes)], -1)
    waves = [wave(lengths * rate) for rate in WAVE_RATES for wave in (torch.sin, torch.cos)]
    ratios = torch.stack([long / short, height / long], -1).log()
    logs = (lengths.abs() + LOG_OFFSET).log()
    return torch.cat([lengths.clamp(*LENGTH_LIMITS), logs, *waves, ratios, appearance(colors)], -1)


def front_angles() -> Tensor:
    return torch.arange(FRONT_BINS) * math.tau / FRONT_BINS
