"""What a camera, a 2D segmenter and a map server would publish."""

import array
from collections.abc import Mapping
from typing import Any

import numpy as np
from geometry_msgs.msg import Quaternion, Transform, TransformStamped
from nav_msgs.msg import MapMetaData, OccupancyGrid
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage
from vision_msgs.msg import Detection2D, Detection2DArray

from languagerefer_ros.messages import plain
from languagerefer_ros.messages.interfaces import pose, vector
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.occupancy import OccupancyMap


def image_message(pixels: Array, encoding: str, header: Header) -> Any:
    return Image(
        header=header,
        height=pixels.shape[0],
        width=pixels.shape[1],
        encoding=encoding,
        step=pixels[0].nbytes,
        data=array.array("B", pixels.tobytes()),
    )


def info_message(intrinsics: Array, shape: tuple[int, int], header: Header) -> Any:
    fx, fy, cx, cy = intrinsics
    matrix = np.array([fx, 0, cx, 0, fy, cy, 0, 0, 1], float)
    return CameraInfo(header=header, height=shape[0], width=shape[1], k=matrix)


def labels_message(labels: Mapping[int, str], header: Header) -> Any:
    found = [
        Detection2D(id=str(number), results=plain.to_ros(plain.hypotheses({label: 1.0})))
        for number, label in labels.items()
    ]
    return Detection2DArray(header=header, detections=found)


def mount_message(child: str, motion: Array, header: Header) -> Any:
    x, y, z, w = Rotation.from_matrix(motion[:3, :3]).as_quat().tolist()
    transform = Transform(
        translation=vector(*motion[:3, 3]), rotation=Quaternion(x=x, y=y, z=z, w=w)
    )
    return TFMessage(
        transforms=[TransformStamped(header=header, child_frame_id=child, transform=transform)]
    )


def map_message(grid: OccupancyMap, header: Header) -> Any:
    (height, width), (x, y, yaw) = grid.cells.shape, grid.origin
    info = MapMetaData(
        resolution=grid.resolution, width=width, height=height, origin=pose(x, y, 0, yaw)
    )
    return OccupancyGrid(header=header, info=info, data=array.array("b", grid.cells.tobytes()))
