import math
from dataclasses import replace

import numpy as np
import pytest
from builders import by_id, header, tf_message, thing

from languagerefer_ros import Scene
from languagerefer_ros.labeling.labeler import SHAPE_TURNS
from languagerefer_ros.messages.inputs import cloud_message, detections_message
from languagerefer_ros.messages.transforms import TransformBuffer
from languagerefer_ros.parameters import LabelerParameters
from languagerefer_ros.pipeline.perception import Perception
from languagerefer_ros.scene.rigid import planar
from languagerefer_ros.simulation import point_camera
from languagerefer_ros.simulation.room import PLACEMENT


@pytest.fixture
def transforms():
    return TransformBuffer()


@pytest.fixture
def stage(labeler, transforms):
    return Perception(LabelerParameters(class_names=("person", "bicycle")), labeler, transforms)


def show(stage, cloud=None, boxes=None, now=0.0):
    if cloud:
        stage.add_cloud(cloud, now)
    if boxes:
        stage.add_boxes(boxes, now)
    stage.step(now + 1.5)
    return stage.scene


def label_at(scene, item):
    found = min(scene.objects, key=lambda other: math.dist(other.center, item.center))
    assert math.dist(found.center, item.center) < 0.15
    return found.label


@pytest.mark.parametrize(
    "form", ["both", "instances", "boxes", "plain cloud", "no ids", "one id", "box array"]
)
def test_every_form_of_input_gives_the_room(stage, room, form):
    from vision_msgs.msg import BoundingBox3DArray

    cloud, boxes = cloud_message(room.objects, header()), detections_message(room.objects, header())
    if form == "plain cloud":
        cloud.fields = cloud.fields[:-1]
    for detection in boxes.detections:
        detection.id = {"no ids": "", "one id": "3"}.get(form, detection.id)
    if form == "box array":
        boxes = BoundingBox3DArray(header=header(), boxes=[d.bbox for d in boxes.detections[::-1]])
    scene = show(stage, None if form == "boxes" else cloud, None if form == "instances" else boxes)
    assert len(scene.objects) == len(room.objects)
    assert [label_at(scene, by_id(room, name)) for name in ("bed", "chair at the table")] == [
        "bed",
        "chair",
    ]
    assert stage.progress.message == ""


def test_tilted_boxes_in_an_optical_frame_wait_for_their_transform(stage, transforms, room):
    pose = PLACEMENT @ planar(0, -0.5, math.pi / 2) @ point_camera.MOUNT
    parts, stamped = point_camera.photograph(room.objects, pose), header(5, "/camera")
    assert not show(
        stage, cloud_message(parts, stamped), detections_message(parts, stamped)
    ).objects
    transforms.add(tf_message("map", "camera", pose, 5))
    stage.step(1.6)
    assert label_at(stage.scene, by_id(room, "chair by the window")) == "chair"


def test_a_detectors_labels_are_used(stage):
    names = ["Forklift", "1", "7"]
    boxes = detections_message(
        [thing(name, 2 * x, 0, size=(1, 0.5, 1)) for x, name in enumerate(names)], header()
    )
    labels = [item.label for item in show(stage, boxes=boxes).objects]
    assert labels[:2] == ["forklift", "bicycle"]
    assert not labels[2].isdigit()
    assert "class_names has no name for class 7" in stage.progress.message


@pytest.mark.parametrize("size", [0.0, -1.0, math.nan, 1e9])
def test_one_bad_box_costs_only_itself(stage, size):
    boxes = detections_message(
        [thing("chair", 0, 0), thing("table", 2, 0), thing("bed", 5, 0)], header()
    )
    boxes.detections[0].bbox.size.x = boxes.detections[0].bbox.size.y = size
    boxes.detections[1].bbox.center.orientation.w = 0.0
    assert [item.label for item in show(stage, boxes=boxes).objects] == ["table", "bed"]
    assert "left out" in stage.progress.message


def test_millimetres_are_named(stage, room):
    scaled = [
        replace(item, points=item.points * [1000, 1000, 1000, 1, 1, 1]) for item in room.objects
    ]
    assert not show(stage, cloud_message(scaled, header())).objects
    assert "millimetres" in stage.progress.message


def test_a_plain_cloud_says_what_it_lacks(stage, room):
    cloud = cloud_message(room.objects, header())
    cloud.fields = cloud.fields[:-1]
    show(stage, cloud)
    assert "no field `instance`" in stage.progress.message
    show(stage, boxes=detections_message(room.objects, header(900)), now=2.0)
    assert "do not overlap" in stage.progress.message


def test_only_changed_objects_pass_pointnet_again(stage, labeler, room):
    counts = []
    hook = labeler.shape.fine.register_forward_hook(
        lambda _, inputs, __: counts.append(len(inputs[0]) // len(SHAPE_TURNS))
    )
    first = show(stage, cloud_message(room.objects[:-1], header(1)))
    assert show(stage, cloud_message(room.objects[:-1], header(2)), now=2) is first
    show(stage, cloud_message(room.objects, header(3)), now=4)
    hook.remove()
    assert sum(counts) == len(room.objects)


def test_a_loaded_scene_is_seen_again_without_duplicates(stage, room, labelled):
    objects = [
        replace(item, label="throne") if item.id == "chair at the desk" else item
        for item in labelled.objects
    ]
    stage.reset(Scene(objects))
    assert stage.scene.objects == tuple(objects)
    scene = show(stage, cloud_message(room.objects, header()))
    assert [item.id for item in scene.objects] == [item.id for item in objects]
    assert by_id(stage.scene_to_store(), "chair at the desk").label == "throne"
    np.testing.assert_allclose(
        [o.center for o in scene.objects], [o.center for o in objects], atol=0.1
    )
