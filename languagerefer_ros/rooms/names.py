"""Which rooms a name means: one that a person has taught, or else a kind of room."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz import fuzz, process

from languagerefer_ros.scene.places import Room, name_key

_OTHER_NAMES = {
    "bathroom": ("bath", "restroom", "washroom", "toilet", "loo", "wc", "lavatory", "shower room"),
    "bedroom": ("sleeping room",),
    "dining room": ("dining", "dining area", "dinner room"),
    "hallway": ("hall", "corridor", "entrance hall", "entryway", "foyer", "passage"),
    "kitchen": ("kitchenette", "kitchen area"),
    "laundry room": ("laundry", "utility room"),
    "living room": (
        "living",
        "living area",
        "lounge",
        "sitting room",
        "family room",
        "den",
        "front room",
    ),
    "meeting room": ("conference room", "boardroom"),
    "office": ("study", "home office", "workroom"),
}
_KINDS = {
    name.replace(" ", ""): kind for kind, others in _OTHER_NAMES.items() for name in (kind, *others)
}
_PLAINLY_ROOMS = ("lounge", "study", "restroom", "conference room", "corridor", "sitting room")
# Rooms whose kind the model does not know. Their names are no slips for the names of things.
_UNKNOWN_KINDS = ("garage", "garden", "attic", "basement", "cellar", "nursery", "balcony", "lobby")
_OTHER = re.compile(r"(other|next|another) (.+)")
POSSIBLE, SURE = 0.2, 0.45  # probabilities of its kind, for a room to be offered, or taken unasked
SLIP = 80  # rapidfuzz's ratio from which a name may be another, mistyped


@dataclass(frozen=True)
class Match:
    room: Room
    probability: float  # that it goes by the name


@dataclass(frozen=True)
class RoomSearch:
    matches: tuple[Match, ...]  # best first
    is_guess: bool = False  # a word of the name could not be honoured, as in "the guest bedroom"

    @property
    def sure(self) -> list[Room]:
        """Those that go by the name beyond doubt."""
        return [m.room for m in self.matches if m.probability >= SURE and not self.is_guess]


def kind_of(name: str) -> str | None:
    return _KINDS.get(name_key(name).removeprefix("my ").removeprefix("our ").replace(" ", ""))


def is_a_room(name: str) -> bool:
    """Whether the word is one for a room, whatever rooms the building has."""
    return bool(kind_of(name)) or name in _UNKNOWN_KINDS or name.partition(" ")[2] == "room"


def rooms_named(name: str, rooms: Sequence[Room], own: Room | None = None) -> RoomSearch:
    """`own` is the robot's room, which is not "the other" one."""
    key = name_key(name)
    taught = {name_key(room.name): room for room in rooms if room.named_by_user}
    if same := [room for room in rooms if room.named_by_user and name_key(room.name) == key]:
        return RoomSearch(tuple(Match(room, 1.0) for room in same))
    if own and (other := _OTHER.fullmatch(key)):
        others = [room for room in rooms if room is not own]
        if other[2] == "room":
            return RoomSearch(tuple(Match(room, 1.0) for room in others))
        search = rooms_named(other[2], others)
        is_one_of_them = any(m.probability >= SURE for m in rooms_named(other[2], [own]).matches)
        return RoomSearch(search.matches, search.is_guess or not is_one_of_them)
    if kind := kind_of(key):
        return RoomSearch(_of_kind(kind, rooms))
    if slip := process.extractOne(key, list(taught), scorer=fuzz.ratio, score_cutoff=SLIP):
        return RoomSearch((Match(taught[slip[0]], 1.0),), is_guess=True)
    slip = process.extractOne(
        key.replace(" ", ""), list(_KINDS), scorer=fuzz.ratio, score_cutoff=SLIP
    )
    kind = _kind_within(key) or (_KINDS[slip[0]] if slip else None)
    return RoomSearch(_of_kind(kind, rooms) if kind else (), is_guess=True)


def room_in(description: str, taught: Sequence[str]) -> re.Match[str] | None:
    """A room's name in a description, as in "the kitchen sink" or "the sink in the kitchen"."""
    return _room_pattern(tuple(taught)).search(description)


@lru_cache(1)
def _room_pattern(taught: tuple[str, ...]) -> re.Pattern[str]:
    names = sorted(
        {*_OTHER_NAMES, *_PLAINLY_ROOMS, *_UNKNOWN_KINDS, *taught}, key=len, reverse=True
    )
    listed = "|".join(map(re.escape, names))
    after = rf" (?:in|inside) (?:the |my |our )?(?P<after>{listed})\b"
    before = rf"(?:^|(?<=^the )|(?<=^my ))(?P<before>{listed})(?:'s)? (?=\w)"
    return re.compile(f"{after}|{before}", re.IGNORECASE)


def _kind_within(name: str) -> str | None:
    """Of "the upstairs living room"."""
    words = name_key(name).split()
    return next(filter(None, (kind_of(" ".join(words[cut:])) for cut in range(len(words)))), None)


def _of_kind(kind: str, rooms: Sequence[Room]) -> tuple[Match, ...]:
    """A person's word outranks the model's: what they call the study is no bedroom."""
    matches = []
    for room in rooms:
        said = _kind_within(room.name) if room.named_by_user else None
        if said is None:
            matches.append(Match(room, room.kinds.get(kind, 0.0)))
        elif said == kind:
            matches.append(Match(room, 1.0))
    possible = (match for match in matches if match.probability >= POSSIBLE)
    return tuple(sorted(possible, key=lambda match: -match.probability))
