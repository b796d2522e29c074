"""Small pieces of the robot's sentences about rooms, names and amounts."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from languagerefer_ros.language.names import plural
from languagerefer_ros.rooms.floor_plan import UNNAMED
from languagerefer_ros.scene.objects import SceneObject
from languagerefer_ros.scene.places import Room

MOST_LISTED = 5
_NEEDS_NO_ARTICLE = re.compile(r"(the|your|home)\b|\S+['\u2019]s\b|.* \d+$", re.IGNORECASE)


def with_article(name: str) -> str:
    """As the robot says a name: "the study", "grandma's chair", "your room", "bay 4"."""
    name = re.sub(r"^(my|our)\b", "your", re.sub(r"^an? ", "", name))
    return name if _NEEDS_NO_ARTICLE.match(name) else f"the {name}"


def in_room(room: Room | None) -> str:
    """A phrase to append, or nothing where the room has no name."""
    return f" in {with_article(room.name)}" if room and room.name != UNNAMED else ""


def on_storey(storeys_up: int) -> str:
    return f"on another floor, {'upstairs' if storeys_up > 0 else 'downstairs'}"


def metres(distance: float) -> str:
    rounded = round(distance, 2 if distance < 1 else 1)
    return f"{rounded:g} metre{'' if rounded == 1 else 's'}"


def in_a_row(parts: Sequence[str], word: str = "and") -> str:
    return f" {word} ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def counted(objects: Sequence[SceneObject]) -> str:
    """Such as "2 chairs, one lamp and 3 more"."""
    counts = Counter(item.name for item in objects).most_common(MOST_LISTED)
    listed = [f"{n} {plural(name)}" if n > 1 else f"one {name}" for name, n in counts]
    if others := len(objects) - sum(n for _, n in counts):
        listed.append(f"{others} more")
    return in_a_row(listed)


def sentence(words: str) -> str:
    return f"{words[:1].upper()}{words[1:]}."
