"""Every command's arguments."""

import os
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path

from languagerefer_ros.language.questions import Task
from languagerefer_ros.sandbox.isolation import SANDBOX_DOMAIN

DATA = Path(os.environ.get("LANGUAGEREFER_DATA", "../shared/data"))
FURNITURE = Path("/usr/share/sweethome3d/furniture")

Command = Callable[[str, str], ArgumentParser]  # adds one, from its name and summary


def parser() -> ArgumentParser:
    top = ArgumentParser("languagerefer", description="Tell a robot where to go.")
    command = _commands(top, "command")
    for add in (_demo, _scenes, _recordings, _evaluate, _train, _prepare, _grid3d, _upkeep):
        add(command)
    return top


def _commands(parent: ArgumentParser, destination: str) -> Command:
    commands = parent.add_subparsers(dest=destination, required=True, metavar=destination.upper())
    return lambda name, summary: commands.add_parser(name, help=summary, description=summary)


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number above zero")
    return int(text)


def _natural(text: str) -> int:
    return 0 if text == "0" else _count(text)


def _amount(text: str) -> float:
    return 0.0 if text == "0" else _positive(text)


def _positive(text: str) -> float:
    if not 0 < float(text) < float("inf"):
        raise ArgumentTypeError(f"{text!r} is not a number above zero")
    return float(text)


def _with_device(command: ArgumentParser) -> Callable[..., object]:
    command.add_argument("--device", default="auto", help="auto, cpu, cuda or cuda:N")
    return command.add_argument


def _with_models(command: ArgumentParser) -> Callable[..., object]:
    add = _with_device(command)
    add("--weights", metavar="FOLDER", help="from `train`, instead of the shipped")
    add("--distilbert", metavar="FOLDER", help="instead of the hub's copy")
    add("--model", metavar="FOLDER", help="the paper's baseline, from `train paper`")
    add("--json", action="store_true", help="print JSON, one object a line")
    return add


def _with_detector(command: ArgumentParser) -> Callable[..., object]:
    add = _with_models(command)
    add("--extra-names", metavar="NAME,NAME", help="more things for the detector to look for")
    return add


def _with_scene(command: ArgumentParser) -> Callable[..., object]:
    add = _with_detector(command)
    add(
        "scene",
        type=Path,
        help="a scene file, bag, PLY or PCD; or a folder of posed frames or scans",
    )
    add("--topic", action="append", default=[], metavar="INPUT=TOPIC", help="in a bag")
    add("--instance-field", metavar="NAME", help="the field that numbers the objects")
    add("--up", default="z", choices=("z", "y", "-y"), help="a PLY or PCD's upward axis")
    return add


def _demo(command: Command) -> None:
    add = command("demo", "Send a simulated robot around a flat.").add_argument
    add("--animation", type=Path, default="demo.gif", help="default: %(default)s")
    add("--say", action="append", metavar="TEXT", help="a command of your own; may be repeated")
    add("--audio", nargs="+", type=Path, metavar="FILE", help="spoken commands, in this order")
    add("--type", action="store_true", help="take commands from the keyboard")
    add("--microphone", action="store_true", help='listen for "robot, go to the sofa"')


def _scenes(command: Command) -> None:
    ground = _with_scene(command("ground", "Find the object that a sentence means."))
    ask = _with_scene(command("ask", "Answer questions such as: what is left of the sofa?"))
    label = _with_scene(command("label", "List the objects in a recording or a scan."))
    for add in (ground, ask):
        add("text", nargs="+", help="sentences, each in quotes")
        for agent in ("robot", "speaker"):
            add(f"--{agent}", nargs=3, type=float, metavar=("X", "Y", "YAW"))
    for add in (ground, label):
        add("--picture", type=Path, metavar="PNG", help="save a view from above")
    label("-o", "--output", type=Path, metavar="FILE", help="write a scene file")


def _recordings(command: Command) -> None:
    add: Callable[..., object] = command(
        "listen", "Print what is said, a line an utterance."
    ).add_argument
    add("files", nargs="*", type=Path, metavar="FILE", help="audio; without any, the microphone")
    add("--microphone", default="", help="part of a device's name, or its number")
    add("--whisper", default="", help="a Whisper model's hub name or folder")

    checker = command("replay", "Answer the commands in a rosbag2 recording, without ROS.")
    replay = _with_detector(checker)
    play = command("play", "Publish a recording's inputs to live nodes, on localhost.").add_argument
    for add in (replay, play):
        add("bag", type=Path)
        add("--topic", action="append", default=[], metavar="INPUT=TOPIC")
        add("--params-file", type=Path, help="as the nodes take it")
    replay("--say", action="append", default=[], metavar="TEXT", help="said at its end")
    replay("--list-topics", action="store_true", help="only print which topic each input is")
    replay("--record", type=Path, metavar="BAG", help="write the outputs, for Foxglove or RViz")
    add = checker.add_argument_group("as a test").add_argument
    add("--expect", type=Path, metavar="FILE", help="check against it; exit with 1 on failure")
    add("--update", action="store_true", help="write that file from this run")
    add(
        "--min-correct", type=_amount, metavar="N", help="a count, or a share below 1; default: all"
    )
    add("--max-wrong", type=_natural, metavar="N", help="default: 0")
    add("--junit", type=Path, metavar="XML")
    add("--html", type=Path, metavar="HTML", help="a report with a picture for each command")
    play("--nodes", action="store_true", help="start the nodes too")
    play("--rate", type=_positive, default=1.0, help="as a multiple of the recorded speed")
    play("--domain", type=_natural, default=SANDBOX_DOMAIN, help="default: %(default)s")
    play("--namespace", default="")


def _evaluate(command: Command) -> None:
    add = _with_models(command("evaluate", "Measure accuracy."))
    add(
        "set",
        nargs="?",
        default="nr3d",
        choices=(
            "nr3d",
            "sr3d",
            "scanrefer",
            "sg3d",
            "generated",
            "modified",
            "labeler",
            "dialogue",
        ),
    )
    add("--data", type=Path, default=DATA, help="default: %(default)s")
    add("--split", default="test", choices=("train", "dev", "test"))
    add("--labels", default="true", choices=("true", "paper", "ours"), help="ours reads the points")
    add(
        "--objects",
        default="all",
        choices=("all", "furniture", "coco", "detected"),
        help="furniture lacks walls, floor and ceiling; coco has COCO's classes and names alone;"
        " detected are Mask3D's boxes on `test`, and simulated ones elsewhere",
    )
    add("--without", choices=("class", "landmark"), help="remove it, so nothing fits")
    add("--fronts", action="store_true", help="give fronts: annotated, or ours with ours")
    add("--viewpoints", action="store_true", help="give the annotated one as the speaker's heading")
    add("--turn", type=float, default=0.0, metavar="DEGREES", help="turn each room")
    add("--shift", nargs=3, type=float, default=(0, 0, 0), metavar=("X", "Y", "Z"))
    add("--every", type=_count, default=1, metavar="N", help="take each Nth sentence")


def _train(command: Command) -> None:
    train = command("train", "Train the models, or resume from a checkpoint.")
    labeler = ("shape", "context", "context_2", "fusion")
    parts = (*labeler, "guesses", "drives", "encoder", "teachers", "reference", "reader", "rooms")
    add = _with_device(train)
    add("model", nargs="?", default="all", choices=("all", "labeler", *parts, "classes", "paper"))
    add("--data", type=Path, default=DATA, help="default: %(default)s")
    add("--output", type=Path, default="runs/latest", help="default: %(default)s")
    add("--steps", type=_count, help="default: the shipped model's; 300 to fine-tune")
    add("--batch", type=_count, help="sentences a step, for `teachers`, `reference` and `paper`")
    add("--seed", type=_natural, default=0)
    add("--distilbert", metavar="FOLDER", help="instead of the hub's copy")
    add("--fine-tune", action="store_true", help="start from trained weights")
    add("--weights", metavar="FOLDER", help="to fine-tune or add classes to; default: the shipped")
    add(
        "--rate",
        type=_positive,
        metavar="SHARE",
        help="of the usual learning rate; 0.1 to fine-tune",
    )
    add(
        "--sentences",
        nargs="+",
        default=(),
        choices=(
            "nr3d",
            "unclear",
            "generated",
            "situated",
            "modified",
            "sr3d",
            "proximity",
            "scanrefer",
            "sg3d",
        ),
        help="the sets to learn from; default: all that there are, or nr3d for `paper`",
    )
    add("--furniture", type=Path, metavar="FOLDER", help="add simulated scans of its .sh3f models")
    add("--examples", type=Path, metavar="FOLDER", help="for `classes`: a folder of scans a class")
    add = train.add_argument_group("for `paper`").add_argument
    add(
        "--losses",
        nargs="*",
        default=("class", "mask"),
        choices=("class", "mask", "text"),
        help="beside the reference loss; default: class mask",
    )
    add("--true-labels", action="store_true", help="instead of its classifier's")
    add("--orientation", action="store_true", help="turn each room to the annotated viewpoint")


def _prepare(command: Command) -> None:
    add = _with_device(command("prepare", "Make a data folder for `train` and `evaluate`."))
    add("scans", type=Path, help="a folder of ScanNet's scan folders, or of labelled scene files")
    add("-o", "--output", type=Path, required=True, metavar="FOLDER")
    add("--sentences", "--nr3d", type=Path, metavar="CSV", help="scan_id, utterance, target_id")
    add("--sr3d", type=Path, metavar="CSV", help="ReferIt3D's sr3d.csv")
    add("--test-scans", type=Path, metavar="FILE", help="their names, as in scannetv2_val.txt")


def _grid3d(command: Command) -> None:
    step = _commands(
        command("grid3d", "GRiD-3D: its data set, its baselines, our answerer."), "step"
    )
    generate = step("generate", "Render scenes and write their questions, or resume.").add_argument
    answer = _with_device(step("answer", "Train our labeler on its objects, and answer with it."))
    train = _with_device(step("train", "Train one baseline."))
    experiments = _with_device(step("experiments", "Run the paper's four experiments, with plots."))
    for add in (generate, answer, train, experiments):
        add("folder", type=Path, help="the data set")
        add("--seed", type=_natural, default=0)
    generate("--scenes", type=_count, default=8000, help="default: %(default)s")
    generate("--workers", type=_count, default=os.cpu_count(), help="default: one a core")
    generate("--furniture", type=Path, default=FURNITURE, help="default: %(default)s")
    answer("--steps", type=_count, default=2500, help="default: %(default)s")
    answer("--split", default="test", choices=("val", "test"))
    for add in (answer, train, experiments):
        add("--output", type=Path, default="runs/grid3d", help="default: %(default)s")
    train("--model", default="film", choices=("film", "mac", "blind"), help="blind sees no image")
    train(
        "--tasks", nargs="+", default=(), choices=[task.value for task in Task], help="default: all"
    )
    experiments("--seeds", type=_count, default=3, help="runs of each; default: %(default)s")
    for add in (train, experiments):
        add("--epochs", type=_count, default=50, help="default: %(default)s")
        add("--width", type=_count, default=128, help="default: %(default)s, the papers' size")
        add("--scenes", type=_count, help="train on so many; default: all")
        add("--resnet", default="microsoft/resnet-50", help="a hub name or a folder")
        add("--rate", type=_positive, help="Adam's; default: each paper's")
        add("--batch", type=_count, default=64, help="questions a step; default: %(default)s")


def _upkeep(command: Command) -> None:
    add = command(
        "download", "Fetch and prepare the models, for use without a network."
    ).add_argument
    add("--no-voice", action="store_true", help="leave out Whisper and Piper's voice")
    add("--no-camera", action="store_true", help="leave out the detector's models")
    add = command("doctor", "Check the models, audio, the camera, topics and TF.").add_argument
    add("--params-file", type=Path, help="as the nodes take it")
    add("--namespace", default="", help="the nodes'")
    add("--seconds", type=_positive, default=5.0, help="to watch the robot; default: %(default)s")
