"""Each part runs in a process of its own, so that its peak memory is its own."""

import os
from argparse import ArgumentParser
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from typing import Any

PARTS = ("ground", "label", "objects", "points", "replay", "ros", "cli")


def apart(job: str, *arguments: Any) -> Any:
    module, name = job.split(".")
    function: Callable[..., Any] = getattr(import_module(f"benchmarks.speed.{module}"), name)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    parser = ArgumentParser("python -m benchmarks.speed")
    parser.add_argument("--only", nargs="+", default=PARTS, choices=PARTS)
    parts = parser.parse_args().only
    if "ground" in parts:
        print(f"  {apart('paper.ground_time') / apart('in_python.ground_time'):.1f} times as fast")
    if "label" in parts:
        ours = apart("in_python.label_time")
        for centres in ((512, 128), (32, 16)):
            print(f"  {apart('paper.label_time', *centres) / ours:.1f} times as fast")
    others = {
        "objects": "in_python.by_objects",
        "points": "in_python.by_points",
        "replay": "in_python.replay_speed",
        "ros": "between_processes.over_ros",
        "cli": "between_processes.command_line",
    }
    for part in (part for part in others if part in parts):
        apart(others[part])


if __name__ == "__main__":
    main()
