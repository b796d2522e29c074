"""What the reader predicts: one label for a sentence, and a tag for each of its words.

The reader's weights depend on the order of both lists.
"""

from dataclasses import dataclass
from enum import Enum, auto

from languagerefer_ros.language.intent import LessonKind, Obstacle, QueryKind, ReplyKind


class Act(Enum):
    """The labels that are not one of the kinds in `intent.py`."""

    ORDER = auto()  # its tags say where to go
    STATEMENT = auto()  # the whole text describes one object
    STOP = auto()
    OTHER = auto()


Label = Act | QueryKind | ReplyKind | LessonKind | Obstacle
LABELS: tuple[Label, ...] = (*Act, *QueryKind, *ReplyKind, *LessonKind, *Obstacle)


class Tag(Enum):
    NONE = auto()
    # A mention: "the red (DESCRIPTION) lamp (NOUN) by the bed (LANDMARK) in the study (ROOM)".
    DESCRIPTION = auto()
    NOUN = auto()
    LANDMARK = auto()
    ROOM = auto()
    # Where to stand.
    FRONT = auto()
    BEHIND = auto()
    BESIDE = auto()
    LEFT = auto()
    RIGHT = auto()
    FOOT = auto()
    BETWEEN = auto()
    MIDDLE = auto()
    # Relative moves.
    MOVE = auto()  # the word that gives its direction: "forward", "back", "left"
    TURN = auto()  # likewise: "left", "around", "north"
    AMOUNT = auto()  # "two feet", "90 degrees", "a bit"; also a place in a list: "second"
    # Spots.
    HERE = auto()
    BACK = auto()
    HOME = auto()
    RESUME = auto()
    THERE = auto()
    # The rest of an order.
    UNABLE = auto()
    WITHDRAWN = auto()
    CANCEL = auto()  # "cancel that", "no"
    # Questions and lessons.
    DIRECTION = auto()
    ROBOT = auto()
    SPEAKER = auto()
    NAME = auto()
    # More of an order's words.
    OPPOSITE = auto()  # a side: "the other side of"
    FACING = auto()  # "turn towards"
    AGAIN = auto()  # "do that again", "a bit more"
    REVERSED = auto()  # the stop said second comes first: "go to the desk after the sofa"


TAGS = tuple(Tag)
MENTION_TAGS = frozenset({Tag.DESCRIPTION, Tag.NOUN, Tag.LANDMARK})


@dataclass(frozen=True)
class Word:
    """What stands between two spaces, with its punctuation."""

    text: str
    tag: Tag = Tag.NONE
    opens: bool = False  # it is the first tagged word of a stop, or of a part that is not ours
    is_anchor: bool = False  # it belongs to a question's anchor, or to what follows "between X and"
