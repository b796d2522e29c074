"""A bag's input topics, and no others, played to the nodes where no real robot can hear."""

from pathlib import Path

from launch.actions import (
    DeclareLaunchArgument,
    ExecuteProcess,
    IncludeLaunchDescription,
    OpaqueFunction,
    Shutdown,
    TimerAction,
)
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch.substitutions import LaunchConfiguration

from languagerefer_ros.isolation import SANDBOX_DOMAIN
from languagerefer_ros.launching import isolate
from languagerefer_ros.replay.bag import chosen_topics, topic_choices
from launch import LaunchDescription

NAMESPACE = "replay"  # a second fence, beside the domain
GROUND = Path(__file__).with_name("ground.launch.py")


def nodes(context):
    def given(name):
        return LaunchConfiguration(name).perform(context)

    bag = Path(given("bag")).expanduser()
    chosen = chosen_topics(bag, topic_choices(given("topics").split()))
    play = ["ros2", "bag", "play", str(bag), "--rate", given("rate"), "--delay", given("delay")]
    play += ["--topics", *(topic for topic, _ in chosen), "--clock", "40"]
    play += ["--remap", *(f"{topic}:=/{NAMESPACE}/{name}" for (topic, _), name in chosen.items())]
    arguments = {"namespace": NAMESPACE, "use_sim_time": "true"}
    arguments["segment"] = str("instances" in chosen.values()).lower()
    end = TimerAction(period=3.0, actions=[Shutdown(reason="The bag has ended")])
    return [
        *isolate(given("domain")),
        IncludeLaunchDescription(
            PythonLaunchDescriptionSource(str(GROUND)), launch_arguments=arguments.items()
        ),
        ExecuteProcess(cmd=play, output="screen", on_exit=[end]),
    ]


def generate_launch_description():
    arguments = {
        "bag": (None, "A rosbag2 recording"),
        "topics": ("", "Such as 'segmented_cloud=/points', where the choice is not plain"),
        "rate": ("1.0", "The speed, as a multiple of the recorded one"),
        "delay": ("10", "Seconds before the first message, for the models to load"),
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
