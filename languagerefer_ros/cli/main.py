"""The command line. Each command's module is imported only when it runs, so --help is instant."""

import io
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from languagerefer_ros.cli.arguments import parser
from languagerefer_ros.errors import InputError, ModelError
from languagerefer_ros.sandbox.isolation import instead_of_zenoh

_EXTRAS = {
    "train": "train",
    "evaluate": "train",
    "prepare": "train",
    "demo": "ros",
    "play": "ros",
    "listen": "voice",
    "grid3d": "grid3d",
}


def main(arguments: Sequence[str] | None = None) -> int:
    args = parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # people's text, in any locale
    logging.basicConfig(format="%(levelname)s: %(message)s")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy's threads would fight torch's
    if args.command in ("demo", "play"):  # these run in the sandbox
        os.environ.update(instead_of_zenoh())
    try:
        return int(import_module(f"languagerefer_ros.cli.{args.command}").run(args) or 0)
    except (InputError, ModelError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
    except ModuleNotFoundError as error:
        if args.command not in _EXTRAS:
            raise
        hint = f'`make setup` installs it, or pip install ".[{_EXTRAS[args.command]}]"'
        print(f"error: {args.command} needs {error.name}. {hint}.", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return 2
