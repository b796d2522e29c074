import pytest

from languagerefer_ros.language.stop_words import is_stop
from languagerefer_ros.language.words import plain_words
from languagerefer_ros.limits import MAX_CHARACTERS

STOPS = [
    # Orders
    "stop",
    " STOP!!! ",
    "Cancel.",
    "robot, stop moving",
    "no no stop",
    "emergency stop",
    "could you please cancel that",
    "never mind",
    "go to the chair, no, stop",
    "rover, stop!",
    "look out for my hand, stop!",
    "excuse me, stop right there",
    "I told you to stop moving",
    "why won't you stop",
    "stop at once",
    "stop in your tracks",
    "stop before you break something",
    "slow down and stop",
    "come to a stop",
    "the cat is in front of you, stop, it is asleep",
    "go to the sofa and stop there, no, stop now",
    # Spellings
    "stoooop",
    "stpo",
    "STOPSTOPSTOP",
    "s-t-o-p",
    "woah",
    "waaaait",
    "cancle that",
    "\uff53\uff54\uff4f\uff50",
    # Pauses
    "wait",
    "hang on",
    "hang on, I dropped my keys",
    "wait a second",
    "wait for me",
    "stay where you are",
    "go to the bed, actually, wait",
    "give me a moment",
    # Warnings
    "watch out!",
    "look out, the dog",
    "careful, there is glass",
    "you are going to hit the vase",
    "mind the cable",
    # Objections
    "no",
    "nooo, no, no",
    "not there",
    "no, not that way",
    "wrong way",
    "you're getting too close",
    "that's far enough",
    "that is not where I meant",
    # Prohibitions
    "don\u2019t move",
    "don't move please",
    "don't go to the bed",
    "whatever happens, do not drive into the kitchen",
    "I don't want you to go there",
    "go to the bed, no, don't go to the bed",
    "don't come any closer",
    "stay away from the stairs",
    "no, don't",
]
OTHERS = [
    "",
    "the freezer",
    "the desktop",
    "stopwatch on the table",
    # Places
    "go to the stop sign",
    "the door stop",
    "go to the chair and stop",
    "go to the sofa and stop there",
    "Go to the sofa, and stop there.",
    "drive to the bed and then stop there",
    "go to the desk and wait there",
    "go to the desk and wait for me",
    "go to the kitchen and stay there",
    "stop by the shelf",
    "stop two feet from the couch",
    "stop two feet in front of the sink",
    "stop when you reach the table",
    "wait by the door",
    "wait for me at the door",
    "stay next to the bed",
    "drive on until I say stop",
    "why don't you go to the bed",
    "go to the bed, but don't hit the lamp",
    # Corrections
    "no, the other chair",
    "no, the other one",
    "no, the one by the window",
    "no, go to the sofa",
    "not that one",
    # Descriptions
    "not the one by the window",
    "do not choose the red chair",
    "the coats hang on this rack",
    "the chair that is not too close to the wall",
    "if you look out the window, it is on your left",
    "the chair that does not go with the others",
]


@pytest.mark.parametrize("text", STOPS)
def test_a_stop_with_or_without_punctuation(text):
    assert is_stop(text)
    assert is_stop(plain_words(text))


@pytest.mark.parametrize("text", OTHERS)
def test_no_stop_with_or_without_punctuation(text):
    assert not is_stop(text)
    assert not is_stop(plain_words(text))


def test_punctuation_parts_a_stop_from_a_place():
    assert is_stop("Stop! By the shelf there is a cat.")


@pytest.mark.parametrize("stop", ["stop", "hang on", "don't go to the bed"])
@pytest.mark.parametrize("filling", ["the chair by the window ", "please ", "a"])
def test_a_stop_counts_past_the_limit_of_a_command(filling, stop):
    long_text = filling * 5 * MAX_CHARACTERS
    assert not is_stop(long_text)
    assert is_stop(f"{long_text} {stop}")
