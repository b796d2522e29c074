"""Our input topics in a rosbag2 recording, in the order in which they were recorded."""

import contextlib
import logging
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from languagerefer_ros.errors import InputError
from languagerefer_ros.replay.storage import Storage, Topic, opened

LOG = logging.getLogger(__name__)
INPUTS = {
    "segmented_cloud": "sensor_msgs/msg/PointCloud2",
    "detections": "vision_msgs/msg/Detection3DArray",
    "boxes": "vision_msgs/msg/BoundingBox3DArray",
    "instances": "sensor_msgs/msg/Image",
    "depth": "sensor_msgs/msg/Image",
    "camera_info": "sensor_msgs/msg/CameraInfo",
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
_TOLD_BY_TYPE = ("segmented_cloud", "detections", "boxes", "map", "camera_info", "detections_2d")
_CAMERA = ("depth", "camera_info", "detections_2d", "color")  # of no use without `instances`


class Record(NamedTuple):
    input: str  # a key of INPUTS
    time: float
    message: Any
    raw: bytes
    elapsed: float = 0.0  # seconds since the recording's start


def is_bag(path: Path) -> bool:
    files = path.iterdir() if path.is_dir() else [path]
    return any({".mcap", ".db3"} & set(file.suffixes) for file in files)


def topic_choices(entries: Iterable[str]) -> dict[str, str]:
    """From entries such as segmented_cloud=/points."""
    return dict(entry.partition("=")[::2] for entry in entries)


class Bag:
    def __init__(self, storage: Storage, topics: Mapping[str, str]) -> None:
        self._storage = storage
        self.inputs = _choose(storage.topics, topics)  # of each recorded topic that is one

    def records(self, only: str = "") -> Iterator[Record]:
        storage = self._storage
        wanted = [topic for topic, name in self.inputs.items() if only in ("", name)]
        for topic, nanoseconds, raw in storage.messages(wanted) if wanted else ():
            try:
                message = storage.types.deserialize_cdr(raw, topic[1])
            except Exception as error:  # rosbags also asserts, and lets struct's errors through
                LOG.warning("A message on %s is damaged, and left out (%r).", topic[0], error)
                continue
            elapsed = (nanoseconds - storage.start) * 1e-9
            yield Record(self.inputs[topic], nanoseconds * 1e-9, message, raw, elapsed)

    def commands(self) -> list[str]:
        return [record.message.data for record in self.records("command")]


@contextlib.contextmanager
def open_bag(path: Path, topics: Mapping[str, str]) -> Iterator[Bag]:
    """`topics` names the recorded topic of any input for which the choice is not plain."""
    with opened(path) as storage:
        yield Bag(storage, topics)


def read_bag(path: Path, topics: Mapping[str, str] | None = None) -> Iterator[Record]:
    with open_bag(path, topics or {}) as bag:
        yield from bag.records()


def _choose(recorded: Collection[Topic], topics: Mapping[str, str]) -> dict[Topic, str]:
    if unknown := topics.keys() - INPUTS.keys():
        raise InputError(f"there is no input {min(unknown)}. The inputs are {', '.join(INPUTS)}.")
    chosen: dict[Topic, str] = {}
    for name, kind in INPUTS.items():
        if name in ("segmented_cloud", "detections", "boxes") and "instances" in topics:
            continue
        offered = sorted(topic for topic, its_kind in recorded if its_kind == kind)
        if name in _CAMERA and "instances" not in chosen.values():
            continue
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
            if name == "instances" and "segmented_cloud" in chosen.values():
                found = []  # the cloud that was made of them is there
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
