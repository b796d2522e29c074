"""The built-in detector's stage: pictures in; `instances` and `detections_2d` out."""

from __future__ import annotations

import logging
from collections.abc import Iterable

from languagerefer_ros.messages.plain import Plain
from languagerefer_ros.messages.segments import instances_message, labels_message
from languagerefer_ros.pipeline.camera.shots import Shot
from languagerefer_ros.scene.objects import SceneObject
from languagerefer_ros.vision.album import Album
from languagerefer_ros.vision.detector import Detector
from languagerefer_ros.vision.looking_back import look_back

LOG = logging.getLogger(__name__)
MOST_NAMES = 1_000


class Detection:
    def __init__(self, detector: Detector, album: Album) -> None:
        self._detector, self._album = detector, album
        self.names = set(detector.vocabulary.names)  # with every name that was looked for

    def look(self, shot: Shot) -> tuple[Plain, Plain]:
        """The instance image and its labels, with the picture's header."""
        proposals = self._detector.propose(shot.picture)
        segments = self._detector.segment(shot.picture, self._detector.select(proposals))
        if shot.geometry:
            self._album.add(shot.picture, shot.geometry, proposals)
        return (
            instances_message(segments.instances, shot.header),
            labels_message(segments.boxes, shot.picture.shape, shot.header),
        )

    def look_for(self, names: Iterable[str]) -> list[SceneObject]:
        """What the kept views show of names that were not listed. From here on they are."""
        asked, before = sorted(set(names) - self.names), self._detector.vocabulary
        self.names.update(asked)
        if len(before.names) >= MOST_NAMES:
            LOG.warning("The detector has %d names, and takes no more.", len(before.names))
            return []
        self._detector.vocabulary = before.extended(asked)
        new = self._detector.vocabulary.names[len(before.names) :]
        return [item for name in new for item in look_back(self._detector, self._album.views, name)]
