"""Subscriptions that follow their publishers' QoS, so that none fails to match in silence."""

from collections.abc import Callable
from typing import Any

import rclpy.subscription
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)

_Offer = tuple[bool, bool]  # reliable, latched
_USUAL: _Offer = (True, False)


class Follower:
    """One subscription for each kind of publisher on a topic.

    With `events`, such as commands, each message must act once and an old one never: there is
    then a single subscription, which is not latched.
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
        self._subscriptions: dict[_Offer, Any] = {}
        self.follow()

    def follow(self) -> None:
        offers = {
            (
                qos.reliability != ReliabilityPolicy.BEST_EFFORT,
                qos.durability == DurabilityPolicy.TRANSIENT_LOCAL,
            )
            for publisher in self._node.get_publishers_info_by_topic(
                self._node.resolve_topic_name(self._topic)
            )
            for qos in [publisher.qos_profile]
        } or {_USUAL}
        if self._events:
            offers = {(all(reliable for reliable, _ in offers), False)}
        # The usual one stays, for a publisher that sends as soon as it has a subscriber.
        for offer in self._subscriptions.keys() - offers - (set() if self._events else {_USUAL}):
            self._node.destroy_subscription(self._subscriptions.pop(offer))
        for reliable, latched in offers - self._subscriptions.keys():
            qos = QoSProfile(
                depth=self._depth,
                reliability=ReliabilityPolicy.RELIABLE
                if reliable
                else ReliabilityPolicy.BEST_EFFORT,
                durability=DurabilityPolicy.TRANSIENT_LOCAL
                if latched
                else DurabilityPolicy.VOLATILE,
            )
            # A mismatch lasts only until the next look, so rclpy need not warn of it.
            quiet = rclpy.subscription.SubscriptionEventCallbacks(use_default_callbacks=False)
            self._subscriptions[reliable, latched] = self._node.create_subscription(
                self._kind, self._topic, self._callback, qos, event_callbacks=quiet
            )
