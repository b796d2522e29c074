"""`languagerefer ask`"""

import json
from argparse import Namespace
from functools import cache

from languagerefer_ros.cli.sources import load_grounder, placed_scene
from languagerefer_ros.dialogue.answers import ask


def run(args: Namespace) -> None:
    scene, grounder = placed_scene(args), cache(lambda: load_grounder(args))
    for text in args.text:
        found = ask(scene, text, lambda scene, phrase: grounder().ground(scene, phrase))
        ids = [item.id for item in found.objects]
        described = {
            "text": text,
            "answer": found.value or None,
            "message": found.message,
            "ids": ids,
        }
        print(json.dumps(described) if args.json else found.message)
