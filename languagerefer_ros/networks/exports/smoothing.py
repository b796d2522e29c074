"""Making a vision transformer fit for int8, by the method of SmoothQuant (Xiao et al. 2023).

A few channels of its activations are tens of times as large as the rest, and would take all of
int8's range. Each linear layer's input is therefore centred and scaled channel by channel, and its
weights are changed to make up for that. In floating point, the layer computes what it did before.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn


class Smoothed(nn.Module):
    def __init__(self, linear: nn.Linear, inputs: Tensor) -> None:
        """`inputs` are typical ones, rows x channels. `linear` is changed in place."""
        super().__init__()
        mean = inputs.mean(dim=0)
        reach = (inputs - mean).abs().amax(dim=0)
        reach = reach.clamp(min=float(reach.mean()) + 1e-6)  # other pictures wake other channels
        weight_size = linear.weight.square().mean(dim=0).sqrt().clamp(min=1e-6)
        scale = (reach / weight_size).sqrt()
        shift = linear.weight @ mean
        linear.bias = nn.Parameter(shift if linear.bias is None else linear.bias + shift)
        linear.weight = nn.Parameter(linear.weight * scale)
        self.linear = linear
        self.mean, self.gain = nn.Parameter(mean), nn.Parameter(1 / scale)

    def forward(self, inputs: Tensor) -> Tensor:
        return self.linear((inputs - self.mean) * self.gain)


@torch.no_grad()
def smooth(part: nn.Module, whole: nn.Module, example: Sequence[Tensor]) -> None:
    """Replace the linear layers in `part`, by what they are given in `whole(*example)`."""
    given: dict[nn.Module, Tensor] = {}

    def note(layer: nn.Module, inputs: tuple[Tensor]) -> None:
        given[layer] = inputs[0].flatten(0, -2)

    layers = {name: layer for name, layer in part.named_modules() if isinstance(layer, nn.Linear)}
    hooks = [layer.register_forward_pre_hook(note) for layer in layers.values()]
    whole(*example)
    for hook in hooks:
        hook.remove()
    for name, layer in layers.items():
        parent, _, child = name.rpartition(".")
        setattr(part.get_submodule(parent), child, Smoothed(layer, given[layer]))
