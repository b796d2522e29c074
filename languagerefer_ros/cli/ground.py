"""`languagerefer ground`"""

from argparse import Namespace

from languagerefer_ros.cli.results import show
from languagerefer_ros.cli.sources import Source, load_grounder
from languagerefer_ros.pipeline.guide import Guide
from languagerefer_ros.pipeline.result import panel_of


def run(args: Namespace) -> None:
    source, grounder = Source(args), load_grounder(args)
    results = []
    for text in args.text:
        result = Guide(source.scene, grounder).tell(text)
        if source.finds_more(result.answer):
            result = Guide(source.scene, grounder).tell(text)
        show(result, args.json)
        results.append(result)
    if args.picture:
        from languagerefer_ros.files.picture import save_picture  # matplotlib is slow to import

        save_picture(args.picture, [panel_of(result) for result in results])
