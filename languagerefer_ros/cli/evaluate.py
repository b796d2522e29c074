"""`languagerefer evaluate`"""

import json
import math
from argparse import Namespace
from functools import partial

from languagerefer_ros.cli.sources import load_grounder
from languagerefer_ros.labeling.labeler import Labeler
from languagerefer_ros.training.evaluation import Trial, evaluate_grounder
from languagerefer_ros.training.labeler.evaluation import evaluate_labeler


def run(args: Namespace) -> None:
    turn = math.radians(args.turn)
    trial = Trial(
        args.data,
        args.split,
        args.set,
        args.labels,
        args.fronts,
        turn,
        tuple(args.shift),
        args.every,
        args.viewpoints,
        args.without,
        args.objects,
    )
    load_labeler = partial(Labeler.load, args.device, weights=args.weights)
    if args.set == "labeler":
        figures = evaluate_labeler(trial, load_labeler())
    else:
        figures = evaluate_grounder(trial, load_grounder(args), load_labeler)
    if args.json:
        print(
            json.dumps(
                {
                    name: {"percent": value, "cases": cases}
                    for name, (value, cases) in figures.items()
                }
            )
        )
    else:
        print(
            "\n".join(
                f"{name:<38}{value:5.1f}%  of {cases:,}" for name, (value, cases) in figures.items()
            )
        )
