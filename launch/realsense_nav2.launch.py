"""An example of a whole robot: Nav2, a RealSense, and these nodes with the built-in detector.

Your base must be running, with TF from odom to base_link and on to camera_link.
"""

from pathlib import Path

from launch.actions import DeclareLaunchArgument, GroupAction, IncludeLaunchDescription
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch.substitutions import LaunchConfiguration, PathJoinSubstitution
from launch_ros.substitutions import FindPackageShare

from launch import LaunchDescription


def shared_file(package, *path):
    return PathJoinSubstitution([FindPackageShare(package), *path])


def included(launch_file, arguments):
    """In a group of its own, so that its arguments reach no other, and it gets only those given."""
    source = PythonLaunchDescriptionSource(launch_file)
    passed_on = [(name, LaunchConfiguration(name)) for name in arguments]
    include = IncludeLaunchDescription(source, launch_arguments=passed_on)
    return GroupAction([include], forwarding=False, launch_configurations=arguments)


def generate_launch_description():
    arguments = {
        "map": (None, "Nav2's map, as a YAML file"),
        "nav2_params_file": (shared_file("nav2_bringup", "params", "nav2_params.yaml"), "Nav2's"),
        "params_file": ("", "Parameters for our nodes; without it, config/ground.yaml"),
        "voice": ("false", "true to listen"),
    }
    nav2 = {
        "map": LaunchConfiguration("map"),
        "params_file": LaunchConfiguration("nav2_params_file"),
    }
    realsense = {"align_depth.enable": "true", "enable_sync": "true"}
    ours = {
        "camera": "true",
        "params_file": LaunchConfiguration("params_file"),
        "voice": LaunchConfiguration("voice"),
    }
    return LaunchDescription(
        [
            *(
                DeclareLaunchArgument(name, default_value=default, description=description)
                for name, (default, description) in arguments.items()
            ),
            included(shared_file("nav2_bringup", "launch", "bringup_launch.py"), nav2),
            included(shared_file("realsense2_camera", "launch", "rs_launch.py"), realsense),
            included(str(Path(__file__).with_name("ground.launch.py")), ours),
        ]
    )
