"""Piper's speech through Whisper, to the decision of the listening stage."""

import numpy as np
import pytest
import soxr
from scipy import signal

from languagerefer_ros.language.stop_words import is_stop
from languagerefer_ros.parameters import VoiceParameters
from languagerefer_ros.pipeline.listening import ECHO, Listening
from languagerefer_ros.speech.audio import RATE
from languagerefer_ros.speech.barge_in import OVERLAP, TAIL, BargeInWindows, words_over
from languagerefer_ros.speech.echo import without_echo
from languagerefer_ros.speech.transcripts import transcripts

QUESTION = "Do you mean the chair by the desk, or the one by the window?"
NOT_STOPPED = "I could not stop. The robot is still moving."
OWN_WORDS = ["Stopping.", "I have stopped.", NOT_STOPPED]
LOWER = 0.85  # the speed at which the robot's voice passes for a person's


def said(voice, text, speed=1.0):
    return soxr.resample(voice.speak(text), voice.rate * speed, RATE)


def commands(whisper, ear, sound):
    return [ear.command(text, 0.5, 1.5) for text in transcripts(sound, whisper, ["chair", "bed"])]


def interrupts(whisper, voice, reply, person=""):
    """The person starts just after the robot, as loud as it, in a room with an echo."""
    own, rng = said(voice, reply), np.random.default_rng(0)
    room = rng.normal(0, 0.025, 6000) * np.exp(-np.arange(6000) / 900)
    heard = np.pad(own, (0, 3 * RATE))
    heard = heard + signal.fftconvolve(heard, room)[: len(heard)] + rng.normal(0, 0.003, len(heard))
    if person:
        words = said(voice, person, LOWER)
        heard[RATE // 4 :][: len(words)] += words
    ear, windows = Listening(VoiceParameters()), BargeInWindows()
    ear.speaking(reply, 0)
    for first in range(0, len(heard), RATE):
        block = (heard[first : first + RATE] / 3).astype(np.float32)
        windows.feed(block, robot_speaks=first < len(own) + ECHO * RATE)
        window = windows.take()
        if window is not None and ear.interrupts(words_over(window, own, whisper), 0):
            return True
    return False


@pytest.mark.parametrize(
    "text",
    ["Hang on.", "Look out for my hand, stop!", "Don't go to the bed.", "Stop, " * 12],
)
def test_a_stop_needs_no_wake_word(whisper, voice, text):
    heard = commands(whisper, Listening(VoiceParameters()), said(voice, text))
    assert heard and is_stop(heard[0])


def test_a_place_to_stop_is_a_command(whisper, voice):
    sound = said(voice, "Robot, go to the sofa and stop there.")
    (command,) = commands(whisper, Listening(VoiceParameters()), sound)
    assert "sofa" in command and not is_stop(command)


@pytest.mark.parametrize(
    ("reply", "person"),
    [
        (QUESTION, "Stop!"),
        (QUESTION, "Watch out!"),
        ("OK, the bed by the window.", "Don't go to the bed."),
        ("Stopping.", "Stop!"),
        (NOT_STOPPED, "Stop!"),
    ],
)
def test_a_stop_is_heard_through_the_robots_own_voice(whisper, voice, reply, person):
    assert interrupts(whisper, voice, reply, person)


@pytest.mark.parametrize("reply", [*OWN_WORDS, QUESTION])
def test_its_own_loudspeaker_does_not_stop_it(whisper, voice, reply):
    assert not interrupts(whisper, voice, reply)


@pytest.mark.parametrize("reply", OWN_WORDS)
def test_another_program_does_not_stop_it_but_a_person_right_after_does(whisper, voice, reply):
    ear, own = Listening(VoiceParameters(wake="never")), said(voice, reply)
    ear.replied(reply, 0)
    assert set(commands(whisper, ear, own)) == {None}
    both = np.concatenate([own, said(voice, "Stop!", LOWER)])
    assert any(command and is_stop(command) for command in commands(whisper, ear, both))


def test_a_microphone_that_cancels_the_echo_itself_loses_nothing(voice):
    person = np.pad(said(voice, "Hang on!", LOWER), RATE)
    assert np.array_equal(without_echo(person, said(voice, QUESTION)), person)


def test_late_windows_leave_nothing_out():
    sound, windows, taken = np.arange(20 * RATE, dtype=np.float32), BargeInWindows(), []
    for second in range(20):
        windows.feed(sound[second * RATE :][:RATE], robot_speaks=5 <= second < 12)
        if second in (4, 10, 18, 19):  # Whisper is busy at all other times
            taken.append(windows.take())
    before, first, second, after = taken
    assert before is None and after is None
    assert first[0] <= 5 * RATE and second[-1] >= (12 + TAIL) * RATE
    assert second[0] <= first[-1] + 1 - OVERLAP * RATE
