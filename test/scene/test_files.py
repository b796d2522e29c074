from dataclasses import replace

import pytest

from languagerefer_ros import InputError, Pose2D, load_scene, save_scene

# Version 1 must stay readable as it is.
VERSION_1 = """\
version: 1
floor_z: 0.0
robot: {x: 1.0, y: 2.0, yaw: 0.5}
objects:
- id: '7'
  label: chair
  center: [1.0, 2.0, 0.4]
  size: [0.5, 0.5, 0.8]
  yaw: 0.1
  front_yaw: 1.6
  color: [200, 10, 10]
  label_scores: {chair: 0.8, stool: 0.1}
- {label: Küche, center: [0, 0, 1e-1], size: [1, 1, 0.2]}
"""


@pytest.mark.parametrize("name", ["scene.yaml", "scene.json"])
def test_a_saved_scene_comes_back_whole(labelled, tmp_path, name):
    scene = replace(labelled, speaker=Pose2D(1, 2, 1e-7), floor_z=0.02)
    save_scene(scene, tmp_path / name)
    assert load_scene(tmp_path / name) == scene
    assert [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize(
    "content",
    [
        VERSION_1.encode(),
        VERSION_1.replace("\n", "\r\n").encode("utf-8-sig"),
        VERSION_1.replace("center", "Center").replace("\n-", "\n\n-").encode("utf-16"),
    ],
)
def test_version_1_as_people_save_it(tmp_path, content):
    (tmp_path / "scene.yaml").write_bytes(content)
    scene = load_scene(tmp_path / "scene.yaml")
    chair, added = scene.objects
    assert (scene.robot, chair.id, chair.front_yaw, chair.names) == (
        Pose2D(1, 2, 0.5),
        "7",
        1.6,
        {"chair": 0.8, "stool": 0.1},
    )
    assert (added.label, added.center, added.named_by_user) == ("Küche", (0, 0, 0.1), True)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("version: 1", "version: 2", "version is 2"),
        ("  center", "  centre", "Did you mean 'center'"),
        ("[0.5, 0.5, 0.8]", "[0,5, 0,5, 0,8]", "three numbers"),
        ("[0.5, 0.5, 0.8]", "[500, 500, 800]", "millimetres"),
        ("  yaw: 0.1", "  label: stool", "line 9"),
        ("{label: Küche", "{id: 7, label: Küche", "2 objects have the id '7'"),
        ("{label: Küche, center: [0, 0, 1e-1],", "{", "lacks center"),
        ("floor_z: 0.0", "floor_z: !!python/object/apply:os.getcwd []", "not valid YAML"),
    ],
)
def test_mistakes_are_named(tmp_path, old, new, cause):
    (tmp_path / "scene.yaml").write_text(VERSION_1.replace(old, new))
    with pytest.raises(InputError, match=cause):
        load_scene(tmp_path / "scene.yaml")


def test_another_file_is_not_overwritten(labelled, tmp_path):
    (tmp_path / "map.yaml").write_text("image: map.pgm")
    with pytest.raises(InputError, match="not a scene"):
        save_scene(labelled, tmp_path / "map.yaml")
    assert (tmp_path / "map.yaml").read_text() == "image: map.pgm"
