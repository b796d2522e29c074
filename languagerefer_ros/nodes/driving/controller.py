"""Nav2's controller, which follows a path to its end even when its navigator has given it up.

That happens when the navigator dies, is cancelled as it sends a new path, or aborts because the
controller is slow to take one. DDS sends such a path again, so it can reach the controller seconds
after a cancel. Where Nav2 shows trouble, the controller is therefore cancelled again and again.
"""

import time
from typing import Any

from languagerefer_ros.nodes.driving.cancelling import CONTROLLER, Canceller

PERIOD = 0.3  # seconds between requests; a controller that answers later has stalled
LATEST_PATH = 10.0  # seconds; Fast DDS repeats a lost message every three


class ControllerStop:
    def __init__(self, canceller: Canceller) -> None:
        self._canceller = canceller
        self._answer: Any = None  # the last request's future; None once there is no more to do
        self._asked = self._until = 0.0

    def begin(self, *, after_failure: bool) -> None:
        if after_failure:
            self._until = time.monotonic() + LATEST_PATH
        if self._answer is None:
            self._ask()

    def drop(self) -> None:
        """For when a new drive needs the controller."""
        self._answer, self._until = None, 0.0

    def watch(self) -> None:
        """Call it often."""
        now = time.monotonic()
        if self._answer is None or now < self._asked + PERIOD:
            return
        if not self._answer.done():
            self._until = now + LATEST_PATH
        if now < self._until:
            self._ask()
        else:
            self.drop()

    def _ask(self) -> None:
        self._answer, self._asked = self._canceller.cancel(CONTROLLER), time.monotonic()
        if self._answer is None:  # there is no controller
            self.drop()
