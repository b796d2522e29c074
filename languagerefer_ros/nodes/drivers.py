"""The two ways to hand over a goal: Nav2's action, or the `goal_pose` topic."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from action_msgs.msg import GoalStatus
from geometry_msgs.msg import PoseStamped
from nav2_msgs.action import NavigateToPose
from rclpy.action import ActionClient

from languagerefer_ros.errors import InputError
from languagerefer_ros.messages.interfaces import goal_message
from languagerefer_ros.navigation.drive import Drive, Outcome
from languagerefer_ros.nodes.stage_node import StageNode
from languagerefer_ros.pipeline.motion import Motion, Output

ANSWER_WAIT = 5.0  # seconds for Nav2 to accept a goal, or to end one that is cancelled
_STOPPED = "I have stopped."

Act = Callable[[list[Output]], None]


def _arrived(drive: Drive) -> str:
    return f"I am at the {drive.target.name}."


class TopicDriver:
    """Nobody answers on a topic: TF tells of the arrival, and a stop is a goal on the spot."""

    def __init__(self, node: StageNode[Any], motion: Motion, act: Act) -> None:
        self._node, self._motion, self._act = node, motion, act
        self._goals = node.create_publisher(PoseStamped, "goal_pose", 10)

    def start(self, drive: Drive) -> None:
        self._goals.publish(goal_message(drive.goal, self._node.header()))

    def halt(self, drive: Drive) -> None:
        try:
            self._goals.publish(goal_message(self._motion.robot(), self._node.header()))
        except InputError as error:
            message = f"I could not stop, since I do not know where I am. {error}"
            self._act(self._motion.ended(drive, Outcome.FAILED, message, still_moving=True))
        else:
            self._act(self._motion.ended(drive, Outcome.CANCELLED, _STOPPED))

    def watch(self, drive: Drive) -> None:
        if self._motion.has_arrived():
            self._act(self._motion.ended(drive, Outcome.ARRIVED, _arrived(drive)))

    def distance_left(self) -> float:
        return self._motion.distance_left()


@dataclass(eq=False)
class _Goal:
    drive: Drive
    deadline: float  # for the answer that Nav2 owes
    handle: Any = None
    unwanted: bool = False
    lost: bool = False  # with the server, which may come back and still be driving
    distance: float = math.nan


class Nav2Driver:
    def __init__(self, node: StageNode[Any], motion: Motion, act: Act) -> None:
        self._node, self._motion, self._act = node, motion, act
        self._client = ActionClient(node, NavigateToPose, "navigate_to_pose")
        self.open: list[_Goal] = []  # all that Nav2 has not yet ended, oldest first

    @property
    def is_served(self) -> bool:
        return bool(self._client.server_is_ready())

    def start(self, drive: Drive) -> None:
        goal = _Goal(drive, time.monotonic() + ANSWER_WAIT)
        self.open.append(goal)
        request = NavigateToPose.Goal(pose=goal_message(drive.goal, self._node.header()))
        sent = self._client.send_goal_async(request, partial(self._progress, goal))
        sent.add_done_callback(partial(self._answered, goal))

    def halt(self, _: Drive | None = None) -> None:
        for goal in self.open:
            self._cancel(goal)

    def watch(self, drive: Drive) -> None:
        goal = self.open[-1]
        if not self.is_served:
            self.open = [goal for goal in self.open if goal.handle]
            for goal in self.open:
                goal.lost = True
            self._act(
                self._motion.ended(
                    drive, Outcome.FAILED, "Nav2 has gone, and may still be driving."
                )
            )
        elif time.monotonic() > goal.deadline:
            goal.deadline = math.inf
            if goal.unwanted:
                self._not_stopped(goal, "Nav2 does not answer")
            else:
                self.halt()  # should it accept the goal after all
                self._act(self._motion.ended(drive, Outcome.FAILED, "Nav2 does not answer."))

    def cancel_lost(self) -> None:
        for goal in self.open:
            if goal.lost and self.is_served:
                goal.lost = False
                self._cancel(goal)

    def distance_left(self) -> float:
        known = self.open and not math.isnan(self.open[-1].distance)
        return self.open[-1].distance if known else self._motion.distance_left()

    def _progress(self, goal: _Goal, message: Any) -> None:
        goal.distance = float(message.feedback.distance_remaining)

    def _answered(self, goal: _Goal, future: Any) -> None:
        handle = future.result()
        # Nav2 drops an older goal by itself when it takes a new one, but not when it refuses one.
        if not handle.accepted:
            for older in self.open[: self.open.index(goal)] if goal in self.open else ():
                self._cancel(older)
            self._close(goal, Outcome.FAILED, "Nav2 refused the goal. Is it active?")
            return
        goal.handle, goal.deadline = handle, math.inf
        handle.get_result_async().add_done_callback(partial(self._ended, goal))
        if goal.unwanted:
            self._cancel(goal)

    def _cancel(self, goal: _Goal) -> None:
        goal.unwanted, goal.deadline = True, time.monotonic() + ANSWER_WAIT
        if goal.handle:
            goal.handle.cancel_goal_async().add_done_callback(partial(self._cancel_answered, goal))

    def _cancel_answered(self, goal: _Goal, future: Any) -> None:
        response = future.result()
        if response.return_code == response.ERROR_UNKNOWN_GOAL_ID:
            self._close(goal, Outcome.CANCELLED, _STOPPED)
        elif (
            not response.goals_canceling and response.return_code != response.ERROR_GOAL_TERMINATED
        ):
            goal.deadline = math.inf
            self._not_stopped(goal, "Nav2 refused to cancel the goal")

    def _not_stopped(self, goal: _Goal, cause: str) -> None:
        message = f"I could not stop: {cause}. The robot may still be moving."
        self._act(self._motion.ended(goal.drive, Outcome.FAILED, message, still_moving=True))

    def _ended(self, goal: _Goal, future: Any) -> None:
        response = future.result()
        if response.status == GoalStatus.STATUS_SUCCEEDED:
            self._close(goal, Outcome.ARRIVED, _arrived(goal.drive))
        elif response.status == GoalStatus.STATUS_CANCELED or goal.unwanted:
            self._close(goal, Outcome.CANCELLED, _STOPPED)
        else:
            # Humble's result is empty.
            code, text = (
                getattr(response.result, name, "") for name in ("error_code", "error_msg")
            )
            cause = f": {text}" * bool(text) + f" (error {code})" * bool(code)
            self._close(
                goal, Outcome.FAILED, f"Nav2 could not reach the {goal.drive.target.name}{cause}."
            )

    def _close(self, goal: _Goal, outcome: Outcome, message: str) -> None:
        if goal in self.open:
            self.open.remove(goal)
        self._act(self._motion.ended(goal.drive, outcome, message))
