"""The order in which commands were given, which decides what a stop makes void.

The navigator hears each command twice: from the person, and later from the grounder. The grounder
answers in order, so the two are paired by their words, with no need of a shared clock.
"""

from __future__ import annotations

import itertools
from collections import deque
from typing import NamedTuple

from languagerefer_ros.navigation.drive import Command

LONGEST_WAIT = 150.0  # seconds; the grounder itself refuses a command after 120
OVERTAKING = 1.0  # seconds by which a grounding may come ahead of its own command
MOST_WAITING = 1000


class _Waiting(NamedTuple):
    command: Command
    time: float
    is_stop: bool


class CommandOrder:
    def __init__(self) -> None:
        self._numbers = itertools.count(1)
        self._void_below, self._closed = 0, False
        self._unanswered: deque[_Waiting] = deque(maxlen=MOST_WAITING)
        self._unheard: deque[_Waiting] = deque(maxlen=MOST_WAITING)

    def new(self, text: str) -> Command:
        return Command(next(self._numbers), text)

    def is_void(self, command: Command) -> bool:
        return self._closed or command.number < self._void_below

    def void_earlier(self, command: Command) -> None:
        self._void_below = max(self._void_below, command.number)

    def void_all(self) -> None:
        """Later ones too."""
        self._closed = True

    def heard(self, text: str, now: float, *, is_stop: bool) -> Command:
        """Note a command from the person."""
        command = self.new(text)
        if _take(self._unheard, text, now - OVERTAKING) is None:
            self._unanswered.append(_Waiting(command, now, is_stop))
        return command

    def answered(self, text: str, now: float) -> tuple[Command, bool]:
        """The command that the grounder has answered, and whether it was heard as a stop."""
        if waiting := _take(self._unanswered, text, now - LONGEST_WAIT):
            return waiting.command, waiting.is_stop
        # The grounder has yet to come to these stops, so the command was given before them.
        if any(later.is_stop for later in self._unanswered):
            command = Command(0, text)
        else:
            command = self.new(text)
        self._unheard.append(_Waiting(command, now, is_stop=False))
        return command, False


def _take(queue: deque[_Waiting], text: str, oldest: float) -> _Waiting | None:
    """Remove the first with these words, and those before it, whose other half was lost."""
    while queue and queue[0].time < oldest:
        queue.popleft()
    if all(waiting.command.text != text for waiting in queue):
        return None
    while (waiting := queue.popleft()).command.text != text:
        pass
    return waiting
