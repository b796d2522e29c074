"""Every parameter, declared once. Validation, ROS descriptors and the docs' table follow."""

import difflib
from collections.abc import Mapping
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
    return "a list of names" if isinstance(declared.default, tuple) else "text"


def _checked(declared: Field[Any], value: Any) -> Any:
    kind: type[Any] = type(declared.default)
    bounds, choices = declared.metadata["bounds"], declared.metadata["choices"]
    if bounds:
        valid = type(value) in (int, kind) and bounds[0] <= value <= bounds[1]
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
    map_frame: str = parameter("map", "The fixed frame of objects and goals.")
    base_frame: str = parameter("base_link", "The robot's own frame.")

    def __post_init__(self) -> None:
        for declared in fields(self):
            object.__setattr__(
                self, declared.name, _checked(declared, getattr(self, declared.name))
            )


@dataclass(frozen=True)
class ModelParameters(Parameters):
    device: str = parameter("auto", "cpu, cuda or cuda:N; auto takes a GPU where there is one.")
    weights: str = parameter(
        "", "A folder from `languagerefer train`; empty for the shipped models."
    )
    threads: int = parameter(1, "CPU threads for the model.", bounds=(1, 256))


@dataclass(frozen=True)
class LabelerParameters(ModelParameters):
    instance_field: str = parameter(
        "instance", "The cloud's field that numbers objects; 0 is unassigned."
    )
    class_names: tuple[str, ...] = parameter(
        (), "Names for a detector's numeric class ids, from 0."
    )
    scene_file: str = parameter(
        "", "A scene to load at the start, and the default of save_scene and load_scene."
    )
    max_objects: int = parameter(
        5000, "The most objects remembered; the least seen go first.", bounds=(1, MAX_OBJECTS)
    )
    stamp_tolerance: float = parameter(
        0.05, "Seconds by which a cloud's stamp and its boxes' may differ.", bounds=(0, 10)
    )
    transform_wait: float = parameter(
        2.0, "Seconds that a view waits for its transform.", bounds=(0, 60)
    )


@dataclass(frozen=True)
class GrounderParameters(ModelParameters):
    distilbert: str = parameter("", "A folder with DistilBERT; empty for the Hugging Face hub's.")
    threshold: float = parameter(0.75, "The confidence below which the robot asks.", bounds=(0, 1))
    speaker_lifetime: float = parameter(
        10.0, "Seconds until a speaker_pose expires.", bounds=(0, 86400)
    )


@dataclass(frozen=True)
class NavigatorParameters(Parameters):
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


NODES: dict[str, type[Parameters]] = {
    "labeler_node": LabelerParameters,
    "grounder_node": GrounderParameters,
    "navigator_node": NavigatorParameters,
}

Kind = TypeVar("Kind", bound=Parameters)


def from_values(kind: type[Kind], values: Mapping[str, Any]) -> Kind:
    """Parameters of one node. Another node's are passed over, and a misspelt one is refused."""
    known = {declared.name for node in NODES.values() for declared in fields(node)}
    for name in values:
        # A file for the whole robot may also hold names that are nothing like ours.
        near = difflib.get_close_matches(str(name).lower(), known, 1, 0.7)
        if near and name not in known:
            raise InputError(f"there is no parameter {name}. Did you mean {near[0]}?")
    return kind(**{d.name: values[d.name] for d in fields(kind) if d.name in values})
