"""Orders as the reader has been seen to mistag them. ^ opens a part, and /TAG tags a word."""

import pytest

from languagerefer_ros.language.intent import AtObject, Face, Move, Spot, Turn
from languagerefer_ros.language.labels import Tag, Word
from languagerefer_ros.language.orders import order

TO_THE_SOFA = "go to ^the/DESCRIPTION sofa/NOUN"


def read(tagged):
    pieces = ((*piece.lstrip("^").partition("/"), piece[0] == "^") for piece in tagged.split())
    return order([Word(text, Tag[tag or "NONE"], opens) for text, _, tag, opens in pieces], 1.0)


@pytest.mark.parametrize(
    ("tagged", "kinds", "unable"),
    [
        ("go ^left/HOME", [Move], ()),
        ("turn ^right/TURN then move a/AMOUNT metre/AMOUNT", [Turn, Move], ()),
        ("^you/RESUME can/RESUME ^go/RESUME", [Spot], ()),
        (f"{TO_THE_SOFA} and back/DESCRIPTION", [AtObject, Spot], ()),
        (f"{TO_THE_SOFA} and face the/DESCRIPTION tv/NOUN", [AtObject, Face], ()),
        (f"{TO_THE_SOFA} after the fridge", [AtObject], ("after the fridge",)),
        (f"{TO_THE_SOFA} for the moment", [AtObject], ()),
        ("go to ^the/DESCRIPTION desk,/NOUN sofa/NOUN", [AtObject, AtObject], ()),
    ],
)
def test_no_part_vanishes(tagged, kinds, unable):
    intent = read(tagged)
    assert ([type(stop) for stop in intent.stops], intent.unable) == (kinds, unable)
