"""SAM 2 as a function of plain tensors, which can be exported."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image, ImageDraw
from torch import Tensor, nn

from languagerefer_ros.networks.exports.graph import Graph
from languagerefer_ros.networks.exports.smoothing import smooth
from languagerefer_ros.networks.hub import quieten_transformers
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.vision.pixels import dead_leaves, scaled, standardised

WIDTH, HEIGHT = 320, 224  # pixels; every picture is stretched to this
MEAN, DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def pixels_of(picture: Array, width: int = WIDTH, height: int = HEIGHT) -> Array:
    """1 x 3 x height x width."""
    pixels = standardised(scaled(picture, width, height), MEAN, DEVIATION)
    return np.ascontiguousarray(pixels.transpose(2, 0, 1)[None])


class Masker(nn.Module):
    """For each box, the logits of its object's mask, at a quarter of the picture's size."""

    def __init__(self, folder: str | Path, width: int = WIDTH, height: int = HEIGHT) -> None:
        from transformers import Sam2Config, Sam2Model

        super().__init__()
        quieten_transformers()  # its checkpoint also holds the parts for video
        self.model: Any = Sam2Model.from_pretrained(
            folder, config=Sam2Config.from_pretrained(folder)
        )
        sizes = [(height // stride, width // stride) for stride in (4, 8, 16)]
        self.model.backbone_feature_sizes = sizes
        self.model.prompt_encoder.image_embedding_size = sizes[-1]

    def forward(self, pixels: Tensor, boxes: Tensor) -> tuple[Tensor]:
        """`boxes` are left, top, right and bottom, from 0 to 1."""
        corners = boxes[None] * self.model.prompt_encoder.input_image_size
        found = self.model(
            pixel_values=pixels.to(self.model.dtype), input_boxes=corners, multimask_output=False
        )
        return (found.pred_masks[0, :, 0].float(),)


def mask_maker(folder: str) -> Graph:
    def example(seed: int, colors: list[str]) -> list[Tensor]:
        """A row of plain things. A box around nothing would give a mask that any noise changes."""
        picture = Image.fromarray(dead_leaves(seed))
        width = 1 / len(colors)
        lefts = np.arange(len(colors)) * width
        boxes = np.array([(left, 0.3, left + 0.8 * width, 0.7) for left in lefts], np.float32)
        for box, color in zip(boxes, colors, strict=True):
            ImageDraw.Draw(picture).ellipse((box * np.tile(picture.size, 2)).tolist(), color)
        return [torch.from_numpy(pixels_of(np.asarray(picture))), torch.from_numpy(boxes)]

    module = Masker(folder).eval()
    examples = example(0, ["brown", "navy"]), example(1, ["red", "green", "blue"])
    smooth(module.model.vision_encoder.backbone, module, examples[0])
    return Graph(module, examples, [[], [0]], int8=True)
