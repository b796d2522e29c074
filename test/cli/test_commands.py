import json
import math
import subprocess
import sys

import pytest
import yaml
from matplotlib.image import imread
from PIL import Image

from languagerefer_ros import load_scene, save_scene
from languagerefer_ros.cli.main import main


@pytest.fixture
def run(capsys):
    def run(*arguments):
        assert main([*map(str, arguments), "--json"]) == 0
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return run


@pytest.mark.parametrize(
    ("bag", "least"), [("office_map", 10), ("lounge_colour", 14), ("bedroom_drive", 10)]
)
def test_replay_with_default_parameters(run, data, bag, least):
    results = run("replay", data / "bags" / bag)
    expected = yaml.safe_load((data / "bags" / bag / "expected.yaml").read_bytes())["commands"]
    assert [result["text"] for result in results] == [command["text"] for command in expected]
    assert (
        sum(
            math.dist(r["center"], e["center"]) <= e["within"]
            for r, e in zip(results, expected, strict=True)
        )
        >= least
    )
    assert all(result["status"] == "grounded" for result in results if result["goal"])


def test_label_then_ground(run, room, tmp_path):
    boxes, scene, picture = (tmp_path / name for name in ("boxes.yaml", "scene.yaml", "answer.png"))
    save_scene(room, boxes)
    assert {item["id"]: item["label"] for item in run("label", boxes, "-o", scene)}["bed"] == "bed"
    assert load_scene(scene).robot == room.robot
    bed, chatter = run(
        "ground", scene, "go to the bed", "what costs $5 or $6_", "--picture", picture
    )
    assert (bed["id"], sorted(bed["goal"]), chatter["goal"]) == ("bed", ["x", "y", "yaw"], None)
    assert imread(picture).std() > 0.05


def test_evaluate(run, data):
    (figures,) = run("evaluate", "--data", data, "--split", "dev", "--every", 25)
    assert figures["overall"]["cases"] == figures["easy"]["cases"] + figures["hard"]["cases"] == 112
    assert figures["overall"]["percent"] > 62
    (figures,) = run("evaluate", "labeler", "--data", data, "--split", "dev")
    assert figures["top-1"]["percent"] > 69


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["replay", "nowhere"], "no bag"),
        (["ground", "nowhere.yaml", "x"], "cannot read"),
        (["evaluate", "--data", "nowhere"], "--data"),
        (["train", "--data", "nowhere"], "--data"),
    ],
)
def test_errors_name_their_cause(capsys, arguments, cause):
    assert main(arguments) == 2
    assert cause in capsys.readouterr().err


def test_ask(run, labelled, tmp_path):
    save_scene(labelled, tmp_path / "scene.yaml")
    answers = run("ask", tmp_path / "scene.yaml", "How many chairs are there?", "Why?")
    assert [(answer["answer"], len(answer["ids"])) for answer in answers] == [("3", 3), (None, 0)]


def test_the_demo(tmp_path):
    path = tmp_path / "demo.gif"
    command = [sys.executable, "-m", "languagerefer_ros.cli", "demo", "--animation", path, "--type"]
    typed = "go to the chair\nthe one by the window\n"
    output = subprocess.check_output(command, input=typed, text=True, timeout=400)
    assert "Do you mean the chair" in output
    assert "I am at the chair." in output
    assert Image.open(path).n_frames > 20
