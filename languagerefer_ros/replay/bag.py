"""Our input topics in a rosbag2 recording, in the order in which they were recorded."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from rosbags.highlevel import AnyReader, AnyReaderError
from rosbags.interfaces import Connection
from rosbags.rosbag2 import ReaderError
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from languagerefer_ros.errors import InputError

INPUTS = {
    "segmented_cloud": "sensor_msgs/msg/PointCloud2",
    "detections": "vision_msgs/msg/Detection3DArray",
    "boxes": "vision_msgs/msg/BoundingBox3DArray",
    "depth": "sensor_msgs/msg/Image",
    "camera_info": "sensor_msgs/msg/CameraInfo",
    "instances": "sensor_msgs/msg/Image",
    "detections_2d": "vision_msgs/msg/Detection2DArray",
    "color": "sensor_msgs/msg/Image",
    "command": "std_msgs/msg/String",
    "speaker_pose": "geometry_msgs/msg/PoseStamped",
    "map": "nav_msgs/msg/OccupancyGrid",
    "map_updates": "map_msgs/msg/OccupancyGridUpdate",
    "tf": "tf2_msgs/msg/TFMessage",
    "tf_static": "tf2_msgs/msg/TFMessage",
}
# A lone topic of one of these types is ours whatever its name. A lone String or pose may not be.
_TOLD_BY_TYPE = ("segmented_cloud", "detections", "boxes", "map")
_DEFINITIONS = Path(__file__).parents[1] / "interfaces"


class Record(NamedTuple):
    input: str  # a key of INPUTS
    time: float
    message: Any
    raw: bytes


def is_bag(path: Path) -> bool:
    return path.suffix.lower() in (".mcap", ".db3") or (path / "metadata.yaml").is_file()


def typestore() -> Typestore:
    """For recordings without embedded definitions, such as Humble's."""
    store = get_typestore(Stores.ROS2_JAZZY)
    for path in sorted(_DEFINITIONS.glob("*/msg/*.msg")):
        name = f"{path.parts[-3]}/msg/{path.stem}"
        if name not in store.types:
            store.register(get_types_from_msg(path.read_text(), name))
    return store


def read_bag(path: Path, topics: dict[str, str] | None = None) -> Iterator[Record]:
    """`topics` names the recorded topic of any input for which the choice is not plain."""
    if not path.exists():
        raise InputError(f"there is no bag at {path}")
    try:
        with AnyReader([path], default_typestore=typestore()) as reader:
            chosen = _choose(list(reader.connections), topics or {})
            connections = [c for c in reader.connections if (c.topic, c.msgtype) in chosen]
            for connection, nanoseconds, raw in reader.messages(connections):
                message = reader.deserialize(raw, connection.msgtype)
                yield Record(
                    chosen[connection.topic, connection.msgtype],
                    nanoseconds * 1e-9,
                    message,
                    bytes(raw),
                )
    except (AnyReaderError, ReaderError, OSError) as error:
        raise InputError(f"cannot read the bag {path}: {error}") from error


def _choose(connections: list[Connection], topics: dict[str, str]) -> dict[tuple[str, str], str]:
    if unknown := topics.keys() - INPUTS.keys():
        raise InputError(f"there is no input {min(unknown)}. The inputs are {', '.join(INPUTS)}.")
    chosen: dict[tuple[str, str], str] = {}
    for name, kind in INPUTS.items():
        offered = sorted({c.topic for c in connections if c.msgtype == kind and c.msgcount})
        if name in topics:
            found = [topic for topic in offered if topic.strip("/") == topics[name].strip("/")]
            if not found:
                raise InputError(
                    f"the bag has no {kind} on {topics[name]}."
                    f" It has: {', '.join(offered) or 'none'}."
                )
        else:
            found = [topic for topic in offered if topic.strip("/") == name]
            found = found or [topic for topic in offered if topic.endswith(f"/{name}")]
            found = found or (offered if name in _TOLD_BY_TYPE else [])
        if len(found) > 1:
            raise InputError(
                f"{name} may be any of {', '.join(found)}. Choose with --topic {name}={found[0]}."
            )
        chosen |= {(topic, kind): name for topic in found}
    if not {"segmented_cloud", "detections", "boxes", "instances"} & set(chosen.values()):
        raise InputError(
            "the bag shows no objects: it has no PointCloud2,"
            " Detection3DArray, BoundingBox3DArray or `instances` image"
        )
    return chosen
