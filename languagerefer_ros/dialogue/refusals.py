"""What the robot says to an order that it cannot carry out, in whole or in part."""

from collections.abc import Sequence

from languagerefer_ros.language.intent import AtObject, Go, InRoom, Move, Obstacle, Turn

ABILITIES = "I can drive to things that I have seen, and answer questions about them."
NO_ORDER = f"I heard no order in that. {ABILITIES}"
WHERE_TO = "Please tell me where to go."
NO_LESSONS = f"I cannot learn or forget names. {ABILITIES}"
NO_ROOMS = "I do not know which room is which. Please name a thing, and what it is near."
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


def why_not(order: Go) -> str:
    """For any order but one to a single object."""
    match order.stops:
        case ():
            return f"{left_undone(order.unable)} {WHERE_TO}".strip()
        case (InRoom(),):
            return NO_ROOMS
        case (AtObject(thing=thing),) if thing.room:
            return NO_ROOMS
        case (Move() | Turn(),):
            return f"I cannot move or turn by an amount. {ABILITIES}"
        case (_,):
            return f"I cannot find such a spot. {ABILITIES}"
    return "I cannot do several things in a row. Please name one thing to go to."
