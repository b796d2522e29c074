from dataclasses import replace

import pytest
from builders import header, thing

from languagerefer_ros import InputError, Pose2D, Scene, load_scene, save_scene
from languagerefer_ros.messages.inputs import detections_message
from languagerefer_ros.messages.transforms import TransformBuffer
from languagerefer_ros.parameters import LabelerParameters
from languagerefer_ros.pipeline.autosave import Autosave
from languagerefer_ros.pipeline.perception import Perception
from languagerefer_ros.scene.lessons import Lesson
from languagerefer_ros.scene.places import Spot

DOCK = "# By the door\n- {label: dock, center: [0, 9, 0.1], size: [0.4, 0.3, 0.2]}\n"


class Robot:
    def __init__(self, labeler, path):
        self.stage = Perception(LabelerParameters(), labeler, TransformBuffer())
        self.autosave = Autosave(str(path), self.stage)

    def see(self, *objects):
        self.stage.add_boxes(detections_message(objects, header(0)), 0.0)
        self.stage.step(1.5)


def labels(scene):
    return sorted(item.label for item in scene.objects)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "new folder" / "home.yaml"


@pytest.fixture
def robot(labeler, path):
    robot = Robot(labeler, path)
    assert load_scene(path) == Scene([])
    robot.see(thing("bed", 0, 0), thing("chair", 3, 0))
    robot.autosave.save()
    return robot


def test_edits_take_effect_and_stay(robot, path):
    path.write_text(path.read_text().replace("label: chair", "label: throne") + DOCK)
    robot.see(thing("chair", 3, 0), thing("lamp", 6, 0))
    robot.autosave.save()
    assert labels(robot.stage.scene) == labels(load_scene(path))
    assert labels(robot.stage.scene) == ["bed", "dock", "lamp", "throne"]
    path.write_text(path.read_text().replace(DOCK, ""))
    robot.autosave.save()
    assert labels(robot.stage.scene) == labels(load_scene(path)) == ["bed", "lamp", "throne"]


def test_an_editor_that_was_open_does_not_undo_what_was_learned_meanwhile(robot, path):
    opened = path.read_text()
    robot.see(thing("lamp", 6, 0))
    robot.autosave.save()
    path.write_text(opened + DOCK)
    robot.autosave.save()
    assert labels(load_scene(path)) == ["bed", "chair", "dock", "lamp"]


def test_a_file_that_has_vanished_is_written_again(robot, path):
    path.unlink()
    robot.autosave.save()
    assert labels(load_scene(path)) == ["bed", "chair"]


@pytest.mark.parametrize("restart", [False, True])
def test_a_half_edited_file_is_left_alone_and_nothing_is_lost(robot, path, labeler, restart):
    good = path.read_text()
    path.write_text(broken := good + DOCK[:-20])
    robot.see(thing("lamp", 6, 0))
    with pytest.raises(InputError, match=r"not valid YAML.*home\.unsaved\.yaml"):
        robot.autosave.save()
    with pytest.raises(InputError, match="left alone"):
        Robot(labeler, path)
    assert path.read_text() == broken
    path.write_text(good + DOCK)
    robot = Robot(labeler, path) if restart else robot
    robot.autosave.save()
    assert labels(robot.stage.scene) == labels(load_scene(path)) == ["bed", "chair", "dock", "lamp"]
    assert not robot.autosave.problem
    assert not path.with_name("home.unsaved.yaml").exists()


def test_people_are_neither_saved_nor_loaded_unless_a_person_put_them_there(labeler, path):
    seen = thing("person", 0, 0, "1", size=(0.5, 0.5, 1.7), label_scores={"person": 0.9})
    save_scene(Scene([seen, replace(seen, id="porter", center=(5, 5, 1), label_scores=None)]), path)
    robot = Robot(labeler, path)
    assert [item.id for item in robot.stage.scene.objects] == ["porter"]
    robot.see(seen)
    robot.autosave.save()
    assert labels(robot.stage.scene) == ["person"] * 2
    assert [item.id for item in load_scene(path).objects] == ["porter"]


def test_a_second_lesson_overrules_the_first_and_a_deleted_name_stays_deleted(robot, path):
    chair = next(item for item in robot.stage.scene.objects if item.label == "chair")
    for name in ("throne", "perch"):
        lesson = Lesson((replace(chair, also_called=(name,)),), spots=(Spot(name, Pose2D(1, 2)),))
        robot.stage.learn(lesson)
        robot.autosave.learn(lesson)
    saved = load_scene(path)
    assert [item.also_called for item in saved.objects if item.also_called] == [("perch",)]
    save_scene(replace(saved, spots=saved.spots[1:]), path)
    robot.autosave.save()
    assert robot.stage.scene.spots == load_scene(path).spots == (Spot("perch", Pose2D(1, 2)),)
