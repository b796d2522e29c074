"""Several tensors in one block of memory, so that one copy takes them all to or from a GPU."""

from collections.abc import Sequence
from itertools import accumulate

import torch
from torch import Tensor

ALIGNMENT = 256  # bytes, as CUDA's allocator gives and its fastest kernels need


class Packed:
    """A block on the host and its twin on the device, each cut into parts like `examples`."""

    def __init__(self, examples: Sequence[Tensor], device: torch.device) -> None:
        sizes = [-(-example.nbytes // ALIGNMENT) * ALIGNMENT for example in examples]
        self._host = torch.zeros(sum(sizes), dtype=torch.uint8, pin_memory=device.type == "cuda")
        self._device = torch.zeros(sum(sizes), dtype=torch.uint8, device=device)

        def parts(block: Tensor) -> list[Tensor]:
            return [
                block[start : start + example.nbytes].view(example.dtype).view(example.shape)
                for example, start in zip(examples, accumulate(sizes, initial=0), strict=False)
            ]

        self.arrays = [part.numpy() for part in parts(self._host)]
        self.tensors = parts(self._device)

    def upload(self) -> None:
        """From `arrays` to `tensors`. It only queues the copy."""
        self._device.copy_(self._host, non_blocking=True)

    def download(self) -> None:
        """From `tensors` to `arrays`, once all that was queued has run."""
        self._host.copy_(self._device)
