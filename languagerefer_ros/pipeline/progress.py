"""How far the labeler has come, as a state for programs and a sentence for people."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum


class PerceptionState(str, Enum):
    LOADING = "loading"
    NO_INPUT = "no_input"
    WORKING = "working"
    NO_OBJECTS = "no_objects"
    READY = "ready"
    PROBLEM = "problem"


@dataclass(frozen=True)
class Progress:
    state: PerceptionState
    message: str = ""

    @classmethod
    def problem(cls, message: str) -> Progress:
        return cls(PerceptionState.PROBLEM, message)

    @property
    def promises_a_scene(self) -> bool:
        """Whether objects have been published, or soon will be. A command waits for them."""
        states = PerceptionState.LOADING, PerceptionState.WORKING, PerceptionState.READY
        return self.state in states


LOADING = Progress(PerceptionState.LOADING, "The labeler is loading its models.")
WORKING = Progress(PerceptionState.WORKING, "The labeler is working on its first view.")
NO_INPUT = Progress(
    PerceptionState.NO_INPUT,
    "No cloud or boxes have come yet, on segmented_cloud, detections or boxes.",
)
NO_OBJECTS = Progress(PerceptionState.NO_OBJECTS, "The clouds and boxes so far hold no objects.")
READY = Progress(PerceptionState.READY)
NO_LABELER = Progress.problem("Nothing has come on `objects`. Is labeler_node running?")
