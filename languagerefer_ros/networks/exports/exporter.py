"""The program that writes an export, and keeps it only if it agrees with torch on this machine."""

import sys
import tempfile
from importlib import import_module
from pathlib import Path

import torch
from onnx import ModelProto
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor

from languagerefer_ros.networks.exports.graph import Graph
from languagerefer_ros.networks.exports.runtime import Session

TOLERANCE, INT8_TOLERANCE = 1e-3, 0.2  # of an output's norm
LARGEST_LOGIT = 50


def export(graph: Graph, path: Path) -> None:
    shapes = [dict.fromkeys(axes, torch.export.Dim.DYNAMIC) for axes in graph.axes]
    traced, checked = graph.examples
    program = torch.onnx.export(
        graph.module.eval().requires_grad_(False),
        tuple(traced),
        dynamic_shapes=shapes,
        dynamo=True,
        verbose=False,
    )
    assert program is not None
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch, "draft.onnx")
        if graph.int8:
            _quantize(program.model_proto, graph.narrowest_int8, draft)
        else:
            program.save(draft, external_data=False)
        outputs = map(torch.from_numpy, Session(draft)(*(tensor.numpy() for tensor in checked)))
        for fast, true in zip(outputs, graph.module(*checked), strict=True):
            error = _relative_error(fast, true)
            if not error < (INT8_TOLERANCE if graph.int8 else TOLERANCE):
                sys.exit(f"the export differs from torch by {error:.1%}")
        draft.replace(path)


def _quantize(model: ModelProto, narrowest: int, path: Path) -> None:
    del model.graph.value_info[:]  # the quantizer infers shapes itself, and would clash
    narrow = {w.name for w in model.graph.initializer if min(w.dims, default=0) < narrowest}
    quantize_dynamic(
        model,
        path,
        ["MatMul"],
        per_channel=True,
        reduce_range=True,  # without it, AVX2 overflows in silence
        nodes_to_exclude=[node.name for node in model.graph.node if narrow & set(node.input)],
    )


def _relative_error(fast: Tensor, true: Tensor) -> Tensor:
    """Masked logits are clamped, and a lone logit near zero is judged by its absolute error."""
    fast, true = (output.clamp(-LARGEST_LOGIT, LARGEST_LOGIT) for output in (fast, true))
    return (fast - true).norm() / true.norm().clamp(min=1)


if __name__ == "__main__":
    module, build, *folders, target = sys.argv[1:]
    export(getattr(import_module(module), build)(*folders), Path(target))
