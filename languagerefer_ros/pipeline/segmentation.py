"""A stage before the first: a depth camera and a 2D segmenter in; a cloud and its boxes out."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterable
from typing import Any

import numpy as np

from languagerefer_ros.errors import InputError
from languagerefer_ros.memory.sighting import LEAST_POINTS, Box, by_instance
from languagerefer_ros.messages import images, plain
from languagerefer_ros.messages.basics import seconds
from languagerefer_ros.messages.boxes import read_id, read_scores
from languagerefer_ros.parameters import SegmentParameters
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import SceneObject
from languagerefer_ros.vision.masks import back_projected, resized, trimmed

INPUTS = ("depth", "camera_info", "instances", "detections_2d", "color")
KEPT = 60  # messages of each kind: a segmenter may be two seconds behind its camera
PARTNER_WAIT = 0.5  # seconds
MOST_PIXELS = 100_000  # more add nothing to a label


class Segmentation:
    def __init__(self, parameters: SegmentParameters) -> None:
        self._parameters = parameters
        self._kept: dict[str, deque[Any]] = {name: deque(maxlen=KEPT) for name in INPUTS}
        self._waiting: deque[tuple[Any, float]] = deque(maxlen=KEPT)  # instance images
        self._started = math.inf
        self.problem = "No instance image has come yet, on `instances`."

    @property
    def has_heard(self) -> bool:
        return self._started < math.inf

    def add(self, name: str, message: Any, now: float) -> None:
        if name == "instances":
            self._waiting.append((message, now))
            self.problem = self.problem if self.has_heard else ""
            self._started = min(self._started, now)
        else:
            self._kept[name].append(message)

    def take(self, now: float) -> tuple[plain.Plain, plain.Plain] | None:
        """The cloud and the detections of the newest instance image that is ready."""
        for index, (instances, arrived) in reversed(list(enumerate(self._waiting))):
            partners = {name: self._partner(name, instances) for name in INPUTS}
            # At first, it is not known whether labels and colour come at all.
            awaited = [n for n in INPUTS if self._kept[n] or now < self._started + PARTNER_WAIT]
            awaited = [name for name in (*awaited, "depth") if name != "instances"]
            if now - arrived < PARTNER_WAIT and any(partners[name] is None for name in awaited):
                continue
            for _ in range(index + 1):
                self._waiting.popleft()
            try:
                self.problem = ""
                return self._segmented(instances, partners)
            except InputError as error:
                self.problem = str(error)
                break
        return None

    def _partner(self, name: str, instances: Any) -> Any | None:
        kept = self._kept[name]
        if name == "camera_info" or not kept:
            return kept[-1] if kept else None

        def apart(message: Any) -> float:
            return abs(seconds(message.header.stamp) - seconds(instances.header.stamp))

        # Another frame's labels would go by other numbers.
        tolerance = 0.0 if name == "detections_2d" else self._parameters.stamp_tolerance
        nearest = min(reversed(kept), key=apart)
        return nearest if apart(nearest) <= tolerance else None

    def _segmented(
        self, instances: Any, partners: dict[str, Any]
    ) -> tuple[plain.Plain, plain.Plain]:
        for name in ("depth", "camera_info"):
            if partners[name] is None:
                cause = "has the instance image's stamp" if self._kept[name] else "has come"
                raise InputError(f"Nothing on `{name}` {cause}.")
        whole = images.read_depth(partners["depth"])
        stride = math.ceil(math.sqrt(whole.size / MOST_PIXELS))
        depth = whole[::stride, ::stride]
        depth = np.where(depth <= self._parameters.max_depth, depth, 0)
        if whole.any() and not depth.any():
            raise InputError(
                f"All depth is past max_depth: the nearest is {whole[whole > 0].min():g} m."
                " 32FC1 must be in metres, and 16UC1 in millimetres."
            )
        masks = resized(images.read_instances(instances), whole.shape, "instance")
        intrinsics = images.read_intrinsics(partners["camera_info"], whole.shape) / stride
        numbers, seen = trimmed(masks[::stride, ::stride], depth), depth > 0
        xyz, rgb = back_projected(depth, intrinsics)[seen], None
        if partners["color"] is not None:
            color = resized(images.read_color(partners["color"]), whole.shape, "colour")
            rgb = color[::stride, ::stride][seen]
        labels = partners["detections_2d"].detections if partners["detections_2d"] else ()
        header = partners["depth"].header
        return (
            plain.cloud(xyz, rgb, numbers[seen], header),
            plain.detections(self._boxes(xyz, numbers[seen], labels), header),
        )

    def _boxes(self, xyz: Array, numbers: Array, labels: Iterable[Any]) -> list[SceneObject]:
        scores, names = {}, self._parameters.class_names
        for place, found in enumerate(labels, 1):
            scores[read_id(found.id) or str(place)], problems = read_scores(found.results, names)
            self.problem = problems[0] if problems else self.problem
        return [
            SceneObject(name, tuple(box.center), tuple(box.size), label_scores=scores.get(name))
            for name, points in by_instance(xyz, np.where(numbers > 0, numbers, -1)).items()
            if len(points) >= LEAST_POINTS
            for box in [Box.around(points, 0.0)]
        ]
