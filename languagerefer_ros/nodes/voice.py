"""voice_node: a microphone or audio files in, `command` out; and `reply` aloud."""

from __future__ import annotations

import math
import time
from collections import Counter, deque
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from std_msgs.msg import String

from languagerefer_ros.language.stop_words import is_stop
from languagerefer_ros.msg import Grounding, SceneObjectArray
from languagerefer_ros.nodes.base_node import BaseNode
from languagerefer_ros.nodes.loudspeaker import Loudspeaker
from languagerefer_ros.nodes.worker import Worker
from languagerefer_ros.parameters import VoiceParameters
from languagerefer_ros.pipeline.listening import STOP, Listening
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import plain_name
from languagerefer_ros.speech.activity import LEAD, SILENCE, Utterances
from languagerefer_ros.speech.audio import RATE, Microphone, Playback, read_audio, why_no_words
from languagerefer_ros.speech.barge_in import BargeInWindows, words_over
from languagerefer_ros.speech.whisper import Whisper

LISTEN_EVERY = 0.03  # seconds
FILE_GAP = 0.5  # seconds from a grounding to the next file
ANSWER_WAIT = 60.0  # seconds that the next file waits for the last one's grounding
# Utterances that wait for Whisper. Behind a backlog only a stop counts, since a command would move
# the robot long after the words.
BACKLOG, MOST_WAITING = 4, 20
_TOO_SLOW = "Speech is left out: Whisper cannot keep up."


class VoiceNode(BaseNode[VoiceParameters]):
    def __init__(self) -> None:
        super().__init__("voice_node", VoiceParameters)
        settings = self.settings
        self._stage, self._utterances = Listening(settings), Utterances()
        self._files = deque(
            (name, read_audio(Path(name).expanduser())) for name in settings.audio_files
        )
        self._wordless: tuple[str, Array] | None = None  # the file that plays, until it gives words
        self._source: Microphone | Playback | None = (
            None if self._files else Microphone(settings.microphone)
        )
        self._whisper: Whisper | None = None
        self._labels: list[str] = []
        self._next_file = math.inf
        self._barge_in = BargeInWindows()
        self._commands = self.create_publisher(String, "command", 100)
        self._worker = Worker(self)
        aloud = settings.voice != "none" and find_spec("piper")
        self._loudspeaker = Loudspeaker(self, settings.voice, self._stage) if aloud else None
        self.follow(String, "reply", self._replied, 100, events=True)
        self.follow(Grounding, "grounding", self._grounded, 100, events=True)
        self.follow(SceneObjectArray, "objects", self._set_labels)
        self.every(LISTEN_EVERY, self._listen)
        self._worker.submit(
            partial(Whisper, settings.whisper, settings.voice_threads), self._loaded
        )

    def _loaded(self, whisper: Whisper) -> None:
        self._whisper = whisper
        source = self._source.name if isinstance(self._source, Microphone) else "files"
        wake = f', for "{self.settings.wake_word}"' if self._stage.needs_wake_word else ""
        self.get_logger().info(f"The voice is ready, on cpu. It listens to {source}{wake}.")

    def _set_labels(self, message: Any) -> None:
        counts = Counter(plain_name(item.label) for item in message.objects)
        taught = [place.name for place in (*message.rooms, *message.spots)]
        taught += [name for item in message.objects for name in item.also_called]
        self._labels = [*taught, *(name for name, _ in counts.most_common())]

    def _replied(self, message: Any) -> None:
        self._stage.replied(message.data, time.monotonic())
        if self._loudspeaker:
            self._loudspeaker.say(message.data)

    def _grounded(self, message: Any) -> None:
        self._stage.grounded(message.status, time.monotonic(), is_question=message.is_question)
        self._next_file = min(self._next_file, time.monotonic() + FILE_GAP)

    def _listen(self) -> None:
        now = time.monotonic()
        if not isinstance(self._source, Microphone):
            self._turn_to_the_next_file(now)
        samples = self._source.read() if self._source else None
        if samples is None or self._whisper is None:
            return
        robot_speaks = self._stage.speaks_at(now)
        self._barge_in.feed(samples, robot_speaks=robot_speaks)
        for utterance in self._utterances.feed(samples):
            self._barge_in.forget_overlap()
            self._transcribe(utterance, now - len(utterance) / RATE + LEAD, now - SILENCE)
        if robot_speaks:
            # Otherwise a quick answer would be taken for the end of the robot's own question.
            self._utterances.cut()
        if self._loudspeaker and not self._worker.pending:
            window = self._barge_in.take()
            if window is not None:
                job = partial(words_over, window, self._loudspeaker.last_said, self._whisper)
                self._worker.submit(job, partial(self._heard_over_reply, now - len(window) / RATE))

    def _heard_over_reply(self, start: float, text: str) -> None:
        if self._stage.interrupts(text, start):
            self._barge_in.forget_overlap()
            if self._loudspeaker:
                self._loudspeaker.avoid_repeating()
            self._publish(STOP)

    def _heard_late(self, start: float, text: str) -> None:
        if self._stage.interrupts(text, start):
            self._publish(STOP)
        else:
            self.get_logger().warning(_TOO_SLOW)

    def _turn_to_the_next_file(self, now: float) -> None:
        """Like a person, it waits to be heard, and then for the answer."""
        if self._next_file == math.inf and self._commands.get_subscription_count():
            self._next_file = now + self.settings.audio_delay
        playing = isinstance(self._source, Playback) and not self._source.has_ended
        busy = playing or self._worker.pending or (self._loudspeaker and self._loudspeaker.is_busy)
        if self._wordless and not busy:
            (name, samples), self._wordless = self._wordless, None
            self.get_logger().warning(f"No words in {name}: {why_no_words(samples)}")
        if self._files and not busy and now > self._next_file:
            self._wordless = self._files.popleft()
            self._source = Playback(self._wordless[1])
            self._barge_in = BargeInWindows()  # a file's start does not follow the last one's end

    def _transcribe(self, samples: Array, start: float, end: float) -> None:
        assert self._whisper
        if self._worker.pending >= MOST_WAITING:
            self.get_logger().warning(_TOO_SLOW)
            return
        job = partial(self._whisper.transcribe, samples, self._labels)
        if self._worker.pending >= BACKLOG:
            self._worker.submit(job, partial(self._heard_late, start))
        else:
            self._worker.submit(job, partial(self._heard, start, end))

    def _heard(self, start: float, end: float, text: str) -> None:
        if text.strip():
            self._wordless = None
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
        if isinstance(self._source, Microphone) and self._source.problem:
            return self._source.problem
        return "" if self._commands.get_subscription_count() else "Nothing listens to `command`."

    def finish(self) -> None:
        if isinstance(self._source, Microphone):
            self._source.close()
