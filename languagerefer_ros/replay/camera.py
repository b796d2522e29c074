"""A recording's colour pictures, through detector_node's stages."""

from collections.abc import Iterable, Iterator
from typing import Any

from tqdm import tqdm

from languagerefer_ros.grounding.answer import Answer
from languagerefer_ros.messages.transforms import TransformBuffer
from languagerefer_ros.parameters import DetectorParameters
from languagerefer_ros.pipeline.camera.detection import Detection
from languagerefer_ros.pipeline.camera.shots import INPUTS, Shots
from languagerefer_ros.pipeline.looking import names_to_seek
from languagerefer_ros.replay.bag import Bag, Record
from languagerefer_ros.scene.objects import SceneObject
from languagerefer_ros.vision.album import Album
from languagerefer_ros.vision.detector import Detector


class Camera:
    def __init__(
        self, parameters: DetectorParameters, transforms: TransformBuffer, *, detect: bool
    ) -> None:
        """Without `detect`, it only keeps pictures in its album."""
        self.album, self.shots = Album(), Shots(parameters, transforms)
        self._detection: Detection | None = None
        if detect:
            detector = Detector.load(parameters.device, parameters.extra_names)
            self._detection = Detection(detector, self.album)

    def add(self, name: str, message: Any, now: float) -> None:
        if name in INPUTS:
            self.shots.add(name, message, now)

    def step(self, now: float) -> dict[str, Any]:
        """The messages that detector_node would publish, by topic."""
        shot = self.shots.take(now)
        if shot and self._detection:
            instances, labels = self._detection.look(shot)
            return {"detections_2d": labels, "instances": instances}
        if shot and shot.geometry:
            self.album.add(shot.picture, shot.geometry)
        return {}

    def look_for(self, answer: Answer) -> list[SceneObject]:
        """What the kept views show of the things that this answer lacks."""
        if self._detection is None:
            return []
        return self._detection.look_for(names_to_seek(answer, self._detection.names))


def records_of(bag: Bag) -> Iterator[Record]:
    """With a progress bar, where the detector will make them slow."""
    if not bag.needs_detector:
        return bag.records()
    return with_progress(bag.records(), sum(1 for _ in bag.records("color")))


def with_progress(records: Iterable[Record], pictures: int) -> Iterator[Record]:
    with tqdm(desc="Detecting objects", total=pictures, unit="frame", mininterval=1.0) as bar:
        for record in records:
            yield record
            if record.input == "color":
                bar.update()
