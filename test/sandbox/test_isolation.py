import os
import subprocess
import sys

import pytest

from languagerefer_ros import InputError
from languagerefer_ros.sandbox.isolation import FAST_DDS, private_environment, shell_settings
from languagerefer_ros.sandbox.processes import private_ros

ZENOH, CYCLONE = "rmw_zenoh_cpp", "rmw_cyclonedds_cpp"


@pytest.mark.parametrize(("chosen", "used"), [(ZENOH, FAST_DDS), (CYCLONE, CYCLONE)])
def test_only_zenoh_is_replaced_and_another_terminal_is_told(monkeypatch, chosen, used):
    monkeypatch.setenv("RMW_IMPLEMENTATION", chosen)
    assert (os.environ | private_environment("77"))["RMW_IMPLEMENTATION"] == used
    assert {"ROS_DOMAIN_ID=77", f"RMW_IMPLEMENTATION={used}"} <= set(shell_settings("77").split())


def test_a_process_that_has_loaded_zenoh_gets_no_sandbox(monkeypatch):
    monkeypatch.setenv("RMW_IMPLEMENTATION", ZENOH)
    with pytest.raises(InputError, match=FAST_DDS), private_ros():
        pass


def test_play_leaves_zenoh_before_ros_is_loaded(tmp_path):
    """Zenoh is not installed, so importing rclpy with it chosen would end the process."""
    command = [sys.executable, "-m", "languagerefer_ros.cli", "play", str(tmp_path / "no_bag")]
    environment = os.environ | {"RMW_IMPLEMENTATION": ZENOH}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 2 and "no_bag" in done.stderr
