"""Running an exported graph in ONNX Runtime."""

from collections.abc import Sequence
from pathlib import Path

import onnxruntime
import torch

from languagerefer_ros.networks.exports.graph import Array


class Session:
    name = "ONNX Runtime"

    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        options.log_severity_level = 3
        # Idle threads must not spin on the cores that Nav2 needs.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.enable_mem_pattern = False  # it plans anew for each shape, and ours seldom repeat
        self._session = onnxruntime.InferenceSession(
            path,
            options,
            ["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # slower on a CPU than its two parts
        )
        self._names = [entry.name for entry in self._session.get_inputs()]

    def length_for(self, count: int) -> int:
        return count

    def __call__(self, *inputs: Array) -> Sequence[Array]:
        return self._session.run(None, dict(zip(self._names, inputs, strict=True)))
