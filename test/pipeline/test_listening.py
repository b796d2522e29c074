import pytest

from languagerefer_ros.parameters import VoiceParameters
from languagerefer_ros.pipeline.listening import Listening

QUESTION = "Do you mean the chair by the window, or the one by the desk?"


@pytest.fixture
def ear():
    return Listening(VoiceParameters())


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("Robot, go to the sofa.", "go to the sofa."),
        ("Hey robot! The sofa", "The sofa"),
        ("A robot, go to bed.", "go to bed."),
        ("A robot should go to bed.", None),
        ("Stop!", "Stop!"),
        ("Go to the sofa.", None),
        ("The robot should go to the sofa", None),
        ("Robots go to the sofa", None),
        ("Robert, go to the sofa", None),
        ("The second one.", None),
    ],
)
def test_a_microphone_needs_the_wake_word(ear, text, command):
    assert ear.command(text, 0, 1) == command


def test_files_need_none():
    ear = Listening(VoiceParameters(audio_files="a.wav"))
    assert [ear.command(text, 0, 1) for text in ("The sofa", "Robot, the sofa")] == [
        "The sofa",
        "the sofa",
    ]


def test_a_pause_after_the_wake_word(ear):
    texts = ("Robot.", "Go to the sofa", "Go to the bed")
    assert [ear.command(text, i, i + 0.5) for i, text in enumerate(texts)] == [None, texts[1], None]


def test_an_open_question_takes_answers_alone_and_not_for_ever(ear):
    ear.grounded("ambiguous", QUESTION, 0)
    assert ear.command("The one by the desk.", 5, 6) == "The one by the desk."
    assert ear.command("Let's go to the sofa", 7, 8) is None
    assert ear.command("The one by the desk.", 31, 32) is None


def test_while_it_speaks_only_stop_is_heard(ear):
    ear.grounded("ambiguous", QUESTION, 0)
    ear.speaking(QUESTION, 0)
    assert ear.command("the chair by the window", 1, 2) is None
    assert ear.interrupts("the chair by stop") and not ear.interrupts("the chair by")
    ear.fell_silent(4)
    assert ear.command("the chair by the window", 4.4, 6) == "the chair by the window"
    ear.speaking("Stopping.", 10)
    assert not ear.interrupts("Stop.")


def test_a_reply_from_another_loudspeaker_is_not_obeyed():
    ear = Listening(VoiceParameters(wake="never"))
    ear.replied(QUESTION, 0)
    for echo in (QUESTION, "Do you mean the chair by the window?", "Or the one by the desk."):
        assert ear.command(echo, 1, 3) is None
    assert ear.command("The one by the desk.", 4, 5) == "The one by the desk."
