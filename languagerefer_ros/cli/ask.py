"""`languagerefer ask`"""

import json
from argparse import Namespace

from languagerefer_ros.cli.sources import Source, load_grounder
from languagerefer_ros.dialogue.answers import Finding
from languagerefer_ros.dialogue.asking import ask


def run(args: Namespace) -> None:
    source, grounder = Source(args), load_grounder(args)

    def finding(text: str) -> Finding:
        return ask(source.scene, text, grounder)

    for text in args.text:
        found = finding(text)
        if source.finds_more(found.answer):
            found = finding(text)
        ids = [item.id for item in found.objects]
        described = {
            "text": text,
            "answer": found.value or None,
            "message": found.message,
            "ids": ids,
        }
        print(json.dumps(described) if args.json else found.message)
