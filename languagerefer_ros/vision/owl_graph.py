"""OWL-ViT's image side as a function of plain tensors, which can be exported."""

from copy import deepcopy
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import linear, normalize

from languagerefer_ros.networks.exports.graph import Graph
from languagerefer_ros.networks.exports.smoothing import smooth
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.vision.pixels import dead_leaves, scaled, standardised

PATCH = 32  # pixels
GRID = 24  # patches along each side of the square that it was trained on
# After so many of its 12 layers, only so many patches go on. That saves a quarter of the time.
FULL_LAYERS, KEPT_PATCHES = 4, 280
_EDGE = 1e-4  # keeps the logits of 0 and 1 finite
MEAN, DEVIATION = (0.4815, 0.4578, 0.4082), (0.2686, 0.2613, 0.2758)


def patches_of(picture: Array, rows: int, columns: int) -> Array:
    """Row by row, each as one vector."""
    pixels = standardised(scaled(picture, columns * PATCH, rows * PATCH), MEAN, DEVIATION)
    patches = pixels.reshape(rows, PATCH, columns, PATCH, 3).transpose(0, 2, 4, 1, 3)
    return patches.reshape(rows * columns, -1)


def cells_of(rows: int, columns: int) -> Array:
    """Each patch's column and row."""
    return np.indices((rows, columns), np.int64).reshape(2, -1).T[:, ::-1].copy()


class Proposer(nn.Module):
    """One box for each patch that is kept, and a vector to score it by."""

    def __init__(self, folder: str | Path) -> None:
        from transformers import OwlViTForObjectDetection

        super().__init__()
        model: Any = OwlViTForObjectDetection.from_pretrained(folder, attn_implementation="eager")
        self.vision, self.norm = model.owlvit.vision_model, model.layer_norm
        self.box_head, self.class_head = model.box_head, model.class_head

    def forward(self, patches: Tensor, cells: Tensor) -> tuple[Tensor, Tensor]:
        """Boxes are a centre and a size, as shares of the square.

        The picture lies in the square's top left corner, as in training. The padding is left out.
        """
        embeddings = self.vision.embeddings
        table = embeddings.position_embedding.weight  # 1 + GRID * GRID, width
        tokens = linear(patches.to(table.dtype), embeddings.patch_embedding.weight.flatten(1))
        tokens = tokens + table[1 + cells[:, 1] * GRID + cells[:, 0]]  # patches, width
        tokens = torch.cat([embeddings.class_embedding[None] + table[:1], tokens])
        hidden = self.vision.pre_layernorm(tokens[None])
        for number, layer in enumerate(self.vision.encoder.layers):
            if number == FULL_LAYERS:
                kept = _least_redundant(hidden[0, 1:], cells)
                hidden, cells = torch.cat([hidden[:, :1], hidden[:, 1 + kept]], 1), cells[kept]
            hidden = _encoded(layer, hidden)
        hidden = self.vision.post_layernorm(hidden[0])  # 1 + patches, width
        features = self.norm(hidden[1:] * hidden[:1])
        # A box is learnt as an offset from one of a patch's size, at the patch's far corner.
        prior = torch.cat([cells + 1, torch.ones_like(cells)], 1) / GRID
        prior_logits = (prior + _EDGE).log() - (1 - prior + _EDGE).log()
        boxes = (self.box_head(features).float() + prior_logits).sigmoid()
        return boxes, box_vectors(self.class_head, features)


def _encoded(layer: Any, hidden: Tensor) -> Tensor:
    """The layer's own `forward` takes other arguments in each version of transformers."""
    hidden = hidden + layer.self_attn(layer.layer_norm1(hidden))[0]
    return hidden + layer.mlp(layer.layer_norm2(hidden))


def _least_redundant(tokens: Tensor, cells: Tensor) -> Tensor:
    """The rows of KEPT_PATCHES patches. Those that go are mostly bare wall and floor.

    The white squares of a chessboard all stay. Of the black, those go that are most like a white.
    """
    is_white = cells.sum(dim=1) % 2 == 0
    directions = normalize(tokens - tokens.mean(dim=0), dim=-1)
    likeness = (directions @ directions.T).masked_fill(~is_white[None], -1).amax(dim=1)
    redundancy = likeness.masked_fill(is_white, -1)
    return redundancy.topk(KEPT_PATCHES, largest=False).indices.sort().values


def box_vectors(class_head: Any, features: Tensor) -> Tensor:
    """Boxes x 513. The product with a name's unit vector, followed by a 1, is the name's logit."""
    directions = normalize(class_head.dense0(features), dim=-1)
    scales = class_head.elu(class_head.logit_scale(features)) + 1
    return (torch.cat([directions, class_head.logit_shift(features)], 1) * scales).float()


def box_finder(folder: str) -> Graph:
    def example(seed: int, rows: int, columns: int) -> list[Tensor]:
        patches = patches_of(dead_leaves(seed), rows, columns)
        return [torch.from_numpy(patches), torch.from_numpy(cells_of(rows, columns))]

    # The export is checked on a picture that loses no patch, since int8 may drop other ones.
    module, examples = Proposer(folder).eval(), (example(0, 18, 24), example(0, 14, 20))
    smooth(module.vision.encoder, module, examples[0])
    # The copy lets go of the mapped file of weights, which saves a third of a gigabyte.
    return Graph(deepcopy(module), examples, [[0], [0]], int8=True)
