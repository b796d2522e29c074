"""Which TF frame a camera's image is really in, and how its depth lies over its picture."""

import contextlib
import math
from typing import Any

import numpy as np

from languagerefer_ros.errors import InputError
from languagerefer_ros.messages.basics import frame_name
from languagerefer_ros.messages.images import read_intrinsics
from languagerefer_ros.messages.transforms import TransformBuffer, TransformError
from languagerefer_ros.pipeline.camera.image_history import Subsampled
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.rigid import difference
from languagerefer_ros.vision.masks import back_projected
from languagerefer_ros.vision.registration import Registration

# An optical frame (z ahead, y down) in its camera's body frame (x ahead, z up): REP 103.
OPTICAL_IN_BODY = np.array([[0, 0, 1, 0], [-1, 0, 0, 0], [0, -1, 0, 0], [0, 0, 0, 1.0]])
WITHIN_HOUSING = 0.1  # metres between a camera's body frame and its lenses
LONGEST_BASELINE = 0.15  # metres between a depth lens and a colour lens that show one view
SAME_LENS = 0.002  # metres
SAME_DIRECTION = math.radians(2)


def optical_frame(transforms: TransformBuffer, frame: str) -> str:
    """The frame itself, unless TF shows it to be a body frame with an optical frame below it.

    Simulators often stamp their images with the body frame.
    """
    if "optical" in frame:
        return frame
    lenses = []
    for child in transforms.descendants(frame):
        with contextlib.suppress(TransformError):
            distance, angle = difference(transforms.lookup(frame, child), OPTICAL_IN_BODY)
            if distance <= WITHIN_HOUSING and angle <= SAME_DIRECTION:
                lenses.append((distance, child))
    return min(lenses)[1] if lenses else frame


class Cameras:
    """The colour camera, whose picture is segmented, and the depth camera. They may be one."""

    def __init__(self, transforms: TransformBuffer) -> None:
        self._transforms = transforms
        self.color_info: Any = None  # the latest CameraInfo
        self.depth_info: Any = None  # likewise; needed only for depth that is not aligned

    def registration(self, depth: Subsampled, depth_header: Any, masks_header: Any) -> Registration:
        if self.color_info is None:
            raise InputError("Nothing on `camera_info` has come.")
        color_frame, depth_frame = self._frame(masks_header), self._frame(depth_header)
        if color_frame == depth_frame or not color_frame:
            self._refuse_other_info(depth_frame)
            return Registration.aligned(_points(depth, self.color_info), depth.shape, depth.stride)
        shape = (self.color_info.height, self.color_info.width)
        motion = self._between(color_frame, depth_frame)
        if motion is not None and self._has_both_infos(color_frame, depth_frame) and all(shape):
            intrinsics = read_intrinsics(self.color_info, shape)
            return Registration.projected(
                _points(depth, self.depth_info), shape, intrinsics, motion
            )
        # The sizes must agree too: a simulator may put two different lenses in one place.
        if _is_one_lens(motion) and depth.shape == shape:
            return Registration.aligned(_points(depth, self.color_info), shape, depth.stride)
        raise InputError(
            f"Depth (frame {depth_frame}) is not aligned to the masks (frame {color_frame})."
            " Use depth that is aligned to the colour camera (RealSense: align_depth.enable:=true),"
            " or give both cameras' camera_info, and tf_static between them."
        )

    def refuse_other_camera(self, color_header: Any, masks_header: Any) -> None:
        frames = self._frame(color_header), self._frame(masks_header)
        if all(frames) and frames[0] != frames[1] and not _is_one_lens(self._between(*frames)):
            raise InputError(f"Its frame is {frames[0]}, and the masks' is {frames[1]}.")

    def _refuse_other_info(self, frame: str) -> None:
        described = self._frame(self.color_info.header)
        motion = None if described == frame else self._between(frame, described)
        if motion is not None and not _is_one_lens(motion):
            raise InputError(
                f"camera_info is for the frame {described}, and the images are in {frame}."
                " Use the colour camera's camera_info."
            )

    def _frame(self, header: Any) -> str:
        """An image without a frame_id is taken to be the colour camera's."""
        return frame_name(header.frame_id) or frame_name(self.color_info.header.frame_id)

    def _has_both_infos(self, color_frame: str, depth_frame: str) -> bool:
        return (
            self.depth_info is not None
            and self._frame(self.depth_info.header) == depth_frame
            and self._frame(self.color_info.header) == color_frame
        )

    def _between(self, target: str, source: str) -> Array | None:
        """The motion between two lenses of one camera; None if TF does not show them to be that."""
        target, source = (optical_frame(self._transforms, frame) for frame in (target, source))
        try:
            motion = self._transforms.lookup(target, source)
        except TransformError:
            return None
        return motion if np.linalg.norm(motion[:3, 3]) <= LONGEST_BASELINE else None


def _is_one_lens(motion: Array | None) -> bool:
    if motion is None:
        return False
    distance, angle = difference(motion, np.eye(4))
    return distance <= SAME_LENS and angle <= SAME_DIRECTION


def _points(depth: Subsampled, info: Any) -> Array:
    return back_projected(depth.pixels, read_intrinsics(info, depth.shape) / depth.stride)
