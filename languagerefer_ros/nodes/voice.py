"""voice_node: a microphone or audio files in, `command` out; and `reply` aloud."""

from __future__ import annotations

import math
import time
from collections import Counter, deque
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from std_msgs.msg import String

from languagerefer_ros.dialogue.stop_words import is_stop
from languagerefer_ros.msg import Grounding, SceneObjectArray
from languagerefer_ros.nodes.base_node import BaseNode
from languagerefer_ros.nodes.loudspeaker import Loudspeaker
from languagerefer_ros.nodes.worker import Worker
from languagerefer_ros.parameters import VoiceParameters
from languagerefer_ros.pipeline.listening import Listening
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import plain_name
from languagerefer_ros.speech.activity import LEAD, SILENCE, Utterances
from languagerefer_ros.speech.audio import RATE, Microphone, Playback, read_audio
from languagerefer_ros.speech.echo import without_echo
from languagerefer_ros.speech.transcripts import transcripts
from languagerefer_ros.speech.whisper import Whisper

GLANCE, GLANCE_EVERY = 2.0, 0.5  # seconds of sound searched for "stop" while the robot speaks
ANSWER_WAIT = 60.0  # seconds that the next file waits for the last one's grounding
MOST_WAITING = 4  # utterances; a backlog would move the robot long after the words


class VoiceNode(BaseNode[VoiceParameters]):
    def __init__(self) -> None:
        super().__init__("voice_node", VoiceParameters)
        settings = self.settings
        self._stage, self._utterances = Listening(settings), Utterances()
        self._files = deque(read_audio(Path(name).expanduser()) for name in settings.audio_files)
        self._source: Microphone | Playback | None = (
            None if self._files else Microphone(settings.microphone)
        )
        self._whisper: Whisper | None = None
        self._labels: list[str] = []
        self._next_file, self._glanced = math.inf, 0.0
        self._recent: Array = np.zeros(0, np.float32)
        self._commands = self.create_publisher(String, "command", 100)
        self._worker = Worker(self)
        aloud = settings.voice != "none" and find_spec("piper")
        self._loudspeaker = Loudspeaker(self, settings.voice, self._stage) if aloud else None
        self.follow(String, "reply", self._replied, 100, events=True)
        self.follow(Grounding, "grounding", self._grounded, 100, events=True)
        self.follow(SceneObjectArray, "objects", self._set_labels)
        self.every(0.03, self._listen)
        self._worker.submit(
            partial(Whisper, settings.whisper, settings.voice_threads), self._loaded
        )

    def _loaded(self, whisper: Whisper) -> None:
        self._whisper = whisper
        source = self._source.name if isinstance(self._source, Microphone) else "files"
        wake = f', for "{self.settings.wake_word}"' * self._stage.needs_wake_word
        self.get_logger().info(f"The voice is ready, on cpu. It listens to {source}{wake}.")

    def _set_labels(self, message: Any) -> None:
        counts = Counter(plain_name(item.label) for item in message.objects)
        self._labels = [name for name, _ in counts.most_common()]

    def _replied(self, message: Any) -> None:
        self._stage.replied(message.data, time.monotonic())
        if self._loudspeaker:
            self._loudspeaker.say(message.data)

    def _grounded(self, message: Any) -> None:
        self._stage.grounded(message.status, message.message, time.monotonic())
        self._next_file = min(self._next_file, time.monotonic() + 0.5)

    def _listen(self) -> None:
        now = time.monotonic()
        if not isinstance(self._source, Microphone):
            self._turn_to_the_next_file(now)
        samples = self._source.read() if self._source else None
        if samples is None or self._whisper is None:
            return
        self._recent = np.append(self._recent, samples)[-int(GLANCE * RATE) :]
        utterances = self._utterances.feed(samples)
        if self._stage.speaks_at(now):
            # Otherwise a quick answer would be taken for the end of the robot's own question.
            self._utterances.cut()
        for utterance in utterances:
            self._transcribe(utterance, now - len(utterance) / RATE + LEAD, now - SILENCE)
        lately = self._stage.speaks_at(now) or self._stage.speaks_at(now - 2 * GLANCE_EVERY)
        if lately and now > self._glanced + GLANCE_EVERY and not self._worker.pending:
            self._glanced = now
            self._worker.submit(partial(self._glance, self._recent), self._interrupted)

    def _glance(self, heard: Array) -> str:
        assert self._whisper and self._loudspeaker
        others = without_echo(heard, self._loudspeaker.last_said)
        return " ".join(transcripts(others, self._whisper, ["Stop"]))

    def _interrupted(self, text: str) -> None:
        if self._stage.interrupts(text):
            self._recent = self._recent[:0]
            self._publish("stop")

    def _turn_to_the_next_file(self, now: float) -> None:
        """Like a person, it waits to be heard, and then for the answer."""
        if self._next_file == math.inf and self._commands.get_subscription_count():
            self._next_file = now + self.settings.audio_delay
        playing = isinstance(self._source, Playback) and not self._source.has_ended
        busy = playing or self._worker.pending or (self._loudspeaker and self._loudspeaker.is_busy)
        if self._files and not busy and now > self._next_file:
            self._source = Playback(self._files.popleft())

    def _transcribe(self, samples: Array, start: float, end: float) -> None:
        assert self._whisper
        if self._worker.pending >= MOST_WAITING:
            self.get_logger().warning("Speech is left out: Whisper cannot keep up.")
            return
        job = partial(self._whisper.transcribe, samples, self._labels)
        self._worker.submit(job, partial(self._heard, start, end))

    def _heard(self, start: float, end: float, text: str) -> None:
        # Talk in the room stays out of the log.
        if (command := self._stage.command(text, start, end)) is not None:
            self._publish(command)

    def _publish(self, command: str) -> None:
        self._commands.publish(String(data=command))
        self.get_logger().info(f"Heard {command!r}")
        if self.count_publishers(self.resolve_topic_name("grounding")):
            self._next_file = time.monotonic() + ANSWER_WAIT
        if self._loudspeaker and is_stop(command):
            self._loudspeaker.hush()

    def problem(self) -> str:
        if self._whisper is None:
            return "The voice is loading Whisper."
        return "" if self._commands.get_subscription_count() else "Nothing listens to `command`."

    def finish(self) -> None:
        if isinstance(self._source, Microphone):
            self._source.close()
