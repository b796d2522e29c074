"""Which of the things heard are meant for the robot: not its own replies, nor talk in the room."""

from __future__ import annotations

import math
import re
from collections import Counter, deque
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from languagerefer_ros.grounding.answer import Status
from languagerefer_ros.language.prohibitions import names_travel
from languagerefer_ros.language.short_answers import is_correction, is_plain_no, may_answer
from languagerefer_ros.language.stop_words import is_stop
from languagerefer_ros.language.words import plain_words
from languagerefer_ros.parameters import VoiceParameters
from languagerefer_ros.speech.own_words import repeats, without_own_words

STOP = "stop"  # what is published for a stop whose own words are not fit to be
ATTENTION = 6.0  # seconds after a lone wake word, within which the command may start
ECHO = 0.3  # seconds that a room takes to fall silent
SPEECH_DELAY = 2.0  # seconds that another program may take to start saying a reply
SLOW_SPEECH = 0.6  # seconds a word: the longest that it may take to say it
LONGEST_QUEUE = 6.0  # seconds that a reply may wait there for those before it
LONGEST_UNADDRESSED = 8  # words of a stop that are published without the wake word
LIKE_WAKE_WORD = 0.8  # share of letters in common
REMEMBERED_REPLIES = 5
# Whisper often writes "Hey robot," as "A robot,".
_GREETING = r"\W*(?:(?:hey|hi|hello|ok|okay|so|now|um|uh|a(?= \w+[,.!]))\W+)*"


@dataclass(frozen=True)
class _Reply:
    """Something that the robot says, and the times between which it may be heard."""

    text: str
    start: float
    end: float


class Listening:
    def __init__(self, parameters: VoiceParameters) -> None:
        self._parameters, self._wake_word = parameters, plain_words(parameters.wake_word)
        wanted = {"auto": not parameters.audio_files, "always": True, "never": False}
        self.needs_wake_word = wanted[parameters.wake]
        self._published: deque[_Reply] = deque(maxlen=REMEMBERED_REPLIES)
        # The loudspeaker's thread writes this one, so it is read through a copy.
        self._spoken: deque[_Reply] = deque(maxlen=REMEMBERED_REPLIES)
        self._question_until = self._attentive_until = -math.inf

    def replied(self, text: str, now: float) -> None:
        """Some loudspeaker may say this, once it has said the replies before it."""
        start = now + SPEECH_DELAY
        if self._published:
            start = max(start, min(self._published[-1].end, now + LONGEST_QUEUE))
        self._published.append(_Reply(text, now, start + SLOW_SPEECH * len(text.split())))

    def speaking(self, text: str, start: float) -> None:
        """Our own loudspeaker says this, until it falls silent."""
        self._spoken.append(_Reply(text, start, math.inf))

    def fell_silent(self, now: float) -> None:
        self._spoken[-1] = replace(self._spoken[-1], end=now + ECHO)

    def speaks_at(self, time: float) -> bool:
        return any(reply.start <= time <= reply.end for reply in tuple(self._spoken))

    def grounded(self, status: str, now: float, *, is_question: bool) -> None:
        if is_question:
            self._question_until = now + self._parameters.question_lifetime
        elif status not in (Status.NOT_A_COMMAND, Status.INVALID, Status.ANSWERED):
            self._question_until = -math.inf

    def interrupts(self, text: str, start: float) -> bool:
        """Whether speech from `start` on, which may be mixed with the robot's, stops the robot."""
        theirs = without_own_words(text, self._audible_replies(start))
        if start < self._question_until:
            return is_stop(theirs) and not is_plain_no(theirs)  # "no" is then an answer
        return is_stop(theirs) or is_correction(theirs)

    def command(self, text: str, start: float, end: float) -> str | None:
        """What to publish of speech from `start` to `end`, if anything."""
        if not plain_words(text):
            return None
        stops = self.interrupts(text, start)
        holds_own_stop = is_stop(text) and not stops and not is_plain_no(text)
        if holds_own_stop or self._overlaps_loudspeaker(start, end) or self._is_echo(text, start):
            return STOP if stops else None
        addressed, rest = self._without_wake_word(text)
        if not plain_words(rest):
            self._attentive_until = end + ATTENTION
            return None
        attentive, self._attentive_until = start < self._attentive_until, -math.inf
        if addressed or attentive or not self.needs_wake_word or self._answers(rest, start):
            # The robot's words can hide a stop from the navigator: "OK, the door. Stop!" unbroken.
            is_hidden = stops and not is_stop(rest) and not is_correction(rest)
            return STOP if is_hidden else rest
        if not stops:
            return None
        # Talk in the room is not published, and "wait, go to the sofa" in it starts no drive.
        is_short = len(rest.split()) <= LONGEST_UNADDRESSED
        return rest if is_stop(rest) and is_short and not names_travel(rest) else STOP

    def _audible_replies(self, start: float) -> list[str]:
        """A reply that was both published and spoken by us is heard once."""
        published = Counter(reply.text for reply in self._published if start < reply.end)
        spoken = Counter(reply.text for reply in tuple(self._spoken) if start < reply.end)
        return list((published | spoken).elements())

    def _overlaps_loudspeaker(self, start: float, end: float) -> bool:
        return any(start < reply.end - ECHO and reply.start < end for reply in tuple(self._spoken))

    def _is_echo(self, text: str, start: float) -> bool:
        return any(start < reply.end and repeats(text, reply.text) for reply in self._published)

    def _answers(self, text: str, start: float) -> bool:
        return start < self._question_until and may_answer(text)

    def _without_wake_word(self, text: str) -> tuple[bool, str]:
        """Whether it starts with the wake word, and the rest."""
        count = len(self._wake_word.split())
        for greeting in (_GREETING, r"\W*"):
            match = re.match(rf"{greeting}((?:[\w']+\W*){{{count}}})", text, re.IGNORECASE)
            if match and self._is_wake_word(plain_words(match[1])):
                return True, text[match.end() :]
        return False, text

    def _is_wake_word(self, heard: str) -> bool:
        likeness = SequenceMatcher(None, heard, self._wake_word).ratio()
        return likeness >= LIKE_WAKE_WORD and heard != f"{self._wake_word}s"
