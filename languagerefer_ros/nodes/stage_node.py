"""What the labeler, the grounder and the navigator share: TF, the map frame, and markers."""

import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from languagerefer_ros.messages.markers import Markers
from languagerefer_ros.messages.plain import Plain, to_ros
from languagerefer_ros.messages.transforms import TransformBuffer
from languagerefer_ros.nodes.base_node import BaseNode
from languagerefer_ros.nodes.subscriptions import LATCHED
from languagerefer_ros.parameters import FrameParameters

Settings = TypeVar("Settings", bound=FrameParameters)


class StageNode(BaseNode[Settings]):
    def __init__(self, name: str, kind: type[Settings]) -> None:
        super().__init__(name, kind)
        self.transforms, self.markers = TransformBuffer(self._tf_time), Markers()
        self._drawings = self.create_publisher(MarkerArray, "markers", LATCHED)
        self.follow(TFMessage, "tf", self.transforms.add, 100)
        self.follow(TFMessage, "tf_static", partial(self.transforms.add, static=True), 100)
        self._drawing: Callable[[], Plain] | None = None
        self.every(0.1, self._show)

    def _tf_time(self) -> float:
        """ROS time; or the wall's where use_sim_time is set and no clock has come."""
        return float(self.get_clock().now().nanoseconds * 1e-9) or time.time()

    def draw(self, markers: Callable[[], Plain]) -> None:
        """Markers are slow to make, so only the newest are, and only once somebody looks."""
        self._drawing = markers

    def _show(self) -> None:
        if self._drawing and self._drawings.get_subscription_count():
            self._drawings.publish(to_ros(self._drawing()))
            self._drawing = None

    def header(self, frame: str = "") -> Header:
        return super().header(frame or self.settings.map_frame)
