"""Running a torch module on a GPU, where starting each small kernel costs more than its work."""

import logging
import threading
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import nn

from languagerefer_ros.networks.branches import branching_onto
from languagerefer_ros.networks.exports.eager import Eager
from languagerefer_ros.networks.exports.graph import Array
from languagerefer_ros.networks.exports.packing import Packed

LOG = logging.getLogger(__name__)
SHORTEST = 32
MOST_CAPTURES = 32  # rarer shapes run kernel by kernel
MOST_BRANCHES = 6  # that run at the same time


class _Capture(NamedTuple):
    graph: torch.cuda.CUDAGraph
    inputs: Packed
    outputs: Packed

    def replay(self, inputs: Sequence[Array]) -> Sequence[Array]:
        """One copy in, one launch, and one copy out, which alone waits for the GPU."""
        for buffer, array in zip(self.inputs.arrays, inputs, strict=True):
            buffer[...] = array
        self.inputs.upload()
        self.graph.replay()
        self.outputs.download()
        return [buffer.copy() for buffer in self.outputs.arrays]


def few_lengths(count: int) -> int:
    """The next power of two."""
    return max(SHORTEST, 1 << (count - 1).bit_length())


class CudaGraphs(Eager):
    """One graph for each shape of the inputs, kept only if it gives the module's own outputs."""

    name = "CUDA graphs"

    def __init__(self, module: nn.Module, device: torch.device) -> None:
        super().__init__(module, device)
        self._captures: dict[object, _Capture] = {}
        self._most_captures = MOST_CAPTURES
        self._lock = threading.Lock()  # a graph has one set of buffers
        self._trunk = torch.cuda.Stream(device)
        self._branches = [torch.cuda.Stream(device) for _ in range(MOST_BRANCHES)]

    def length_for(self, count: int) -> int:
        return few_lengths(count)

    def __call__(self, *inputs: Array) -> Sequence[Array]:
        shapes = tuple(array.shape for array in inputs)
        with self._lock, torch.cuda.device(self._device):
            if capture := self._captures.get(shapes):
                return capture.replay(inputs)
            outputs = super().__call__(*inputs)
            if len(self._captures) < self._most_captures:
                try:
                    self._captures[shapes] = self._captured(inputs, outputs)
                except (RuntimeError, AssertionError) as error:
                    LOG.warning("Plain torch is used, which is slower: no CUDA graph (%s).", error)
                    self._most_captures, self.name = 0, Eager.name
            return outputs

    @torch.no_grad()
    def _captured(self, inputs: Sequence[Array], expected: Sequence[Array]) -> _Capture:
        capture = _Capture(
            torch.cuda.CUDAGraph(),
            Packed(list(map(torch.from_numpy, inputs)), self._device),
            Packed(list(map(torch.from_numpy, expected)), self._device),
        )

        def run() -> None:
            outputs = self._module(*capture.inputs.tensors)
            for buffer, output in zip(capture.outputs.tensors, outputs, strict=True):
                buffer.copy_(output)

        for buffer, array in zip(capture.inputs.tensors, inputs, strict=True):
            buffer.copy_(torch.from_numpy(array))
        self._trunk.wait_stream(torch.cuda.current_stream())
        # The outer context also leaves the stream if the capture fails.
        with torch.cuda.stream(self._trunk), branching_onto(self._branches):
            run()  # cuBLAS prepares for each stream, which no graph can hold
            with torch.cuda.graph(
                capture.graph, stream=self._trunk, capture_error_mode="thread_local"
            ):
                run()
        torch.cuda.synchronize()
        for buffer in capture.outputs.tensors:
            buffer.zero_()  # or the first run's outputs would pass for the graph's
        torch.testing.assert_close(capture.replay(inputs), expected, atol=0.05, rtol=0.01)
        return capture
