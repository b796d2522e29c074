"""What the robot has learned, and what a person has written, outlast whatever befalls a node."""

import os
import signal
from dataclasses import replace

import pytest
from builders import header, thing
from languagerefer_ros.action import GoTo
from languagerefer_ros.srv import Ground, SceneFile
from live import ALL, System
from rclpy.action import ActionClient
from std_srvs.srv import Trigger

from languagerefer_ros import load_scene, save_scene
from languagerefer_ros.messages.inputs import detections_message
from languagerefer_ros.sandbox.processes import running

pytestmark = pytest.mark.usefixtures("ros")
DOCK = "# By the door\n- {label: dock, center: [0, 9, 0.1], size: [0.4, 0.3, 0.2]}\n"


def saved(path):
    return sorted(item.label for item in load_scene(path).objects)


def show(system, item):
    system.send("detections", detections_message([item], header(0)))
    system.wait_for(lambda: item.label in system.labels(), f"the {item.label}")


def test_a_kill_bad_requests_clearing_and_a_shutdown_lose_nothing(tmp_path):
    path = tmp_path / "home.yaml"
    with System().start("labeler_node", scene_file=path) as system:
        show(system, thing("bed", 0, 0))
        system.wait_for(lambda: saved(path) == ["bed"], "the autosave", 30)
        system.end("labeler_node", signal.SIGKILL)
    with System().start("labeler_node", scene_file=path) as system:
        system.wait_for(lambda: system.labels() == ["bed"], "the saved scene")
        path.write_text(path.read_text() + DOCK)
        system.wait_for(lambda: "dock" in system.labels(), "the added object")

        os.mkfifo(tmp_path / "pipe")
        (tmp_path / "loop").symlink_to(tmp_path / "loop")
        (tmp_path / "deep.yaml").write_text("[" * 100_000)
        names = ("", "pipe", "loop", "deep.yaml", "home.yaml/x", "x" * 300)
        for bad in ("~no_such_user/x.yaml", *(str(tmp_path / name) for name in names)):
            for service in ("save_scene", "load_scene"):
                assert not system.call(SceneFile, service, path=bad).success

        assert "home.yaml.bak" in system.call(Trigger, "clear_scene").message
        assert system.call(SceneFile, "save_scene").success
        assert (saved(path), saved(f"{path}.bak")) == (["dock"], ["bed", "dock"])
        show(system, thing("lamp", 3, 0))
    assert saved(path) == ["dock", "lamp"]
    assert DOCK in path.read_text()


def test_after_a_change_of_map_only_a_yes_drives_to_a_remembered_place(tmp_path, labelled):
    save_scene(labelled, path := tmp_path / "home.yaml")
    before = path.read_text()
    moved = [
        replace(item, center=(item.center[0] + 1.5, item.center[1] + 1, item.center[2]))
        for item in labelled.objects
        if item.id != "bed"
    ]
    with System().start(*ALL, scene_file=path) as system:
        system.place_robot(labelled.robot)
        system.wait_for(system.labels, "the saved scene")
        for _ in range(3):
            system.deliver("detections", detections_message(moved, header(0)))
        system.await_status("map has probably changed")
        system.await_nodes()
        assert system.call(Ground, "ground", text="go to the bed").grounding.status == "ambiguous"
        go_to = ActionClient(system, GoTo, "go_to")
        system.wait_for(go_to.server_is_ready, "go_to")
        handle = system.result(go_to.send_goal_async(GoTo.Goal(text="go to the bed")))
        assert system.result(handle.get_result_async()).result.status == "ambiguous"
        go_to.destroy()
        assert "Shall I go" in system.say("go to the bed").message
        assert not system.heard["target_pose"]
        assert system.say("yes").target.label == "bed"
        system.wait_for(lambda: system.heard["target_pose"], "the target")
    assert (tmp_path / "home.yaml.bak").read_text() == before
    assert next(item for item in load_scene(path).objects if item.id == "bed").unconfirmed


def test_a_misspelt_node_name_ends_the_node_with_a_message(tmp_path):
    (path := tmp_path / "p.yaml").write_text("navigater:\n  ros__parameters:\n    robot_radius: 1")
    with (
        (tmp_path / "log").open("w") as log,
        running("navigator_node", "/r1", ["--params-file", str(path)], log) as process,
    ):
        assert process.wait(60) == 1
    assert "Did you mean navigator_node" in (tmp_path / "log").read_text()
