"""Hands a drive to Nav2's action or to `goal_pose`, halts it, and tells how it ended."""

from __future__ import annotations

import contextlib
import math
import time
from collections.abc import Callable

from action_msgs.msg import GoalStatus
from geometry_msgs.msg import PoseStamped

from languagerefer_ros.messages.interfaces import goal_message
from languagerefer_ros.messages.transforms import TransformError
from languagerefer_ros.navigation.drive import Drive, DriveStatus, Halt, Report
from languagerefer_ros.navigation.stopping import is_moving
from languagerefer_ros.nodes.driving.cancelling import NAVIGATOR, Canceller
from languagerefer_ros.nodes.driving.controller import ControllerStop
from languagerefer_ros.nodes.driving.nav2_goals import Nav2Goal, Nav2Goals
from languagerefer_ros.nodes.stage_node import StageNode
from languagerefer_ros.parameters import NavigatorParameters
from languagerefer_ros.pipeline.driving.motion import Motion, Output
from languagerefer_ros.scene.geometry import wrap

ARRIVAL = 0.3, 0.4  # metres and radians; a little wider than Nav2's default tolerances
STEP_ARRIVAL = 0.1, 0.15  # or a small move would be over before it began
NAV2_ARRIVAL_METRES = 0.6  # where Nav2 reports success, with tolerances that may be wider
SILENCE = 5.0  # seconds without an answer or feedback, after which Nav2 is taken for dead
SETTLING = 0.5  # seconds for TF, Nav2's result and its list of goals to catch up with each other
STALL = 30.0  # seconds without movement, after which nothing is following a goal on the topic
NO_NAV2 = "goal_output is action, but nothing serves navigate_to_pose. Is Nav2 running?"
NO_READER = "Nothing serves navigate_to_pose or reads goal_pose. Is Nav2 running, and active?"
TOO_SMALL = (
    "Nav2 has not moved me, since that is within its goal tolerance."
    " Ask for more, or lower xy_goal_tolerance and yaw_goal_tolerance."
)

Act = Callable[[list[Output]], None]


class Driver:
    def __init__(self, node: StageNode[NavigatorParameters], motion: Motion, act: Act) -> None:
        self._node, self._motion, self._act = node, motion, act
        self._topic = node.create_publisher(PoseStamped, "goal_pose", 10)
        self._canceller = Canceller(node, self._send_when_clear)
        self._nav2 = Nav2Goals(node, self._canceller)
        self._controller_stop = ControllerStop(self._canceller)
        self._unsent: Drive | None = None
        self._sent: Drive | None = None
        self._goal: Nav2Goal | None = None  # of that drive
        self._last_moved = 0.0
        self._has_moved = False  # during that drive
        self._halted_everything = False

    @property
    def problem(self) -> str:
        """Why no goal could be sent now; empty if one could."""
        if self._node.settings.goal_output == "action":
            return "" if self._nav2.is_served else NO_NAV2
        return "" if self._uses_action() or self._topic.get_subscription_count() else NO_READER

    @property
    def goals_ended(self) -> bool:
        """Whether all that the last halt should end has ended."""
        remaining = self._nav2.has_ours or (self._halted_everything and self._nav2.has_others)
        return not (self._canceller.is_waiting() or (remaining and self._nav2.is_served))

    def distance_left(self) -> float:
        if self._goal is None or math.isnan(self._goal.distance):
            return self._motion.distance_left()
        return self._goal.distance

    def _uses_action(self) -> bool:
        return self._node.settings.goal_output != "topic" and self._nav2.is_served

    def start(self, drive: Drive) -> None:
        self._unsent = drive
        self._controller_stop.drop()
        self._send_when_clear()

    def _send_when_clear(self) -> None:
        if self._unsent is None or self._canceller.is_waiting():
            return
        drive, self._unsent = self._unsent, None
        if drive is not self._motion.drive:
            return
        if problem := self.problem:
            self._act(self._motion.ended(drive, DriveStatus.FAILED, problem, spoken=True))
            return
        # Nav2 forwards `goal_pose` to its action, so only one of the two may be used.
        pose = goal_message(drive.goal, self._node.header())
        if self._uses_action():
            self._goal = self._nav2.send(pose)
        else:
            self._goal = self._nav2.expect()
            self._topic.publish(pose)
        self._sent, self._last_moved, self._has_moved = drive, self._node.seconds(), False
        message = f"{drive.remark} Going to {drive.name}.".strip()
        self._act([Report(drive.command, DriveStatus.SENT, message, drive.goal, drive.remark)])

    def halt(self, halt: Halt) -> None:
        self._unsent, self._halted_everything = None, halt.everything
        if halt.everything:
            self._canceller.cancel_everything()
        self._nav2.cancel_ours()
        if halt.everything or self._controller_is_ours():
            self._controller_stop.begin(after_failure=False)
        # To Nav2 a goal on the spot is a new drive. Any other base has no better way to stop.
        ours_is_on_topic = self._goal is not None and not self._goal.by_action
        is_for_topic = halt.under_way and (halt.everything or ours_is_on_topic)
        may_use_topic = self._node.settings.goal_output != "action"
        if is_for_topic and may_use_topic and not self._canceller.is_served(NAVIGATOR):
            with contextlib.suppress(TransformError):  # an old pose would be a drive back to it
                self._topic.publish(goal_message(self._motion.robot(), self._node.header()))

    def _controller_is_ours(self) -> bool:
        """Whether a path that it follows would be the way to our goal."""
        goal = self._goal
        was_taken = goal is not None and goal.id is not None and not goal.refused
        return was_taken and not self._nav2.has_others

    def watch(self) -> None:
        """Call it often."""
        self._nav2.watch_server()
        if self._nav2.has_others:
            self._controller_stop.drop()
        self._controller_stop.watch()
        self._send_when_clear()
        drive, goal = self._motion.drive, self._goal
        if drive is None or drive is not self._sent or goal is None or self._motion.is_stopping:
            return
        with contextlib.suppress(TransformError):
            if is_moving(self._motion.movement()):
                self._last_moved, self._has_moved = self._node.seconds(), True
        if not goal.by_action and self._is_at(drive):
            self._arrive(drive)
        elif goal.id is None:
            self._watch_other_base()
        elif goal.refused:
            self._fail("Nav2 refused the goal. Is it active?")
        elif not goal.is_open:
            self._conclude(drive, goal)
        elif goal.lost:
            self._fail("Nav2 has gone, or has restarted.")
        elif self._is_silent(goal):
            self._fail("Nav2 does not answer.")

    def _is_silent(self, goal: Nav2Goal) -> bool:
        if goal.accepted:
            return self._node.seconds() > goal.last_feedback + SILENCE
        return time.monotonic() > goal.sent + SILENCE

    def _is_at(self, drive: Drive) -> bool:
        try:
            robot, goal = self._motion.robot(), drive.goal
        except TransformError:
            return False
        metres, radians = STEP_ARRIVAL if drive.legs[0].is_step else ARRIVAL
        is_near = math.dist((robot.x, robot.y), (goal.x, goal.y)) <= metres
        return is_near and abs(wrap(robot.yaw - goal.yaw)) <= radians

    def _watch_other_base(self) -> None:
        """Nobody answers on a topic, so only TF tells that a goal is being followed."""
        if not self._topic.get_subscription_count():
            self._fail(NO_READER)
        elif self._node.seconds() > self._last_moved + STALL:
            self._fail(
                f"The robot has not moved for {STALL:.0f} s. Does anything follow goal_pose?"
            )

    def _conclude(self, drive: Drive, goal: Nav2Goal) -> None:
        name, distance = drive.name, self._motion.distance_left()
        succeeded = goal.status == GoalStatus.STATUS_SUCCEEDED
        is_near = distance <= NAV2_ARRIVAL_METRES
        is_step_left_out = drive.legs[0].is_step and not (self._has_moved or self._is_at(drive))
        if succeeded and is_near and not is_step_left_out:
            self._arrive(drive)
        elif goal.preempted or goal.status == GoalStatus.STATUS_CANCELED:
            act = "replaced" if goal.preempted else "cancelled"
            message = f"Another program has {act} my drive to {name}."
            self._act(self._motion.ended(drive, DriveStatus.CANCELLED, message, spoken=True))
        elif time.monotonic() < goal.ended + SETTLING:
            return
        elif succeeded and is_near:
            self._fail(TOO_SMALL)
        elif succeeded and math.isnan(distance):
            self._fail(f"Nav2 reports that I am at {name}, but TF has no fresh pose of me.")
        elif succeeded:
            self._fail(f"Nav2 reports that I am at {name}, but I am {distance:.1f} m short.")
        else:
            cause = f": {goal.cause}" if goal.cause else ""
            self._fail(f"Nav2 could not reach {name}{cause}.")

    def _arrive(self, drive: Drive) -> None:
        self._act(self._motion.arrived(drive))

    def _fail(self, message: str) -> None:
        if self._controller_is_ours():
            self._controller_stop.begin(after_failure=True)
        self._act(self._motion.give_up(DriveStatus.FAILED, message))
