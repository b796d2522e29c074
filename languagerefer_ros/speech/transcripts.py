"""What a whole recording says."""

from collections.abc import Iterator, Sequence

import numpy as np

from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.speech.activity import Utterances
from languagerefer_ros.speech.audio import RATE
from languagerefer_ros.speech.whisper import Whisper


def transcripts(samples: Array, whisper: Whisper, hints: Sequence[str] = ()) -> Iterator[str]:
    """One for each utterance. A second of silence is added, so that the last one ends."""
    for utterance in Utterances().feed(np.pad(samples, (0, RATE))):
        if text := whisper.transcribe(utterance, hints):
            yield text
