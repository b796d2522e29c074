"""Which of a bag's topics is which of our inputs."""

from __future__ import annotations

import logging
import re
from collections.abc import Callable, Collection, Mapping
from functools import cache
from typing import Any

from languagerefer_ros.errors import InputError
from languagerefer_ros.messages import images
from languagerefer_ros.messages.basics import frame_name
from languagerefer_ros.messages.clouds import is_plain
from languagerefer_ros.messages.compressed import base_topic, camera_namespace
from languagerefer_ros.replay.storage import Topic

LOG = logging.getLogger(__name__)
_IMAGES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")
INPUTS = {
    "segmented_cloud": ("sensor_msgs/msg/PointCloud2",),
    "detections": ("vision_msgs/msg/Detection3DArray",),
    "boxes": ("vision_msgs/msg/BoundingBox3DArray",),
    "instances": _IMAGES,
    "depth": _IMAGES,
    "camera_info": ("sensor_msgs/msg/CameraInfo",),
    "depth_camera_info": ("sensor_msgs/msg/CameraInfo",),
    "detections_2d": ("vision_msgs/msg/Detection2DArray",),
    "color": _IMAGES,
    "command": ("std_msgs/msg/String",),
    "speaker_pose": ("geometry_msgs/msg/PoseStamped",),
    "map": ("nav_msgs/msg/OccupancyGrid",),
    "map_updates": ("map_msgs/msg/OccupancyGridUpdate",),
    "tf": ("tf2_msgs/msg/TFMessage",),
    "tf_static": ("tf2_msgs/msg/TFMessage",),
}
OBJECT_INPUTS = frozenset({"segmented_cloud", "detections", "boxes", "instances", "color"})
_CAMERA = ("depth", "color", "camera_info")
# Drivers' words for depth in the colour camera's frame, and for images that are no photograph.
_ALIGNED = re.compile(r"aligned_depth_to_(color|rgb)|depth_registered|depth_to_rgb")
_DERIVED = re.compile(
    r"instance|segment|mask|label|semantic|confidence|disparity|debug|dbg|overlay"
)

Preference = Callable[[Topic], Any]


def choose_topics(
    recorded: Collection[Topic], first_message: Callable[[Topic], Any], given: Mapping[str, str]
) -> dict[Topic, str]:
    """The input of each topic that is one. `given` holds the user's own choices, by input."""
    if unknown := given.keys() - INPUTS.keys():
        raise InputError(f"there is no input {min(unknown)}. The inputs are {', '.join(INPUTS)}.")
    choice = _Choice(recorded, first_message, given)
    choice.choose_perception()
    choice.choose_map()
    for name in ("command", "speaker_pose", "tf", "tf_static"):
        choice.choose(name, choice.named(name))  # a String or a pose may be anybody's
    if not choice.chosen.keys() & {*OBJECT_INPUTS, "tf", "tf_static"}:
        raise InputError(
            "the bag shows no objects and no robot: it has no colour and depth images,"
            " PointCloud2, Detection3DArray, BoundingBox3DArray or TF"
        )
    return {choice.chosen[name]: name for name in INPUTS if name in choice.chosen}


def _base_name(topic: Topic) -> str:
    return base_topic(topic[0]).strip("/")


def _is_raw(topic: Topic) -> bool:
    return topic[1] == _IMAGES[0]


class _Choice:
    def __init__(
        self,
        recorded: Collection[Topic],
        first_message: Callable[[Topic], Any],
        given: Mapping[str, str],
    ) -> None:
        self._recorded, self._first, self._given = sorted(recorded), cache(first_message), given
        self.chosen: dict[str, Topic] = {}

    def offered(self, name: str) -> list[Topic]:
        return [topic for topic in self._recorded if topic[1] in INPUTS[name]]

    def named(self, name: str) -> list[Topic]:
        """The topics that have the input's own name, or else have it within a namespace."""
        exact = [topic for topic in self.offered(name) if _base_name(topic) == name]
        return exact or [t for t in self.offered(name) if _base_name(t).endswith(f"/{name}")]

    def choose(self, name: str, candidates: list[Topic], *preferences: Preference) -> None:
        """The user's choice, or the candidate that is left by the preferences, in their order."""
        if name in self._given:
            wanted = self._given[name].strip("/")
            offered = self.offered(name)
            candidates = [topic for topic in offered if topic[0].strip("/") == wanted]
            candidates = candidates or [topic for topic in offered if _base_name(topic) == wanted]
            if not candidates:
                raise InputError(
                    f"the bag has no {INPUTS[name][0]} on {self._given[name]}."
                    f" It has: {', '.join(topic for topic, _ in offered) or 'none'}."
                )
        for preference in preferences:
            if len(candidates) > 1:
                candidates = list(filter(preference, candidates)) or candidates
        if len(candidates) > 1:
            names = [topic for topic, _ in candidates]
            raise InputError(
                f"{name} may be any of {', '.join(names)}. Choose with --topic {name}={names[0]}."
            )
        if candidates:
            self.chosen[name] = candidates[0]

    def choose_perception(self) -> None:
        """A segmented cloud comes first, then masks, then boxes, then the camera alone."""
        if self._given.keys() & {"instances", "color", "depth"}:
            self._choose_camera()
            return
        clouds = self._by_name_or_type("segmented_cloud")
        segmented = [topic for topic in clouds if not self._is_plain_cloud(topic)]
        has_cloud = segmented or "segmented_cloud" in self._given
        for name in ("detections", "boxes"):
            self.choose(name, self._by_name_or_type(name))
        if not has_cloud and (self.named("instances") or not self.chosen):
            self._choose_camera()
        if "depth" not in self.chosen:
            self.choose("segmented_cloud", segmented or clouds)

    def choose_map(self) -> None:
        self.choose("map", self._by_name_or_type("map"), lambda topic: "global" in topic[0])
        updates = self.offered("map_updates")
        if "map" in self.chosen:
            own = f"{_base_name(self.chosen['map'])}_updates"
            self.choose("map_updates", [topic for topic in updates if _base_name(topic) == own])
        else:  # so that replay says that the map itself is missing
            self.choose("map_updates", [topic for topic in updates if "local" not in topic[0]][:1])

    def _choose_camera(self) -> None:
        self.choose("instances", self.named("instances"), _is_raw)
        has_masks = "instances" in self.chosen
        found = {
            "depth": self.named("depth") or self._images(depth=True),
            "color": self.named("color") or self._images(depth=False),
            "camera_info": self.offered("camera_info"),
        }
        missing = [name for name in _CAMERA if not found[name] and name not in self._given]
        if missing and not has_masks:
            if len(missing) < len(_CAMERA):
                LOG.warning("The bag's camera is not used: it has no %s.", " and no ".join(missing))
            return
        # The colour camera is the one whose frame the masks, or else a depth image, are in.
        views = [self.chosen["instances"]] if has_masks else found["depth"]
        self.choose(
            "color",
            found["color"],
            lambda topic: not images.holds_grey(self._first(topic)),
            self._in_frame_of(views),
            lambda topic: re.search("color|rgb", topic[0]),
            lambda topic: "rect" in topic[0],
            _is_raw,
        )
        view = self.chosen.get("instances") or self.chosen["color"]
        self.choose(
            "depth",
            found["depth"],
            self._in_frame_of([view]),
            lambda topic: _ALIGNED.search(topic[0]),
            lambda topic: "depth" in _base_name(topic),
            lambda topic: "rect" in topic[0],
            _is_raw,
            lambda topic: topic[0].endswith("compressedDepth"),
        )
        self._choose_infos(view)
        if has_masks:
            self.choose("detections_2d", self._by_name_or_type("detections_2d"))

    def _choose_infos(self, view: Topic) -> None:
        """The colour camera's, and for depth that is not aligned, the depth camera's."""
        infos = self.offered("camera_info")
        self.choose(
            "camera_info",
            infos,
            self._in_frame_of([view]),
            self._beside("color"),
            self._beside("depth"),
            lambda topic: _base_name(topic) == "camera_info",
        )
        depth = self.chosen.get("depth")
        if depth and self._frame(depth) != self._frame(view):
            others = (topic for topic in infos if topic != self.chosen.get("camera_info"))
            of_depth = list(filter(self._in_frame_of([depth]), others))
            self.choose("depth_camera_info", of_depth, self._beside("depth"))

    def _beside(self, name: str) -> Preference:
        image = self.chosen.get(name)
        return lambda topic: image and camera_namespace(topic[0]) == camera_namespace(image[0])

    def _by_name_or_type(self, name: str) -> list[Topic]:
        return self.named(name) or self.offered(name)

    def _images(self, *, depth: bool) -> list[Topic]:
        """The camera's own depth images, or its pictures."""
        return [
            topic
            for topic in self.offered("color")
            if topic != self.chosen.get("instances") and not _DERIVED.search(topic[0])
            if (message := self._first(topic)) is not None
            if self._is_depth(topic, message) == depth
        ]

    @staticmethod
    def _is_depth(topic: Topic, message: Any) -> bool:
        is_bare_png = images.encoding_of(message) == "png"  # its format says nothing more
        return images.holds_depth(message) or (is_bare_png and "depth" in topic[0])

    def _is_plain_cloud(self, topic: Topic) -> bool:
        message = self._first(topic)
        return message is not None and is_plain(message)

    def _in_frame_of(self, others: list[Topic]) -> Preference:
        return lambda topic: self._frame(topic) in map(self._frame, others)

    def _frame(self, topic: Topic) -> str:
        message = self._first(topic)
        return "" if message is None else frame_name(message.header.frame_id)
