"""Running a torch module as it is, on numpy's arrays."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from languagerefer_ros.networks.exports.graph import Array


class Eager:
    name = "torch"

    def __init__(self, module: nn.Module, device: torch.device) -> None:
        self._module, self._device = module.to(device), device

    def length_for(self, count: int) -> int:
        return count

    @torch.inference_mode()
    def __call__(self, *inputs: Array) -> Sequence[Array]:
        return [output.cpu().numpy() for output in self._run(inputs)]

    def _run(self, inputs: Sequence[Array]) -> Sequence[Tensor]:
        return self._module(*self._on_device(inputs))

    def _on_device(self, inputs: Sequence[Array]) -> list[Tensor]:
        return [torch.from_numpy(array).to(self._device) for array in inputs]
