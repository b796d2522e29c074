"""Starting and ending."""

import contextlib
import signal

import pytest
from builders import header
from diagnostic_msgs.msg import DiagnosticArray
from filelock import FileLock
from live import ALL, System
from rclpy.duration import Duration
from rosgraph_msgs.msg import Clock
from std_msgs.msg import String

from languagerefer_ros.messages.inputs import cloud_message, transform_message
from languagerefer_ros.networks.hub import ASSETS
from languagerefer_ros.nodes.subscriptions import LATCHED

pytestmark = pytest.mark.usefixtures("ros")


@pytest.fixture
def finish_loading(grounder, monkeypatch, tmp_path):
    """Until this is called, a new node waits for its exports, as if another process made them."""
    pytest.importorskip("onnxruntime")
    assets = tmp_path / ASSETS.name
    assets.mkdir()
    monkeypatch.setenv("HF_ASSETS_CACHE", str(tmp_path))
    exports = list(ASSETS.glob("*.onnx"))  # `grounder` has made them
    with contextlib.ExitStack() as locks:
        for export in exports:
            locks.enter_context(FileLock(assets / f"{export.stem}.lock"))

        def finish():
            for export in exports:
                (assets / export.name).symlink_to(export)
            locks.close()

        yield finish


def test_a_command_while_models_load_is_answered_on_simulated_time(room, finish_loading):
    with System().start(*ALL, use_sim_time="true", device="cpu") as system:
        clock = system.outlet("/clock", Clock, listeners=3)
        system.create_timer(0.1, lambda: clock.publish(Clock(clock=header(42).stamp)))
        stamped = set()  # the nodes that have had the clock
        system.create_subscription(
            DiagnosticArray,
            "/diagnostics",
            lambda m: stamped.update(s.name for s in m.status if m.header.stamp.sec == 42),
            10,
        )
        system.wait_for(lambda: len(stamped) == len(ALL), "every node to have the clock")
        system.send("tf_static", transform_message("base_link", room.robot, header()), LATCHED, 3)
        system.send("segmented_cloud", cloud_message(room.objects, header(42)))
        system.send("command", String(data="go to the bed"), listeners=2)
        assert system.outlet("command", String).wait_for_all_acked(Duration(seconds=30))
        assert "grounder is ready" not in system.log()
        finish_loading()
        system.wait_for(lambda: system.heard["grounding"], "the answer")
        (grounding,) = system.heard["grounding"]
        assert (grounding.status, grounding.header.stamp.sec) == ("grounded", 42)
        assert system.await_navigation("sent").goal.header.stamp.sec == 42


@pytest.mark.parametrize(
    "signals", [[signal.SIGINT], [signal.SIGINT] * 2, [signal.SIGTERM]], ids=str
)
def test_signals_during_loading(signals):
    with System().start(*ALL) as system:
        system.wait_for(lambda: "grounder is loading" in system.log(), "the start")
        assert [system.end(node, *signals) for node in ALL] == [0, 0, 0]


@pytest.mark.parametrize(
    ("node", "parameters", "cause"),
    [
        ("labeler_node", {"weights": "/nowhere"}, "no .safetensors weights in /nowhere"),
        ("labeler_node", {"scene_file": "/no.yaml", "autosave": "false"}, "cannot read /no.yaml"),
        ("grounder_node", {}, "languagerefer download"),
        ("navigator_node", {"robot_radius": -1}, "robot_radius must be a number"),
        ("navigator_node", {"radius": 0.5}, "Did you mean robot_radius"),
    ],
)
def test_what_keeps_a_node_from_starting_is_named(node, parameters, cause, monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with System().start(node, **parameters) as system:
        assert system.end(node) == 1
        assert cause in system.log()
