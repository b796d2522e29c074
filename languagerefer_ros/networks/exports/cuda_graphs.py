"""Running a torch module on a GPU, where starting each small kernel costs more than its work."""

import logging
import threading
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from languagerefer_ros.networks.exports.eager import Eager
from languagerefer_ros.networks.exports.graph import Array

LOG = logging.getLogger(__name__)
SHORTEST = 32
MOST_CAPTURES = 32  # rarer shapes run kernel by kernel


class _Capture(NamedTuple):
    graph: torch.cuda.CUDAGraph
    inputs: Sequence[Tensor]
    outputs: Sequence[Tensor]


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

    def length_for(self, count: int) -> int:
        return few_lengths(count)

    def __call__(self, *inputs: Array) -> Sequence[Array]:
        with self._lock, torch.cuda.device(self._device):
            return super().__call__(*inputs)

    def _run(self, inputs: Sequence[Array]) -> Sequence[Tensor]:
        shapes = tuple(array.shape for array in inputs)
        if capture := self._captures.get(shapes):
            for buffer, array in zip(capture.inputs, inputs, strict=True):
                buffer.copy_(torch.from_numpy(array))
            capture.graph.replay()
            return capture.outputs
        buffers = self._on_device(inputs)
        outputs = self._module(*buffers)
        if len(self._captures) < self._most_captures:
            try:
                self._captures[shapes] = self._captured(buffers, outputs)
            except (RuntimeError, AssertionError) as error:
                LOG.warning("Plain torch is used, which is slower: no CUDA graph (%s).", error)
                self._most_captures, self.name = 0, Eager.name
        return outputs

    def _captured(self, buffers: Sequence[Tensor], expected: Sequence[Tensor]) -> _Capture:
        graph, stream = torch.cuda.CUDAGraph(), torch.cuda.Stream()
        stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(stream):  # which also leaves that stream if the capture fails
            self._module(*buffers)  # cuBLAS prepares for each stream, which no graph can hold
            with torch.cuda.graph(graph, stream=stream, capture_error_mode="thread_local"):
                outputs = self._module(*buffers)
        torch.cuda.synchronize()
        graph.replay()
        torch.testing.assert_close(outputs, expected, atol=0.05, rtol=0.01)
        return _Capture(graph, buffers, outputs)
