"""What an export is made from, and what runs one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from numpy.typing import NDArray
from torch import Tensor, nn

Array = NDArray[Any]


class Engine(Protocol):
    """It takes numpy's arrays, since torch's threads would spin on the cores after any work."""

    name: str

    def length_for(self, count: int) -> int:
        """The length to which an axis of `count` entries is best padded."""

    def __call__(self, *inputs: Array) -> Sequence[Array]: ...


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
    narrowest_int8: int = 0  # a weight matrix with a shorter side stays in floating point
