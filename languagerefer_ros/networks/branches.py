"""Parts of a network that do not depend on each other, which a CUDA graph runs at the same time."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle
from typing import Any

import torch


class _Lent(threading.local):
    streams: Sequence[torch.cuda.Stream] = ()


_LENT = _Lent()


@contextmanager
def branching_onto(streams: Sequence[torch.cuda.Stream]) -> Iterator[None]:
    """Within this, and in this thread, `side_by_side` spreads its branches over `streams`."""
    _LENT.streams = streams
    try:
        yield
    finally:
        _LENT.streams = ()


def side_by_side(*branches: Callable[[], Any]) -> list[Any]:
    """Each branch's result. Without streams they run one after another. They must not nest."""
    if torch.compiler.is_compiling() or not _LENT.streams:
        return [branch() for branch in branches]
    trunk, used, results = torch.cuda.current_stream(), _LENT.streams[: len(branches)], []
    for stream in used:
        stream.wait_stream(trunk)
    for branch, stream in zip(branches, cycle(used)):
        with torch.cuda.stream(stream):
            results.append(branch())
    for stream in used:
        trunk.wait_stream(stream)
    return results
