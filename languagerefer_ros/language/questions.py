"""GRiD-3D's six kinds of question."""

from dataclasses import dataclass
from enum import Enum


class Task(str, Enum):
    """Under the names of GRiD-3D's published data."""

    EXISTENCE = "existence_prediction"
    ORIENTATION = "orientation_prediction"
    LINK = "link_prediction"
    RELATION = "relation_prediction"
    COUNTING = "counting"
    TRIPLE = "triple_classification"


@dataclass(frozen=True)
class Question:
    task: Task
    thing: str = ""  # empty for any object
    anchor: str = ""  # "you" is the robot, and "me" the speaker
    direction: str = ""  # one of DIRECTIONS, around the anchor's own front
    definite: bool = False  # "the chair", and not "a chair"
