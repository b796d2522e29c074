"""Rooms, errands and lessons in `replay --json`, on a bag that has only TF."""

import json

from builders import tf_message
from house import IN_KITCHEN, house, is_in

from languagerefer_ros import Pose2D, save_scene
from languagerefer_ros.cli.main import main
from languagerefer_ros.scene.rigid import planar

SAID = {
    "go to the fridge and then the bathroom": ("grounded", 2),
    "stop": ("cancelled", 0),
    "carry on": ("grounded", 2),
    "go to the bathroom": ("grounded", 1),
    "remember this spot as the charger": ("answered", 0),
    "the red armchair is grandma's chair": ("answered", 0),
    "go to the charger": ("grounded", 1),
    "go to grandma's chair": ("grounded", 1),
    "turn left": ("grounded", 1),
    "where is the laptop?": ("answered", 0),
    "go to the piano": ("not_found", 0),
}


def test_each_kind_of_sentence_has_its_status_and_goals(record, tmp_path, capsys):
    pose = planar(IN_KITCHEN.x, IN_KITCHEN.y, IN_KITCHEN.yaw)
    bag = record([("/tf", time, tf_message("map", "base_link", pose, time)) for time in (1, 2)])
    scene_file, parameters = tmp_path / "home.yaml", tmp_path / "robot.yaml"
    save_scene(house(robot=None), scene_file)
    before = scene_file.read_bytes()
    parameters.write_text(f"/**: {{ros__parameters: {{scene_file: {scene_file}}}}}")
    sayings = [part for text in SAID for part in ("--say", text)]
    assert main(["replay", str(bag), "--json", "--params-file", str(parameters), *sayings]) == 0

    results = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert {r["text"]: (r["status"], len(r["goals"])) for r in results} == SAID
    errand = results[0]
    assert (errand["id"], errand["goal"]) == ("refrigerator", errand["goals"][0])
    assert is_in(Pose2D(**errand["goals"][1]), "bathroom")
    assert scene_file.read_bytes() == before
