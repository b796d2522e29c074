"""DistilBERT and the reference model as functions of plain tensors, which can be exported."""

from __future__ import annotations

from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from languagerefer_ros.grounding.distilbert import WIDTH
from languagerefer_ros.grounding.inputs import Rooms, Sentences
from languagerefer_ros.grounding.network import ReferenceModel
from languagerefer_ros.grounding.text import TextEncoder
from languagerefer_ros.networks.exports.cache import exported
from languagerefer_ros.networks.exports.cuda_graphs import CudaGraphs
from languagerefer_ros.networks.exports.eager import Eager
from languagerefer_ros.networks.exports.graph import Engine, Graph
from languagerefer_ros.networks.weights import load_network, weights_file

_HERE = Path(__file__).parent
_ENCODER_SOURCES = ("graphs.py", "distilbert.py", "../networks/layers.py")
_SCORER_SOURCES = ("graphs.py", "network.py", "features.py", "../networks/layers.py")
NARROWEST_INT8 = 64  # spares the layers that read geometry, where small differences count


class Scorer(nn.Module):
    """One sentence in each of several rooms, in all four views."""

    def __init__(self, model: ReferenceModel) -> None:
        super().__init__()
        self.model = model

    def forward(
        self,
        features: Tensor,
        words: Tensor,
        mask: Tensor,
        boxes: Tensor,
        colors: Tensor,
        fronts: Tensor,
        labels: Tensor,
        kinds: Tensor,
        room_size: Tensor,
        label_vectors: Tensor,
    ) -> tuple[Tensor, ...]:
        rooms = Rooms(boxes, colors, fronts, labels, kinds, room_size, label_vectors)
        rows = torch.arange(4 * boxes.shape[0], device=boxes.device)
        scores = self.model(Sentences(features, words, mask), rooms, rows // 4, rows % 4)
        roles = torch.stack([scores.named, scores.anchor], -1)
        return scores.objects, scores.view_weight(), roles, scores.command


def reader(encoder: TextEncoder) -> Engine:
    if encoder.device.type == "cuda":
        return CudaGraphs(deepcopy(encoder.bert).half(), encoder.device)
    files = [encoder.folder / "model.safetensors", encoder.pruning]
    sources = [*files, *(_HERE / name for name in _ENCODER_SOURCES)]
    folders = [path.parent for path in files]
    fast = encoder.device.type == "cpu" and exported(distilbert, folders, sources)
    return fast or Eager(encoder.bert, encoder.device)


def scorer(weights: str, device: torch.device) -> Engine:
    """In single precision on a GPU, since its features span more than half precision holds."""
    module = Scorer(load_network(ReferenceModel, "reference", weights))
    if device.type == "cuda":
        return CudaGraphs(module, device)
    path = weights_file("reference", weights)
    sources = [path, *(_HERE / name for name in _SCORER_SOURCES)]
    fast = device.type == "cpu" and exported(reference, [path.parent], sources)
    return fast or Eager(module, device)


def distilbert(folder: str, weights: str) -> Graph:
    def example(text: str, length: int) -> Sequence[Tensor]:
        tokens = encoder.padded(encoder.tokenize([text]), length)
        return [torch.from_numpy(encoder.embeddings[tokens]), torch.from_numpy(tokens != 0)]

    encoder = TextEncoder(folder, weights=weights)
    examples = example("go to the chair", 8), example("the lamp that is left of the bed", 0)
    return Graph(encoder.bert, examples, [[1], [1]], int8=True)


def reference(folder: str) -> Graph:
    def example(rooms: int, objects: int, tokens: int, labels: int) -> Sequence[Tensor]:
        return [
            torch.randn(1, tokens, WIDTH) / 2,
            normalize(torch.randn(1, tokens, WIDTH), dim=-1),
            torch.ones(1, tokens, dtype=torch.bool),
            torch.rand(rooms, objects, 6) + 0.1,
            (torch.rand(rooms, objects, 3) * 300 - 20).sqrt().square(),  # a few are NaN
            torch.randn(rooms, objects).sqrt(),
            (torch.randn(rooms, objects, labels) * 3).softmax(-1),
            torch.arange(rooms * objects).reshape(rooms, objects) % 9 // 7,
            torch.rand(rooms, 2) + 2,
            normalize(torch.randn(labels, 2, WIDTH), dim=-1),
        ]

    torch.manual_seed(0)
    axes = [[1], [1], [1], [0, 1], [0, 1], [0, 1], [0, 1, 2], [0, 1], [0], [0]]
    model = Scorer(load_network(ReferenceModel, "reference", folder))
    examples = example(3, 11, 7, 5), example(1, 23, 12, 9)
    return Graph(model, examples, axes, int8=True, narrowest_int8=NARROWEST_INT8)
