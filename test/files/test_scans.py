import json

import numpy as np
import pytest
from builders import by_id

from languagerefer_ros import InputError, Labeler, Scene, load_scene
from languagerefer_ros.cli.main import main
from languagerefer_ros.files.scans import load_scan
from languagerefer_ros.simulation import furniture

open3d = pytest.importorskip("open3d", exc_type=ImportError)


def write(path, points, options=None, **fields):
    cloud = open3d.t.geometry.PointCloud(points[:, :3].astype(np.float32))
    if points.shape[1] == 6:
        cloud.point.colors = points[:, 3:].astype(np.uint8)
    for name, values in fields.items():
        cloud.point[name] = values[:, None]
    path.parent.mkdir(parents=True, exist_ok=True)
    assert open3d.t.io.write_point_cloud(str(path), cloud, **options or {})
    return path


@pytest.fixture(scope="module")
def cloud(room):
    clouds = [item.points for item in room.objects]
    return np.concatenate(clouds), np.repeat(np.arange(1, len(clouds) + 1), list(map(len, clouds)))


def assert_same(scene, room):
    np.testing.assert_allclose(
        [o.center for o in scene.objects], [o.center for o in room.objects], atol=0.04
    )
    np.testing.assert_allclose(
        [o.color for o in scene.objects], [o.color for o in room.objects], atol=1
    )


@pytest.mark.parametrize(
    ("name", "options", "field", "kind"),
    [
        ("a.ply", {}, "instance", np.int32),
        ("a.PLY", {"write_ascii": True}, "scalar_Instance", np.float32),
        ("a.pcd", {}, "label", np.uint32),
        ("a.pcd", {"write_ascii": True}, "object_id", np.uint16),
        ("a.pcd", {"compressed": True}, "instance", np.int32),
    ],
)
def test_files_with_an_instance_field(tmp_path, room, cloud, name, options, field, kind):
    assert_same(
        load_scan(write(tmp_path / name, cloud[0], options, **{field: cloud[1].astype(kind)})), room
    )


@pytest.mark.parametrize(
    ("word", "kind"),
    [("uint", "u4"), ("short", "i2"), ("ushort", "u2"), ("char", "i1"), ("double", "f8")],
)
@pytest.mark.parametrize("order", ["little", "big"])
def test_a_ply_from_another_writer(tmp_path, room, cloud, word, kind, order):
    sign = "<" if order == "little" else ">"
    rows = np.zeros(
        len(cloud[1]), [("xyz", sign + "f4", 3), ("rgb", "u1", 3), ("instance", sign + kind)]
    )
    rows["xyz"], rows["rgb"], rows["instance"] = cloud[0][:, :3], cloud[0][:, 3:], cloud[1]
    names = [
        *(f"float {axis}" for axis in "xyz"),
        "uchar red",
        "uchar green",
        "uchar blue",
        f"{word} instance",
    ]
    lines = [
        "ply",
        f"format binary_{order}_endian 1.0",
        f"element vertex {len(rows)}",
        *(f"property {n}" for n in names),
        "end_header\n",
    ]
    (tmp_path / "a.ply").write_bytes("\n".join(lines).encode() + rows.tobytes())
    assert_same(load_scan(tmp_path / "a.ply"), room)


def test_a_folder_becomes_a_scene_file_and_a_picture(tmp_path, room):
    for item in room.objects:
        write(tmp_path / "scan" / f"{item.id}.ply", item.points)
    outputs = ["-o", str(tmp_path / "scene.yaml"), "--picture", str(tmp_path / "scene.png")]
    assert main(["label", str(tmp_path / "scan"), *outputs]) == 0
    assert by_id(load_scene(tmp_path / "scene.yaml"), "couch").label == "couch"
    assert (tmp_path / "scene.png").stat().st_size > 10_000


def test_unsegmented_cut_and_millimetre_files_say_what_is_wrong(tmp_path, cloud):
    with pytest.raises(InputError, match="no instance field"):
        load_scan(write(tmp_path / "plain.ply", cloud[0]))
    numbers = cloud[1].astype(np.int32)
    with pytest.raises(InputError, match="millimetres"):
        load_scan(write(tmp_path / "mm.ply", cloud[0][:, :3] * 1000, instance=numbers))
    for name, options in (
        ("a.ply", {}),
        ("a.pcd", {}),
        ("b.pcd", {"write_ascii": True}),
        ("b.ply", {"write_ascii": True}),
    ):
        path = write(tmp_path / name, cloud[0], options, instance=numbers)
        path.write_bytes(path.read_bytes()[:50_000])
        with pytest.raises(InputError, match="cut short"):
            load_scan(path)


def test_other_peoples_files(data, capsys):
    assert main(["label", str(data / "formats/scannet/scans/scene0000_00"), "--json"]) == 0
    found = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert {"bed", "couch", "toilet", "floor"} <= {item["label"] for item in found}
    table, *things = load_scan(data / "formats/pcd/mosd_test0.pcd").objects
    assert all(abs(item.bottom - table.center[2]) < 0.1 for item in things)
    assert main(["label", str(data / "formats/pcd/milk.pcd")]) == 2


def test_a_class_of_ones_own(tmp_path, room):
    def cone(height):
        return furniture.tube((height / 3.5, 0.02), (0.0, height))

    for height in (0.5, 0.6, 0.75):
        write(tmp_path / "examples/traffic_cone" / f"{height}.ply", cone(height))
    assert (
        main(
            [
                "train",
                "classes",
                "--examples",
                str(tmp_path / "examples"),
                "--output",
                str(tmp_path / "weights"),
            ]
        )
        == 0
    )
    (new,) = load_scan(
        write(tmp_path / "new/cone.ply", cone(0.68) + np.array([4, -2, 0])).parent
    ).objects
    scene = Labeler.load("cpu", weights=tmp_path / "weights").label(Scene([*room.objects, new]))
    assert [item.id for item in scene.objects if item.label == "traffic cone"] == ["cone"]
    assert by_id(scene, "bed").label == "bed"


@pytest.mark.parametrize("field", ["instance_idx", "instanceIndex", "obj_id", "inst"])
def test_objects_are_not_read_from_their_classes(tmp_path, room, cloud, field):
    fields = {"label": (cloud[1] % 3 + 1).astype(np.int32), field: cloud[1].astype(np.int32)}
    assert_same(load_scan(write(tmp_path / "a.ply", cloud[0], **fields)), room)


def test_an_unknown_field_that_may_number_the_objects_is_asked_about(tmp_path, room, cloud):
    numbers = cloud[1].astype(np.int32)
    path = write(tmp_path / "a.ply", cloud[0], label=numbers % 3 + 1, thing=numbers)
    with pytest.raises(InputError, match=r"`thing`.*--instance-field"):
        load_scan(path)
    assert_same(load_scan(path, "thing"), room)
    assert_same(load_scan(write(path, cloud[0], label=numbers, kind=numbers % 3 + 1)), room)
