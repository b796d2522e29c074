import json
from xml.etree import ElementTree

import pytest
import yaml
from builders import by_id
from rclpy.serialization import deserialize_message
from visualization_msgs.msg import MarkerArray

from languagerefer_ros import InputError
from languagerefer_ros.cli.main import main
from languagerefer_ros.replay.expectations import Expectation, read_expectations, write_expectations
from languagerefer_ros.replay.storage import opened

SCRIPT = "<script>alert(1)</script>\x07"


@pytest.fixture
def replay(record, visit, tmp_path, capsys):
    bag = record(visit)

    def replay(commands, *options):
        if commands:
            (tmp_path / "e.yaml").write_text(yaml.safe_dump({"commands": commands}))
        code = main(
            ["replay", str(bag), "--json", "--expect", f"{tmp_path}/e.yaml", *map(str, options)]
        )
        return code, [json.loads(line)["verdict"] for line in capsys.readouterr().out.splitlines()]

    return replay


def test_an_updated_file_passes_and_keeps_the_dialogue(replay, tmp_path):
    assert replay(None, "--update") == replay(None) == (0, ["right"] * 4)
    written = read_expectations(tmp_path / "e.yaml")
    assert [e.status for e in written] == ["grounded", "ambiguous", "grounded", "not_found"]
    assert [(e.follow_up, bool(e.goal)) for e in written[1:3]] == [(False, False), (True, True)]


def test_right_asked_and_wrong(replay, labelled, tmp_path):
    bed = list(by_id(labelled, "bed").center)
    commands = [
        {"text": "go to the bed", "center": bed},
        {"text": "go to the chair"},
        {"text": "the one by the window"},  # no follow-up, so the question is forgotten
        {"text": "go to the sofa", "center": bed, "time": 1.5},
        {"text": "the bed", "goal": [0, 0]},
        {"text": SCRIPT, "status": "not a command"},
    ]
    files = [tmp_path / name for name in ("j.xml", "r.html", "out")]
    code, verdicts = replay(commands, "--junit", files[0], "--html", files[1], "--record", files[2])
    assert (code, verdicts[:5]) == (1, ["right", "asked", "asked", "wrong", "wrong"])
    assert len(ElementTree.parse(files[0]).findall("*/failure")) == 6 - verdicts.count("right")
    page = files[1].read_text()
    assert (page.count("<img"), "<script" in page, "&lt;script" in page) == (6, False, True)
    with opened(files[2]) as storage:
        assert all(topic.startswith("/replay/") for topic, _ in storage.topics)
        _, _, raw = next(storage.messages([t for t in storage.topics if "Marker" in t[1]]))
    assert "bed" in [marker.text for marker in deserialize_message(raw, MarkerArray).markers]
    assert replay(commands, "--max-wrong", 2, "--min-correct", 1)[0] == 0
    assert replay(commands, "--max-wrong", 1)[0] == 1


def test_a_file_as_people_type_it(tmp_path):
    text = "Commands:\r\n- Text: yes\r\n  Status: Not Found\r\n  goal: {x: 1, Y: '2'}\r\n-\r\n"
    (tmp_path / "e.yaml").write_text(text, encoding="utf-8-sig")
    assert read_expectations(tmp_path / "e.yaml") == [Expectation("yes", "not_found", goal=[1, 2])]


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("{text: a, centre: [1, 2]}", "Did you mean 'center'"),
        ("{text: a, within: near}", "number 1, 'a': within must be a number"),
        ("{text: a, status: fine}", "status must be one of"),
        ("{text: a, goal: [1, 2, 90]}", "angles are in radians"),
        ("{status: grounded}", "lacks text"),
    ],
)
def test_mistakes_are_named(tmp_path, entry, cause):
    (tmp_path / "e.yaml").write_text(f"commands: [{entry}]")
    with pytest.raises(InputError, match=cause):
        read_expectations(tmp_path / "e.yaml")


def test_updating_twice_loses_nothing_that_a_person_wrote(replay, tmp_path):
    typed = "# The office\ncommands:\n- text: go to the bed  # by the wall\n  center: [9, 9]\n"
    kept = "# There is none\n- {Text: go to the piano,   status: not found}\n"
    (path := tmp_path / "e.yaml").write_text(typed + kept)
    assert replay(None, "--update") == (0, ["right"] * 2)
    assert replay(None, "--update", "--say", "go to the sofa") == (0, ["right"] * 3)
    assert path.read_text().startswith(typed.removesuffix("  center: [9, 9]\n"))
    assert kept in path.read_text()
    assert (tmp_path / "e.yaml.bak").read_text() == typed + kept


def test_a_file_that_was_edited_during_the_run_is_left_alone(tmp_path):
    (path := tmp_path / "e.yaml").write_text("commands: [{text: a}, {text: b}]")
    with pytest.raises(InputError, match="edited during the run"):
        write_expectations(path, [Expectation("a", "not_found")], [Expectation("a")])
    assert len(read_expectations(path)) == 2


def test_replay_reads_scene_file_and_never_writes_it(replay, tmp_path):
    scene, parameters = tmp_path / "home.yaml", tmp_path / "robot.yaml"
    parameters.write_text(f"/**: {{ros__parameters: {{scene_file: {scene}}}}}")
    commands = [{"text": "go to the bed"}]
    assert (replay(commands, "--params-file", parameters)[0], scene.exists()) == (2, False)
    scene.write_text("objects: []")
    assert replay(commands, "--params-file", parameters) == (0, ["right"])
    assert scene.read_text() == "objects: []"
