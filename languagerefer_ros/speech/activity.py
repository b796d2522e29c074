"""Where speech starts and ends, by Silero VAD."""

from __future__ import annotations

from collections import deque
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import onnxruntime

from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.speech.audio import RATE

FRAME, CONTEXT = 512, 64  # samples, as Silero takes them
STATE_SHAPE = (2, 1, 128)  # of Silero's recurrent state
# Hysteresis: the probability at which speech starts, and the lower one at which it goes on.
START_PROBABILITY, CONTINUE_PROBABILITY = 0.5, 0.35
SILENCE = 0.55  # seconds that end an utterance; less would split a sentence at its commas
LEAD = 0.3  # seconds kept from before the start
SHORTEST = 0.12  # seconds of speech; "no" is little longer
LONGEST = 14.0  # seconds, after which talk is cut


def _frames(seconds: float) -> int:
    return round(seconds * RATE / FRAME)


class Utterances:
    def __init__(self) -> None:
        # Silero's Python wrapper would import torch, and set it to one thread.
        model = distribution("silero-vad").locate_file("silero_vad/data/silero_vad.onnx")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._vad = onnxruntime.InferenceSession(
            Path(str(model)), options, ["CPUExecutionProvider"]
        )
        self._state = np.zeros(STATE_SHAPE, np.float32)
        self._pending = np.zeros(CONTEXT, np.float32)
        self._lead_in: deque[Array] = deque(maxlen=_frames(LEAD))
        self._speech: list[Array] = []
        self._voiced_frames = self._quiet_frames = 0

    def feed(self, samples: Array) -> list[Array]:
        """The utterances that end within these samples."""
        self._pending = np.concatenate([self._pending, samples], dtype=np.float32)
        ended = []
        while len(self._pending) >= CONTEXT + FRAME:
            window, self._pending = self._pending[: CONTEXT + FRAME], self._pending[FRAME:]
            inputs = {"input": window[None], "state": self._state, "sr": np.array(RATE)}
            probability, self._state = self._vad.run(None, inputs)
            ended += self._step(window[CONTEXT:], probability.item())
        return ended

    def _step(self, frame: Array, probability: float) -> list[Array]:
        if not self._speech and probability < START_PROBABILITY:
            self._lead_in.append(frame)
            return []
        self._speech += [*self._lead_in, frame]
        self._lead_in.clear()
        if probability >= START_PROBABILITY:
            self._voiced_frames += 1
        self._quiet_frames = 0 if probability >= CONTINUE_PROBABILITY else self._quiet_frames + 1
        if self._quiet_frames < _frames(SILENCE) and len(self._speech) < _frames(LONGEST):
            return []
        ended = [np.concatenate(self._speech)] if self._voiced_frames >= _frames(SHORTEST) else []
        self.cut()
        return ended

    def cut(self) -> None:
        """Forget the utterance that has begun."""
        self._speech, self._voiced_frames, self._quiet_frames = [], 0, 0
