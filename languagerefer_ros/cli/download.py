"""`languagerefer download`"""

from argparse import Namespace
from importlib.util import find_spec

from languagerefer_ros.grounding.grounder import Grounder
from languagerefer_ros.networks.hub import ASSETS
from languagerefer_ros.vision.detector import Detector
from languagerefer_ros.vision.pretrained import OWL, SAM, is_installed


def run(args: Namespace) -> None:
    grounder = Grounder.load("cpu")
    print(f"DistilBERT is in {grounder.encoder.folder}, and runs on {grounder.model.engine}.")
    if not args.no_camera and is_installed():
        detector = Detector.load("cpu")
        print(f"The detector's {OWL} and {SAM} are there, and run on {detector.engine}.")
    if not args.no_voice and find_spec("faster_whisper"):
        from languagerefer_ros.speech.whisper import converted

        print(f"Whisper is in {converted()}.")
    if not args.no_voice and find_spec("piper"):
        from languagerefer_ros.speech.piper_voice import Voice

        Voice()
        print("Piper's voice is there too.")
    print(f"For a robot without a network, copy `hub` and `assets` from {ASSETS.parents[1]}.")
