"""What the robot says to an order that it cannot carry out, in whole or in part."""

from collections.abc import Sequence

from languagerefer_ros.language.intent import Go, Obstacle

ABILITIES = "I can drive to things, rooms and spots, learn their names, and say where they are."
NO_ORDER = f"I heard no order in that. {ABILITIES}"
WHERE_TO = "Please tell me where to go."
OBSTACLES = {
    Obstacle.LATER: "I cannot keep an order for later. Tell me when it is time, and I will go.",
    Obstacle.CONDITION: "I cannot wait or check for that. Tell me when to go, and I will.",
    Obstacle.FOLLOWING: f"I cannot follow anyone. {ABILITIES}",
    Obstacle.MANIPULATION: f"I cannot carry or handle things. {ABILITIES}",
    Obstacle.OTHER: f"I cannot do that. {ABILITIES}",
}


def left_undone(parts: Sequence[str]) -> str:
    """A sentence that names the parts of an order that are not ours, if there are any."""
    quoted = " or ".join(f'"{part}"' for part in parts)
    return f"I cannot do the part {quoted}." if parts else ""


def no_destination(order: Go) -> str:
    return f"{left_undone(order.unable)} {WHERE_TO}".strip()
