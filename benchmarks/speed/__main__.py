"""Each part runs in a process of its own, so that its peak memory is its own."""

from argparse import ArgumentParser
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from typing import Any

PARTS = ("ground", "label", "objects", "points", "replay", "ros", "home", "cli", "frames")
SLOW_PARTS = ("train",)  # only if asked for


def jobs(split: str) -> dict[str, list[tuple[Any, ...]]]:
    """For each part that needs no comparison: its functions, with their arguments."""
    return {
        "objects": [("in_python.by_objects", split)],
        "points": [("in_python.by_points", split), ("camera.camera_time", split)],
        "replay": [("in_python.replay_speed",), *(("in_python.replay_memory", n) for n in (1, 10))],
        "ros": [("over_ros.command_to_goal", split, in_building) for in_building in (False, True)],
        "home": [
            (f"at_home.{interface}", split, in_building)
            for interface in ("in_python", "on_command_line", "over_ros")
            for in_building in (False, True)
        ],
        "cli": [("command_line.commands", split)],
        "frames": [("command_line.posed_frames", split)],
        "train": [("command_line.training",)],
    }


def apart(job: str, *arguments: Any) -> Any:
    module, name = job.split(".")
    function: Callable[..., Any] = getattr(import_module(f"benchmarks.speed.{module}"), name)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main() -> None:
    parser = ArgumentParser("python -m benchmarks.speed")
    parser.add_argument("--only", nargs="+", default=PARTS, choices=PARTS + SLOW_PARTS)
    parser.add_argument("--split", default="test", choices=("test", "dev"), help="profile on dev")
    args = parser.parse_args()
    if "ground" in args.only:
        theirs, ours = (apart(f"{who}.ground_time", args.split) for who in ("paper", "in_python"))
        print(f"  {theirs / ours:.1f} times as fast")
    if "label" in args.only:
        ours = apart("in_python.label_time", args.split)
        for centres in ((512, 128), (32, 16)):
            print(f"  {apart('paper.label_time', args.split, *centres) / ours:.1f} times as fast")
    for part, listed in jobs(args.split).items():
        for job in listed if part in args.only else ():
            apart(*job)


if __name__ == "__main__":
    main()
