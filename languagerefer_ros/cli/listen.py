"""`languagerefer listen`"""

import sys
import time
from argparse import Namespace

from languagerefer_ros.speech.activity import Utterances
from languagerefer_ros.speech.audio import Microphone, read_audio, why_no_words
from languagerefer_ros.speech.transcripts import transcripts
from languagerefer_ros.speech.whisper import Whisper


def run(args: Namespace) -> None:
    recordings = [read_audio(path) for path in args.files]
    microphone = None if recordings else Microphone(args.microphone)
    whisper, utterances = Whisper(args.whisper), Utterances()
    for path, samples in zip(args.files, recordings, strict=True):
        has_words = False
        for text in transcripts(samples, whisper):
            has_words = True
            print(text, flush=True)
        if not has_words:
            print(f"No words in {path}: {why_no_words(samples)}", file=sys.stderr)
    if microphone:
        print(f"Listening to {microphone.name}. Ctrl-C ends it.", file=sys.stderr)
    reported = ""
    while microphone:
        time.sleep(0.03)
        if microphone.problem and microphone.problem != reported:
            reported = microphone.problem
            print(reported, file=sys.stderr)
        for text in filter(None, map(whisper.transcribe, utterances.feed(microphone.read()))):
            print(text, flush=True)
