"""Nav2's error codes, in words. The numbers are those of the actions in nav2_msgs."""

_NO_POSE = "it does not know where the robot is"
_TOO_SLOW = "it ran out of time"
_IN_THE_WAY = "something is in the way"
_CAUSES = {
    1: "one of its servers refused the goal",
    2: "one of its servers does not answer",
    101: "its controller is not set up",
    102: _NO_POSE,
    103: "its controller was given no usable path",
    104: "the way stayed blocked for too long",
    105: "the robot is stuck",
    106: "it found no safe way to move",
    107: _TOO_SLOW,
    108: _TOO_SLOW,
    201: "its planner is not set up",
    202: _NO_POSE,
    203: "the robot is off the map",
    204: "the goal is off the map",
    205: "the robot is inside an obstacle on the map",
    206: "the goal is inside an obstacle on the map",
    207: "planning took too long",
    208: "it found no path",
    701: _TOO_SLOW,
    702: _NO_POSE,
    703: "there is no room to turn",
    711: _TOO_SLOW,
    712: _NO_POSE,
    714: "there is no room to back up",
    721: _TOO_SLOW,
    722: _NO_POSE,
    723: _IN_THE_WAY,
    9001: "its behaviour tree could not be loaded",
    9002: _NO_POSE,
    9003: _TOO_SLOW,
}
# Each action has a range of codes, which starts at its code for "unknown".
_PARTS = {
    range(100, 200): "controller",
    range(200, 400): "planner",
    range(400, 500): "route server",
    range(500, 600): "path smoother",
    range(700, 800): "recovery behaviour",
}


def cause_of(code: int, nav2s_words: str) -> str:
    """Why Nav2 gave up, as a clause; empty if it did not say."""
    part = next((name for codes, name in _PARTS.items() if code in codes), "behaviour tree")
    cause = _CAUSES.get(code, f"its {part} failed") if code else ""
    if cause and nav2s_words:
        return f"{cause} ({nav2s_words})"
    return cause or nav2s_words
