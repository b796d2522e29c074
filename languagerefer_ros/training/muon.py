"""Muon (Jordan et al. 2024): momentum, orthogonalised for each weight matrix."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MOMENTUM = 0.93
ADAMW_STEP_SIZE = 0.2  # about the root mean square of AdamW's updates, at a learning rate of one
NEWTON_SCHULZ_STEPS = 5
LINEAR, CUBIC, QUINTIC = 3.4445, -4.775, 2.0315  # the iteration's coefficients, from Jordan et al.


class Muon(torch.optim.Optimizer):
    """torch's own Muon works in bfloat16, which most CPUs emulate very slowly."""

    def __init__(self, matrices: Iterable[Tensor], lr: float, weight_decay: float) -> None:
        super().__init__(list(matrices), {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            by_shape = defaultdict(list)
            for matrix in group["params"]:
                by_shape[matrix.shape].append(matrix)
            for matrices in by_shape.values():
                self._update(matrices, group["lr"], group["weight_decay"])

    def _update(self, matrices: list[Any], rate: float, weight_decay: float) -> None:
        """All of one shape at once: on a GPU, starting each operation costs more than its work."""
        for matrix in matrices:
            if not self.state[matrix]:
                self.state[matrix]["momentum"] = torch.zeros_like(matrix)
        momenta = [self.state[matrix]["momentum"] for matrix in matrices]
        gradients = [matrix.grad for matrix in matrices]
        torch._foreach_lerp_(momenta, gradients, 1 - MOMENTUM)
        nesterov = torch.stack(gradients).lerp(torch.stack(momenta), MOMENTUM)
        updates = _orthogonalised(nesterov).contiguous()
        torch._foreach_mul_(matrices, 1 - rate * weight_decay)
        # At this scale a step is as large as AdamW's, so both take one learning rate.
        size = rate * ADAMW_STEP_SIZE * max(matrices[0].shape) ** 0.5
        torch._foreach_sub_(matrices, updates.unbind(), alpha=size)


def _orthogonalised(matrices: Tensor) -> Tensor:
    """Newton-Schulz steps, which bring every singular value of each matrix near one."""
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonalised(matrices.mT).mT
    x: Tensor = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-7)
    for _ in range(NEWTON_SCHULZ_STEPS):
        gram = x @ x.mT
        polynomial = torch.baddbmm(gram, gram, gram, beta=CUBIC, alpha=QUINTIC)
        x = torch.baddbmm(x, polynomial, x, beta=LINEAR)
    return x
