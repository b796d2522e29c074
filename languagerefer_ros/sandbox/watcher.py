"""A client that also follows the simulated robot and its camera."""

from functools import partial
from typing import Any

from sensor_msgs.msg import Image
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage

from languagerefer_ros.messages.basics import rigid_motion
from languagerefer_ros.nodes.subscriptions import LATCHED
from languagerefer_ros.sandbox.client import Client
from languagerefer_ros.scene.objects import Pose2D
from languagerefer_ros.scene.rigid import pose_of


class Watcher:
    def __init__(self, client: Client) -> None:
        self._latest: dict[str, Any] = {}
        for topic, kind, qos in (
            ("tf", TFMessage, 1),
            ("depth", Image, 1),
            ("color", Image, 1),
            ("simulator_status", String, LATCHED),
        ):
            client.create_subscription(kind, topic, partial(self._keep, topic), qos)

    def _keep(self, topic: str, message: Any) -> None:
        self._latest[topic] = message

    def latest(self, topic: str) -> Any | None:
        return self._latest.get(topic)

    @property
    def status(self) -> str:
        return str(message.data) if (message := self.latest("simulator_status")) else ""

    @property
    def robot(self) -> Pose2D | None:
        if (message := self.latest("tf")) is None:
            return None
        transform = message.transforms[0].transform
        return pose_of(rigid_motion(transform.translation, transform.rotation))
