"""`languagerefer replay`"""

import json
import math
import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace

from languagerefer_ros.cli.results import show
from languagerefer_ros.cli.sources import NO_SENSOR, model_options
from languagerefer_ros.errors import InputError
from languagerefer_ros.files.parameter_files import read_parameter_file
from languagerefer_ros.parameters import NODES
from languagerefer_ros.pipeline.result import Result
from languagerefer_ros.replay.bag import Bag, open_bag, topic_choices
from languagerefer_ros.replay.camera import records_of
from languagerefer_ros.replay.checking import Check, Tally, checked, from_commands
from languagerefer_ros.replay.expectations import (
    Expectation,
    read_expectations,
    write_expectations,
)
from languagerefer_ros.replay.player import Cue, Player
from languagerefer_ros.replay.recording import refuse_existing, write_bag
from languagerefer_ros.vision.album import Album

NO_COMMAND = "the bag has no command. Give one with --say, or a topic with --topic command=NAME."


def run(args: Namespace) -> int:
    """Whatever can be refused is, before any model loads."""
    for option in ("update", "junit", "html", "min_correct", "max_wrong"):
        if getattr(args, option) not in (None, False) and not args.expect:
            raise InputError(f"--{option.replace('_', '-')} needs --expect FILE")
    if args.record:
        refuse_existing(args.record)
    with open_bag(args.bag, topic_choices(args.topic)) as bag:
        return _list(bag, args.json) if args.list_topics else _replay(args, bag)


def _list(bag: Bag, as_json: bool) -> int:
    for (topic, _), name in bag.inputs.items():
        print(json.dumps({"input": name, "topic": topic}) if as_json else f"{name}={topic}")
    return 0


def _replay(args: Namespace, bag: Bag) -> int:
    values = read_parameter_file(args.params_file) if args.params_file else {}
    has_commands = "command" in bag.inputs.values()
    is_new = args.update and not args.expect.exists()
    listed = read_expectations(args.expect) if args.expect and not is_new else []
    added = _added(args, bag, listed) if args.expect else []
    if not (listed or added if args.expect else has_commands or args.say):
        raise InputError(NO_COMMAND)
    if not (bag.shows_objects or values.get("labeler_node", {}).get("scene_file")):
        raise InputError(f"{NO_SENSOR} Or give the objects as scene_file, in --params-file.")
    player = Player(
        {node: values.get(node, {}) | model_options(args) for node in NODES},
        detect=bag.needs_detector,
        keep_pictures=bool(args.html) and "color" in bag.inputs.values(),
    )
    results, code = list[Result](), 0
    if args.expect:
        expectations = listed + from_commands(player, added)
        checks = checked(player, records_of(bag), expectations, bag.commands())
        if args.update:
            checks = [replace(c, expectation=c.expectation.updated(c.result)) for c in checks]
            write_expectations(args.expect, (check.expectation for check in checks), listed)
        results = [check.result for check in checks]
        code = _judge(args, checks, player.camera.album if player.camera else Album())
    else:
        for result in player.play(records_of(bag), map(Cue, args.say)):
            show(result, args.json)
            if args.record:
                results.append(result)
    if args.record:
        write_bag(args.record, sorted(results, key=lambda result: result.time), player.map_frame)
    return code


def _added(args: Namespace, bag: Bag, listed: Sequence[Expectation]) -> list[str]:
    """The commands that --update adds to the file."""
    if args.say and not args.update:
        raise InputError(
            "--say has nothing to be checked against. Add it to the file with --update."
        )
    return args.say if listed else [*bag.commands(), *args.say]


def _judge(args: Namespace, checks: Sequence[Check], album: Album) -> int:
    least = args.min_correct
    if least is None:
        least = len(checks) if args.max_wrong is None else 0
    tally = Tally(
        checks, math.ceil(least * len(checks) if 0 < least < 1 else least), args.max_wrong or 0
    )
    for check in checks:
        show(check.result, args.json, check.verdict, check.reason)
    if args.junit or args.html:
        from languagerefer_ros.replay import reports  # matplotlib is slow to import

        if args.junit:
            reports.write_junit(args.junit, args.bag.resolve().name, tally)
        if args.html:
            reports.write_html(args.html, args.bag.resolve().name, tally, album)
    print(tally.summary, file=sys.stderr if args.json else sys.stdout)
    return 0 if tally.passed else 1
