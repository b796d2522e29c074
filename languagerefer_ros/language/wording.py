"""Small pieces of the robot's sentences about things, rooms and amounts."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from inflection import singularize

from languagerefer_ros.language.names import SYNONYMS, plural, related
from languagerefer_ros.rooms.floor_plan import UNNAMED
from languagerefer_ros.scene.objects import STRUCTURE_LABELS, UNKNOWN_LABEL, SceneObject
from languagerefer_ros.scene.places import Room

MOST_LISTED = 5
ANYTHING = "thing"  # what an object is called for want of a name
SURE_LANDMARK = 0.7  # the probability of its label, for a thing to be a landmark
SURER_THAN_A_PERSON = 0.99  # and for the robot to keep to it against a person's word
NOTICEABLE = (0.2, 0.3)  # metres: the least of a landmark's two longest sides
_NEEDS_NO_ARTICLE = re.compile(r"(the|your|that|home)\b|\S+['\u2019]s\b|.* \d+$", re.IGNORECASE)


def with_article(name: str) -> str:
    """As the robot says a name: "the study", "grandma's chair", "your room", "bay 4"."""
    name = re.sub(r"^(my|our)\b", "your", re.sub(r"^an? ", "", name))
    return name if _NEEDS_NO_ARTICLE.match(name) else f"the {name}"


def indefinite(name: str) -> str:
    return f"an {name}" if name.startswith(tuple("aeiou")) else f"a {name}"


def spoken_name(item: SceneObject, said_noun: str = "") -> str:
    """What to call it to a person who has used this noun."""
    is_named = item.name != UNKNOWN_LABEL
    if is_named and (item.names[item.name] >= SURER_THAN_A_PERSON or said_noun == item.name):
        return item.name
    said_noun = said_noun if said_noun in SYNONYMS else singularize(said_noun)
    if not is_named:
        return said_noun or ANYTHING
    return item.name if not said_noun or related(said_noun, item.name) else said_noun


def is_landmark(item: SceneObject) -> bool:
    """Whether its label is sure, and a person would notice it."""
    if item.name in (*STRUCTURE_LABELS, UNKNOWN_LABEL):
        return False
    _, width, length = sorted(item.size)
    is_noticeable = width >= NOTICEABLE[0] and length >= NOTICEABLE[1]
    return is_noticeable and item.names[item.name] >= SURE_LANDMARK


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
