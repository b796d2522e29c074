"""The nodes: from a camera or segmented clouds, and a command, to a goal."""

from pathlib import Path

from launch.actions import DeclareLaunchArgument, GroupAction, OpaqueFunction, Shutdown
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
    "extra_names": (str, "More things for the detector to look for, with commas between"),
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
    "depth": "sensor_msgs/Image, aligned to the colour camera",
    "camera_info": "sensor_msgs/CameraInfo of that image",
    "instances": "sensor_msgs/Image of instance numbers",
    "detections_2d": "vision_msgs/Detection2DArray with their labels; optional",
    "color": "sensor_msgs/Image, raw or compressed; optional without camera:=true",
}
# With camera:=true, for topics that are not given: those of a RealSense, as its driver names them.
REALSENSE = {
    "color": "camera/camera/color/image_raw",
    "depth": "camera/camera/aligned_depth_to_color/image_raw",
    "camera_info": "camera/camera/color/camera_info",
}
SWITCHES = {
    "camera": "true to find the objects in a depth camera's pictures, with the built-in detector",
    "segment": "true to make the cloud from depth and another segmenter's instance images",
    "voice": "true to listen; auto to go on even without a microphone",
    "rviz": "true to start RViz",
    "global_tf": "true to read /tf and /tf_static even under a namespace",
}


def is_anothers(name, value, context):
    """Whether an earlier include has left this value for a package of its own.

    Launch arguments are global, and nav2_bringup and yolo_ros have some of the same names.
    """
    follows_yolo = "input_image_topic" in context.launch_configurations
    if name == "map":  # Nav2's is a file
        return value.endswith((".yaml", ".yml"))
    if name == "model":  # yolo_ros's is a file, or the folder of an export
        return follows_yolo and not Path(value, "paper.safetensors").expanduser().is_file()
    if name == "namespace":
        return follows_yolo and value.strip("/") == "yolo"
    if name == "device":  # yolo_ros's default; auto takes the same GPU, if there is one
        return follows_yolo and value == "cuda:0"
    return False


def nodes(context):
    def given(name):
        value = LaunchConfiguration(name).perform(context)
        return "" if is_anothers(name, value, context) else value

    def wanted(name):
        return IfCondition(given(name)).evaluate(context)

    params_file = Path(given("params_file") or CONFIG / "ground.yaml").expanduser()
    if not params_file.is_file():  # launch_ros would only warn, and use defaults
        raise FileNotFoundError(f"params_file {params_file} does not exist")
    check_file(params_file)
    overrides = {
        name: ParameterValue(LaunchConfiguration(name), value_type=kind)
        for name, (kind, _) in PARAMETERS.items()
        if given(name)
    }
    usual = REALSENSE if wanted("camera") else {}
    remappings = [(topic, given(topic) or usual.get(topic, topic)) for topic in TOPICS]
    tf_root = "/" if wanted("global_tf") else ""
    remappings += [
        (name, tf_root + name.lstrip("/")) for name in ("tf", "tf_static", "/tf", "/tf_static")
    ]
    shared = {"namespace": given("namespace"), "remappings": remappings, "output": "screen"}
    parameters = [str(params_file), overrides] if overrides else [str(params_file)]

    def ours(name, on_exit=stop_all):
        """Without any one of them the rest are of no use, and the navigator cancels its goal."""
        return Node(
            package=PACKAGE, executable=name, parameters=parameters, on_exit=on_exit, **shared
        )

    actions = [ours("labeler_node"), ours("grounder_node"), ours("navigator_node")]
    if wanted("camera"):
        actions.append(ours("detector_node"))
    if wanted("camera") or wanted("segment"):
        actions.append(ours("segment_node"))
    if given("voice") == "auto":
        actions.append(ours("voice_node", on_exit=None))
    elif wanted("voice"):
        actions.append(ours("voice_node"))
    if wanted("rviz"):
        clock = [{name: value} for name, value in overrides.items() if name == "use_sim_time"]
        layout = ["-d", str(CONFIG / "ground.rviz")]
        actions.append(
            Node(package="rviz2", executable="rviz2", arguments=layout, parameters=clock, **shared)
        )
    return actions


def stop_all(event, context):
    return None if context.is_shutdown else Shutdown(reason=f"{event.process_name} has ended")


def generate_launch_description():
    arguments = {
        **{name: ("false", description) for name, description in SWITCHES.items()},
        "namespace": ("", "The namespace of the nodes, their topics and TF"),
        "params_file": ("", "Parameters for all the nodes; without it, config/ground.yaml"),
        **{name: ("", description) for name, (_, description) in PARAMETERS.items()},
        **{topic: ("", f"Topic of {description}") for topic, description in TOPICS.items()},
    }
    declared = [
        DeclareLaunchArgument(name, default_value=default, description=description)
        for name, (default, description) in arguments.items()
    ]
    # In a group, or these defaults would become those of whatever is included next.
    return LaunchDescription([GroupAction([*declared, OpaqueFunction(function=nodes)])])
