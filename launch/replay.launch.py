"""A bag's input topics, and no others, played to the nodes where no real robot can hear."""

import subprocess
from pathlib import Path

from launch.actions import ExecuteProcess, Shutdown, TimerAction
from launch.substitutions import LaunchConfiguration
from launch_ros.substitutions import ExecutableInPackage

from languagerefer_ros.sandbox.launching import ground_beside, sandboxed

NAMESPACE = "replay"  # a second fence, beside the domain
ARGUMENTS = {
    "bag": (None, "A rosbag2 recording"),
    "topics": ("", "Such as 'segmented_cloud=/points', where the choice is not plain"),
    "rate": ("1.0", "The speed, as a multiple of the recorded one"),
    "delay": ("10", "Seconds before the first message, for the models to load"),
}


def input_topics(context, bag, choices):
    """Another process reads the bag, in the nodes' virtual environment."""
    program = ExecutableInPackage("languagerefer", "languagerefer_ros").perform(context)
    command = [program, "replay", bag, "--list-topics", *(f"--topic={c}" for c in choices)]
    listed = subprocess.run(command, capture_output=True, text=True)
    if listed.returncode:
        raise RuntimeError(listed.stderr.strip().replace("--topic ", "topics:="))
    return dict(line.split("=") for line in listed.stdout.split())


def actions(context):
    def given(name):
        return LaunchConfiguration(name).perform(context)

    bag = str(Path(given("bag")).expanduser().absolute())
    topics = input_topics(context, bag, given("topics").split())
    play = ["ros2", "bag", "play", bag, "--rate", given("rate"), "--delay", given("delay")]
    play += ["--topics", *topics.values(), "--clock", "40"]
    play += ["--remap", *(f"{topic}:=/{NAMESPACE}/{name}" for name, topic in topics.items())]
    end = TimerAction(period=3.0, actions=[Shutdown(reason="The bag has ended")])
    needs_detector = "color" in topics and "instances" not in topics
    switches = {"segment": str("instances" in topics), "camera": str(needs_detector)}
    names = {name: name for name in ("color", "depth", "camera_info")}
    return [
        ground_beside(__file__, namespace=NAMESPACE, use_sim_time="true", **switches, **names),
        ExecuteProcess(cmd=play, output="screen", on_exit=[end]),
    ]


def generate_launch_description():
    return sandboxed(ARGUMENTS, actions)
