"""`languagerefer prepare`"""

from argparse import Namespace

from languagerefer_ros.labeling.labeler import Labeler
from languagerefer_ros.training.data.prepare import prepare


def run(args: Namespace) -> None:
    test = args.test_scans.read_text(encoding="utf-8-sig").split() if args.test_scans else ()
    tables = {"nr3d": args.sentences, "sr3d": args.sr3d}
    summary = prepare(args.scans, tables, set(test), args.output, Labeler.load(args.device))
    print(f"{args.output} holds {summary}. Use it with --data.")
