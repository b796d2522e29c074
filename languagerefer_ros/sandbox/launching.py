"""What the sandboxed launch files share. `ros2 launch` runs it in a Python without torch."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from launch.actions import (
    DeclareLaunchArgument,
    IncludeLaunchDescription,
    OpaqueFunction,
    SetEnvironmentVariable,
    UnsetEnvironmentVariable,
)
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch.substitutions import LaunchConfiguration

from languagerefer_ros.sandbox.isolation import SANDBOX_DOMAIN, private_environment
from launch import LaunchDescription


def sandboxed(
    arguments: Mapping[str, tuple[str | None, str]], actions: Callable[[Any], list[Any]]
) -> Any:
    """A launch that stays on localhost. Each argument comes with its default and description."""
    domain = SANDBOX_DOMAIN, "The ROS domain, on localhost alone; no robot may use it"
    declared = [
        DeclareLaunchArgument(name, default_value=default, description=description)
        for name, (default, description) in {**arguments, "domain": domain}.items()
    ]
    steps = [OpaqueFunction(function=function) for function in (_isolate, actions)]
    return LaunchDescription(declared + steps)


def ground_beside(launch_file: str, **arguments: str) -> Any:
    """The nodes, for a recording or a simulation: neither may change the robot's scene_file."""
    arguments["autosave"] = "false"
    source = PythonLaunchDescriptionSource(str(Path(launch_file).with_name("ground.launch.py")))
    return IncludeLaunchDescription(source, launch_arguments=arguments.items())


def _isolate(context: Any) -> list[Any]:
    changes = private_environment(LaunchConfiguration("domain").perform(context))
    return [
        SetEnvironmentVariable(name, value) if value else UnsetEnvironmentVariable(name)
        for name, value in changes.items()
        if value or name in os.environ
    ]
