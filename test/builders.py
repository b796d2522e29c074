"""Small scenes and maps that tests share."""

import array
import io
import math
from dataclasses import replace

import numpy as np
from PIL import Image as Picture

from languagerefer_ros import SceneObject
from languagerefer_ros.scene.geometry import turned
from languagerefer_ros.scene.occupancy import OccupancyMap

SIZES = {
    "chair": (0.5, 0.5, 0.85),
    "table": (1.2, 0.8, 0.75),
    "trash can": (0.3, 0.3, 0.4),
    "bed": (2.0, 1.5, 0.7),
    "refrigerator": (0.7, 0.7, 1.7),
    "lamp": (0.3, 0.3, 0.5),
    "piano": (1.5, 0.6, 1.2),
    "couch": (0.9, 2.0, 0.85),
}


def thing(label, x, y, id=None, bottom=0.0, size=None, **more):
    size = size or SIZES[label]
    return SceneObject(id or label, (x, y, bottom + size[2] / 2), size, label=label, **more)


def wall(x0, y0, x1, y1):
    size = (abs(x1 - x0) + 0.1, abs(y1 - y0) + 0.1, 2.4)
    return thing("wall", (x0 + x1) / 2, (y0 + y1) / 2, f"wall {x0} {y0} {x1} {y1}", size=size)


def by_id(scene, name):
    return next(item for item in scene.objects if item.id == name)


def without(scene, *names):
    return replace(scene, objects=[item for item in scene.objects if item.id not in names])


def grid(*blocks, size=10.0, yaw=0.0, resolution=0.05):
    """A free square about the origin, turned by `yaw`, painted with (x0, y0, x1, y1, value)."""
    count = round(size / resolution)
    x, y = turned(np.array([-size / 2, -size / 2]), yaw)
    made = OccupancyMap(np.zeros((count, count), np.int8), resolution, (x, y, yaw))
    places = made.places(np.moveaxis(np.indices((count, count)), 0, -1))
    for x0, y0, x1, y1, value in blocks:
        made.cells[((places >= (x0, y0)) & (places <= (x1, y1))).all(axis=-1)] = value
    return made


def header(seconds=1.0, frame="map"):
    from builtin_interfaces.msg import Time
    from std_msgs.msg import Header

    stamp = Time(sec=int(seconds), nanosec=round(seconds % 1 * 1e9))
    return Header(stamp=stamp, frame_id=frame)


def map_message(made, frame="map"):
    from languagerefer_ros.messages import camera

    return camera.map_message(made, header(0, frame))


def tf_message(parent, child, motion, seconds=1.0):
    from languagerefer_ros.messages.camera import mount_message

    return mount_message(child, motion, header(seconds, parent))


def compressed_message(pixels, format, stamp=None, prefix=b""):
    """As image_transport writes it. `prefix` is compressedDepth's header."""
    from sensor_msgs.msg import CompressedImage

    file = io.BytesIO()
    Picture.fromarray(pixels).save(file, "JPEG" if "jpeg" in format else "PNG")
    data = array.array("B", prefix + file.getvalue())
    return CompressedImage(header=stamp or header(), format=format, data=data)


def repacked(
    points, instances, *, step=20, xyz="<f4", instance="<u4", rgb=7, rows=1, row_padding=0
):
    """N x 6 points as a PointCloud2 in another driver's layout. `rgb` is that field's datatype."""
    from sensor_msgs.msg import PointCloud2, PointField

    codes = {"i1": 1, "u1": 2, "i2": 3, "u2": 4, "i4": 5, "u4": 6, "f4": 7, "f8": 8}
    order, width = xyz[0], int(xyz[2])
    kinds = {"x": xyz, "y": xyz, "z": xyz, "rgb": f"{order}u4", "instance": order + instance[1:]}
    offsets = [0, width, 2 * width, 3 * width, 3 * width + 4]
    layout = {"names": list(kinds), "formats": list(kinds.values()), "offsets": offsets}
    packed = np.zeros(len(points), layout | {"itemsize": step})
    packed["x"], packed["y"], packed["z"], packed["instance"] = *points[:, :3].T, instances
    packed["rgb"] = points[:, 3:].astype(np.uint32) @ [1 << 16, 1 << 8, 1] + (255 << 24)
    data = np.pad(
        np.frombuffer(packed.data, np.uint8).reshape(rows, -1), ((0, 0), (0, row_padding))
    )
    return PointCloud2(
        header=header(0),
        height=rows,
        width=len(points) // rows,
        fields=[
            PointField(
                name=name,
                offset=offset,
                datatype=rgb if name == "rgb" else codes[kind[1:]],
                count=1,
            )
            for (name, kind), offset in zip(kinds.items(), offsets, strict=True)
        ],
        is_bigendian=order == ">",
        point_step=step,
        row_step=data.shape[1],
        data=array.array("B", data.tobytes()),
    )


LAYOUTS = {
    "plain": {},
    "22 bytes": {"step": 22},
    "32 bytes, rgb as uint32": {"step": 32, "rgb": 6},
    "48 bytes, float64": {"step": 48, "xyz": "<f8"},
    "big-endian": {"xyz": ">f4"},
    "organised, padded rows": {"rows": 4, "row_padding": 12},
    "signed instances": {"instance": "<i2"},
    "float instances": {"instance": "<f4"},
}


def faces(goal, item):
    bearing = math.atan2(item.center[1] - goal.y, item.center[0] - goal.x)
    return math.cos(goal.yaw - bearing) > 0.99
