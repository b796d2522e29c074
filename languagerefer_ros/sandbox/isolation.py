"""The environment in which ROS reaches no real robot: localhost, in a domain of its own."""

import os

SANDBOX_DOMAIN = "78" if os.environ.get("ROS_DOMAIN_ID") == "77" else "77"
FAST_DDS = "rmw_fastrtps_cpp"
_WAYS_OUT = (
    "ROS_STATIC_PEERS",
    "ROS_DISCOVERY_SERVER",
    "ROS_LOCALHOST_ONLY",
    "ROS2_EASY_MODE",
    "FASTRTPS_DEFAULT_PROFILES_FILE",
    "FASTDDS_DEFAULT_PROFILES_FILE",
    "FASTDDS_ENVIRONMENT_FILE",
    "CYCLONEDDS_URI",
)


def instead_of_zenoh() -> dict[str, str]:
    """Variables to set before rclpy is imported, which is when ROS loads its middleware.

    Zenoh ignores ROS's settings for localhost. Its nodes find each other only through a router,
    which may be connected to the robot. So the sandbox uses Fast DDS in its place.
    """
    uses_zenoh = "zenoh" in os.environ.get("RMW_IMPLEMENTATION", "")
    return {"RMW_IMPLEMENTATION": FAST_DDS} if uses_zenoh else {}


def private_environment(domain: str) -> dict[str, str]:
    """Variables to set. An empty one is to be unset."""
    changes = dict.fromkeys(_WAYS_OUT, "") | instead_of_zenoh()
    changes |= {"ROS_DOMAIN_ID": domain, "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}
    if os.environ.get("ROS_DISTRO") == "humble":  # which has no discovery range
        changes["ROS_LOCALHOST_ONLY"] = "1"
    return changes


def shell_settings(domain: str) -> str:
    """What a command in another terminal must start with, to reach the nodes in the sandbox."""
    settings = {"ROS_DOMAIN_ID": domain}
    if middleware := os.environ.get("RMW_IMPLEMENTATION"):
        settings["RMW_IMPLEMENTATION"] = middleware
    if os.environ.get("ROS_DISTRO") == "humble":  # where both sides must keep to localhost
        settings["ROS_LOCALHOST_ONLY"] = "1"
    return " ".join(f"{name}={value}" for name, value in (settings | instead_of_zenoh()).items())
