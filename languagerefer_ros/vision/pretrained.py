"""The detector's two models, both under the Apache licence 2.0, and what runs them."""

from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

import torch
from torch import nn

from languagerefer_ros.networks.exports.cache import exported
from languagerefer_ros.networks.exports.cuda_graphs import CudaGraphs
from languagerefer_ros.networks.exports.eager import Eager
from languagerefer_ros.networks.exports.graph import Engine, Graph
from languagerefer_ros.networks.hub import cached_folder, hub_folder
from languagerefer_ros.vision import owl_graph, sam_graph

OWL, OWL_REVISION = "google/owlvit-base-patch32", "cbc355fb364588351c5d51c7f74465e8e7ec6f72"
SAM, SAM_REVISION = "facebook/sam2.1-hiera-tiny", "de431c4043854a71d8101e17995dfe596bf101a5"
_MODEL_FILES = ("config.json", "model.safetensors")
_TOKENIZER_FILES = ("vocab.json", "merges.txt", "tokenizer_config.json", "special_tokens_map.json")
_HERE = Path(__file__).parent


def is_installed() -> bool:
    """Whether the packages of the extra `camera` are there."""
    return all(map(find_spec, ("onnxruntime", "onnxscript", "transformers.models.sam2")))


def is_downloaded() -> bool:
    owl_files = _MODEL_FILES + _TOKENIZER_FILES
    return bool(
        cached_folder(OWL, owl_files, OWL_REVISION)
        and cached_folder(SAM, _MODEL_FILES, SAM_REVISION)
    )


def owl_folder() -> Path:
    return hub_folder(OWL, _MODEL_FILES + _TOKENIZER_FILES, OWL_REVISION)


def sam_folder() -> Path:
    return hub_folder(SAM, _MODEL_FILES, SAM_REVISION)


def box_engine(device: torch.device) -> Engine:
    if device.type == "cuda":  # a camera's pictures have one shape, so one graph serves
        return CudaGraphs(owl_graph.Proposer(owl_folder()).eval().half(), device)
    return _engine(owl_graph.Proposer, owl_graph.box_finder, owl_folder(), "owl_graph.py", device)


def mask_engine(device: torch.device) -> Engine:
    if device.type == "cuda":
        return Eager(sam_graph.Masker(sam_folder()).eval().half(), device)
    return _engine(sam_graph.Masker, sam_graph.mask_maker, sam_folder(), "sam_graph.py", device)


def _engine(
    module: Callable[[Path], nn.Module],
    graph: Callable[[str], Graph],
    folder: Path,
    source: str,
    device: torch.device,
) -> Engine:
    """int8 in ONNX Runtime on a CPU, and plain torch where that cannot be had."""
    sources = [_HERE / name for name in (source, "pixels.py", "../networks/exports/smoothing.py")]
    fast = device.type == "cpu" and exported(
        graph, [folder], [folder / "model.safetensors", *sources]
    )
    return fast or Eager(module(folder).eval(), device)
