"""What becomes of our goals in Nav2, whether they went by its action or by `goal_pose`."""

from __future__ import annotations

import math
import time
import uuid
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from action_msgs.msg import GoalStatus, GoalStatusArray
from nav2_msgs.action import NavigateToPose
from rclpy.action import ActionClient
from rclpy.qos import qos_profile_action_status_default
from unique_identifier_msgs.msg import UUID

from languagerefer_ros.navigation.nav2_errors import cause_of
from languagerefer_ros.nodes.driving.cancelling import NAVIGATOR, ROUTE_NAVIGATOR, Canceller
from languagerefer_ros.nodes.stage_node import StageNode

FORWARDING = 2.0  # seconds within which Nav2 turns a message on goal_pose into an action goal
MOST_KEPT = 20  # of our earlier goals
ENDED = (GoalStatus.STATUS_SUCCEEDED, GoalStatus.STATUS_CANCELED, GoalStatus.STATUS_ABORTED)


@dataclass(eq=False)
class Nav2Goal:
    by_action: bool
    id: bytes | None  # of a goal on the topic: None until Nav2 lists it
    sent: float = field(default_factory=time.monotonic)
    accepted: bool = False
    refused: bool = False
    unwanted: bool = False
    lost: bool = False  # with its server
    status: int = GoalStatus.STATUS_UNKNOWN  # once it has ended
    ended: float = math.inf
    cause: str = ""  # of a failure, in words
    preempted: bool = False
    distance: float = math.nan
    last_feedback: float = math.inf  # in ROS time, which may pause

    @property
    def is_open(self) -> bool:
        """Whether it may be driving the robot, now or in a moment."""
        if self.id is None:
            return time.monotonic() < self.sent + FORWARDING
        return not self.refused and self.status not in ENDED

    def end(self, status: int) -> None:
        self.status, self.ended = status, min(self.ended, time.monotonic())


class Nav2Goals:
    def __init__(self, node: StageNode[Any], canceller: Canceller) -> None:
        self._node, self._canceller = node, canceller
        self._client = ActionClient(node, NavigateToPose, NAVIGATOR)
        self._status_topic = f"{node.resolve_topic_name(NAVIGATOR)}/_action/status"
        node.create_subscription(
            GoalStatusArray, self._status_topic, self._listed, qos_profile_action_status_default
        )
        routes = f"{node.resolve_topic_name(ROUTE_NAVIGATOR)}/_action/status"
        node.create_subscription(
            GoalStatusArray, routes, self._routes_listed, qos_profile_action_status_default
        )
        self._has_route = False  # a goal through several poses, which is never ours
        self._statuses: dict[bytes, int] = {}  # of all clients' goals, oldest first
        self._servers: set[bytes] = set()
        self._goals: list[Nav2Goal] = []  # ours, oldest first

    @property
    def is_served(self) -> bool:
        return bool(self._client.server_is_ready())

    @property
    def has_ours(self) -> bool:
        return any(goal.is_open and not goal.lost for goal in self._goals)

    @property
    def has_others(self) -> bool:
        """Whether another client's goal is active."""
        others = self._statuses.keys() - {goal.id for goal in self._goals}
        return self._has_route or any(self._statuses[goal_id] not in ENDED for goal_id in others)

    def send(self, pose: Any) -> Nav2Goal:
        goal = self._add(Nav2Goal(by_action=True, id=uuid.uuid4().bytes))
        answer = self._client.send_goal_async(
            NavigateToPose.Goal(pose=pose),
            partial(self._progressed, goal),
            UUID(uuid=list(goal.id or b"")),
        )
        answer.add_done_callback(partial(self._answered, goal))
        return goal

    def expect(self) -> Nav2Goal:
        """Take the next goal that Nav2 lists for the one that we publish on the topic."""
        return self._add(Nav2Goal(by_action=False, id=None))

    def _add(self, goal: Nav2Goal) -> Nav2Goal:
        self.watch_server()
        self._goals = [*self._goals[-MOST_KEPT:], goal]
        return goal

    def cancel_ours(self) -> None:
        """One that Nav2 has not yet accepted is cancelled as soon as it has."""
        for goal in self._goals:
            goal.unwanted = True
            if goal.is_open and goal.accepted:
                self._canceller.cancel(NAVIGATOR, goal.id)

    def watch_server(self) -> None:
        """Notice a Nav2 that has gone, or that a new process has replaced."""
        publishers = self._node.get_publishers_info_by_topic(self._status_topic)
        servers = {bytes(publisher.endpoint_gid) for publisher in publishers}
        has_gone, is_new = self._servers and not servers, servers - self._servers
        if has_gone or (is_new and self._servers):
            self._statuses, self._has_route = {}, False
            for goal in self._goals:
                goal.lost = goal.id is not None
        self._servers = servers

    def _routes_listed(self, message: Any) -> None:
        self._has_route = any(entry.status not in ENDED for entry in message.status_list)

    def _listed(self, message: Any) -> None:
        entries = sorted(
            message.status_list, key=lambda e: (e.goal_info.stamp.sec, e.goal_info.stamp.nanosec)
        )
        statuses = {bytes(entry.goal_info.goal_id.uuid): entry.status for entry in entries}
        known = {*self._statuses, *(goal.id for goal in self._goals)}
        new = [goal_id for goal_id in statuses if goal_id not in known]
        self._statuses = statuses
        for goal in self._goals:
            if goal.id is None and goal.is_open and new:
                goal.id = new.pop(0)
                self._accepted(goal)
            if goal.id not in statuses:
                continue
            status = statuses[goal.id]
            if status == GoalStatus.STATUS_ABORTED:  # which is also how Nav2 ends a replaced goal
                later = list(statuses.values())[list(statuses).index(goal.id) + 1 :]
                goal.preempted |= any(other != GoalStatus.STATUS_ABORTED for other in later)
            if status in ENDED:
                goal.end(status)
            elif goal.lost:  # only the network was down, and we have reported it as failed
                goal.lost = False
                self._canceller.cancel(NAVIGATOR, goal.id)

    def _answered(self, goal: Nav2Goal, future: Any) -> None:
        handle = future.result()
        if handle.accepted:
            handle.get_result_async().add_done_callback(partial(self._ended, goal))
            self._accepted(goal)
        else:
            goal.refused = True

    def _accepted(self, goal: Nav2Goal) -> None:
        goal.accepted = True
        if goal.unwanted:
            self._canceller.cancel(NAVIGATOR, goal.id)

    def _progressed(self, goal: Nav2Goal, message: Any) -> None:
        goal.distance = float(message.feedback.distance_remaining)
        goal.last_feedback = self._node.seconds()

    def _ended(self, goal: Nav2Goal, future: Any) -> None:
        response = future.result()
        goal.cause = cause_of(  # Humble's result has neither field
            getattr(response.result, "error_code", 0), getattr(response.result, "error_msg", "")
        )
        goal.end(response.status if response.status in ENDED else GoalStatus.STATUS_ABORTED)
