"""The environment in which ROS reaches no real robot: localhost, in a domain of its own."""

import os

SANDBOX_DOMAIN = "78" if os.environ.get("ROS_DOMAIN_ID") == "77" else "77"
_WAYS_OUT = (
    "ROS_STATIC_PEERS",
    "ROS_DISCOVERY_SERVER",
    "ROS_LOCALHOST_ONLY",
    "FASTRTPS_DEFAULT_PROFILES_FILE",
    "FASTDDS_DEFAULT_PROFILES_FILE",
    "CYCLONEDDS_URI",
)


def private_environment(domain: str) -> dict[str, str]:
    """Variables to set. An empty one is to be unset."""
    changes = dict.fromkeys(_WAYS_OUT, "")
    changes |= {"ROS_DOMAIN_ID": domain, "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}
    return changes | {"ROS_LOCALHOST_ONLY": "1" * (os.environ.get("ROS_DISTRO") == "humble")}
