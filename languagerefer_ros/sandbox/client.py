"""The nodes' outside world, for scripts: it publishes their inputs and keeps their outputs."""

import time
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from geometry_msgs.msg import PoseStamped
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from std_msgs.msg import Header, String

from languagerefer_ros.msg import (
    Grounding,
    NavigationStatus,
    PerceptionState,
    RoomArray,
    SceneObjectArray,
)
from languagerefer_ros.nodes.subscriptions import LATCHED

_OUTPUTS = {
    "objects": (SceneObjectArray, LATCHED),
    "perception_status": (String, LATCHED),
    "perception_state": (PerceptionState, LATCHED),
    "rooms": (RoomArray, LATCHED),
    "grounding": (Grounding, 100),
    "reply": (String, 100),
    "target_pose": (PoseStamped, 100),
    "goal_pose": (PoseStamped, 100),
    "navigation": (NavigationStatus, 100),
}


class Client(Node):
    def __init__(self, namespace: str, name: str = "client") -> None:
        super().__init__(name, namespace=namespace)
        self.heard: dict[str, list[Any]] = defaultdict(list)
        self._outlets: dict[str, Any] = {}
        self._spinner = SingleThreadedExecutor()
        self._spinner.add_node(self)
        for topic, (kind, qos) in _OUTPUTS.items():
            self.create_subscription(kind, topic, self.heard[topic].append, qos)

    def header(self, frame: str = "map") -> Header:
        return Header(stamp=self.get_clock().now().to_msg(), frame_id=frame)

    def outlet(self, topic: str, kind: type, qos: Any = 100, listeners: int = 1) -> Any:
        """The topic's publisher, once so many listen. The first call decides its QoS."""
        if topic not in self._outlets:
            publisher = self._outlets[topic] = self.create_publisher(kind, topic, qos)
            self.wait_for(
                lambda: publisher.get_subscription_count() >= listeners, f"a subscriber to {topic}"
            )
            self.pause(0.5)  # the other side may learn of the match a moment later
        return self._outlets[topic]

    def send(self, topic: str, message: Any, qos: Any = 100, listeners: int = 1) -> None:
        self.outlet(topic, type(message), qos, listeners).publish(message)

    def say(self, text: str) -> Any:
        """Give a command, and return its grounding."""
        groundings = self.heard["grounding"]
        count = len(groundings)
        self.send("command", String(data=text), listeners=2)
        self.wait_for(lambda: len(groundings) > count, f"the answer to {text!r}")
        return groundings[count]

    def wait_for(self, condition: Callable[[], Any], what: str, timeout: float = 60.0) -> None:
        deadline = time.monotonic() + timeout
        while not condition():
            if time.monotonic() > deadline:
                raise TimeoutError(f"waited {timeout:g} s in vain for {what}")
            self._spinner.spin_once(0.02)

    def pause(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        self.wait_for(lambda: time.monotonic() >= end, "time to pass", seconds + 60)
