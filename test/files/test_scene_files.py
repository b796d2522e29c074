from dataclasses import replace
from pathlib import Path

import pytest
from builders import thing

from languagerefer_ros import InputError, Pose2D, Scene, load_scene, save_scene
from languagerefer_ros.files.scene_files import SceneFile
from languagerefer_ros.scene.places import Room, Spot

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
        ("version: 1", "version: 3", "version is 3"),
        ("  center", "  centre", "Did you mean 'center'"),
        ("[0.5, 0.5, 0.8]", "[0,5, 0,5, 0,8]", "three numbers"),
        ("[0.5, 0.5, 0.8]", "[500, 500, 800]", "millimetres"),
        ("[0.5, 0.5, 0.8]", "[50, 50, 80]", "centimetres"),
        ("[1, 1, 0.2]", "[40, 30, 20]", "centimetres"),
        ("front_yaw: 1.6", "front_yaw: 90", "front_yaw is 90, but angles are in radians.*1.571"),
        ("yaw: 0.5}", "yaw: -22.5}", "the robot's yaw is -22.5"),
        ("floor_z: 0.0", "floor_z: 2027-13-45", "not valid YAML"),
        pytest.param("floor_z: 0.0", "floor_z:\n" + "- " * 100_000, "nested deeper", id="deep"),
        pytest.param("objects:", "objects:" + "\n- {}" * 10_001 + "\n]", "10,000", id="long"),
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


def test_a_file_as_the_first_release_wrote_it():
    chair, kitchen, box = (scene := load_scene(Path(__file__).with_name("version_1.yaml"))).objects
    assert replace(scene, objects=[]) == Scene([], Pose2D(1, 2, 0.5), Pose2D(0, 0, 1e-7), 0.02)
    assert chair == replace(
        thing("chair", 1, 2, "7", size=(0.5, 0.5, 0.8), yaw=6.512345678, front_yaw=1.6),
        color=(200, 10, 10),
        label_scores={"chair": 0.8, "stool": 0.1},
    )
    assert (kitchen.id, kitchen.label, box.label, box.size) == ("added-2", "Küche", None, (1, 1, 1))


TYPED = """\
# Our flat
version: 1  # c1
objects:  # c2
  # c3, above the chair
  - id: '7'
    label: chair  # c4
    center: [1.0, 2.0,  # c5
             0.4]
    size: [0.5, 0.5, 0.8]
    label_scores: {chair: 0.8}

  - {id: '8', center: [3, 0, 0.4], size: [1, 1, 0.8], label_scores: {table: 0.9}}  # c6
  # c7
  - {Label: "Dock #2 ü🔌", center: [0, 3, .1], size: [.4, .3, .2]}   # c8
# c9
robot: {x: 1, y: 2}  # c10
# c11"""
LAYOUTS = {
    "plain": TYPED.encode(),
    "windows": TYPED.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": TYPED.encode("utf-16"),
    "no indent": TYPED.replace("\n  ", "\n").encode(),
    "all indented": ("\n" + TYPED).replace("\n", "\n  ").encode(),
    "markers": f"%YAML 1.1\n---\n{TYPED}\n...\n".encode(),
    "aliases": TYPED.replace("[0.5,", "&s [0.5,").replace("[.4, .3, .2]", "*s").encode(),
}


def learned(name, x, id):
    return thing(name, x, 0, id, label_scores={name: 0.7})


@pytest.mark.parametrize("layout", LAYOUTS)
def test_saving_keeps_what_a_person_wrote(tmp_path, layout):
    (path := tmp_path / "scene.yaml").write_bytes(LAYOUTS[layout])
    dock, file = load_scene(path).objects[2], SceneFile(path)
    for objects in (
        [learned("chair", 5, "7"), learned("bed", 9, "9")],
        [],
        [learned("bed", 0, "1")],
    ):
        file.save(Scene(objects, floor_z=0.1))
        scene, text = load_scene(path), path.read_text()
        assert [item for item in scene.objects if not item.is_users] == objects
        assert [replace(item, id=dock.id) for item in scene.objects if item.is_users] == [dock]
        assert (scene.robot, scene.floor_z) == (Pose2D(1, 2), 0.1)
        assert all(f"# c{number}" in text for number in range(1, 12))
        assert text.count("# ") == 12


def test_a_comment_stays_on_its_line_and_an_unchanged_entry_as_typed(tmp_path):
    (path := tmp_path / "scene.yaml").write_text(TYPED)
    SceneFile(path).save(Scene([learned("bed", 5, "7")]))
    assert "    label: bed  # c4\n" in path.read_text()
    assert path.read_text().endswith(TYPED[TYPED.index("  # c7") :] + "\n")


@pytest.mark.parametrize(
    "text",
    ["# c1", "objects: [ # c1\n]", "{objects: [], # c1\n}", "objects:\n- # c1\n-", "objects: # c1"],
)
def test_comments_in_a_file_without_objects(tmp_path, text):
    (path := tmp_path / "scene.yaml").write_text(text)
    save_scene(scene := Scene([learned("bed", 0, "1")]), path)
    assert (load_scene(path), path.read_text().count("# c1")) == (scene, 1)


def test_a_learned_object_with_the_same_id_does_not_replace_a_persons(tmp_path):
    save_scene(Scene([thing("piano", 0, 0, "1"), thing("lamp", 5, 0, "2")]), tmp_path / "s.json")
    SceneFile(tmp_path / "s.json").save(Scene([learned("table", 0, "1"), learned("bed", 9, "2")]))
    assert [o.label for o in load_scene(tmp_path / "s.json").objects] == ["piano", "lamp", "bed"]


def test_a_program_may_remove_a_persons_object_and_a_copy_stays(tmp_path):
    (path := tmp_path / "scene.yaml").write_text(TYPED)
    save_scene(Scene([]), path)
    assert (load_scene(path), Path(f"{path}.bak").read_text()) == (Scene([]), TYPED)


NAMED = """\
rooms:
  - {name: Study, x: 1, y: 2}  # the small one
spots:
  # by the socket
  - name: charger
    x: 0.5
    y: 0
objects:
  - {label: armchair, also_called: "grandma's chair", center: [0, 3, 0.4], size: [1, 1, 0.8]}
"""


def test_typed_names_are_read_and_their_comments_outlive_a_save(tmp_path):
    path = tmp_path / "home.yaml"
    path.write_text(NAMED)
    scene = load_scene(path)
    assert scene.rooms == (Room("Study", (1.0, 2.0, 0.0)),)
    assert scene.objects[0].also_called == ("grandma's chair",)
    more = replace(scene, spots=[*scene.spots, Spot("door", Pose2D(3, 4, 1), 2.9)])
    save_scene(more, path)
    assert load_scene(path) == more
    assert all(words in path.read_text() for words in ("version: 2", "# the small", "# by the"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("rooms: study", "must be a list"),
        ("rooms: [{name: study, x: 1}]", "lacks y"),
        ("spots: [{name: dock, x: 1, y: 2, yaw: 90}]", "degrees"),
        ("spots: [{name: [], x: 1, y: 2}]", "name"),
    ],
)
def test_bad_names_are_refused_with_the_cause(tmp_path, text, cause):
    (tmp_path / "home.yaml").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_scene(tmp_path / "home.yaml")


def test_a_link_loop_is_refused_and_left_alone(tmp_path):
    (path := tmp_path / "home.yaml").symlink_to(path)
    with pytest.raises(InputError, match="symbolic links"):
        save_scene(Scene([thing("bed", 0, 0)]), path)
    assert path.is_symlink()
