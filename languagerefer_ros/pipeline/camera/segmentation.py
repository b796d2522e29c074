"""A stage before the first: a depth camera and a 2D segmenter in; a cloud and its boxes out."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Mapping
from typing import Any

import numpy as np

from languagerefer_ros.errors import InputError
from languagerefer_ros.memory.sighting import LEAST_POINTS, Box, by_instance
from languagerefer_ros.messages import images, plain
from languagerefer_ros.messages.basics import frame_name, seconds
from languagerefer_ros.messages.boxes import read_id, read_scores
from languagerefer_ros.messages.transforms import TransformBuffer
from languagerefer_ros.parameters import SegmentParameters
from languagerefer_ros.pipeline.camera.camera_frames import Cameras, optical_frame
from languagerefer_ros.pipeline.camera.image_history import DURATION, ImageHistory, Subsampled
from languagerefer_ros.pipeline.plausibility import refuse_depth_units
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import SceneObject
from languagerefer_ros.vision.class_images import Numbering, split_classes
from languagerefer_ros.vision.letterbox import without_padding
from languagerefer_ros.vision.masks import trimmed
from languagerefer_ros.vision.registration import Registration

INPUTS = ("depth", "camera_info", "depth_camera_info", "instances", "detections_2d", "color")
KEPT = 60  # instance images, and messages of labels
PARTNER_WAIT = 0.5  # seconds that an instance image waits for the rest of its frame

ScoresByInstance = dict[str, dict[str, float]]  # the labels' probabilities, by instance number


class Segmentation:
    def __init__(
        self, parameters: SegmentParameters, transforms: TransformBuffer | None = None
    ) -> None:
        """`transforms` tells which frames belong to one camera."""
        self._parameters, self._transforms = parameters, transforms or TransformBuffer()
        self._depths, self._colors = (
            ImageHistory(images.read_depth),
            ImageHistory(images.read_color),
        )
        self._cameras = Cameras(self._transforms)
        self._labels: deque[Any] = deque(maxlen=KEPT)
        self._waiting: deque[tuple[Any, float]] = deque(maxlen=KEPT)  # instance images
        self._numbering = Numbering()
        self._started = math.inf
        self._problems = ["No instance image has come yet, on `instances`."]

    @property
    def has_heard(self) -> bool:
        return self._started < math.inf

    @property
    def problem(self) -> str:
        """Why the last frame was refused, or what had to be left out of it."""
        return " ".join(self._problems)

    def add(self, name: str, message: Any, now: float) -> None:
        """`name` is one of INPUTS."""
        if name == "instances":
            if not self.has_heard:
                self._started, self._problems = now, []
            self._waiting.append((message, now))
        elif name == "depth":
            self._depths.add(message, now)
        elif name == "color":
            self._colors.add(message, now)
        elif name == "camera_info":
            self._cameras.color_info = message
        elif name == "depth_camera_info":
            self._cameras.depth_info = message
        else:
            self._labels.append(message)

    def take(self, now: float) -> tuple[plain.Plain, plain.Plain] | None:
        """The cloud and the detections of the newest instance image that is ready."""
        for index, (instances, arrived) in reversed(list(enumerate(self._waiting))):
            if now - arrived < PARTNER_WAIT and not self._is_complete(instances, now):
                continue
            for _ in range(index + 1):
                self._waiting.popleft()
            self._problems = []
            try:
                return self._segmented(instances)
            except InputError as error:
                self._problems = [str(error)]
                break
        return None

    def _is_complete(self, instances: Any, now: float) -> bool:
        stamp, tolerance = seconds(instances.header.stamp), self._parameters.stamp_tolerance
        # At first, it is not known whether labels and colour come at all.
        is_early = now < self._started + PARTNER_WAIT
        return (
            self._cameras.color_info is not None
            and self._depths.has(stamp, tolerance)
            and (self._colors.has(stamp, tolerance) or not (self._colors or is_early))
            and (self._labels_at(stamp) is not None or not (self._labels or is_early))
        )

    def _segmented(self, instances: Any) -> tuple[plain.Plain, plain.Plain]:
        stamp, max_depth = seconds(instances.header.stamp), self._parameters.max_depth
        header, image = self._image(self._depths, "depth", stamp)
        registration = self._cameras.registration(image, header, instances.header)
        masks = without_padding(images.read_instances(instances), registration.picture_shape)
        masks = registration.sampled(masks, "instance")
        refuse_depth_units(registration.xyz[..., 2], masks, max_depth)
        xyz = np.where(registration.xyz[..., 2:] <= max_depth, registration.xyz, 0)
        depth = xyz[..., 2]
        scores = self._scores(stamp, masks)
        if self._numbering.may_be_classes:
            masks, originals = split_classes(masks, xyz)
            scores |= {str(new): scores.get(str(old), {}) for new, old in originals.items()}
        seen = depth > 0
        points, numbers = xyz[seen], trimmed(masks, depth)[seen]
        color = self._color(instances.header, registration)
        frame = optical_frame(self._transforms, frame_name(header.frame_id))
        header = plain.Plain("std_msgs/Header", stamp=header.stamp, frame_id=frame)
        return (
            plain.cloud(points, None if color is None else color[seen], numbers, header),
            plain.detections(_boxes(points, numbers, scores), header),
        )

    def _image(self, history: ImageHistory, name: str, stamp: float) -> tuple[Any, Subsampled]:
        if not history:
            raise InputError(f"Nothing on `{name}` has come.")
        if not history.has(stamp, self._parameters.stamp_tolerance):
            raise InputError(
                f"Nothing on `{name}` has the instance image's stamp: the nearest is"
                f" {history.offset(stamp):.2f} s off. Masks must carry their picture's stamp,"
                f" and come within {DURATION:g} s."
            )
        return history.read(stamp)

    def _color(self, masks_header: Any, registration: Registration) -> Array | None:
        """Colour is optional, so a fault in it does not cost the frame."""
        if not self._colors:
            return None
        try:
            header, color = self._image(self._colors, "color", seconds(masks_header.stamp))
            self._cameras.refuse_other_camera(header, masks_header)
            return registration.sampled(color.pixels, "colour")
        except InputError as error:
            self._problems.append(f"Colour is left out. {error}")
            return None

    def _labels_at(self, stamp: float) -> Any | None:
        """Only the very stamp will do: another frame's labels would go by other numbers."""
        return next((m for m in reversed(self._labels) if seconds(m.header.stamp) == stamp), None)

    def _scores(self, stamp: float, masks: Array) -> ScoresByInstance:
        message = self._labels_at(stamp)
        if message is None:
            if self._labels and masks.any():
                self._problems.append(
                    "Labels are left out: nothing on `detections_2d` came with the instance image"
                    " and with exactly its stamp."
                )
            return {}
        scores, problems = ScoresByInstance(), []
        for place, found in enumerate(message.detections, 1):
            number = read_id(found.id) or str(place)
            scores[number], noticed = read_scores(found.results, self._parameters.class_names)
            problems += noticed
        self._problems += problems[:1]
        shown = {str(number) for number in np.unique(masks) if number > 0}
        # A label alone without a mask is no fault: other masks may cover its own.
        if (strays := scores.keys() - shown) and (unlabelled := shown - scores.keys()):
            self._problems.append(
                f"Labels are left out: `detections_2d` has the id {min(strays)}, and the instance"
                f" image has the number {min(unlabelled)}. Each id must be its mask's number."
            )
        self._numbering.observe(
            {number: max(names, key=names.__getitem__) for number, names in scores.items() if names}
        )
        return scores


def _boxes(
    points: Array, numbers: Array, scores: Mapping[str, Mapping[str, float]]
) -> list[SceneObject]:
    boxes = []
    for name, own in by_instance(points, np.where(numbers > 0, numbers, -1)).items():
        if len(own) >= LEAST_POINTS:
            box, labels = Box.around(own, 0.0), scores.get(name) or None
            boxes.append(SceneObject(name, tuple(box.center), tuple(box.size), label_scores=labels))
    return boxes
