"""`languagerefer train`"""

from argparse import Namespace
from collections.abc import Callable
from functools import partial

from languagerefer_ros.errors import InputError
from languagerefer_ros.training.added_classes import add_classes
from languagerefer_ros.training.fusion import train_fusion
from languagerefer_ros.training.labeler import train_context, train_shape
from languagerefer_ros.training.loop import Run
from languagerefer_ros.training.reference import train_reference

# What trains each model, and for how many steps the shipped one was trained.
RECIPES: dict[str, tuple[Callable[[Run], None], int]] = {
    "shape": (train_shape, 9000),
    "context": (train_context, 6000),
    "context_2": (partial(train_context, member=1), 8000),
    "fusion": (train_fusion, 0),
    "reference": (train_reference, 8000),
}
GROUPS = {
    "labeler": ("shape", "context", "context_2", "fusion"),
    "all": tuple(RECIPES),
    "classes": (),
}


def run(args: Namespace) -> None:
    if args.model == "classes":
        if not args.examples:
            raise InputError("`train classes` needs --examples")
        print(
            f"Added: {', '.join(add_classes(args.examples, args.output, args.weights, args.seed))}"
        )
    for name in GROUPS.get(args.model, (args.model,)):
        train, steps = RECIPES[name]
        train(
            Run(
                args.data,
                args.output,
                args.steps or steps,
                args.seed,
                args.device,
                args.distilbert,
                args.furniture,
            )
        )
    print(f"The weights are in {args.output}. Use them with --weights, or the parameter `weights`.")
