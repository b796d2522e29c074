"""Running a torch module as it is, on numpy's arrays."""

from collections.abc import Sequence

import torch
from torch import nn

from languagerefer_ros.networks.exports.graph import Array


class Eager:
    name = "torch"

    def __init__(self, module: nn.Module, device: torch.device) -> None:
        self._module, self._device = module.to(device), device

    def length_for(self, count: int) -> int:
        return count

    @torch.inference_mode()
    def __call__(self, *inputs: Array) -> Sequence[Array]:
        tensors = (torch.from_numpy(array).to(self._device) for array in inputs)
        return [output.cpu().numpy() for output in self._module(*tensors)]
