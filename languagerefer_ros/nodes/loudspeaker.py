"""Replies aloud, one after another, on a thread of their own."""

from __future__ import annotations

import time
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


class Loudspeaker:
    def __init__(self, node: Node, voice: str, listening: Listening) -> None:
        self._worker, self._listening = Worker(node), listening
        self._voice: Voice | None = None
        self._hushed = 0.0
        self.last_said: Array = np.zeros(0, np.float32)  # with the end of what came before it
        self._log = lambda problem: problem and node.get_logger().warning(problem)
        self._worker.submit(partial(self._load, voice), self._log)

    @property
    def is_busy(self) -> bool:
        return bool(self._worker.pending)

    def say(self, text: str) -> None:
        self._worker.submit(partial(self._say, text[:LONGEST], time.monotonic()), self._log)

    def hush(self) -> None:
        """Drop all that was to be said so far."""
        self._hushed = time.monotonic()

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
        if self._voice is None or asked < self._hushed:
            return ""
        devices, samples, start = (
            sound_devices(),
            np.pad(self._voice.speak(text), (0, 2000)),
            time.monotonic(),
        )
        rate = self._voice.rate
        joined = np.append(self.last_said, soxr.resample(samples, rate, RATE))
        self.last_said = joined[-(len(samples) * RATE // rate + 2 * RATE) :]
        self._listening.speaking(text, start)
        try:
            with devices.OutputStream(rate, channels=1, dtype="float32", latency=0.2) as stream:
                for first in range(0, len(samples), rate // 10):
                    if asked > self._hushed:
                        stream.write(samples[first : first + rate // 10])
        except devices.PortAudioError as error:
            return f"A reply could not be spoken: {error}"
        finally:
            self._listening.fell_silent(time.monotonic())
        return ""
