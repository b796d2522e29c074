"""The program that writes an export, and keeps it only if it agrees with torch on this machine."""

import sys
import tempfile
from importlib import import_module
from pathlib import Path

import torch
from onnxruntime.quantization import quantize_dynamic

from languagerefer_ros.networks.exports.graph import Graph
from languagerefer_ros.networks.exports.runtime import Session

TOLERANCE, INT8_TOLERANCE = 1e-3, 0.2  # of an output's norm


def export(graph: Graph, path: Path) -> None:
    shapes = [dict.fromkeys(axes, torch.export.Dim.DYNAMIC) for axes in graph.axes]
    traced, checked = graph.examples
    # ONNX Runtime optimises as it loads. Only the quantizer needs that done beforehand.
    program = torch.onnx.export(
        graph.module.eval().requires_grad_(False),
        tuple(traced),
        dynamic_shapes=shapes,
        dynamo=True,
        optimize=graph.int8,
        verbose=False,
    )
    assert program is not None
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch, "draft.onnx")
        if graph.int8:
            model = program.model_proto
            del model.graph.value_info[:]  # the quantizer infers shapes itself, and would clash
            # Without `reduce_range`, AVX2 overflows in silence.
            quantize_dynamic(model, draft, ["MatMul"], per_channel=True, reduce_range=True)
        else:
            program.save(draft, external_data=False)
        outputs = map(torch.from_numpy, Session(draft)(*(tensor.numpy() for tensor in checked)))
        for fast, true in zip(outputs, graph.module(*checked), strict=True):
            error = (fast.clamp(-50, 50) - true.clamp(-50, 50)).norm() / true.clamp(-50, 50).norm()
            if not error < (INT8_TOLERANCE if graph.int8 else TOLERANCE):
                sys.exit(f"the export differs from torch by {error:.1%}")
        draft.replace(path)


if __name__ == "__main__":
    module, build, folder, target = sys.argv[1:]
    export(getattr(import_module(module), build)(folder), Path(target))
