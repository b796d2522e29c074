"""The command line, from start to end."""

import re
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
from languagerefer_ros.files.posed_frames import read_posed_frames

FEW_FRAMES, MANY_FRAMES = 10, 30
STEPS = 60


def _run(*arguments: object) -> str:
    command = [sys.executable, "-m", "languagerefer_ros.cli", *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stderr


def time_command(name: str, *arguments: object) -> None:
    timed(f"languagerefer {name}", [partial(_run, *arguments)])


def commands(split: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        labelled, blank = Path(folder, "labelled.yaml"), Path(folder, "blank.yaml")
        save_scene(next(inputs.visits(split))[0][0], labelled)
        save_scene(inputs.scans(split)[0], blank)
        for arguments in (
            ["--help"],
            ["ground", labelled, "the door"],
            ["ask", labelled, "is there a door"],
            ["label", blank],
            ["replay", DATA / "bags/office_map"],
            ["evaluate", "--split", split, "--every", 15],
        ):
            time_command(str(arguments[0]), *arguments)


def posed_frames(split: str) -> None:
    """Nearly all of this is the detector's time, so `label` takes few frames and `ground` many."""
    whole = inputs.camera_folder(split)
    for count, command, *texts in ((FEW_FRAMES, "label"), (MANY_FRAMES, "ground", "the chair")):
        with tempfile.TemporaryDirectory() as folder:
            for part in ("color", "pose", "intrinsic"):
                Path(folder, part).symlink_to((whole / part).resolve())
            Path(folder, "depth").mkdir()
            for frame in read_posed_frames(whole)[:count]:
                shutil.copy(frame.depth_path, Path(folder, "depth"))
            time_command(f"{command}, on {count} posed frames", command, folder, *texts)


def training() -> None:
    """The progress bar ends on its mean rate, which counts the last step's report on `dev`."""
    for model in (["shape"], ["context"], ["reference", "--sentences", "nr3d"]):
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            progress = _run("train", *model, "--steps", STEPS, "--output", folder)
            seconds = time.perf_counter() - start
        rate, unit = re.findall(r"([\d.]+)(it/s|s/it)", progress)[-1]
        step = 1 / float(rate) if unit == "it/s" else float(rate)
        print(f"train {model[0]}: {step:.2f} s a step, and {seconds - STEPS * step:.0f} s besides")
