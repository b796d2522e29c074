"""From the reader's label and tags to an `Intent`."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from languagerefer_ros.language.amounts import place_in_list
from languagerefer_ros.language.intent import (
    IT,
    AtObject,
    Cannot,
    Go,
    Intent,
    LessonKind,
    Mention,
    Obstacle,
    Other,
    QueryKind,
    Reply,
    ReplyKind,
    Stop,
    Teach,
)
from languagerefer_ros.language.labels import Act, Label, Tag, Word
from languagerefer_ros.language.mentions import (
    denies_room,
    mention,
    noun_of,
    room_of,
    runs,
    said,
    tagged,
    whole_room,
    without_article,
)
from languagerefer_ros.language.orders import order
from languagerefer_ros.language.prohibitions import names_travel
from languagerefer_ros.language.queries import asked_about, query
from languagerefer_ros.language.stop_words import is_stop

# Chosen on `dev`.
LEAST_FOR_GO = 0.5  # the probability of an order or a statement
LEAST_STATEMENT_SHARE = 0.3  # of that, for the text to be taken whole
LEAST_FOR_QUESTION = 0.2  # of one that we can answer, against any label "other"
SURE_AFTER_A_STOP = 0.95  # that an order follows, in a text that the stop rule catches

LEAST_AGAINST_A_CORRECTION = 0.25  # for an order, where a label's correction lacks its name

_DROPPED = (Tag.CANCEL, Tag.WITHDRAWN)
_ANSWERABLE = tuple(kind for kind in QueryKind if kind is not QueryKind.OTHER)
_WHERE_YOU = {"charge": "charger", "recharge": "charger", "live": "home"}  # "this is where you ..."
_IS_CALLED = re.compile(r" is (called|named) ")


def decode(
    chances: Mapping[Label, float], words: Sequence[Word], *, is_question: bool = False
) -> Intent:
    """The stop rule outranks the model, but for a plain "no" and a sure order after the stop.

    With `is_question`, the caller knows that the text is no idle talk.
    """
    intent = _likeliest(chances, words, 0.0 if is_question else LEAST_FOR_QUESTION)
    if not is_stop(" ".join(word.text for word in words)):
        return intent
    if isinstance(intent, Reply) and intent.kind is ReplyKind.NO:
        return intent
    is_sure = isinstance(intent, Go) and chances[Act.ORDER] >= SURE_AFTER_A_STOP
    return intent if is_sure and _orders_anew(words) else Stop()


def _orders_anew(words: Sequence[Word]) -> bool:
    """As "cancel that and go to the sofa" does, and "stop, the cable!" does not."""
    last = max((place for place, word in enumerate(words) if word.tag in _DROPPED), default=None)
    if last is None or not order(words[last + 1 :], 1.0).stops:
        return False
    stops_again = is_stop(said([word for word in words if word.tag not in _DROPPED]))
    return not stops_again and names_travel(said([w for w in words if w.tag is not Tag.CANCEL]))


def _likeliest(
    chances: Mapping[Label, float], words: Sequence[Word], least_for_question: float
) -> Intent:
    go = chances[Act.ORDER] + chances[Act.STATEMENT]
    if go >= LEAST_AGAINST_A_CORRECTION and not tagged(words, Tag.NAME):
        # "The phone on a table, not a desk" sounds like one, but a correction gives a new name.
        go = min(1.0, go / (1 - chances[LessonKind.CORRECT_LABEL]))
    if go >= LEAST_FOR_GO:
        is_statement = chances[Act.STATEMENT] >= LEAST_STATEMENT_SHARE * go
        return _statement(words, go) if is_statement else order(words, go)
    others = (label for label in chances if label not in (Act.ORDER, Act.STATEMENT))
    label = max(others, key=lambda label: chances[label])
    question = max(_ANSWERABLE, key=lambda kind: chances[kind])
    is_idle = label in (Act.OTHER, Obstacle.OTHER, QueryKind.OTHER)
    if is_idle and chances[question] >= least_for_question:  # an answer moves nothing
        label = question
    elif is_idle and tagged(words, Tag.NAME) and _IS_CALLED.search(said(words)):
        label = LessonKind.NAME_OBJECT
    if isinstance(label, QueryKind):
        return query(label, words)
    if isinstance(label, ReplyKind):
        return _reply(label, words)
    if isinstance(label, LessonKind):
        return _lesson(label, words)
    if isinstance(label, Obstacle):
        return Cannot(label)
    return Stop() if label is Act.STOP else Other()


def _statement(words: Sequence[Word], confidence: float) -> Go:
    text = " ".join(word.text for word in words)
    thing = Mention(text, noun_of(words), tuple(runs(words, Tag.LANDMARK)), room_of(words))
    thing = replace(thing, is_whole_text=True, is_outside_room=denies_room(words))
    return Go((AtObject(thing),), confidence=confidence)


def _lesson(kind: LessonKind, words: Sequence[Word]) -> Teach | Other:
    places = [place for place, word in enumerate(words) if word.tag is Tag.NAME]
    name = without_article(said(words[places[0] : places[-1] + 1])) if places else ""
    verbs = [place for place, word in enumerate(words) if word.text == "is"]
    thing = mention(words[: verbs[-1]] if verbs else ()) or mention(words)
    if not name:
        return Teach(kind, "") if kind is LessonKind.NAME_SPOT else Other()
    if kind in (LessonKind.NAME_ROOM, LessonKind.NAME_OBJECT) and (room := whole_room(words)):
        is_own = not room.name and not room.contents
        return Teach(LessonKind.NAME_ROOM, name, room=None if is_own else room)
    if kind is LessonKind.NAME_ROOM and thing and thing.noun and thing.room:
        kind = LessonKind.NAME_OBJECT  # "the bed in the bedroom is called ..."
    if name == "mine" and thing:
        return Teach(kind, f"my {thing.noun}", thing)
    if kind is LessonKind.NAME_OBJECT and f"my {name}" in said(words[-1 - len(name.split()) :]):
        return Teach(
            kind, f"my {name}", thing
        )  # a bare "chair" would take the name from all others
    if kind is LessonKind.NAME_SPOT:
        name = _WHERE_YOU.get(name, name)
    return Teach(kind, name, thing)


def _reply(kind: ReplyKind, words: Sequence[Word]) -> Reply | Other:
    says_no = any(word.tag is Tag.CANCEL for word in words)
    refuses = says_no or kind in (ReplyKind.NO, ReplyKind.OTHER_ONE)
    if kind is ReplyKind.PLACE:
        place = place_in_list(tagged(words, Tag.AMOUNT))
        return Other() if place is None else Reply(kind, place, refuses=refuses)
    if kind is ReplyKind.DESCRIPTION:
        thing = asked_about(words)
        return Other() if thing in (None, IT) else Reply(kind, thing=thing, refuses=refuses)
    return Reply(
        kind, thing=mention(words) if kind is ReplyKind.OTHER_ONE else None, refuses=refuses
    )
