"""detector_node: colour pictures in, `instances` and `detections_2d` out."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from sensor_msgs.msg import Image
from std_msgs.msg import String
from vision_msgs.msg import Detection2DArray

from languagerefer_ros.errors import InputError, ModelError
from languagerefer_ros.limits import MAX_CHARACTERS, refuse_above
from languagerefer_ros.messages.plain import Plain, to_ros
from languagerefer_ros.messages.scenes import scene_message
from languagerefer_ros.msg import DetectorNames
from languagerefer_ros.nodes.camera_topics import follow_camera
from languagerefer_ros.nodes.stage_node import StageNode
from languagerefer_ros.nodes.subscriptions import LATCHED
from languagerefer_ros.nodes.worker import Result, Worker, give_way
from languagerefer_ros.parameters import DetectorParameters
from languagerefer_ros.pipeline.camera.shots import Shots
from languagerefer_ros.scene.objects import Scene, SceneObject
from languagerefer_ros.vision.album import Album

if TYPE_CHECKING:
    from languagerefer_ros.pipeline.camera.detection import Detection


class DetectorNode(StageNode[DetectorParameters]):
    def __init__(self) -> None:
        super().__init__("detector_node", DetectorParameters)
        self._shots = Shots(self.settings, self.transforms)
        self._stage: Detection | None = None  # only the worker touches it
        self._failure = ""
        self._instances = self.create_publisher(Image, "instances", 10)
        self._labels = self.create_publisher(Detection2DArray, "detections_2d", 10)
        self._names = self.create_publisher(DetectorNames, "detector_names", LATCHED)
        self._worker = Worker(self)
        follow_camera(self, self._receive)
        self.follow(String, "look_for", self._look_for, 100, events=True)
        self.every(0.1, self._wake)
        self._worker.load_models(self._load, self.settings.threads)
        self._worker.submit(partial(self._search, []), self._publish_names)

    def _load(self) -> str:
        give_way()
        from languagerefer_ros.pipeline.camera.detection import Detection
        from languagerefer_ros.vision.detector import Detector

        detector = Detector.load(self.settings.device, self.settings.extra_names)
        self._stage = Detection(detector, Album())
        count = len(detector.vocabulary.names)
        return f"The detector is ready, with {detector.engine} and {count} names."

    def _receive(self, name: str, message: Any) -> None:
        self._shots.add(name, message, time.monotonic())
        self._wake()

    def _wake(self) -> None:
        if (
            self._stage
            and not self._worker.pending
            and (shot := self._shots.take(time.monotonic()))
        ):
            self._attempt(partial(self._stage.look, shot), self._publish)

    def _attempt(self, job: Callable[[], Result], then: Callable[[Result], None]) -> None:
        """A GPU that is out of memory for a while must not end the launch."""

        def attempt() -> Callable[[], None]:
            try:
                result, self._failure = job(), ""
            except (InputError, ModelError) as error:
                self._failure = str(error)
                return lambda: None
            return partial(then, result)

        self._worker.submit(attempt, lambda finish: finish())

    def _publish(self, messages: tuple[Plain, Plain]) -> None:
        self._labels.publish(to_ros(messages[1]))
        self._instances.publish(to_ros(messages[0]))

    def _look_for(self, message: Any) -> None:
        refuse_above(MAX_CHARACTERS, len(message.data), "characters in a name")
        self._attempt(partial(self._search, [message.data]), self._publish_names)

    def _search(self, names: list[str]) -> tuple[list[SceneObject], list[str]]:
        assert self._stage is not None  # loading was the worker's first job
        return self._stage.look_for(names), sorted(self._stage.names)

    def _publish_names(self, result: tuple[list[SceneObject], list[str]]) -> None:
        found = scene_message(Scene(result[0]), self.header())
        self._names.publish(DetectorNames(names=result[1], found=found))

    def problem(self) -> str:
        if self._stage is None:
            return "The detector is loading its models."
        return self._failure or self._shots.problem
