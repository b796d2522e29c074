"""Replies aloud, one after another, on a thread of their own."""

from __future__ import annotations

import math
import time
from collections import deque
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import soxr
from rclpy.node import Node

from languagerefer_ros.errors import InputError, ModelError
from languagerefer_ros.nodes.worker import Worker
from languagerefer_ros.pipeline.listening import Listening
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.speech.audio import RATE, sound_devices

if TYPE_CHECKING:
    from languagerefer_ros.speech.piper_voice import Voice

LONGEST = 400  # characters
PADDING = 2000  # samples of silence after a reply, so that the device does not cut its end
LATENCY = 0.2  # seconds
BLOCKS_A_SECOND = 10  # speech can be hushed between blocks
KEPT_BEFORE = 2 * RATE  # samples of the reply before the last, whose echo may still be heard
NO_REPEAT = 4.0  # seconds


class Loudspeaker:
    def __init__(self, node: Node, voice: str, listening: Listening) -> None:
        self._worker, self._listening = Worker(node), listening
        self._voice: Voice | None = None
        self._hushed = 0.0
        self._recent: deque[tuple[str, float]] = deque(maxlen=5)  # text, and when it was begun
        self._no_repeats_until = -math.inf
        self.last_said: Array = np.zeros(0, np.float32)  # with the end of what came before it
        self._logger = node.get_logger()
        self._worker.submit(partial(self._load, voice), self._log)

    @property
    def is_busy(self) -> bool:
        return bool(self._worker.pending)

    def say(self, text: str) -> None:
        self._worker.submit(partial(self._say, text[:LONGEST], time.monotonic()), self._log)

    def hush(self) -> None:
        """Drop all that was to be said so far."""
        self._hushed = time.monotonic()

    def avoid_repeating(self) -> None:
        """For a moment, say nothing that was just said.

        A stop heard over "Stopping." might be its echo. It is obeyed, but must not start a loop.
        """
        self._no_repeats_until = time.monotonic() + NO_REPEAT

    def _is_repeat(self, text: str, asked: float) -> bool:
        just_said = (said for said, start in self._recent if asked - start < 2 * NO_REPEAT)
        return asked < self._no_repeats_until and text in just_said

    def _log(self, problem: str) -> None:
        if problem:
            self._logger.warning(problem)

    def _load(self, name: str) -> str:
        from languagerefer_ros.speech.piper_voice import Voice

        try:
            if not any(d["max_output_channels"] for d in sound_devices().query_devices()):
                return "Replies are not spoken: there is no loudspeaker."
            self._voice = Voice(name)
        except (InputError, ModelError) as error:
            return f"Replies are not spoken. {error}"
        return ""

    def _say(self, text: str, asked: float) -> str:
        if self._voice is None or asked < self._hushed or self._is_repeat(text, asked):
            return ""
        devices, rate = sound_devices(), self._voice.rate
        samples = np.pad(self._voice.speak(text), (0, PADDING))
        self.last_said = np.append(
            self.last_said[-KEPT_BEFORE:], soxr.resample(samples, rate, RATE)
        )
        self._recent.append((text, time.monotonic()))
        self._listening.speaking(text, time.monotonic())
        block = rate // BLOCKS_A_SECOND
        try:
            with devices.OutputStream(rate, channels=1, dtype="float32", latency=LATENCY) as stream:
                for first in range(0, len(samples), block):
                    if asked > self._hushed:
                        stream.write(samples[first : first + block])
        except devices.PortAudioError as error:
            return f"A reply could not be spoken: {error}"
        finally:
            self._listening.fell_silent(time.monotonic())
        return ""
