"""Bags that hold nothing but a camera, or nothing but TF."""

import base64
import io
import json
import re

import numpy as np
import pytest
from builders import compressed_message, header, tf_message
from photographs import DISTANCE, photograph_frames
from PIL import Image

from languagerefer_ros import save_scene
from languagerefer_ros.cli.main import main
from languagerefer_ros.messages.camera import image_message, info_message


def test_a_drivers_bag_goes_through_the_detector_and_the_report_shows_the_thing(
    record, tmp_path, capsys
):
    messages = [("/tf_static", 9, tf_message("map", "base_link", np.eye(4)))]
    for time, frame in enumerate(photograph_frames(tmp_path / "frames"), 10):
        stamp, depth = header(time, "optical"), frame.depth()
        topics = {
            "color/image_raw/compressed": compressed_message(frame.color(), "jpeg", stamp),
            "color/camera_info": info_message(frame.intrinsics, depth.shape, stamp),
            "aligned_depth_to_color/image_raw": image_message(depth, "16UC1", stamp),
        }
        messages += [(f"/camera/camera/{topic}", time, m) for topic, m in topics.items()]
        messages.append(("/tf", time + 0.03, tf_message("map", "optical", frame.pose, time)))
    report, expected = tmp_path / "report.html", tmp_path / "expected.yaml"
    arguments = ["--say", "go to the flag", "--extra-names", "flag", "--json", "--update"]
    arguments += ["--expect", str(expected), "--html", str(report)]
    assert main(["replay", str(record(messages)), *arguments]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["center"][0] == pytest.approx(DISTANCE, abs=0.1) and result["label"] == "flag"
    jpeg = re.search(r'alt="flag, \d+%" src="data:image/jpeg;base64,([^"]+)', report.read_text())
    assert min(Image.open(io.BytesIO(base64.b64decode(jpeg[1]))).size) > 50


def test_tf_alone_needs_a_scene_file_and_leaves_it_as_it_is(record, labelled, tmp_path, capsys):
    pose = np.eye(4)
    pose[:2, 3] = labelled.robot.x, labelled.robot.y
    bag = record([("/tf", time, tf_message("map", "base_link", pose, time)) for time in (1, 2)])
    command = ["replay", str(bag), "--say", "go to the bed", "--json"]
    assert main(command) == 2
    assert "scene_file" in capsys.readouterr().err

    scene_file, parameters = tmp_path / "home.yaml", tmp_path / "robot.yaml"
    save_scene(labelled, scene_file)
    before = scene_file.read_bytes()
    parameters.write_text(f"/**: {{ros__parameters: {{scene_file: {scene_file}}}}}")
    assert main([*command, "--params-file", str(parameters)]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["id"] == "bed" and result["goal"]
    assert scene_file.read_bytes() == before
