"""`languagerefer download`"""

from argparse import Namespace

from languagerefer_ros.grounding.text import distilbert_folder


def run(_: Namespace) -> None:
    print(f"DistilBERT is in {distilbert_folder()}")
