import numpy as np
import pytest
from builders import header, tf_message

from languagerefer_ros.doctor.camera import check_camera
from languagerefer_ros.messages.camera import image_message, info_message
from languagerefer_ros.messages.transforms import TransformBuffer
from languagerefer_ros.parameters import LabelerParameters
from languagerefer_ros.pipeline.camera.camera_frames import OPTICAL_IN_BODY

COLOR, INFO = "/camera/camera/color/image_raw", "/camera/camera/color/camera_info"
DEPTH = "/camera/camera/aligned_depth_to_color/image_raw"
IMAGE = "sensor_msgs/msg/Image"


def faults(
    *, depth_frame="optical", encoding="16UC1", pose=OPTICAL_IN_BODY, late=0.0, followed=(), drop=""
):
    transforms, stamp = TransformBuffer(), header(1.0, "optical")
    if pose is not None:
        transforms.add(tf_message("map", "optical", pose), static=True)
    depth = np.full((48, 64), 2000, np.uint16 if encoding == "16UC1" else np.float32)
    heard = {
        (COLOR, IMAGE): [image_message(np.zeros((48, 64, 3), np.uint8), "rgb8", stamp)],
        (DEPTH, IMAGE): [image_message(depth, encoding, header(1.0 + late, depth_frame))],
        (INFO, "sensor_msgs/msg/CameraInfo"): [info_message((60, 60, 32, 24), (48, 64), stamp)],
    }
    heard.pop((drop, IMAGE), None)
    findings = check_camera(heard, followed, transforms, LabelerParameters())
    return " ".join(f"{f.state} {f.advice}" for f in findings if f.level == "FAULT")


def test_a_sound_camera():
    assert faults() == faults(followed=(COLOR, DEPTH, INFO)) == ""


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"drop": DEPTH}, "align_depth.enable:=true"),
        ({"followed": ("/color", "/depth")}, f"Launch with color:={COLOR} depth:={DEPTH}"),
        ({"depth_frame": "depth_optical"}, "not aligned"),
        ({"encoding": "32FC1"}, "metres"),
        ({"pose": np.eye(4)}, "optical frame"),
        ({"pose": None}, "no transform from optical to map"),
        ({"late": 0.5}, "0.50 s apart"),
    ],
)
def test_each_fault_is_named(change, words):
    assert words in faults(**change)
