"""Which warnings are worth logging, when a fault recurs with every frame."""

import re
from collections.abc import Callable

QUIET = 60.0  # seconds without a warning, after which it is news again
_NUMBER = re.compile(r"-?\d[\d,.]*(e[-+]?\d+)?")


class Repeats:
    def __init__(self, clock: Callable[[], float] = lambda: 0.0) -> None:
        """`clock` gives seconds. Without one, a warning is new only once."""
        self._clock = clock
        self._last_seen: dict[str, float] = {}

    def is_new(self, warning: str) -> bool:
        """A warning that differs from another only in its numbers is the same one."""
        if not warning:
            return False
        gist, now = _NUMBER.sub("#", warning), self._clock()
        recent = {text: seen for text, seen in self._last_seen.items() if now - seen < QUIET}
        self._last_seen = recent | {gist: now}
        return gist not in recent
