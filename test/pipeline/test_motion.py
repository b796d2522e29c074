import pytest
from builders import tf_message, thing

from languagerefer_ros import Answer, Status
from languagerefer_ros.grounding.answer import Candidate
from languagerefer_ros.messages.transforms import TransformBuffer
from languagerefer_ros.navigation.drive import Drive, Halt, Outcome
from languagerefer_ros.parameters import NavigatorParameters
from languagerefer_ros.pipeline.motion import Motion
from languagerefer_ros.scene.rigid import planar

CHAIR = Answer(Status.GROUNDED, "", (Candidate(thing("chair", 2, 0), 0.9),))
STOPPED = Answer(Status.CANCELLED, "")


@pytest.fixture
def motion():
    transforms = TransformBuffer()
    transforms.add(tf_message("map", "base_link", planar(0, 0)))
    return Motion(NavigatorParameters(), transforms)


def drives(outputs):
    return any(isinstance(output, Drive) for output in outputs)


def test_a_stop_voids_commands_that_are_still_with_the_grounder(motion):
    for text in ("chair", "stop", "seat", "stop", "armchair"):
        motion.hear(text)
    assert not drives(motion.grounded("chair", CHAIR, 0))
    assert motion.grounded("stop", STOPPED, 0) == []
    assert not drives(motion.grounded("seat", CHAIR, 0))
    assert motion.grounded("stop", STOPPED, 0) == []
    assert drives(motion.grounded("armchair", CHAIR, 0))


def test_a_stop_that_only_one_node_heard_still_works_and_blocks_nothing(motion):
    motion.hear("stop")
    motion.hear("chair")
    assert drives(motion.grounded("chair", CHAIR, 0))
    assert motion.grounded("stop", STOPPED, 1) == [Halt(motion.drive)]


def test_repeated_words_start_one_drive(motion):
    started = [drives(motion.grounded("chair", CHAIR, now)) for now in (0, 1, 2, 3, 4, 10)]
    assert started == [True, False, False, False, False, True]
    assert drives(motion.grounded("seat", CHAIR, 11))


def test_a_failed_stop_can_be_tried_again(motion):
    motion.grounded("chair", CHAIR, 0)
    (halt,) = motion.hear("stop")
    motion.ended(halt.drive, Outcome.FAILED, "", still_moving=True)
    assert motion.hear("stop") == [halt]


def test_a_refusal_ends_the_drive_even_if_a_question_follows(motion):
    motion.grounded("chair", CHAIR, 0)
    assert motion.grounded("a chair", Answer(Status.AMBIGUOUS, ""), 1) == []
    assert motion.grounded("no, the other one", Answer(Status.AMBIGUOUS, ""), 2) == [
        Halt(motion.drive)
    ]


def test_without_the_robots_pose_there_is_no_goal():
    target, report = Motion(NavigatorParameters(), TransformBuffer()).grounded("chair", CHAIR, 0)
    assert (target, report.outcome) == (CHAIR.target, Outcome.FAILED)
    assert "no transform from base_link to map" in report.message
