"""A simulated robot in a flat, which takes commands spoken, typed or from audio files."""

from pathlib import Path

from launch.actions import (
    DeclareLaunchArgument,
    IncludeLaunchDescription,
    LogInfo,
    OpaqueFunction,
)
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node

from languagerefer_ros.isolation import SANDBOX_DOMAIN
from languagerefer_ros.launching import isolate
from launch import LaunchDescription

NAMESPACE = "demo"  # a second fence, beside the domain
GROUND = Path(__file__).with_name("ground.launch.py")


def nodes(context):
    domain = LaunchConfiguration("domain").perform(context)
    return [
        *isolate(domain),
        LogInfo(
            msg=f"To type a command: ROS_DOMAIN_ID={domain} ros2 topic pub --once -w 2"
            f" /{NAMESPACE}/command std_msgs/msg/String '{{data: go to the chair}}'"
        ),
        Node(
            package="languagerefer_ros",
            executable="simulator_node",
            namespace=NAMESPACE,
            output="screen",
        ),
        IncludeLaunchDescription(
            PythonLaunchDescriptionSource(str(GROUND)),
            launch_arguments={"namespace": NAMESPACE, "segment": "true"}.items(),
        ),
    ]


def generate_launch_description():
    arguments = {
        "voice": ("auto", "false for typed commands alone; auto listens if there is a microphone"),
        "audio_files": ("", "Recordings in the microphone's place, with commas between"),
        "audio_delay": ("45.0", "Seconds before the first recording, while the robot looks around"),
        "domain": (SANDBOX_DOMAIN, "The ROS domain, on localhost alone; no robot may use it"),
    }
    return LaunchDescription(
        [
            *(
                DeclareLaunchArgument(name, default_value=default, description=description)
                for name, (default, description) in arguments.items()
            ),
            OpaqueFunction(function=nodes),
        ]
    )
