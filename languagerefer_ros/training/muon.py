"""Muon (Jordan et al. 2024): momentum, orthogonalised for each weight matrix."""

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
            for matrix in group["params"]:
                momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
                momentum.lerp_(matrix.grad, 1 - MOMENTUM)
                update = _orthogonalised(matrix.grad.lerp(momentum, MOMENTUM))  # Nesterov
                matrix.mul_(1 - group["lr"] * group["weight_decay"])
                # At this scale a step is as large as AdamW's, so both take one learning rate.
                matrix.sub_(update, alpha=group["lr"] * ADAMW_STEP_SIZE * max(matrix.shape) ** 0.5)


def _orthogonalised(matrix: Tensor) -> Tensor:
    """Newton-Schulz steps, which bring every singular value near one."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    x: Tensor = matrix / (matrix.norm() + 1e-7)
    for _ in range(NEWTON_SCHULZ_STEPS):
        gram = x @ x.T
        polynomial = torch.addmm(gram, gram, gram, beta=CUBIC, alpha=QUINTIC)
        x = torch.addmm(x, polynomial, x, beta=LINEAR)
    return x
