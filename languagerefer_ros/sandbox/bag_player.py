"""A recording's input topics, and no others, published at their own pace with /clock."""

import time
from collections.abc import Iterable, Mapping
from importlib import import_module

from builtin_interfaces.msg import Time
from rosgraph_msgs.msg import Clock

from languagerefer_ros.nodes.subscriptions import LATCHED
from languagerefer_ros.sandbox.client import Client

_LATCHED = ("map", "tf_static")
TICK = 0.02  # seconds between two messages on /clock
QUEUE = 100  # messages


class BagPlayer:
    def __init__(self, client: Client, kinds: Mapping[str, str]) -> None:
        """`kinds` holds the type of each input, by its name."""
        self._client, self._clock = client, client.create_publisher(Clock, "/clock", 10)
        self._outlets = {}
        for name, kind in kinds.items():
            package, _, message = kind.split("/")
            message_type = getattr(import_module(f"{package}.msg"), message)
            qos = LATCHED if name in _LATCHED else QUEUE
            self._outlets[name] = client.create_publisher(message_type, name, qos)

    @property
    def is_heard(self) -> bool:
        return any(outlet.get_subscription_count() for outlet in self._outlets.values())

    def play(self, messages: Iterable[tuple[str, float, bytes]], rate: float) -> int:
        """Each is an input's name, its time and its bytes. Gives their number."""
        count, start = 0, None
        for name, seconds, raw in messages:
            start = start or (seconds, time.monotonic())
            while (now := start[0] + (time.monotonic() - start[1]) * rate) < seconds:
                self._publish_clock(now)
                self._client.pause(min(TICK, (seconds - now) / rate))
            self._publish_clock(seconds)
            self._outlets[name].publish(raw)
            count += 1
        return count

    def _publish_clock(self, seconds: float) -> None:
        self._clock.publish(Clock(clock=Time(sec=int(seconds), nanosec=int(seconds % 1 * 1e9))))
