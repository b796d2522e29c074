"""Barge-in: hearing a person who speaks while the robot does."""

from __future__ import annotations

import numpy as np

from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.speech.activity import LONGEST
from languagerefer_ros.speech.audio import RATE
from languagerefer_ros.speech.echo import without_echo
from languagerefer_ros.speech.transcripts import transcripts
from languagerefer_ros.speech.whisper import Whisper

STEP = 0.5  # seconds of new sound, at least, in each window
# Seconds that a window shares with the last. It holds a phrase, and enough of the reply to find it.
OVERLAP = 3.0
TAIL = 1.0  # seconds after the robot's speech, in which a phrase that overlapped it may end


def words_over(heard: Array, spoken: Array, whisper: Whisper) -> str:
    """What somebody else says in `heard`, while the loudspeaker plays some of `spoken`."""
    # No hints: prompted with "stop", Whisper hears it in what is left of the echo.
    return " ".join(transcripts(without_echo(heard, spoken), whisper))


class BargeInWindows:
    """Overlapping windows that cover all of the robot's speech, however late they are taken."""

    def __init__(self) -> None:
        self._sound: Array = np.zeros(0, np.float32)
        self._new = 0  # samples that have been in no window
        self._tail_left = 0  # samples
        self._is_owed = False  # some of the new samples need a window

    def feed(self, samples: Array, *, robot_speaks: bool) -> None:
        if robot_speaks or self._tail_left > 0:
            self._is_owed = True
        self._tail_left = int(TAIL * RATE) if robot_speaks else self._tail_left - len(samples)
        self._new += len(samples)
        kept = LONGEST if self._is_owed else OVERLAP
        self._sound = np.append(self._sound, samples)[-int(kept * RATE) :]

    def take(self) -> Array | None:
        """The next window, if one is due."""
        if not self._is_owed or self._new < STEP * RATE:
            return None
        window, self._sound = self._sound, self._sound[-int(OVERLAP * RATE) :]
        self._new, self._is_owed = 0, False
        return window

    def forget_overlap(self) -> None:
        """What came so far has been understood. Its end alone could mislead: "... stop there"."""
        kept = self._new if self._is_owed else 0
        self._sound = self._sound[max(0, len(self._sound) - kept) :]
