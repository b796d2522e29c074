"""`languagerefer replay`"""

import math
import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace

from languagerefer_ros.cli.results import show
from languagerefer_ros.cli.sources import model_options
from languagerefer_ros.errors import InputError
from languagerefer_ros.parameters import NODES
from languagerefer_ros.pipeline.result import Result
from languagerefer_ros.replay.bag import chosen_topics, read_bag, topic_choices
from languagerefer_ros.replay.checking import Check, Outcome, checked, from_commands
from languagerefer_ros.replay.expectations import (
    Expectation,
    read_expectations,
    write_expectations,
)
from languagerefer_ros.replay.parameter_files import read_parameter_file
from languagerefer_ros.replay.player import Cue, Player
from languagerefer_ros.replay.recording import refuse_existing, write_bag

NO_COMMAND = "the bag has no command. Give one with --say, or a topic with --topic command=NAME."


def run(args: Namespace) -> int:
    """Whatever can be refused is, before any model loads."""
    for option in ("update", "junit", "html", "min_correct", "max_wrong"):
        if getattr(args, option) not in (None, False) and not args.expect:
            raise InputError(f"--{option.replace('_', '-')} needs --expect FILE")
    if args.record:
        refuse_existing(args.record)
    values = read_parameter_file(args.params_file) if args.params_file else {}
    topics = topic_choices(args.topic)
    has_commands = "command" in chosen_topics(args.bag, topics).values()
    expectations = _expectations(args, topics) if args.expect else []
    if not (expectations if args.expect else has_commands or args.say):
        raise InputError(NO_COMMAND)
    player = Player({node: values.get(node, {}) | model_options(args) for node in NODES})
    results, code = list[Result](), 0
    if args.expect:
        checks = checked(player, read_bag(args.bag, topics), expectations, _recorded(args, topics))
        results, code = [check.result for check in checks], _judge(args, checks)
    else:
        for result in player.play(read_bag(args.bag, topics), map(Cue, args.say)):
            show(result, args.json)
            results += [result] * bool(args.record)
    if args.record:
        write_bag(args.record, sorted(results, key=lambda result: result.time), player.map_frame)
    return code


def _recorded(args: Namespace, topics: dict[str, str]) -> list[str]:
    return [record.message.data for record in read_bag(args.bag, topics, only="command")]


def _expectations(args: Namespace, topics: dict[str, str]) -> list[Expectation]:
    if args.say and not args.update:
        raise InputError(
            "--say has nothing to be checked against. Add it to the file with --update."
        )
    if args.update and not args.expect.exists():
        return from_commands([*_recorded(args, topics), *args.say])
    return read_expectations(args.expect) + from_commands(args.say)


def _judge(args: Namespace, checks: Sequence[Check]) -> int:
    if args.update:
        checks = [replace(c, expectation=c.expectation.updated(c.result)) for c in checks]
        write_expectations(args.expect, (check.expectation for check in checks))
    least = args.min_correct
    if least is None:
        least = len(checks) if args.max_wrong is None else 0
    outcome = Outcome(
        checks, math.ceil(least * len(checks) if 0 < least < 1 else least), args.max_wrong or 0
    )
    for check in checks:
        show(check.result, args.json, check.verdict, check.reason)
    if args.junit or args.html:
        from languagerefer_ros.replay import reports  # matplotlib is slow to import

        for path, write in ((args.junit, reports.write_junit), (args.html, reports.write_html)):
            if path:
                write(path, args.bag.resolve().name, outcome)
    print(outcome.summary, file=sys.stderr if args.json else sys.stdout)
    return 0 if outcome.passed else 1
