"""Whether a camera's images would do: its topics, their alignment, units and frames."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from languagerefer_ros.doctor.findings import Finding, fault, fine
from languagerefer_ros.errors import InputError
from languagerefer_ros.messages import images
from languagerefer_ros.messages.basics import seconds, stamp_and_frame
from languagerefer_ros.messages.clouds import read_cloud
from languagerefer_ros.messages.segments import instances_message
from languagerefer_ros.messages.transforms import TransformBuffer
from languagerefer_ros.parameters import LabelerParameters, SegmentParameters
from languagerefer_ros.pipeline.camera.segmentation import PARTNER_WAIT, Segmentation
from languagerefer_ros.pipeline.camera.shots import INPUTS as CAMERA_INPUTS
from languagerefer_ros.pipeline.plausibility import refuse_implausible
from languagerefer_ros.replay.storage import Topic
from languagerefer_ros.replay.topics import choose_topics

INPUTS = ("color", "depth", "camera_info")
START_THE_DRIVER = "Start its driver; a RealSense's with align_depth.enable:=true."
_TF = ("/tf", "tf2_msgs/msg/TFMessage")


def check_camera(
    heard: Mapping[Topic, Sequence[Any]],
    followed: Collection[str],
    transforms: TransformBuffer,
    parameters: LabelerParameters,
) -> Iterator[Finding]:
    """`heard` has the latest messages of the robot's image and camera_info topics.

    `followed` are the topics that segment_node subscribes to, if it is running.
    """
    own = {topic: messages for topic, messages in heard.items() if _is_in(topic, followed)}
    try:
        chosen = _chosen(own) or _chosen(heard)
    except InputError as error:
        yield fault("camera", str(error).partition(" Choose")[0], "Name one as a launch argument.")
        return
    if not chosen:
        offered = ", ".join(sorted(name for name, _ in heard)) or "none"
        state = f"No colour, depth and camera_info come together. Topics heard: {offered}."
        yield fault("camera", state, START_THE_DRIVER)
        return
    arguments = " ".join(f"{name}:={chosen[name][0]}" for name in INPUTS)
    if followed and not all(_is_in(chosen[name], followed) for name in INPUTS):
        yield fault("camera", "The nodes listen to other topics.", f"Launch with {arguments}")
    else:
        yield fine("camera", arguments)
    try:
        messages = {name: heard[chosen[name]] for name in chosen}
        yield fine("depth", _measured(messages, transforms, parameters))
    except InputError as error:
        yield fault("depth", str(error), "")


def _is_in(topic: Topic, followed: Collection[str]) -> bool:
    return topic[0] in followed


def _chosen(heard: Mapping[Topic, Sequence[Any]]) -> dict[str, Topic]:
    """As replay chooses among a bag's topics. Empty unless all three are there."""
    found = choose_topics([*heard, _TF], lambda topic: heard[topic][-1], {})
    chosen = {name: topic for topic, name in found.items() if name in CAMERA_INPUTS}
    return chosen if chosen.keys() >= set(INPUTS) else {}


def _measured(
    messages: Mapping[str, Sequence[Any]],
    transforms: TransformBuffer,
    parameters: LabelerParameters,
) -> str:
    """One frame through segment_node's and labeler_node's own checks, with a mask of all of it."""
    color = messages["color"][len(messages["color"]) // 2]  # TF has come for that one
    gap = min(abs(seconds(m.header.stamp) - seconds(color.header.stamp)) for m in messages["depth"])
    if gap > parameters.stamp_tolerance:
        raise InputError(
            f"Colour and depth are stamped {gap:.2f} s apart."
            " Synchronise them (RealSense: enable_sync:=true), or raise stamp_tolerance."
        )
    stage = Segmentation(SegmentParameters(stamp_tolerance=parameters.stamp_tolerance), transforms)
    for name, latest in messages.items():
        for message in latest:
            stage.add(name, message, 0.0)
    everything = np.ones(images.read_color(color).shape[:2])
    stage.add("instances", instances_message(everything, color.header), 0.0)
    made = stage.take(PARTNER_WAIT)
    if made is None or stage.problem:
        raise InputError(stage.problem)
    cloud, (stamp, frame) = read_cloud(made[0], "instance"), stamp_and_frame(made[0], "depth image")
    if not len(cloud.points):
        raise InputError("It is empty. Uncover the camera, and point it into the room.")
    pose = transforms.lookup(parameters.map_frame, frame, stamp)
    refuse_implausible(cloud, pose, [], pose, base=None, sensor=pose)
    distance = np.median(cloud.points[:, 2])
    return f"It fits the colour image, in {frame}. Its median is {distance:.1f} m."
