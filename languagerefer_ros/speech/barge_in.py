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
        self._new_samples = 0  # that have been in no window
        self._tail_left = 0  # samples
        self._needs_window = False  # some of the new samples came during the robot's speech

    def feed(self, samples: Array, *, robot_speaks: bool) -> None:
        if robot_speaks or self._tail_left > 0:
            self._needs_window = True
        self._tail_left = int(TAIL * RATE) if robot_speaks else self._tail_left - len(samples)
        self._new_samples += len(samples)
        kept = LONGEST if self._needs_window else OVERLAP
        self._sound = np.append(self._sound, samples)[-int(kept * RATE) :]

    def take(self) -> Array | None:
        """The next window, if one is due."""
        if not self._needs_window or self._new_samples < STEP * RATE:
            return None
        window, self._sound = self._sound, self._sound[-int(OVERLAP * RATE) :]
        self._new_samples, self._needs_window = 0, False
        return window

    def forget_overlap(self) -> None:
        """Drop the sound that has been transcribed, since its end alone could mislead.

        The end of "go to the door and stop there" would be heard as a stop.
        """
        kept = self._new_samples if self._needs_window else 0
        self._sound = self._sound[max(0, len(self._sound) - kept) :]
