"""The command line. Each command's module is imported only when it runs, so --help is instant."""

import logging
import os
import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from languagerefer_ros.errors import InputError, ModelError

_EXTRAS = {"train": "train", "evaluate": "train", "demo": "ros"}


def main(arguments: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(arguments)
    logging.basicConfig(format="%(levelname)s: %(message)s")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy's threads would fight torch's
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


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number above zero")
    return int(text)


def _parser() -> ArgumentParser:
    parser = ArgumentParser("languagerefer", description="Tell a robot where to go.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, *parents: ArgumentParser) -> ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary, parents=parents)

    base = ArgumentParser(add_help=False)
    base.add_argument("--device", default="auto", help="auto, cpu, cuda or cuda:N")
    base.add_argument("--distilbert", metavar="FOLDER", help="instead of the hub's copy")
    models = ArgumentParser(add_help=False, parents=[base])
    models.add_argument("--weights", metavar="FOLDER", help="from `train`, instead of the shipped")
    data = ArgumentParser(add_help=False)
    folder = os.environ.get("LANGUAGEREFER_DATA", "../shared/data")
    data.add_argument("--data", type=Path, default=folder, help="default: %(default)s")
    as_json = ArgumentParser(add_help=False)
    as_json.add_argument("--json", action="store_true", help="print JSON, one object a line")
    scan = ArgumentParser(add_help=False, parents=[models, as_json])
    scan.add_argument("--picture", type=Path, metavar="PNG", help="save a view from above")
    scan.add_argument(
        "scene",
        type=Path,
        help="a scene file, a bag, a PLY or PCD, a folder of them, or a ScanNet scan",
    )
    scan.add_argument("--instance-field", metavar="NAME", help="the field that numbers the objects")
    scan.add_argument(
        "--up", default="z", choices=("z", "y", "-y"), help="a PLY or PCD's upward axis"
    )

    demo = command("demo", "Send the three live nodes a furnished room and a few commands.")
    demo.add_argument("--picture", type=Path, default="demo.png", help="default: %(default)s")
    demo.add_argument("--say", action="append", metavar="TEXT", help="a command of your own")

    ground = command("ground", "Find the object that a sentence means.", scan)
    ground.add_argument("text", nargs="+", help="sentences, each in quotes")
    for agent in ("robot", "speaker"):
        ground.add_argument(f"--{agent}", nargs=3, type=float, metavar=("X", "Y", "YAW"))

    label = command("label", "Label the objects of a segmented scan.", scan)
    label.add_argument("-o", "--output", type=Path, metavar="FILE", help="write a scene file")

    replay = command("replay", "Answer the commands in a rosbag2 recording.", models, as_json)
    replay.add_argument("bag", type=Path)
    replay.add_argument(
        "--say", action="append", default=[], metavar="TEXT", help="said at its end"
    )
    replay.add_argument("--params-file", type=Path, help="as the nodes take it")
    replay.add_argument("--topic", action="append", default=[], metavar="INPUT=TOPIC")

    evaluate = command("evaluate", "Measure accuracy.", models, data, as_json)
    evaluate.add_argument(
        "set", nargs="?", default="nr3d", choices=("nr3d", "sr3d", "generated", "labeler")
    )
    evaluate.add_argument("--split", default="test", choices=("train", "dev", "test"))
    evaluate.add_argument(
        "--labels", default="true", choices=("true", "paper", "ours"), help="ours labels the points"
    )
    evaluate.add_argument(
        "--without", choices=("class", "landmark"), help="remove it, so nothing fits"
    )
    evaluate.add_argument(
        "--fronts", action="store_true", help="give fronts: annotated, or ours with ours"
    )
    evaluate.add_argument(
        "--turn", type=float, default=0.0, metavar="DEGREES", help="turn each room"
    )
    evaluate.add_argument(
        "--shift", nargs=3, type=float, default=(0, 0, 0), metavar=("X", "Y", "Z")
    )
    evaluate.add_argument(
        "--every", type=_count, default=1, metavar="N", help="take each Nth sentence"
    )

    train = command("train", "Train the models, or resume from a checkpoint.", base, data)
    trainable = (
        "all",
        "labeler",
        "shape",
        "context",
        "context_2",
        "fusion",
        "reference",
        "classes",
    )
    train.add_argument("model", nargs="?", default="all", choices=trainable)
    train.add_argument("--output", type=Path, default="runs/latest", help="default: %(default)s")
    train.add_argument("--steps", type=_count, help="default: as many as the shipped model had")
    train.add_argument(
        "--furniture", type=Path, metavar="FOLDER", help="add simulated scans of its .sh3f models"
    )
    train.add_argument(
        "--examples",
        type=Path,
        metavar="FOLDER",
        help="for `classes`: a folder a class, a PLY or PCD an object",
    )
    train.add_argument("--weights", metavar="FOLDER", help="for `classes`: the labeler to add to")
    train.add_argument("--seed", type=int, default=0)

    command("download", "Fetch DistilBERT, so that no later run needs a network.")
    return parser
