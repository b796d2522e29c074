import numpy as np
import pytest
from builders import compressed_message, header, tf_message

from languagerefer_ros.messages import camera, images
from languagerefer_ros.messages.boxes import read_detections
from languagerefer_ros.messages.clouds import read_cloud
from languagerefer_ros.messages.plain import to_ros
from languagerefer_ros.messages.transforms import TransformBuffer
from languagerefer_ros.parameters import SegmentParameters
from languagerefer_ros.pipeline.camera import image_history
from languagerefer_ros.pipeline.camera.camera_frames import OPTICAL_IN_BODY
from languagerefer_ros.pipeline.camera.segmentation import Segmentation
from languagerefer_ros.scene.rigid import planar

SHAPE, INTRINSICS = (480, 640), np.array([500.0, 500.0, 319.5, 239.5])


def frame(seconds=1.0, encoding="16UC1", bleed=8, scale=1):
    """A board of 0.4 x 0.4 m at 2 m, before a wall at 3 m. Its mask is too large."""
    depth, masks = np.full(SHAPE, 3.0, np.float32), np.zeros(SHAPE, np.uint8)
    depth[190:290, 270:370], depth[0] = 2.0, np.nan
    masks[190 - bleed : 290 + bleed, 270 - bleed : 370 + bleed] = 7
    pixels = depth if encoding == "32FC1" else (np.nan_to_num(depth) * 1000).astype(np.uint16)
    stamp = header(seconds, "camera")
    return {
        "camera_info": camera.info_message(INTRINSICS, SHAPE, stamp),
        "depth": camera.image_message(pixels, encoding, stamp),
        "color": camera.image_message(np.full((*SHAPE, 3), (0, 9, 200), np.uint8), "bgr8", stamp),
        "instances": camera.image_message(masks[::scale, ::scale], "mono8", stamp),
        "detections_2d": camera.labels_message({7: "board"}, stamp),
    }


def segmented(messages, transforms=None):
    stage = Segmentation(SegmentParameters(), transforms)
    for name, message in messages.items():
        stage.add(name, message, 0.0)
    return stage.take(1.0), stage.problem


@pytest.mark.parametrize("options", [{}, {"encoding": "32FC1"}, {"scale": 2}, {"bleed": 0}])
def test_the_background_is_trimmed_from_a_mask(options):
    (cloud, detections), problem = segmented(frame(**options))
    read = read_cloud(to_ros(cloud))
    board = read.points[read.instances == 7]
    assert np.ptp(board[:, :3], axis=0) == pytest.approx([0.4, 0.4, 0], abs=0.02)
    assert board.mean(axis=0) == pytest.approx([0, 0, 2, 200, 9, 0], abs=0.01)
    (found,), _ = read_detections(to_ros(detections), ())
    assert (found.id, found.scores, problem) == ("7", {"board": 1.0}, "")


def test_a_late_mask_finds_its_own_depth_image():
    stage, first = Segmentation(SegmentParameters()), frame(1.0)
    for messages in (first, frame(1.5), frame(2.0)):
        for name in ("camera_info", "depth"):
            stage.add(name, messages[name], 0.0)
    stage.add("instances", first["instances"], 0.0)
    assert stage.take(0.1) is None  # labels may yet come
    assert stage.take(0.6)[0].header.stamp.sec == 1


@pytest.mark.parametrize(
    ("name", "field", "value", "cause"),
    [
        ("depth", "encoding", "rgb8", "must be one of 16UC1"),
        ("depth", "height", 999, "truncated"),
        ("depth", "header", header(9.0), "has the instance image's stamp"),
        ("instances", "width", 320, "aligned"),
        ("instances", "header", header(1.0, "other_camera"), "not aligned"),
        ("camera_info", "k", np.zeros(9), "not calibrated"),
    ],
)
def test_faults_are_named(name, field, value, cause):
    messages = frame()
    setattr(messages[name], field, value)
    made, problem = segmented(messages)
    assert made is None
    assert cause in problem


def with_pixels(messages, name, pixels, encoding):
    return messages | {name: camera.image_message(pixels, encoding, messages[name].header)}


def boxes(made):
    return read_detections(to_ros(made[1]), ())[0]


def test_masks_may_come_fourteen_seconds_after_a_30_hz_cameras_picture():
    stage, first, later = Segmentation(SegmentParameters()), frame(1.0), frame()
    later = with_pixels(later, "depth", np.full(SHAPE, 3000, np.uint16), "16UC1")
    for number in range(14 * 30):
        for name in ("camera_info", "depth", "color"):
            later[name].header = header(1 + number / 30, "camera")
            stage.add(name, (later if number else first)[name], number / 30)
    for name in ("instances", "detections_2d"):
        stage.add(name, first[name], 14.0)
    (board,) = boxes(stage.take(14.0))
    assert (board.pose[2, 3], stage.problem) == (pytest.approx(2.0), "")


def test_a_full_history_is_thinned_and_keeps_its_length(monkeypatch):
    monkeypatch.setattr(image_history, "MOST_BYTES", 100 * 400)
    history = image_history.ImageHistory(images.read_depth)
    for number in range(1, 30 * 60):
        stamp = header(number / 30)
        history.add(camera.image_message(np.ones((10, 10), "f4"), "32FC1", stamp), number / 30)
    assert history.size <= 100 * 400
    assert all(history.has(stamp, 0.3) for stamp in np.arange(46, 60, 0.1))
    assert not history.has(40.0, 0.3)


def test_compressed_images_give_the_same_objects():
    messages = frame()
    stamp, millimetres = messages["depth"].header, images.read_depth(messages["depth"]) * 1000
    packed = messages | {
        "depth": compressed_message(
            millimetres.astype(np.uint16), "16UC1; compressedDepth png", stamp, bytes(12)
        ),
        "color": compressed_message(images.read_color(messages["color"]), "jpeg", stamp),
    }
    (made, problem), (raw, _) = segmented(packed), segmented(messages)
    assert (to_ros(made[1]), problem) == (to_ros(raw[1]), "")


@pytest.mark.parametrize(
    ("name", "field", "value", "remark"),
    [
        ("color", "encoding", "nv21", "Colour is left out"),
        ("color", "width", 320, "Colour is left out"),
        ("color", "header", header(7.0, "camera"), "Colour is left out"),
        ("color", "header", header(1.0, "rear_camera"), "Colour is left out"),
        ("detections_2d", "header", header(1.01, "camera"), "exactly its stamp"),
    ],
)
def test_a_bad_optional_input_is_reported_and_does_not_cost_the_frame(name, field, value, remark):
    messages = frame()
    setattr(messages[name], field, value)
    made, problem = segmented(messages)
    assert len(boxes(made)) == 1
    assert remark in problem


@pytest.mark.parametrize(
    ("labels", "remark"), [({"track_3": "board"}, "track_3"), ({7: "56"}, "class_names")]
)
def test_labels_that_cannot_be_used_are_reported(labels, remark):
    messages = frame()
    messages["detections_2d"] = camera.labels_message(labels, messages["depth"].header)
    made, problem = segmented(messages)
    assert boxes(made)[0].scores == {}
    assert remark in problem


@pytest.mark.parametrize(
    ("encoding", "factor"), [("32FC1", 1000), ("16UC1", 10_000), ("16UC1", 100), ("16UC1", 1)]
)
def test_depth_in_another_unit_is_refused(encoding, factor):
    messages = with_pixels(frame(), "instances", np.indices(SHAPE, np.uint8)[1] // 64, "mono8")
    depth = images.read_depth(messages["depth"]) * factor
    pixels = depth if encoding == "32FC1" else depth.astype(np.uint16)
    made, problem = segmented(with_pixels(messages, "depth", pixels, encoding))
    assert made is None
    assert "units" in problem


def wide_frame(rows_above, rows_below):
    """A 16:9 picture of the board, and its masks with padding."""
    messages = frame(bleed=0)
    depth, masks = (
        images.read_depth(messages["depth"]),
        images.read_instances(messages["instances"]),
    )
    intrinsics = INTRINSICS - [0, 0, 0, 60]
    messages["camera_info"] = camera.info_message(intrinsics, (360, 640), messages["depth"].header)
    del messages["color"]
    padded = np.pad(masks[60:420], ((rows_above, rows_below), (0, 0)))
    messages = with_pixels(messages, "depth", depth[60:420], "32FC1")
    return with_pixels(messages, "instances", padded, "32SC1")


def test_yolos_padding_is_cut_off():
    assert to_ros(segmented(wide_frame(12, 12))[0][1]) == to_ros(segmented(wide_frame(0, 0))[0][1])


@pytest.mark.parametrize("padding", [(140, 140), (0, 280), (60, 60)])
def test_padding_that_may_be_anywhere_is_refused(padding):
    made, problem = segmented(wide_frame(*padding))
    assert made is None
    assert "padding" in problem


def two_regions(depths, between, labels):
    """Two regions with the number 7, about 0.4 m apart, and a small third object."""
    depth, masks = np.full(SHAPE, 4.0, np.float32), np.zeros(SHAPE, np.uint8)
    depth[200:300, 100:200], depth[200:300, 300:400], depth[150:350, 200:300] = *depths, between
    masks[200:300, 100:200], masks[200:300, 300:400], masks[:50, :50] = 7, 7, 1
    messages = with_pixels(
        with_pixels(frame(), "depth", depth, "32FC1"), "instances", masks, "8UC1"
    )
    messages["detections_2d"] = camera.labels_message(labels, messages["depth"].header)
    return [found for found in boxes(segmented(messages)[0]) if found.id != "1"]


@pytest.mark.parametrize(("depths", "between"), [((2, 2), 4), ((2, 3), 4), ((2, 2), 2)])
def test_a_class_image_gives_each_object_its_own_box(depths, between):
    found = two_regions(depths, between, {1: "lamp", 7: "chair"})
    assert [item.scores for item in found] == [{"chair": 1.0}] * 2
    assert sorted(item.pose[2, 3] for item in found) == pytest.approx(depths)


def test_an_object_stays_whole_behind_a_post_and_in_an_image_of_instances():
    assert len(two_regions((2, 2), 1, {1: "lamp", 7: "couch"})) == 1
    assert len(two_regions((2, 2), 4, {1: "chair", 7: "chair"})) == 1


def camera_tree(baseline):
    transforms = TransformBuffer()
    for parent, child, motion in [
        ("camera", "lens", OPTICAL_IN_BODY),
        ("camera", "colour_body", planar(0, baseline)),
        ("colour_body", "colour_lens", OPTICAL_IN_BODY),
    ]:
        transforms.add(tf_message(parent, child, motion), static=True)
    return transforms


def test_depth_in_a_body_frame_takes_the_optical_frame_below_it():
    made, _ = segmented(frame(), camera_tree(0.015))
    assert [message.header.frame_id for message in made] == ["lens", "lens"]


def test_two_names_of_one_lens_are_aligned_and_two_lenses_are_not():
    messages = frame()
    messages["instances"].header = header(1.0, "colour_lens")
    assert segmented(messages, camera_tree(0.0))[0] is not None
    assert "not aligned" in segmented(messages, camera_tree(0.015))[1]


def test_another_lenss_camera_info_is_refused():
    messages = frame()
    messages["camera_info"].header = header(1.0, "colour_lens")
    assert "camera_info is for" in segmented(messages, camera_tree(0.015))[1]


def test_depth_from_a_wider_lens_is_registered_through_tf():
    """The depth lens has half the focal length, and is 8 cm to the right of the colour lens."""
    messages, stamp = frame(bleed=0), header(1.0, "lens")
    for message in messages.values():
        message.header = header(1.0, "colour_lens")
    depth = np.full((300, 400), 3000, np.uint16)
    depth[125:175, 165:215] = 2000
    messages["depth"] = camera.image_message(depth, "16UC1", stamp)
    intrinsics = np.array([250.0, 250.0, 199.5, 149.5])
    messages["depth_camera_info"] = camera.info_message(intrinsics, depth.shape, stamp)
    made, problem = segmented(messages, camera_tree(0.08))
    (board,), cloud = boxes(made), read_cloud(to_ros(made[0]))
    assert (made[0].header.frame_id, problem) == ("lens", "")
    assert board.pose[:3, 3] == pytest.approx([-0.08, 0, 2], abs=0.01)
    assert board.size[:2] == pytest.approx([0.4, 0.4], abs=0.02)
    assert np.ptp(cloud.points[:, 0]) == pytest.approx(3 * 640 / 500, abs=0.05)  # the picture's
