"""`languagerefer replay`"""

from argparse import Namespace
from itertools import chain, islice

from languagerefer_ros.cli.results import show
from languagerefer_ros.cli.sources import model_options
from languagerefer_ros.errors import InputError
from languagerefer_ros.parameters import NODES
from languagerefer_ros.replay.bag import read_bag
from languagerefer_ros.replay.parameter_files import read_parameter_file
from languagerefer_ros.replay.player import Player


def run(args: Namespace) -> None:
    values = read_parameter_file(args.params_file) if args.params_file else {}
    records = read_bag(args.bag, dict(entry.partition("=")[::2] for entry in args.topic))
    first = list(islice(records, 1))  # a bad bag is refused before any model loads
    player = Player({node: values.get(node, {}) | model_options(args) for node in NODES})
    count = 0
    for result in player.play(chain(first, records), args.say):
        show(result, args.json)
        count += 1
    if not count:
        raise InputError(
            "the bag has no command. Give one with --say, or a topic with --topic command=NAME."
        )
