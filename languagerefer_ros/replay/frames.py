"""Posed frames, as the messages that their camera would have published."""

from collections.abc import Iterable, Iterator
from typing import Any

from scipy.spatial.transform import Rotation

from languagerefer_ros.files.posed_frames import PosedFrame
from languagerefer_ros.messages.plain import Plain, vector
from languagerefer_ros.messages.segments import plain_image
from languagerefer_ros.replay.bag import Record
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.rigid import difference

CAMERA_FRAME = "camera_optical"
# Frames have no times, so they are given those of a camera that moves at these speeds.
SPEED, TURN_RATE = 0.3, 0.3  # metres and radians a second
SHORTEST_PERIOD, LONGEST_PERIOD = 1 / 30, 1.0  # seconds


def frame_records(frames: Iterable[PosedFrame], map_frame: str) -> Iterator[Record]:
    time, last_pose = 1.0, None
    for frame in frames:
        if last_pose is not None:
            metres, radians = difference(last_pose, frame.pose)
            time += min(max(metres / SPEED, radians / TURN_RATE, SHORTEST_PERIOD), LONGEST_PERIOD)
        last_pose, header, depth = frame.pose, _header(time, CAMERA_FRAME), frame.depth()
        messages = {
            "tf": _transform(frame.pose, _header(time, map_frame)),
            "camera_info": _camera_info(frame.intrinsics, depth.shape, header),
            "depth": plain_image(depth, "16UC1", header),
            "color": plain_image(frame.color(), "rgb8", header),
        }
        for name, message in messages.items():
            yield Record(name, time, message, b"")


def _header(time: float, frame: str) -> Plain:
    stamp = Plain("builtin_interfaces/Time", sec=int(time), nanosec=int(time % 1 * 1e9))
    return Plain("std_msgs/Header", stamp=stamp, frame_id=frame)


def _transform(pose: Array, header: Any) -> Plain:
    x, y, z, w = Rotation.from_matrix(pose[:3, :3]).as_quat().tolist()
    transform = Plain(
        "geometry_msgs/Transform",
        translation=vector(*pose[:3, 3]),
        rotation=Plain("geometry_msgs/Quaternion", x=x, y=y, z=z, w=w),
    )
    stamped = Plain(
        "geometry_msgs/TransformStamped",
        header=header,
        child_frame_id=CAMERA_FRAME,
        transform=transform,
    )
    return Plain("tf2_msgs/TFMessage", transforms=[stamped])


def _camera_info(intrinsics: Array, shape: tuple[int, ...], header: Any) -> Plain:
    fx, fy, cx, cy = intrinsics.tolist()
    return Plain(
        "sensor_msgs/CameraInfo",
        header=header,
        height=shape[0],
        width=shape[1],
        k=(fx, 0.0, cx, 0.0, fy, cy, 0.0, 0.0, 1.0),
        p=(fx, 0.0, cx, 0.0, 0.0, fy, cy, 0.0, 0.0, 0.0, 1.0, 0.0),
    )
