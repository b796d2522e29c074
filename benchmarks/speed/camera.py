"""A 640 x 480 segmented camera on a robot that turns on the spot, through the first two stages."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import torch
from std_msgs.msg import Header

from benchmarks.speed import inputs
from benchmarks.speed.timing import timed
from languagerefer_ros import Labeler, Scene
from languagerefer_ros.messages import plain
from languagerefer_ros.messages.camera import image_message, info_message, mount_message
from languagerefer_ros.messages.transforms import TransformBuffer
from languagerefer_ros.parameters import LabelerParameters, SegmentParameters
from languagerefer_ros.pipeline.camera.segmentation import Segmentation
from languagerefer_ros.pipeline.perception import Perception
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.rigid import planar
from languagerefer_ros.simulation.depth_camera import INTRINSICS, SHAPE, DepthCamera
from languagerefer_ros.simulation.flat import LOOKOUTS, furnished_flat
from languagerefer_ros.simulation.point_camera import MOUNT
from languagerefer_ros.vision.masks import back_projected, resized

VGA, FRAMES_A_TURN, NOISE = (480, 640), 30.5, 0.004  # so no view comes twice; of the depth
SCALED = INTRINSICS * VGA[0] / SHAPE[0]

Frame = tuple[Header, Array, Array, Array]  # the camera's pose, depth in metres, instances


def _frames(scene: Scene, x: float, y: float) -> Iterator[Frame]:
    """The simulator's images, enlarged, with noise on each pixel."""
    camera, rng = DepthCamera(scene.objects), np.random.default_rng(0)
    for number in range(int(2 * FRAMES_A_TURN)):
        header, pose = Header(frame_id="camera"), planar(x, y, number * math.tau / FRAMES_A_TURN)
        header.stamp.sec = number + 1
        depth, instances = (resized(image, VGA, "") for image in camera.images(pose @ MOUNT))
        yield header, pose @ MOUNT, depth / 1000 * rng.normal(1, NOISE, VGA), instances


def labeler_steps(
    stage: Perception, transforms: TransformBuffer, frames: list[Frame]
) -> Iterator[partial[None]]:
    for header, pose, depth, instances in frames:
        transforms.add(mount_message("camera", pose, Header(stamp=header.stamp, frame_id="map")))
        xyz = back_projected(np.where(depth > 0, depth, np.nan), SCALED).reshape(-1, 3)
        stage.add_cloud(plain.cloud(xyz, None, instances.ravel(), header), header.stamp.sec)
        yield partial(stage.step, header.stamp.sec + 1)


def _segmenter_steps(frames: list[Frame]) -> Iterator[Callable[[], object]]:
    stage = Segmentation(SegmentParameters())
    for header, _, depth, instances in frames:
        stage.add("camera_info", info_message(SCALED, VGA, header), header.stamp.sec)
        stage.add(
            "depth", image_message(depth.astype(np.float32), "32FC1", header), header.stamp.sec
        )
        stage.add("instances", image_message(instances, "16UC1", header), header.stamp.sec)
        yield partial(stage.take, header.stamp.sec + 1)


def places(split: str) -> dict[str, list[Frame]]:
    scan = inputs.scans(split)[1]
    x, y = np.mean([item.center[:2] for item in scan.objects], axis=0)
    return {
        "the simulator's flat": list(_frames(furnished_flat(), LOOKOUTS[0].x, LOOKOUTS[0].y)),
        "a real scan": list(_frames(scan, x, y)),
    }


def camera_time(split: str) -> None:
    torch.set_num_threads(LabelerParameters.threads)  # as in labeler_node
    labeler, turn = Labeler.load(), math.ceil(FRAMES_A_TURN)
    for name, frames in places(split).items():
        transforms = TransformBuffer()
        stage = Perception(LabelerParameters(), labeler, transforms)
        timed(f"{name}: a frame of the first turn", labeler_steps(stage, transforms, frames[:turn]))
        timed(f"{name}: a frame of known objects", labeler_steps(stage, transforms, frames[turn:]))
        timed(f"{name}: segment_node's share", _segmenter_steps(frames))
