"""What a sentence asks for, as values. All text in them is in lower case."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto


@dataclass(frozen=True)
class Mention:
    """Words that pick out an object, such as "the red lamp by the bed in the guest room"."""

    description: str  # for the reference model, without the room: "the red lamp by the bed"
    noun: str = ""  # "lamp"; empty where none is said, as in "the red one"
    landmarks: tuple[str, ...] = ()  # the other things that it names: ("bed",)
    room: str = ""  # the room that holds it: "guest room"
    is_whole_text: bool = False  # the description is a statement: "it is red, and by the bed"
    is_outside_room: bool = False  # "the sink that is not in the kitchen"
    load: str = ""  # what lies on it: "mug" in "the desk with the mug", "get the mug from the desk"


IT, ME = Mention("it"), Mention("me")  # the last thing spoken of, and the speaker


class Side(Enum):
    FRONT = auto()
    BEHIND = auto()
    BESIDE = auto()
    LEFT = auto()
    RIGHT = auto()
    FOOT = auto()
    OPPOSITE = auto()  # "the other side of": away from the robot


@dataclass(frozen=True)
class AtObject:
    thing: Mention
    side: Side | None = None  # "near" and "by" name none
    distance: float | None = None  # metres from the object
    is_own_side: bool = False  # "on the sofa's left", and not "left of the sofa"


@dataclass(frozen=True)
class Between:
    first: Mention
    second: Mention | None  # None for "between the two beds"


@dataclass(frozen=True)
class InRoom:
    name: str  # "kitchen", "anna's room"; empty for "the room", which is the robot's own
    middle: bool = False
    contents: tuple[str, ...] = ()  # "the bedroom with the desk": ("desk",)


@dataclass(frozen=True)
class Move:
    """A straight move in metres, in the robot's own frame."""

    forward: float = 0.0
    left: float = 0.0


@dataclass(frozen=True)
class Turn:
    radians: float  # anticlockwise
    is_heading: bool = False  # "face north": the yaw to reach, where east is 0


@dataclass(frozen=True)
class Face:
    """A turn on the spot, towards something."""

    thing: Mention


@dataclass(frozen=True)
class Again:
    """The last move or turn once more."""

    is_slight: bool = False  # "a bit more"


class Spot(Enum):
    """Places that the conversation knows."""

    HERE = auto()  # "come here": the speaker
    BACK = auto()  # "go back": where the last drive began
    HOME = auto()
    RESUME = auto()  # "carry on"
    THERE = auto()  # "take me there", "go to it": the last thing spoken of


Destination = AtObject | Between | InRoom | Move | Turn | Face | Again | Spot


@dataclass(frozen=True)
class Go:
    """An order to move, or a bare description. What the speaker took back is left out."""

    stops: tuple[Destination, ...]  # in order; empty if it does not say where
    unable: tuple[str, ...] = ()  # parts that are not ours, as said: "turn on the lamp", "fetch"
    cancels: bool = False  # it first ends the running drive: "cancel that and ...", "no, go to ..."
    confidence: float = 1.0  # that it is an order to move


@dataclass(frozen=True)
class Stop:
    """A stop, a warning, an objection or a prohibition."""


class QueryKind(Enum):
    EXISTENCE = auto()  # is there a THING?
    ORIENTATION = auto()  # which way does ANCHOR face?
    LINK = auto()  # what is DIRECTION of ANCHOR? Or near, under or above it
    RELATION = auto()  # where is THING relative to ANCHOR?
    COUNTING = auto()  # how many THINGs (are DIRECTION of ANCHOR)?
    TRIPLE = auto()  # is THING DIRECTION of ANCHOR?
    WHERE = auto()  # where is THING?
    ON = auto()  # what is on ANCHOR?
    WHICH = auto()  # which desk has the laptop? THING is "the desk has the laptop"
    COLOR = auto()  # what colour is THING?
    DISTANCE = auto()  # how far is THING (from ANCHOR)?
    IN_VIEW = auto()  # what do you see?
    OWN_PLACE = auto()  # where are you?
    ABILITIES = auto()  # what can you do?
    OTHER = auto()


NEARNESS = ("near", "under", "above")


class Party(Enum):
    ROBOT = auto()  # "you"
    SPEAKER = auto()  # "me"


@dataclass(frozen=True)
class Query:
    """A question to the robot."""

    kind: QueryKind
    thing: Mention | None = None  # None for "anything", and where a room is asked about
    anchor: Mention | Party | None = None
    direction: str = ""  # one of NEARNESS, or of scene.directions.DIRECTIONS
    room: str = ""  # "where is the kitchen?", "what is in the study?"; else the thing's room


class ReplyKind(Enum):
    YES = auto()
    NO = auto()
    PLACE = auto()  # in the list that was offered
    OTHER_ONE = auto()
    ANY = auto()
    NEAREST = auto()
    REPEAT = auto()
    DESCRIPTION = auto()  # "the red one", "it's a dresser", "the one in the kitchen"


@dataclass(frozen=True)
class Reply:
    """It means something only after the robot's last words.

    A bare "the dresser" or "kitchen" is read as `Go`, though it may answer a question too.
    """

    kind: ReplyKind
    place: int = 0  # from 0; -1 is the last
    thing: Mention | None = None  # for DESCRIPTION. With a room alone, its description is empty
    refuses: bool = False  # what was offered or chosen: "no", "no, the red one", "the other one"


class LessonKind(Enum):
    NAME_ROOM = auto()  # "this is the study"
    NAME_SPOT = auto()  # "remember this spot as the charger"
    NAME_OBJECT = auto()  # "the red armchair is grandma's chair"
    CORRECT_LABEL = auto()  # "that is a desk, not a table"
    FORGET = auto()  # "forget the charger"


@dataclass(frozen=True)
class Teach:
    kind: LessonKind
    name: str  # without an article: "study", "grandma's chair", "desk"
    thing: Mention | None = None  # "the red armchair", "a table"; None for a bare "that"
    room: InRoom | None = None  # that gets the name, if it is not the robot's own


class Obstacle(Enum):
    LATER = auto()
    CONDITION = auto()
    FOLLOWING = auto()
    MANIPULATION = auto()
    OTHER = auto()


@dataclass(frozen=True)
class Cannot:
    """An order of which we can do no part."""

    reason: Obstacle


@dataclass(frozen=True)
class Other:
    """Talk that asks nothing of the robot."""


Intent = Go | Stop | Query | Reply | Teach | Cannot | Other
