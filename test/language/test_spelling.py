import pytest

from languagerefer_ros.language.names import plural
from languagerefer_ros.language.spelling import Respelling, respelling

LABELS = frozenset({"refrigerator", "microwave", "sink", "coffee table", "cable"})


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("frige", Respelling("fridge", is_guess=True)),
        ("sync", Respelling("sink", is_guess=True)),
        ("cofee table", Respelling("coffee table", is_guess=True)),
        ("micro wave", Respelling("microwave", is_guess=False)),
        ("sinks", None),
        ("table", None),
        ("piano", None),
    ],
)
def test_a_slip_is_matched_to_the_scenes_names(said, meant):
    assert respelling(said, LABELS) == meant


def test_plurals():
    names = ("knife", "bookshelf", "person", "ottoman", "stairs")
    assert [*map(plural, names)] == ["knives", "bookshelves", "people", "ottomans", "stairs"]
