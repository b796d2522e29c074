"""Sentences that mean something only after the robot's last words: "the other one", "yes"."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from languagerefer_ros.language.words import plain_words


class Kind(Enum):
    YES = auto()
    NO = auto()
    OTHER = auto()
    PLACE = auto()  # in the list that was offered
    DESCRIPTION = auto()


@dataclass(frozen=True)
class FollowUp:
    kind: Kind
    place: int = 0  # from 0; -1 is the last
    wording: str = ""  # with {t} where the noun belongs
    refuses: bool = False  # what was offered or chosen


_YES = "yes|yeah|yep|yup|correct|exactly|sure|thats (right|it|the one)|that is (right|it)|that one"
_NO = (
    "(neither|none)( one| of (them|those|these|the two))?|no|nope|not (that|this)( one)?"
    "|not (those|these)|(thats |that is |this is |its )?(the )?wrong( one)?"
    "|thats not (it|the one|right)"
)
_FILLER = (
    "um|uh|oh|ok|okay|well|please|sorry|actually|robot|hey|i (mean|meant|said|want)|its|it is"
    "|(can|could|would) you|(go|drive|head|move)( over)? to|take|try"
)
# Any run of "no", "yes" and fillers, before what the sentence says.
_OPENING = re.compile(rf"((?P<no>{_NO})( |$)|(?P<yes>{_YES})( |$)|({_FILLER})( |$))*")
_CLOSING = re.compile(r"(^| )(please|thanks|thank you|instead|then)$")
_PLACES = {
    **dict.fromkeys(("first", "1st", "former", "one", "1"), 0),
    **dict.fromkeys(("second", "2nd", "two", "2"), 1),
    **dict.fromkeys(("third", "3rd", "three", "3"), 2),
    **dict.fromkeys(("last", "latter"), -1),
}
_PLACE = re.compile(rf"(the |number |option )?({'|'.join(_PLACES)})( one| option)?")
_OTHER = re.compile(r"(the )?(an)?other( one| (?P<noun>\w+( \w+)?))?")
_WHERE = (
    "by|near|next to|beside|close to|on|at|in|under|below|above|over|behind|between|with"
    "|to (the|my|your)|(left|right) of|(closest|nearest|closer|nearer) to"
    "|(f[au]rth(est|er)|away) from"
)
_WITH_ONE = re.compile(
    rf"(the |that )?(?P<before>(\w+ ){{0,2}})one"
    rf"(?P<after> ({_WHERE}|that|thats|which|from|nearest|closest)\b.*)?"
)
_NO_ADJECTIVE = re.compile(r"\b(not|dont|no|never|avoid|is|the|a)\b")
_BARE_PLACE = re.compile(rf"({_WHERE})( \w+){{1,4}}")
_NOT_THE_THING = re.compile(r"not (to )?(the|that|this)( \w+){1,2}")
_BARE_WORD = re.compile(r"(the )?(left|right|middle|nearest|closest|f[au]rthest|nearer|closer)")


def follow_up(text: str, noun: str = "") -> FollowUp | None:
    """None for a sentence that stands on its own. `noun` is what was last spoken of."""
    words = plain_words(text)
    opening = _OPENING.match(words)
    assert opening
    rest, refuses = _CLOSING.sub("", words[opening.end() :]), bool(opening["no"])
    if rest in ("", "go", "go ahead", "go there") or (noun and rest == noun and refuses):
        if refuses or opening["yes"]:
            return FollowUp(Kind.NO if refuses else Kind.YES, refuses=refuses)
        return None
    if (other := _OTHER.fullmatch(rest)) and other["noun"] in (None, noun, *noun.split()[-1:]):
        return FollowUp(Kind.OTHER, refuses=True)
    if place := _PLACE.fullmatch(rest):
        return FollowUp(Kind.PLACE, _PLACES[place[2]])
    if wording := _description(rest):
        return FollowUp(Kind.DESCRIPTION, wording=wording, refuses=refuses)
    return None


def _description(words: str) -> str | None:
    """A description that lacks its noun, with {t} for it: "the red one", "by the door", "left"."""
    if one := _WITH_ONE.fullmatch(words):
        if _NO_ADJECTIVE.search(one["before"]):
            return None
        return f"the {one['before']}{{t}}{one['after'] or ''}"
    if _BARE_PLACE.fullmatch(words) and words.split().count("the") < 2:
        return f"the {{t}} {words}"
    if word := _BARE_WORD.fullmatch(words):
        return f"the {word[2]} {{t}}"
    return None


def is_refusal(text: str) -> bool:
    """Whether it says that the robot is going to the wrong place, whatever else it says."""
    words = plain_words(text)
    opening, found = _OPENING.match(words), follow_up(text)
    assert opening
    names_the_wrong_place = _NOT_THE_THING.fullmatch(words[opening.end() :])
    return bool(opening["no"] or names_the_wrong_place or (found and found.refuses))
