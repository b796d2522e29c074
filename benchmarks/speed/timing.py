"""Timing jobs, and printing the result."""

import resource
import time
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np


class Timing(NamedTuple):
    """In milliseconds."""

    p50: float
    p95: float


def timed(name: str, jobs: Iterable[Callable[[], object]]) -> Timing:
    """Making each job is not timed."""
    times = []
    for job in jobs:
        start = time.perf_counter()
        job()
        times.append((time.perf_counter() - start) * 1000)
    p50, p95 = np.quantile(times, [0.5, 0.95])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    print(f"{name:<58} p50 {p50:8.1f} ms  p95 {p95:8.1f} ms  peak {peak:5} MB", flush=True)
    return Timing(float(p50), float(p95))
