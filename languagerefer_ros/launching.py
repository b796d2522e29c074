"""What the launch files share."""

import os
from typing import Any

from launch.actions import SetEnvironmentVariable, UnsetEnvironmentVariable

from languagerefer_ros.isolation import private_environment


def isolate(domain: str) -> list[Any]:
    """Actions after which every process stays on localhost, in this domain."""
    return [
        SetEnvironmentVariable(name, value) if value else UnsetEnvironmentVariable(name)
        for name, value in private_environment(domain).items()
        if value or name in os.environ
    ]
