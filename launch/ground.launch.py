"""The labeler, the grounder and the navigator: from clouds and a command to a goal."""

from pathlib import Path

from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch.conditions import IfCondition
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from languagerefer_ros.files.parameter_names import check_file
from launch import LaunchDescription

PACKAGE = "languagerefer_ros"
CONFIG = Path(__file__).resolve().parents[1] / "config"

# These override params_file, but only where they are given.
PARAMETERS = {
    "use_sim_time": (bool, "true to take the time from /clock"),
    "device": (str, "auto, cpu, cuda or cuda:N"),
    "scene_file": (str, "The scene to load at the start and to keep saved"),
    "autosave": (bool, "false to leave scene_file as it is"),
    "weights": (str, "A folder from `languagerefer train`"),
    "model": (str, "A folder from `languagerefer train paper`, to run that baseline"),
    "microphone": (str, "Part of its name, or its number"),
    "wake_word": (str, "What a spoken command starts with"),
    "audio_files": (str, "Recordings in the microphone's place, with commas between"),
    "audio_delay": (float, "Seconds before the first of them"),
}
TOPICS = {
    "segmented_cloud": "sensor_msgs/PointCloud2, with an instance field or with boxes",
    "detections": "vision_msgs/Detection3DArray",
    "boxes": "vision_msgs/BoundingBox3DArray, instead of detections",
    "command": "std_msgs/String",
    "speaker_pose": "geometry_msgs/PoseStamped",
    "map": "nav_msgs/OccupancyGrid: a map or a costmap",
    "depth": "sensor_msgs/Image, aligned to the colour camera, for segment:=true",
    "camera_info": "sensor_msgs/CameraInfo of that image",
    "instances": "sensor_msgs/Image of instance numbers",
    "detections_2d": "vision_msgs/Detection2DArray with their labels; optional",
    "color": "sensor_msgs/Image; optional",
}


def nodes(context):
    def given(name):
        return LaunchConfiguration(name).perform(context)

    if not Path(given("params_file")).is_file():  # launch_ros would only warn, and use defaults
        raise FileNotFoundError(f"params_file {given('params_file')} does not exist")
    check_file(Path(given("params_file")))
    overrides = {
        name: ParameterValue(LaunchConfiguration(name), value_type=kind)
        for name, (kind, _) in PARAMETERS.items()
        if given(name)
    }
    tf_root = "/" if IfCondition(given("global_tf")).evaluate(context) else ""
    remappings = [(topic, given(topic)) for topic in TOPICS]
    remappings += [
        (name, tf_root + name.lstrip("/")) for name in ("tf", "tf_static", "/tf", "/tf_static")
    ]
    shared = {"namespace": given("namespace"), "remappings": remappings, "output": "screen"}
    parameters = [given("params_file"), *([overrides] if overrides else [])]
    optional_voice = given("voice") == "auto"

    def wanted(name):
        return IfCondition(given(name)).evaluate(context)

    needed = ["labeler_node", "grounder_node", "navigator_node"]
    needed += ["segment_node"] * wanted("segment")
    needed += ["voice_node"] * (not optional_voice and wanted("voice"))
    return [
        # Without any one of them the rest are of no use, and the navigator cancels its goal.
        *(
            Node(
                package=PACKAGE, executable=name, parameters=parameters, on_exit=stop_all, **shared
            )
            for name in needed
        ),
        *[Node(package=PACKAGE, executable="voice_node", parameters=parameters, **shared)]
        * optional_voice,
        Node(
            package="rviz2",
            executable="rviz2",
            arguments=["-d", str(CONFIG / "ground.rviz")],
            parameters=[{name: overrides[name]} for name in ("use_sim_time",) if name in overrides],
            condition=IfCondition(given("rviz")),
            **shared,
        ),
    ]


def stop_all(event, context):
    return None if context.is_shutdown else Shutdown(reason=f"{event.process_name} has ended")


def generate_launch_description():
    arguments = {
        "namespace": ("", "The namespace of the nodes, their topics and TF"),
        "global_tf": ("false", "true to read /tf and /tf_static even under a namespace"),
        "params_file": (str(CONFIG / "ground.yaml"), "Parameters for all the nodes"),
        "voice": ("false", "true to listen; auto to go on even without a microphone"),
        "segment": ("false", "true to make the cloud from depth and instance images"),
        "rviz": ("false", "true to start RViz"),
        **{name: ("", description) for name, (_, description) in PARAMETERS.items()},
        **{topic: (topic, f"Topic of {description}") for topic, description in TOPICS.items()},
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
