import subprocess
import sys

from live import System
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import PointCloud2


def test_each_fault_comes_with_advice(ros):
    with System().start("navigator_node") as system:
        system.create_publisher(PointCloud2, "segmented_cloud", qos_profile_sensor_data)
        system.wait_for(lambda: system.diagnostics, "the navigator")
        arguments = ["doctor", "--namespace", system.get_namespace(), "--seconds", "8"]
        command = [sys.executable, "-m", "languagerefer_ros.cli", *arguments]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 1
    for line in (
        "ok    models",
        "FAULT labeler_node: It is not running. Run ground.launch.py",
        "FAULT navigator_node: There is no transform",
        "best effort, which loses large clouds. Make it reliable.",
        "FAULT TF: There is no transform from base_link to map",
    ):
        assert line in done.stdout
