import pytest

from languagerefer_ros.dialogue.stop_words import is_stop


@pytest.mark.parametrize(
    "text",
    [
        "stop",
        " STOP!!! ",
        "Cancel.",
        "please stop",
        "robot, stop moving",
        "no no stop",
        "wait",
        "emergency stop",
        "could you please cancel that",
        "don\u2019t move",
        "never mind",
        "go to the chair, no, stop",
        "rover, stop!",
    ],
)
def test_stops(text):
    assert is_stop(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "go to the stop sign",
        "go to the chair and stop",
        "wait by the door",
        "the door stop",
        "the freezer",
        "the desktop",
        "stopwatch on the table",
        "no, the other chair",
        "drive to the bed and then stop there",
    ],
)
def test_does_not_stop(text):
    assert not is_stop(text)
