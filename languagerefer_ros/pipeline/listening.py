"""Which of the things heard are meant for the robot: not its own replies, nor talk in the room."""

from __future__ import annotations

import math
import re
from collections import deque
from dataclasses import dataclass
from difflib import SequenceMatcher

from languagerefer_ros.dialogue.follow_ups import follow_up
from languagerefer_ros.dialogue.stop_words import is_stop, orders_in
from languagerefer_ros.grounding.answer import Status
from languagerefer_ros.parameters import VoiceParameters
from languagerefer_ros.words import plain_words

ATTENTION = 6.0  # seconds after a lone wake word, within which the command may start
ECHO = 0.3  # seconds that a room takes to fall silent
SLOW_SPEECH = 0.6  # seconds a word: the longest that another program may take to say a reply
LONGEST_ANSWER = 8  # words
# Whisper often writes "Hey robot," as "A robot,".
_GREETING = r"\W*(?:(?:hey|hi|hello|ok|okay|so|now|um|uh|a(?= \w+[,.!]))\W+)*"


@dataclass(frozen=True)
class _Reply:
    text: str
    until: float  # it may be heard

    def is_echoed_by(self, words: list[str]) -> bool:
        """An answer repeats a question's words too, but not from the start of a clause."""
        clauses = [plain_words(clause).split() for clause in re.split(r"[,.?:]\s", self.text)]
        for first in (i for i, clause in enumerate(clauses) if clause[:1] == words[:1]):
            said = [word for clause in clauses[first:] for word in clause]
            if _alike(said[: max(len(words), len(clauses[first]))], words) > 0.7:
                return True
        return _alike(plain_words(self.text).split(), words) > 0.85


def _alike(first: list[str] | str, second: list[str] | str) -> float:
    return SequenceMatcher(None, first, second).ratio()


class Listening:
    def __init__(self, parameters: VoiceParameters) -> None:
        self._parameters, self._wake_word = parameters, plain_words(parameters.wake_word)
        wanted = {"auto": not parameters.audio_files, "always": True, "never": False}
        self.needs_wake_word = wanted[parameters.wake]
        self._replies: deque[_Reply] = deque(maxlen=5)
        self._spoken: deque[tuple[str, float, float]] = deque(maxlen=5)  # text, start, end
        self._question_until = self._attentive_until = -math.inf

    def replied(self, text: str, now: float) -> None:
        """Some loudspeaker may be saying this."""
        self._replies.append(_Reply(text, now + 2.0 + SLOW_SPEECH * len(text.split())))

    def speaking(self, text: str, start: float) -> None:
        """Our own loudspeaker is, until it falls silent."""
        self._spoken.append((text, start, math.inf))

    def fell_silent(self, now: float) -> None:
        self._spoken[-1] = (*self._spoken[-1][:2], now + ECHO)

    def speaks_at(self, time: float) -> bool:
        return any(start <= time <= end for _, start, end in tuple(self._spoken))

    def grounded(self, status: str, message: str, now: float) -> None:
        if message.endswith("?"):
            self._question_until = now + self._parameters.question_lifetime
        elif status not in (Status.NOT_A_COMMAND, Status.INVALID, Status.ANSWERED):
            self._question_until = -math.inf

    def interrupts(self, text: str) -> bool:
        """Whether words heard over the robot's own are an order to stop."""
        own = " ".join(said for said, _, _ in tuple(self._spoken)[-1:]).lower()
        return any(order not in own for order in orders_in(text))  # its "Stopping" is none

    def command(self, text: str, start: float, end: float) -> str | None:
        """What to publish of speech from `start` to `end`, if anything."""
        if any(start < last - ECHO and first < end for _, first, last in tuple(self._spoken)):
            return None
        words = plain_words(text).split()
        if not words or any(start < r.until and r.is_echoed_by(words) for r in self._replies):
            return None
        addressed, rest = self._without_wake_word(text)
        if not plain_words(rest):
            self._attentive_until = end + ATTENTION
            return None
        attentive, self._attentive_until = start < self._attentive_until, -math.inf
        short_name = words[0] == "the" and len(words) <= LONGEST_ANSWER
        answers = start < self._question_until and (short_name or follow_up(rest))
        heeded = addressed or attentive or answers or is_stop(rest) or not self.needs_wake_word
        return rest if heeded else None

    def _without_wake_word(self, text: str) -> tuple[bool, str]:
        count = len(self._wake_word.split())
        for greeting in (_GREETING, r"\W*"):
            match = re.match(rf"{greeting}((?:[\w']+\W*){{{count}}})", text, re.IGNORECASE)
            heard = plain_words(match[1]) if match else ""
            if match and _alike(heard, self._wake_word) >= 0.8 and heard != f"{self._wake_word}s":
                return True, text[match.end() :]
        return False, text
