"""Sentences that mean something only after the robot's last words: "the other one", "yes"."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from languagerefer_ros.words import plain_words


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
    "|not (those|these)|(thats |that is |its )?(the )?wrong( one)?|thats not (it|the one|right)"
)
_FILLER = (
    "um|uh|oh|ok|okay|well|please|sorry|actually|robot|hey|i (mean|meant|said|want)|its|it is"
    "|(can|could|would) you|(go|drive|head|move)( over)? to|take|try"
)
_OPENING = re.compile(rf"((?P<no>{_NO})( |$)|(?P<yes>{_YES})( |$)|({_FILLER})( |$))*")
_CLOSING = re.compile(r"(^| )(please|thanks|thank you|instead|then)$")
_PLACES = {"first": 0, "1st": 0, "former": 0, "one": 0, "1": 0, "second": 1, "2nd": 1, "two": 1}
_PLACES |= {"2": 1, "third": 2, "3rd": 2, "three": 2, "3": 2, "last": -1, "latter": -1}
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
_BARE_PLACE = re.compile(rf"({_WHERE})( \w+){{1,4}}")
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
    if one := _WITH_ONE.fullmatch(rest):
        before = one["before"]
        if re.search(r"\b(not|dont|no|never|avoid|is|the|a)\b", before):
            return None
        wording = f"the {before}{{t}}{one['after'] or ''}"
    elif _BARE_PLACE.fullmatch(rest) and rest.split().count("the") < 2:
        wording = f"the {{t}} {rest}"
    elif word := _BARE_WORD.fullmatch(rest):
        wording = f"the {word[2]} {{t}}"
    else:
        return None
    return FollowUp(Kind.DESCRIPTION, wording=wording, refuses=refuses)


def is_refusal(text: str) -> bool:
    """Whether it says that the robot is going to the wrong place, whatever else it says."""
    opening = _OPENING.match(plain_words(text))
    found = follow_up(text)
    return bool((opening and opening["no"]) or (found and found.refuses))
