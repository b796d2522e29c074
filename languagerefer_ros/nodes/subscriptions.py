"""Subscriptions that follow their publishers' QoS, so that none fails to match in silence."""

import time
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import rclpy.subscription
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CompressedImage, Image

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
_COMPRESSED_TYPE = "sensor_msgs/msg/CompressedImage"
_RECENT = 10  # messages that are kept, to know one that comes again by another subscription
_COPY_WAIT = 2.0  # seconds; an equal message that comes later has been sent again


class _Offer(NamedTuple):
    """A publisher's QoS, as far as it decides which subscriptions match."""

    reliable: bool
    latched: bool

    @classmethod
    def of(cls, qos: QoSProfile) -> "_Offer":
        return cls(
            reliable=qos.reliability != ReliabilityPolicy.BEST_EFFORT,
            latched=qos.durability == DurabilityPolicy.TRANSIENT_LOCAL,
        )

    def profile(self, depth: int) -> QoSProfile:
        qos = QoSProfile(depth=depth)
        if not self.reliable:
            qos.reliability = ReliabilityPolicy.BEST_EFFORT
        if self.latched:
            qos.durability = DurabilityPolicy.TRANSIENT_LOCAL
        return qos


_USUAL = _Offer(reliable=True, latched=False)
_RELIABLE_AND_LATCHED = _Offer(reliable=True, latched=True)


class Follower:
    """One subscription for each kind of publisher on a topic. Each message is delivered once.

    With `events`, such as commands, an old message must never act: there is then a single
    subscription, which is not latched.

    A follower of Image also takes CompressedImage: on the topic itself, or, while nothing
    publishes that, on image_transport's topics below it.
    """

    def __init__(
        self,
        node: Node,
        kind: type,
        topic: str,
        callback: Callable[[Any], None],
        depth: int,
        *,
        events: bool = False,
    ) -> None:
        self._node, self._kind, self._callback = node, kind, callback
        self._topic, self._depth, self._events = topic, depth, events
        self._subscriptions: dict[tuple[type, str, _Offer], Any] = {}
        self._recent: deque[tuple[Any, float, set[_Offer]]] = deque(maxlen=min(depth, _RECENT))
        self.follow()

    def follow(self) -> None:
        kind, topic, publishers = self._source()
        offers = self._to_request({_Offer.of(publisher.qos_profile) for publisher in publishers})
        wanted = {(kind, topic, offer) for offer in offers}
        for key in self._subscriptions.keys() - wanted:
            self._node.destroy_subscription(self._subscriptions.pop(key))
        for kind, topic, offer in wanted - self._subscriptions.keys():
            # A mismatch lasts only until the next look, so rclpy need not warn of it.
            quiet = rclpy.subscription.SubscriptionEventCallbacks(use_default_callbacks=False)
            receive = self._callback if self._events else partial(self._deliver_once, offer)
            self._subscriptions[kind, topic, offer] = self._node.create_subscription(
                kind, topic, receive, offer.profile(self._depth), event_callbacks=quiet
            )

    def _source(self) -> tuple[type, str, list[Any]]:
        """The type and the topic to subscribe to, and the publishers there."""
        resolved = self._node.resolve_topic_name(self._topic)
        publishers = self._node.get_publishers_info_by_topic(resolved)
        if self._kind is not Image:
            return self._kind, self._topic, publishers
        if publishers:
            is_compressed = all(found.topic_type == _COMPRESSED_TYPE for found in publishers)
            return CompressedImage if is_compressed else Image, self._topic, publishers
        transports = (
            ("compressedDepth", "compressed") if self._topic == "depth" else ("compressed",)
        )
        for topic in (f"{resolved}/{transport}" for transport in transports):
            if publishers := self._node.get_publishers_info_by_topic(topic):
                return CompressedImage, topic, publishers
        return Image, self._topic, []

    def _to_request(self, offered: set[_Offer]) -> set[_Offer]:
        if self._events:
            return {_Offer(all(offer.reliable for offer in offered), latched=False)}
        if _RELIABLE_AND_LATCHED in offered:  # the usual one would carry its messages a second time
            return offered
        return offered | {_USUAL}  # ready for a publisher that sends once it has a subscriber

    def _deliver_once(self, offer: _Offer, message: Any) -> None:
        """A publisher may match several subscriptions, and a new latched one gets old messages."""
        now = time.monotonic()
        for earlier, arrived, came_by in self._recent:
            if offer not in came_by and now - arrived < _COPY_WAIT and earlier == message:
                came_by.add(offer)
                return
        self._recent.append((message, now, {offer}))
        self._callback(message)
