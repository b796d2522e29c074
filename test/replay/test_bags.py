import os
import subprocess
import sys

import pytest
from builders import by_id, header, tf_message
from live import System
from std_msgs.msg import String

from languagerefer_ros import InputError
from languagerefer_ros.cli.main import main
from languagerefer_ros.messages import camera
from languagerefer_ros.messages.inputs import cloud_message
from languagerefer_ros.replay.bag import read_bag
from languagerefer_ros.replay.player import Cue, Player
from languagerefer_ros.scene import rigid
from languagerefer_ros.simulation import depth_camera
from languagerefer_ros.simulation.flat import furnished_flat
from languagerefer_ros.simulation.point_camera import MOUNT

INPUTS = ["tf_static", "detections", *["command"] * 4]


@pytest.mark.parametrize("storage", ["MCAP", "SQLITE3"])
@pytest.mark.parametrize("compression", [None, "FILE", "MESSAGE"])
def test_folders_and_single_files_give_the_inputs_alone(record, visit, storage, compression):
    bag = record(visit, storage, compression)
    (file,) = bag.glob("bag*")
    for path in (bag, file):
        assert [found.input for found in read_bag(path)] == INPUTS


def test_a_split_bag_without_its_metadata(record, visit):
    first, second = record(visit[:4]), record(visit[4:])
    next(first.glob("*.mcap")).rename(first / "bag_9.mcap")
    next(second.glob("*.mcap")).rename(first / "bag_10.mcap")
    (first / "metadata.yaml").unlink()
    assert [found.time for found in read_bag(first)] == [100, 100, 102, 103, 104, 105]


@pytest.mark.parametrize("storage", ["MCAP", "SQLITE3"])
def test_a_bag_cut_short_yields_what_it_holds(record, room, caplog, storage):
    cloud = cloud_message(room.objects, header())
    bag = record([("/points", seconds, cloud) for seconds in range(1, 11)], storage)
    (bag / "metadata.yaml").unlink()
    (file,) = bag.iterdir()
    file.write_bytes(file.read_bytes()[: file.stat().st_size * 2 // 3])
    assert 4 <= len(list(read_bag(bag))) <= 7
    assert "cut short" in caplog.text or "damaged" in caplog.text


def test_two_clouds_are_a_choice(record, room):
    bag = record([(topic, 1, cloud_message(room.objects[:1], header())) for topic in ("/a", "/b")])
    with pytest.raises(InputError, match="any of /a, /b"):
        list(read_bag(bag))
    assert len(list(read_bag(bag, {"segmented_cloud": "b"}))) == 1


def test_the_chosen_topics_are_listed(record, visit, capsys):
    assert main(["replay", str(record(visit)), "--list-topics"]) == 0
    listed = ["detections=/detector/output", "command=/r1/command", "tf_static=/r1/tf_static"]
    assert capsys.readouterr().out.split() == listed


def test_depth_and_masks_replay_too(record):
    flat, pose, stamp = furnished_flat(), rigid.planar(6.6, 5.2, 0.3), header(1, "camera")
    depth, instances = depth_camera.DepthCamera(flat.objects).images(pose @ MOUNT)
    labels = {number: item.name for number, item in enumerate(flat.objects, 1)}
    messages = {
        "/tf_static": tf_message("map", "camera", pose @ MOUNT),
        "/camera/camera_info": camera.info_message(depth_camera.INTRINSICS, depth.shape, stamp),
        "/camera/depth": camera.image_message(depth, "16UC1", stamp),
        "/instances": camera.image_message(instances, "16UC1", stamp),
        "/detections_2d": camera.labels_message(labels, stamp),
    }
    bag = record([(topic, 1, message) for topic, message in messages.items()])
    (result,) = Player().play(read_bag(bag), [Cue("go to the lamp")])
    assert result.answer.target.center == pytest.approx(by_id(flat, "lamp").center, abs=0.12)


def test_replay_needs_no_ros(record, visit):
    program = (
        "import sys; sys.modules.update(dict.fromkeys(['rclpy', 'std_msgs', 'geometry_msgs']))\n"
        "from languagerefer_ros.cli.main import main; sys.exit(main())"
    )
    bag = record(visit)
    command = [sys.executable, "-c", program, "replay", bag, "--record", bag.with_name("out")]
    assert subprocess.check_output(command, text=True).count("goal: x") == 2


def test_play_republishes_the_inputs_alone(ros, record, visit):
    bag = record([*visit, ("/cmd_vel", 103, String(data="fast"))])
    with System() as system:
        system.create_subscription(String, "command", system.heard["command"].append, 10)
        where = ["--domain", os.environ["ROS_DOMAIN_ID"], "--namespace", system.get_namespace()]
        command = [sys.executable, "-m", "languagerefer_ros.cli", "play", bag, "--rate", "3"]
        with subprocess.Popen([*command, *where]) as play:
            system.wait_for(lambda: len(system.heard["command"]) == 4, "the commands")
            topics = dict(system.get_publisher_names_and_types_by_node("bag_player", where[-1]))
            system.wait_for(lambda: play.poll() is not None, "the end")
    names = {name.rpartition("/")[2] for name in topics} - {"rosout", "parameter_events"}
    assert (names, play.returncode) == ({"clock", "command", "detections", "tf_static"}, 0)
