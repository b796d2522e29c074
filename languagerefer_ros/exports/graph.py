"""What an export is made from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from torch import Tensor, nn

Forward = Callable[..., Sequence[Tensor]]


@dataclass(frozen=True)
class Graph:
    """A module that takes tensors and returns a tuple of them.

    It is traced on the first example and checked on the second, which must differ along every
    one of `axes`.
    """

    module: nn.Module
    examples: tuple[Sequence[Tensor], Sequence[Tensor]]
    axes: Sequence[Sequence[int]]  # for each input, those whose length may vary
    int8: bool = False
