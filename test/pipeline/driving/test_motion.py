from dataclasses import replace

import pytest
from builders import grid, map_message, tf_message, thing

from languagerefer_ros import Answer, Scene, Status
from languagerefer_ros.grounding.answer import Candidate
from languagerefer_ros.messages.transforms import TransformBuffer
from languagerefer_ros.navigation.drive import UNMAPPED, Drive, DriveStatus, Halt, Report
from languagerefer_ros.navigation.search import Search
from languagerefer_ros.parameters import NavigatorParameters
from languagerefer_ros.pipeline.driving.motion import Motion
from languagerefer_ros.scene.destinations import NearObject, Step
from languagerefer_ros.scene.rigid import planar

TARGET = thing("chair", 2, 0)
CHAIR = Answer(Status.GROUNDED, "", (Candidate(TARGET, 0.9),))
STOPPED = Answer(Status.CANCELLED, "")


@pytest.fixture
def transforms():
    made = TransformBuffer()
    made.add(tf_message("map", "base_link", planar(0, 0)))
    return made


@pytest.fixture
def motion(transforms):
    made = Motion(NavigatorParameters(), transforms)
    made.scene = Scene([TARGET])
    return made


def of_kind(kind, outputs):
    return [output for output in outputs if isinstance(output, kind)]


def searched(motion, outputs):
    return outputs + [o for s in of_kind(Search, outputs) for o in motion.found(s, s.run())]


def drives(motion, text, now=0):
    return bool(of_kind(Drive, searched(motion, motion.grounded(text, CHAIR, now))))


def test_a_stop_voids_commands_that_are_still_with_the_grounder(motion):
    for text in ("chair", "stop", "chair", "stop", "chair"):
        motion.hear(text, 0)
    for _ in range(2):
        assert not drives(motion, "chair")
        assert motion.grounded("stop", STOPPED, 0) == []
    assert drives(motion, "chair")


def test_a_stop_from_elsewhere_voids_them_too(motion):
    motion.hear("chair", 0)
    motion.stop(motion.order.new("stop"))
    assert not drives(motion, "chair")
    motion.hear("chair", 1)
    assert drives(motion, "chair", 1)


def test_a_stop_voids_a_command_whose_goal_is_being_searched_for(motion):
    (search,) = of_kind(Search, motion.grounded("chair", CHAIR, 0))
    (report,) = of_kind(Report, motion.hear("stop", 0))
    assert (report.command.text, report.status) == ("chair", DriveStatus.CANCELLED)
    assert motion.found(search, search.run()) == []


def test_a_grounding_that_overtakes_its_command_voids_no_later_one(motion):
    assert drives(motion, "chair")
    motion.hear("chair", 0.01)
    motion.stop(motion.order.new("stop"))
    motion.hear("chair", 5)
    assert drives(motion, "chair", 5)


def test_a_stop_that_only_one_node_heard_still_works_and_blocks_nothing(motion):
    motion.hear("stop", 0)
    motion.hear("chair", 0)
    assert drives(motion, "chair")
    assert motion.grounded("stop", STOPPED, 1) == [Halt(everything=True, under_way=True)]


def test_repeated_words_start_one_drive(motion):
    started = [drives(motion, "chair", now) for now in (0, 1, 2, 3, 4, 10)]
    assert started == [True, False, False, False, False, True]
    assert drives(motion, "seat", 11)


def test_the_same_words_after_a_failure_try_again(motion):
    assert drives(motion, "chair")
    motion.ended(motion.drive, DriveStatus.FAILED, "")
    assert drives(motion, "chair", 1)


def test_a_refusal_ends_the_drive_even_if_a_question_follows(motion):
    assert drives(motion, "chair")
    unsure = Answer(Status.AMBIGUOUS, "")
    assert motion.grounded("a chair", unsure, 1) == []
    assert of_kind(Halt, motion.grounded("no, the other one", replace(unsure, halts=True), 2))


def test_without_the_robots_pose_there_is_no_goal():
    target, report = Motion(NavigatorParameters(), TransformBuffer()).grounded("chair", CHAIR, 0)
    assert (target, report.status) == (CHAIR.target, DriveStatus.FAILED)
    assert "no transform from base_link to map" in report.message


def reports_after_a_stop(motion, transforms, position):
    """(seconds, status) of each, for a base that is at `position(seconds)`."""
    assert drives(motion, "chair")
    motion.hear("stop", 0)
    reports = []
    for tick in range(60):
        now = tick / 10
        transforms.add(tf_message("map", "base_link", position(now), 1.1 + now))
        outputs = motion.watch_stop(now, goals_ended=True)
        reports += [(now, report.status) for report in of_kind(Report, outputs)]
    return reports


def test_stopped_is_said_once_the_robot_has_braked(motion, transforms):
    ((when, status),) = reports_after_a_stop(motion, transforms, lambda t: planar(min(t, 0.6), 0))
    assert status is DriveStatus.CANCELLED
    assert 0.6 < when < 1.2


@pytest.mark.parametrize("place", [lambda d: planar(d, 0), lambda d: planar(0, 0, d)])
def test_a_robot_that_rolls_or_turns_on_is_reported_soon(motion, transforms, place):
    warning, end = reports_after_a_stop(motion, transforms, lambda t: place(0.3 * min(t, 4)))
    assert (warning[1], end[1]) == (DriveStatus.FAILED, DriveStatus.CANCELLED)
    assert warning[0] < 1.5 < 4 < end[0]


def test_a_blocked_goal_is_chosen_again_or_given_up(motion):
    motion.map.set(map_message(grid()))
    assert drives(motion, "chair")
    assert motion.review() == []
    first = motion.drive.goal
    motion.map.set(map_message(grid((first.x - 0.1, -0.2, first.x + 0.1, 0.2, 100))))
    (drive,) = of_kind(Drive, searched(motion, motion.review()))
    assert abs(drive.goal.y) > 0.4
    assert "blocked" in drive.remark
    motion.map.set(map_message(grid((0.5, -3, 5, 3, 100))))
    outputs = searched(motion, motion.review())
    assert of_kind(Halt, outputs)
    assert [report.status for report in of_kind(Report, outputs)] == [DriveStatus.UNREACHABLE]


def test_a_target_that_was_merged_into_another_object_is_still_there(motion):
    assert drives(motion, "chair")
    motion.scene = Scene([thing("chair", 2.1, 0, "merged")])
    assert motion.review() == []


def test_an_unmapped_way_is_mentioned(motion):
    motion.map.set(map_message(grid((0.4, -5, 0.8, 5, -1))))
    assert drives(motion, "chair")
    assert motion.drive.remark == UNMAPPED


def test_at_a_guess_it_asks_whether_that_is_the_one(motion):
    guess = replace(CHAIR, stops=(NearObject("the likeliest chair", TARGET, is_guess=True),))
    (drive,) = of_kind(Drive, searched(motion, motion.grounded("yes", guess, 0)))
    (report,) = motion.arrived(drive)
    assert report.reply == "I am at the likeliest chair. Is this the one?"


def test_after_a_turn_it_names_no_place(motion):
    turn = Answer(Status.GROUNDED, "", stops=(Step("the new heading", turn=1.0),))
    (drive,) = of_kind(Drive, searched(motion, motion.grounded("turn left", turn, 0)))
    (report,) = motion.arrived(drive)
    assert report.reply == "Done."
