"""Exports on disk, under a name that changes with all that they were made from."""

import hashlib
import logging
import os
import platform
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from filelock import FileLock

from languagerefer_ros.networks.exports.graph import Engine, Graph
from languagerefer_ros.networks.hub import ASSETS

LOG = logging.getLogger(__name__)
_LIBRARIES = ("torch", "transformers", "onnx", "onnxscript", "onnxruntime")


def exported(
    build: Callable[..., Graph], folders: Sequence[Path], made_from: Iterable[Path]
) -> Engine | None:
    """The graph that `build(*folders)` describes, or None where plain torch must do.

    `made_from` are its weights and source files.
    """
    try:
        facts = [platform.machine(), *map(version, _LIBRARIES)]
    except PackageNotFoundError:
        return None
    sources = [*made_from, Path(__file__).with_name("exporter.py")]
    key = hashlib.sha256(repr([facts, *map(_fingerprint, sources)]).encode()).hexdigest()[:16]
    path = ASSETS / f"{build.__name__}-{key}.onnx"
    try:
        if not path.exists():
            _export(build, folders, path)
    except (OSError, subprocess.CalledProcessError) as error:
        cause = (getattr(error, "stderr", "") or str(error)).strip().splitlines()[-1]
        LOG.warning("Plain torch is used, which is slower: %s cannot be made (%s).", path, cause)
        return None
    from languagerefer_ros.networks.exports.runtime import Session

    return Session(path)


def _fingerprint(path: Path) -> object:
    """Reading all of DistilBERT would slow every start."""
    size = path.stat().st_size
    if size > 50_000_000:
        return size, int(path.stat().st_mtime)
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _export(build: Callable[..., Graph], folders: Sequence[Path], path: Path) -> None:
    """In another process, which gives its gigabyte back."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            LOG.warning(
                "Preparing a fast %s for this machine. This takes up to a minute, once.",
                build.__name__,
            )
            arguments = [build.__module__, build.__name__, *map(str, folders), str(path)]
            subprocess.run(
                [sys.executable, "-m", "languagerefer_ros.networks.exports.exporter", *arguments],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                check=True,
                capture_output=True,
                text=True,
            )
