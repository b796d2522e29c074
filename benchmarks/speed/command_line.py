"""The command line, from start to end."""

import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks.speed import inputs
from benchmarks.speed.timing import timed
from languagerefer_ros import save_scene
from languagerefer_ros.cli.arguments import DATA


def _run(*arguments: object) -> None:
    command = [sys.executable, "-m", "languagerefer_ros.cli", *map(str, arguments)]
    subprocess.run(command, check=True, capture_output=True)


def commands() -> None:
    with tempfile.TemporaryDirectory() as folder:
        labelled, blank = Path(folder, "labelled.yaml"), Path(folder, "blank.yaml")
        save_scene(next(inputs.visits())[0][0], labelled)
        save_scene(inputs.scans()[0], blank)
        for arguments in (
            ["--help"],
            ["ground", labelled, "the door"],
            ["ask", labelled, "is there a door"],
            ["label", blank],
            ["replay", DATA / "bags/office_map"],
            ["evaluate", "--every", 15],
        ):
            timed(f"languagerefer {arguments[0]}", [partial(_run, *arguments)] * 3)


def training() -> None:
    """Two short runs tell the time of a step from that of the start. A first one fills caches."""
    for model in (["shape"], ["context"], ["reference", "--sentences", "nr3d"]):
        with tempfile.TemporaryDirectory() as folder:
            seconds = []
            for steps in (1, 5, 45):
                start = time.perf_counter()
                _run("train", *model, "--steps", steps, "--output", folder)
                seconds.append(time.perf_counter() - start)
                shutil.rmtree(Path(folder, "checkpoints"))
        step = (seconds[2] - seconds[1]) / 40
        print(f"train {model[0]}: {seconds[0]:.0f} s to start at first, then {step:.2f} s a step")
