"""`languagerefer demo`"""

import signal
from argparse import Namespace

from languagerefer_ros.cli.results import save_results, show
from languagerefer_ros.demo.visit import COMMANDS, visit
from languagerefer_ros.pipeline.result import Result


def run(args: Namespace) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the nodes are ended too
    print("Starting the three nodes, and showing them a room as an unlabelled cloud with boxes.")
    results: list[Result] = []
    for result in visit(args.say or COMMANDS):
        if not results:
            print(f"They see: {', '.join(item.name for item in result.scene.objects)}.\n")
        show(result, as_json=False)
        results.append(result)
    save_results(args.picture, results)
    print(f"\nThe picture is {args.picture}.")
