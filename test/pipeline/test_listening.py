import pytest

from languagerefer_ros.language.stop_words import is_stop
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
        ("Watch out!", "Watch out!"),
        ("Don't go to the bed.", "stop"),
        ("Wait, go to the sofa.", "stop"),
        ("As I told the doctor on Monday, oh, hang on.", "stop"),
        ("No, the other one.", "stop"),
        ("Robot, no, the other one.", "no, the other one."),
        ("Stop by the shelf.", None),
        ("Not the bed!", "stop"),
        ("Robot, no, go to the sofa.", "no, go to the sofa."),
        ("No, we saw her on Monday, I think.", None),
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
    ear.grounded("ambiguous", 0, is_question=True)
    assert ear.command("The one by the desk.", 5, 6) == "The one by the desk."
    for answer in ("Either.", "Whichever is closer.", "Kitchen.", "What did you say?"):
        assert ear.command(answer, 5, 6) == answer
    for talk in ("Let's go to the sofa", "Meet me at the door", "Yes, go to the sofa"):
        assert ear.command(talk, 7, 8) is None
    assert ear.command("The one by the desk.", 31, 32) is None


def test_while_it_speaks_only_stop_is_heard(ear):
    ear.grounded("ambiguous", 0, is_question=True)
    ear.speaking(QUESTION, 0)
    assert ear.command("the chair by the window", 1, 2) is None
    assert ear.interrupts("the chair by the stop", 1) and not ear.interrupts("the chair by", 1)
    assert ear.interrupts("Do you mean the chair hang on", 1)
    assert not ear.interrupts("No,", 1)  # it may be the start of an answer
    ear.fell_silent(4)
    assert ear.command("the chair by the window", 4.4, 6) == "the chair by the window"


def test_a_reply_from_another_loudspeaker_is_not_obeyed():
    ear = Listening(VoiceParameters(wake="never"))
    ear.replied(QUESTION, 0)
    for echo in (QUESTION, "Do you mean the chair by the window?", "Or the one by the desk."):
        assert ear.command(echo, 1, 3) is None
    assert ear.command("The one by the desk.", 4, 5) == "The one by the desk."


NOT_STOPPED = "I could not stop: Nav2 does not answer. The robot is still moving."


@pytest.mark.parametrize("wake", ["always", "never"])
@pytest.mark.parametrize(
    ("reply", "heard"),
    [
        ("Stopping.", "Stopping."),
        ("Stopping.", "Stop in."),
        ("I have stopped.", "I have stop."),
        (NOT_STOPPED, NOT_STOPPED),
        (NOT_STOPPED, "I couldn't stop."),
        (NOT_STOPPED, "I can't stop."),
        (NOT_STOPPED, "The robot is still moving."),
    ],
)
def test_its_own_words_do_not_stop_it(wake, reply, heard):
    ear = Listening(VoiceParameters(wake=wake))
    ear.replied(reply, 0)
    assert not ear.interrupts(heard, 1)
    assert ear.command(heard, 1, 2) is None


@pytest.mark.parametrize("own_loudspeaker", [True, False])
@pytest.mark.parametrize(
    ("reply", "heard"),
    [
        ("Stopping.", "Stop."),
        ("I have stopped.", "I said stop!"),
        ("OK, the door.", "OK, the door stop"),
        ("OK, the sofa.", "No!"),
        ("I do not know where I am.", "I do not want you to move"),
        (NOT_STOPPED, "Stop the robot!"),
        (NOT_STOPPED, "It will not stop!"),
        (NOT_STOPPED, "I could not stop, stop, Nav2 does not answer."),
        (NOT_STOPPED, f"{NOT_STOPPED} Wait!"),
    ],
)
def test_a_persons_stop_is_no_echo(ear, own_loudspeaker, reply, heard):
    ear.replied(reply, 0)
    if own_loudspeaker:
        ear.speaking(reply, 0)
    assert is_stop(ear.command(heard, 1, 2))


def test_no_answers_an_open_question(ear):
    ear.grounded("ambiguous", 0, is_question=True)
    for answer in ("No.", "No, the one by the desk."):
        assert ear.command(answer, 5, 6) == answer
