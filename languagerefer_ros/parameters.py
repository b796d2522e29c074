"""Every parameter, declared once. Validation, ROS descriptors and the docs' table follow."""

import difflib
import re
from collections.abc import Iterable, Mapping
from dataclasses import Field, dataclass, field, fields
from typing import Any, TypeVar

from languagerefer_ros.errors import InputError
from languagerefer_ros.limits import MAX_OBJECTS

Value = TypeVar("Value")


def parameter(
    default: Value,
    description: str,
    *,
    bounds: tuple[float, float] | None = None,
    choices: tuple[str, ...] = (),
) -> Value:
    metadata = {"description": description, "bounds": bounds, "choices": choices}
    return field(default=default, metadata=metadata)


def allowed(declared: Field[Any]) -> str:
    """The values that a parameter takes, in words."""
    if bounds := declared.metadata["bounds"]:
        kind = "a whole number" if isinstance(declared.default, int) else "a number"
        return f"{kind} from {bounds[0]:g} to {bounds[1]:g}"
    if choices := declared.metadata["choices"]:
        return f"one of {', '.join(choices)}"
    if isinstance(declared.default, bool):
        return "true or false"
    return "a list of names" if isinstance(declared.default, tuple) else "text"


def _checked(declared: Field[Any], value: Any) -> Any:
    kind: type[Any] = type(declared.default)
    if declared.name in ("audio_files", "extra_names") and isinstance(value, str):
        value = [name.strip() for name in value.split(",") if name.strip()]
    elif declared.name == "microphone" and type(value) is int:
        value = str(value)
    bounds, choices = declared.metadata["bounds"], declared.metadata["choices"]
    if bounds:
        valid = type(value) in (int, kind) and bounds[0] <= value <= bounds[1]
    elif kind is bool:
        valid = isinstance(value, bool)
    elif kind is tuple:
        valid = isinstance(value, list | tuple) and all(isinstance(name, str) for name in value)
    else:
        valid = (
            isinstance(value, str)
            and (not choices or value in choices)
            and bool(value or not declared.default)
        )
    if not valid:
        raise InputError(f"parameter {declared.name} must be {allowed(declared)}, not {value!r}")
    return value.lstrip("/") if declared.name.endswith("_frame") else kind(value)


@dataclass(frozen=True)
class Parameters:
    def __post_init__(self) -> None:
        for declared in fields(self):
            object.__setattr__(
                self, declared.name, _checked(declared, getattr(self, declared.name))
            )


@dataclass(frozen=True)
class FrameParameters(Parameters):
    map_frame: str = parameter("map", "The fixed frame of objects and goals.")
    base_frame: str = parameter("base_link", "The robot's own frame.")


@dataclass(frozen=True)
class PairingParameters(Parameters):
    stamp_tolerance: float = parameter(
        0.05, "Seconds by which the stamps of one view's messages may differ.", bounds=(0, 10)
    )


@dataclass(frozen=True)
class SegmenterInputParameters(PairingParameters):
    class_names: tuple[str, ...] = parameter(
        (), "Names for a detector's numeric class ids, from 0."
    )


@dataclass(frozen=True)
class DialogueParameters(Parameters):
    question_lifetime: float = parameter(
        30.0,
        "Seconds within which a question can be answered, or a goal corrected.",
        bounds=(0, 3600),
    )


@dataclass(frozen=True)
class DeviceParameters(FrameParameters):
    device: str = parameter("auto", "cpu, cuda or cuda:N; auto takes a GPU where there is one.")
    threads: int = parameter(1, "CPU threads for the model.", bounds=(1, 256))


@dataclass(frozen=True)
class ModelParameters(DeviceParameters):
    weights: str = parameter(
        "", "A folder from `languagerefer train`; empty for the shipped models."
    )


@dataclass(frozen=True)
class LabelerParameters(SegmenterInputParameters, ModelParameters):
    instance_field: str = parameter(
        "instance", "The cloud's field that numbers objects; 0 is unassigned."
    )
    scene_file: str = parameter(
        "", "The scene to load at the start and to keep saved; created if it is missing."
    )
    autosave: bool = parameter(True, "false to load scene_file, and write it only on save_scene.")
    max_objects: int = parameter(
        5000, "The most objects remembered; the least seen go first.", bounds=(1, MAX_OBJECTS)
    )
    transform_wait: float = parameter(
        2.0, "Seconds that a view waits for its transform.", bounds=(0, 60)
    )


@dataclass(frozen=True)
class GrounderParameters(DialogueParameters, ModelParameters):
    distilbert: str = parameter("", "A folder with DistilBERT; empty for the Hugging Face hub's.")
    model: str = parameter("", "A folder from `languagerefer train paper`, to run that baseline.")
    threshold: float = parameter(0.75, "The confidence below which the robot asks.", bounds=(0, 1))
    speaker_lifetime: float = parameter(
        10.0, "Seconds until a speaker_pose expires.", bounds=(0, 86400)
    )


@dataclass(frozen=True)
class NavigatorParameters(FrameParameters):
    goal_output: str = parameter(
        "auto",
        "action is navigate_to_pose, topic is goal_pose; auto takes the action if it is served.",
        choices=("auto", "action", "topic"),
    )
    robot_radius: float = parameter(
        0.25, "Metres that must be free around the robot's centre.", bounds=(0.01, 3)
    )
    robot_height: float = parameter(
        1.2, "Metres above the floor; higher things are no obstacle.", bounds=(0.05, 5)
    )
    goal_distance: float = parameter(
        0.6,
        "Metres from the object's edge to the robot's centre, where there is room.",
        bounds=(0.05, 5),
    )
    repeat_window: float = parameter(
        2.5, "Seconds within which the same words again start no new drive.", bounds=(0, 60)
    )


@dataclass(frozen=True)
class VoiceParameters(DialogueParameters):
    microphone: str = parameter("", "Part of its name, or its number; empty for the default.")
    audio_files: tuple[str, ...] = parameter((), "Recordings to play in the microphone's place.")
    audio_delay: float = parameter(1.0, "Seconds before the first of them.", bounds=(0, 3600))
    wake_word: str = parameter("robot", "What a command starts with.")
    wake: str = parameter(
        "auto",
        "When the wake word is needed; auto means with a microphone.",
        choices=("auto", "always", "never"),
    )
    whisper: str = parameter("", "A hub name or a folder; empty for openai/whisper-base.")
    voice_threads: int = parameter(2, "CPU threads for Whisper.", bounds=(1, 256))
    voice: str = parameter(
        "en_US-ljspeech-medium", "Piper's voice for replies: a name, an .onnx file, or none."
    )


@dataclass(frozen=True)
class SegmentParameters(SegmenterInputParameters):
    max_depth: float = parameter(6.0, "Metres past which depth is ignored.", bounds=(0.1, 50))


@dataclass(frozen=True)
class DetectorParameters(PairingParameters, DeviceParameters):
    extra_names: tuple[str, ...] = parameter(
        (), "Things to look for beside the default ones, such as `[guitar case, dog bed]`."
    )


@dataclass(frozen=True)
class SimulatorParameters(Parameters):
    simulated_speed: float = parameter(1.2, "Metres a second.", bounds=(0.05, 10))


NODES: dict[str, type[Parameters]] = {
    "labeler_node": LabelerParameters,
    "grounder_node": GrounderParameters,
    "navigator_node": NavigatorParameters,
    "voice_node": VoiceParameters,
    "segment_node": SegmentParameters,
    "detector_node": DetectorParameters,
    "simulator_node": SimulatorParameters,
}
CORE_NODES = ("labeler_node", "grounder_node", "navigator_node")
NAMES = frozenset(declared.name for kind in NODES.values() for declared in fields(kind))
_LIKE_A_NAME, _LIKE_A_WORD = 0.9, 0.75  # difflib's ratios

Kind = TypeVar("Kind", bound=Parameters)


def from_values(kind: type[Kind], values: Mapping[str, Any]) -> Kind:
    """Parameters of one node. Another node's are passed over, and a misspelt one is refused."""
    refuse_misspelt(map(str, values))
    return kind(**{d.name: values[d.name] for d in fields(kind) if d.name in values})


def refuse_misspelt(names: Iterable[str]) -> None:
    """A file for the whole robot also holds names like Nav2's `robot_base_frame`, which pass."""
    for name in names:
        meant = [known for known in sorted(NAMES) if _is_meant(name, known)]
        if meant and name not in NAMES:
            raise InputError(f"there is no parameter {name}. Did you mean {' or '.join(meant)}?")


def _is_meant(name: str, known: str) -> bool:
    """Whether `name` is `known` with a slip of the finger, or with a word left out."""
    words, known_words = re.findall("[a-z0-9]+", name.lower()), known.split("_")
    if difflib.SequenceMatcher(None, "".join(words), "".join(known_words)).ratio() > _LIKE_A_NAME:
        return True
    return bool(words) and all(
        difflib.get_close_matches(word, known_words, 1, _LIKE_A_WORD) for word in words
    )
