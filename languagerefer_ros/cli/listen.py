"""`languagerefer listen`"""

import sys
import time
from argparse import Namespace

from languagerefer_ros.speech.activity import Utterances
from languagerefer_ros.speech.audio import Microphone, read_audio
from languagerefer_ros.speech.transcripts import transcripts
from languagerefer_ros.speech.whisper import Whisper


def run(args: Namespace) -> None:
    recordings = [read_audio(path) for path in args.files]
    microphone = None if recordings else Microphone(args.microphone)
    whisper, utterances = Whisper(args.whisper), Utterances()
    for samples in recordings:
        for text in transcripts(samples, whisper):
            print(text, flush=True)
    if microphone:
        print(f"Listening to {microphone.name}. Ctrl-C ends it.", file=sys.stderr)
    while microphone:
        time.sleep(0.03)
        for text in filter(None, map(whisper.transcribe, utterances.feed(microphone.read()))):
            print(text, flush=True)
