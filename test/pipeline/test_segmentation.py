import numpy as np
import pytest
from builders import header

from languagerefer_ros.messages import camera
from languagerefer_ros.messages.boxes import read_detections
from languagerefer_ros.messages.clouds import read_cloud
from languagerefer_ros.messages.plain import to_ros
from languagerefer_ros.parameters import SegmentParameters
from languagerefer_ros.pipeline.segmentation import Segmentation

SHAPE, INTRINSICS = (480, 640), np.array([500.0, 500.0, 319.5, 239.5])


def frame(seconds=1.0, encoding="16UC1", bleed=8, scale=1):
    """A board of 0.4 x 0.4 m at 2 m, before a wall at 3 m. Its mask is too large."""
    depth, masks = np.full(SHAPE, 3.0, np.float32), np.zeros(SHAPE, np.uint8)
    depth[190:290, 270:370], depth[0] = 2.0, np.nan
    masks[190 - bleed : 290 + bleed, 270 - bleed : 370 + bleed] = 7
    pixels = depth if encoding == "32FC1" else (np.nan_to_num(depth) * 1000).astype(np.uint16)
    stamp = header(seconds, "camera")
    return {
        "camera_info": camera.info_message(INTRINSICS, SHAPE, stamp),
        "depth": camera.image_message(pixels, encoding, stamp),
        "color": camera.image_message(np.full((*SHAPE, 3), (0, 9, 200), np.uint8), "bgr8", stamp),
        "instances": camera.image_message(masks[::scale, ::scale], "mono8", stamp),
        "detections_2d": camera.labels_message({7: "board"}, stamp),
    }


def segmented(messages):
    stage = Segmentation(SegmentParameters())
    for name, message in messages.items():
        stage.add(name, message, 0.0)
    return stage.take(1.0), stage.problem


@pytest.mark.parametrize("options", [{}, {"encoding": "32FC1"}, {"scale": 2}, {"bleed": 0}])
def test_the_background_is_trimmed_from_a_mask(options):
    (cloud, detections), problem = segmented(frame(**options))
    read = read_cloud(to_ros(cloud))
    board = read.points[read.instances == 7]
    assert np.ptp(board[:, :3], axis=0) == pytest.approx([0.4, 0.4, 0], abs=0.02)
    assert board.mean(axis=0) == pytest.approx([0, 0, 2, 200, 9, 0], abs=0.01)
    (found,), _ = read_detections(to_ros(detections), ())
    assert (found.id, found.scores, problem) == ("7", {"board": 1.0}, "")


def test_a_late_mask_finds_its_own_depth_image():
    stage, first = Segmentation(SegmentParameters()), frame(1.0)
    for messages in (first, frame(1.5), frame(2.0)):
        for name in ("camera_info", "depth"):
            stage.add(name, messages[name], 0.0)
    stage.add("instances", first["instances"], 0.0)
    assert stage.take(0.1) is None  # labels may yet come
    assert stage.take(0.6)[0].header.stamp.sec == 1


@pytest.mark.parametrize(
    ("name", "field", "value", "cause"),
    [
        ("depth", "encoding", "rgb8", "must be one of 16UC1"),
        ("depth", "height", 999, "truncated"),
        ("depth", "header", header(9.0), "has the instance image's stamp"),
        ("instances", "width", 320, "aligned"),
        ("camera_info", "k", np.zeros(9), "not calibrated"),
    ],
)
def test_faults_are_named(name, field, value, cause):
    messages = frame()
    setattr(messages[name], field, value)
    made, problem = segmented(messages)
    assert made is None
    assert cause in problem
