"""A simulated robot in a flat, which takes commands spoken, typed or from audio files."""

from launch.actions import LogInfo
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node

from languagerefer_ros.sandbox.isolation import shell_settings
from languagerefer_ros.sandbox.launching import ground_beside, sandboxed

NAMESPACE = "demo"  # a second fence, beside the domain
ARGUMENTS = {
    "voice": ("auto", "false for typed commands alone; auto listens if there is a microphone"),
    "audio_files": ("", "Recordings in the microphone's place, with commas between"),
    "audio_delay": ("45.0", "Seconds before the first recording, while the robot looks around"),
}


def actions(context):
    domain = LaunchConfiguration("domain").perform(context)
    return [
        LogInfo(
            msg=f"To type a command: {shell_settings(domain)} ros2 topic pub --once -w 2"
            f" /{NAMESPACE}/command std_msgs/msg/String '{{data: go to the chair}}'"
        ),
        Node(
            package="languagerefer_ros",
            executable="simulator_node",
            namespace=NAMESPACE,
            output="screen",
        ),
        ground_beside(__file__, namespace=NAMESPACE, segment="true"),
    ]


def generate_launch_description():
    return sandboxed(ARGUMENTS, actions)
