"""A camera's stream in; the few pictures worth looking at out, with their poses."""

from __future__ import annotations

import math
from collections import deque
from dataclasses import dataclass
from typing import Any

import numpy as np

from languagerefer_ros.errors import InputError
from languagerefer_ros.messages import images
from languagerefer_ros.messages.basics import frame_name, seconds
from languagerefer_ros.messages.transforms import TransformBuffer
from languagerefer_ros.parameters import DetectorParameters
from languagerefer_ros.pipeline.camera.camera_frames import Cameras, optical_frame
from languagerefer_ros.pipeline.camera.image_history import Subsampled
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.vision.album import DepthView
from languagerefer_ros.vision.view_choice import ViewChooser

INPUTS = ("color", "depth", "camera_info", "depth_camera_info")
KEPT = 15  # images of each kind: half a second of a 30 Hz camera
PARTNER_WAIT = 0.5  # seconds that a picture waits for its depth and its pose
KEPT_DEPTH_PIXELS = 20_000
FARTHEST = 6.0  # metres; depth beyond is too coarse to place anything


@dataclass(frozen=True, eq=False)
class Shot:
    header: Any
    picture: Array
    geometry: DepthView | None  # None without depth, camera_info or TF


class Shots:
    def __init__(self, parameters: DetectorParameters, transforms: TransformBuffer) -> None:
        self._parameters, self._transforms = parameters, transforms
        self._chooser = ViewChooser()
        self._colors: deque[tuple[Any, float]] = deque(maxlen=KEPT)
        self._depths: deque[Any] = deque(maxlen=KEPT)
        self._cameras = Cameras(transforms)
        self.has_heard = False
        self.problem = "No picture has come yet, on `color`."

    def add(self, name: str, message: Any, now: float) -> None:
        if name == "color":
            self._colors.append((message, now))
            if not self.has_heard:
                self.has_heard, self.problem = True, ""
        elif name == "depth":
            self._depths.append(message)
        elif name == "camera_info":
            self._cameras.color_info = message
        else:
            self._cameras.depth_info = message

    def take(self, now: float) -> Shot | None:
        """The newest picture that is ready, unless it is blurred or shows nothing new."""
        color = self._newest_ready(now)
        if color is None:
            return None
        try:
            pose, self.problem = self._pose(color), ""
        except InputError as error:
            pose, self.problem = None, str(error)
        if not self._chooser.is_due(pose, now):  # before the picture is decoded
            return None
        try:
            picture = np.ascontiguousarray(images.read_color(color))
        except InputError as error:
            self.problem = str(error)
            return None
        if not self._chooser.wants(picture, pose, now):
            return None
        return Shot(color.header, picture, self._geometry(color, pose))

    def _newest_ready(self, now: float) -> Any | None:
        """Older pictures are dropped with it."""
        for index, (color, arrived) in reversed(list(enumerate(self._colors))):
            must_go = now - arrived >= PARTNER_WAIT or len(self._colors) - index == KEPT
            if must_go or self._is_complete(color):
                for _ in range(index + 1):
                    self._colors.popleft()
                return color
        return None

    def _is_complete(self, color: Any) -> bool:
        try:
            self._pose(color)
        except InputError:
            return False
        return self._cameras.color_info is not None and self._depth_of(color) is not None

    def _pose(self, color: Any) -> Array:
        frame = optical_frame(self._transforms, frame_name(color.header.frame_id))
        stamp = seconds(color.header.stamp)
        return self._transforms.lookup(self._parameters.map_frame, frame, stamp)

    def _depth_of(self, color: Any) -> Any | None:
        def apart(depth: Any) -> float:
            return abs(seconds(depth.header.stamp) - seconds(color.header.stamp))

        nearest = min(reversed(self._depths), key=apart, default=None)
        return nearest if nearest and apart(nearest) <= self._parameters.stamp_tolerance else None

    def _geometry(self, color: Any, pose: Array | None) -> DepthView | None:
        """Faults of the depth are left for segment_node to report."""
        message = self._depth_of(color)
        if pose is None or message is None:
            return None
        try:
            whole = images.read_depth(message)
            depth = Subsampled(np.where(whole <= FARTHEST, whole, 0), 1, whole.shape)
            registered = self._cameras.registration(depth, message.header, color.header)
            shape = registered.picture_shape
            intrinsics = images.read_intrinsics(self._cameras.color_info, shape)
        except InputError:
            return None
        # Each cell of a coarse grid over the picture takes the depth of one of its points.
        stride = math.ceil(math.sqrt(math.prod(shape) / KEPT_DEPTH_PIXELS))
        cells = np.zeros([math.ceil(side / stride) for side in shape], np.float32)
        seen = registered.xyz[..., 2] > 0
        rows, columns = (np.broadcast_to(pixels, seen.shape)[seen] for pixels in registered.pixels)
        cells[rows // stride, columns // stride] = registered.xyz[..., 2][seen]
        return DepthView(cells, intrinsics / stride, pose)
