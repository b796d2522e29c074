"""`languagerefer train`"""

from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path

from languagerefer_ros.errors import InputError
from languagerefer_ros.networks.weights import SHIPPED
from languagerefer_ros.training.data.drives import simulate_drives
from languagerefer_ros.training.labeler.added_classes import add_classes
from languagerefer_ros.training.labeler.fusion import train_fusion
from languagerefer_ros.training.labeler.networks import train_context, train_shape
from languagerefer_ros.training.labeler.out_of_fold import train_guesses
from languagerefer_ros.training.loop import Run
from languagerefer_ros.training.pruning import train_encoder
from languagerefer_ros.training.reader.model import train_reader
from languagerefer_ros.training.reference.model import train_reference, train_teachers
from languagerefer_ros.training.rooms.kinds import train_kinds

# What trains each model, and for how many steps.
RECIPES: dict[str, tuple[Callable[[Run], None], int]] = {
    "shape": (train_shape, 13000),
    "context": (train_context, 8500),
    "context_2": (partial(train_context, member=1), 10500),
    "fusion": (train_fusion, 0),
    "guesses": (train_guesses, 1500),
    "drives": (lambda run: simulate_drives(run.data, run.output, run.seed), 0),
    "encoder": (train_encoder, 0),
    "teachers": (train_teachers, 5000),
    "reference": (train_reference, 18700),
    "reader": (train_reader, 3200),
    "rooms": (lambda run: train_kinds(run.data, run.output, run.seed), 0),
}
# What `prepare` does not make. Without it, `train all` leaves that model as shipped.
FURTHER_DATA = {"encoder": "talk", "reader": "talk", "rooms": "scannet/room_types.csv"}
GROUPS = {
    "labeler": ("shape", "context", "context_2", "fusion"),
    "all": tuple(name for name in RECIPES if name != "teachers"),  # they need a GPU
}
FINE_TUNING_STEPS, FINE_TUNING_RATE = 300, 0.1
PAPER_STEPS = 40_000  # 50 epochs of Nr3D


def run(args: Namespace) -> None:
    option = "weights"
    if args.model == "classes":
        if not args.examples:
            raise InputError("`train classes` needs --examples")
        added = add_classes(args.examples, args.output, args.weights, args.seed)
        print(f"Added: {', '.join(added)}")
    elif args.model == "paper":
        from languagerefer_ros.training.reference.paper import Recipe, train_paper

        recipe = Recipe(args.losses, args.true_labels, args.orientation, args.batch or Recipe.batch)
        train_paper(_run(args, PAPER_STEPS), recipe)
        option = "model"
    else:
        for name in GROUPS.get(args.model, (args.model,)):
            needed = args.data / FURTHER_DATA.get(name, "")
            if args.model == "all" and name in FURTHER_DATA and not needed.exists():
                print(f"There is no {needed}, so the shipped `{name}` model stays in use.")
                continue
            train, steps = RECIPES[name]
            train(_run(args, steps))
    print(
        f"The weights are in {args.output}. Use them with --{option}, or the parameter `{option}`."
    )


def _run(args: Namespace, steps: int) -> Run:
    return Run(
        args.data,
        args.output,
        args.steps or (FINE_TUNING_STEPS if args.fine_tune else steps),
        args.seed,
        args.device,
        args.distilbert,
        args.furniture,
        Path(args.weights or SHIPPED) if args.fine_tune else None,
        args.rate or (FINE_TUNING_RATE if args.fine_tune else 1.0),
        tuple(args.sentences),
        args.batch,
    )
