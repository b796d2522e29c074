"""Each part runs in a process of its own, so that its peak memory is its own."""

from argparse import ArgumentParser
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from typing import Any

JOBS: dict[str, list[tuple[Any, ...]]] = {
    "objects": [("in_python.by_objects",)],
    "points": [("in_python.by_points",), ("camera.camera_time",)],
    "replay": [("in_python.replay_speed",), *(("in_python.replay_memory", n) for n in (1, 20))],
    "ros": [("over_ros.command_to_goal", in_building) for in_building in (False, True)],
    "cli": [("command_line.commands",)],
    "train": [("command_line.training",)],
}
PARTS = ("ground", "label", *JOBS)


def apart(job: str, *arguments: Any) -> Any:
    module, name = job.split(".")
    function: Callable[..., Any] = getattr(import_module(f"benchmarks.speed.{module}"), name)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main() -> None:
    parser = ArgumentParser("python -m benchmarks.speed")
    parser.add_argument("--only", nargs="+", default=PARTS, choices=PARTS)
    parts = parser.parse_args().only
    if "ground" in parts:
        print(f"  {apart('paper.ground_time') / apart('in_python.ground_time'):.1f} times as fast")
    if "label" in parts:
        ours = apart("in_python.label_time")
        for centres in ((512, 128), (32, 16)):
            print(f"  {apart('paper.label_time', *centres) / ours:.1f} times as fast")
    for job in (job for part in JOBS if part in parts for job in JOBS[part]):
        apart(*job)


if __name__ == "__main__":
    main()
