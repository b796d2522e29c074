import json
import math
import subprocess
import sys

import pytest
import yaml
from PIL import Image

from languagerefer_ros import load_scene, save_scene
from languagerefer_ros.cli.main import main

TARGET_GREEN, GOAL_BLUE = (0x12, 0x75, 0x3A), (0x16, 0x68, 0xDC)


@pytest.fixture
def run(capsys):
    def run(*arguments):
        assert main([*map(str, arguments), "--json"]) == 0
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return run


@pytest.mark.parametrize(
    ("bag", "least_ranked_first", "least_right_goals", "most_wrong_goals"),
    [("office_map", 13, 8, 0), ("lounge_colour", 14, 11, 0), ("bedroom_drive", 8, 3, 2)],
)
def test_replay_with_default_parameters(
    run, data, bag, least_ranked_first, least_right_goals, most_wrong_goals
):
    """Of 20 commands. No more goals may be wrong than docs/figures.md says."""
    results = run("replay", data / "bags" / bag)
    expected = yaml.safe_load((data / "bags" / bag / "expected.yaml").read_bytes())["commands"]
    assert [result["text"] for result in results] == [command["text"] for command in expected]
    right = [
        result
        for result, command in zip(results, expected, strict=True)
        if result["center"] and math.dist(result["center"], command["center"]) <= command["within"]
    ]
    grounded = [result for result in results if result["status"] == "grounded"]
    wrong_goals = [result["text"] for result in grounded if result not in right]
    assert len(wrong_goals) <= most_wrong_goals, wrong_goals
    assert len(grounded) - len(wrong_goals) >= least_right_goals
    assert len(right) >= least_ranked_first
    assert all(result in grounded for result in results if result["goal"])


def test_label_then_ground(run, room, tmp_path):
    boxes, scene, picture = (tmp_path / name for name in ("boxes.yaml", "scene.yaml", "answer.png"))
    save_scene(room, boxes)
    assert {item["id"]: item["label"] for item in run("label", boxes, "-o", scene)}["bed"] == "bed"
    assert load_scene(scene).robot == room.robot
    bed, chatter = run(
        "ground", scene, "go to the bed", "what costs $5 or $6_", "--picture", picture
    )
    assert (bed["id"], sorted(bed["goal"]), chatter["goal"]) == ("bed", ["x", "y", "yaw"], None)
    colors = {color for _, color in Image.open(picture).convert("RGB").getcolors(2**24)}
    assert {TARGET_GREEN, GOAL_BLUE} <= colors


def test_evaluate(run, data):
    (figures,) = run("evaluate", "--data", data, "--split", "dev", "--every", 25)
    assert figures["overall"]["cases"] == figures["easy"]["cases"] + figures["hard"]["cases"] == 112
    assert figures["overall"]["percent"] > 75  # these few cases give 78.6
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
