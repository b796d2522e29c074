"""Requests to Nav2's action servers to cancel goals, which need no handle of those goals."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

from action_msgs.srv import CancelGoal
from rclpy.node import Node

NAVIGATOR, CONTROLLER = "navigate_to_pose", "follow_path"
ROUTE_NAVIGATOR = "navigate_through_poses"
# Every Nav2 action that moves the base. Those that call others come first, so that they do not
# answer a cancelled step with their next one.
MOVING_ACTIONS = (
    "follow_waypoints",
    "follow_gps_waypoints",
    "dock_robot",
    "undock_robot",
    ROUTE_NAVIGATOR,
    NAVIGATOR,
    CONTROLLER,
    "follow_object",
    "spin",
    "backup",
    "drive_on_heading",
    "assisted_teleop",
)
ANSWER_WAIT = 1.0  # seconds; a server that has died stays listed for many more


class Canceller:
    def __init__(self, node: Node, on_answer: Callable[[], None]) -> None:
        self._on_answer = on_answer
        self._clients = {
            action: node.create_client(
                CancelGoal, f"{node.resolve_topic_name(action)}/_action/cancel_goal"
            )
            for action in MOVING_ACTIONS
        }
        self._requests: list[tuple[Any, Any, float]] = []  # client, future, deadline

    def is_served(self, action: str) -> bool:
        return bool(self._clients[action].service_is_ready())

    def cancel(self, action: str, goal_id: bytes | None = None) -> Any:
        """Without an id: all of the action's goals, whoever sent them.

        Returns the answer's future, or None if nothing serves the action.
        """
        if not self.is_served(action):
            return None
        request = CancelGoal.Request()
        if goal_id is not None:
            request.goal_info.goal_id.uuid = list(goal_id)
        future = self._clients[action].call_async(request)
        future.add_done_callback(lambda _: self._on_answer())
        self._requests.append((self._clients[action], future, time.monotonic() + ANSWER_WAIT))
        return future

    def cancel_everything(self) -> None:
        for action in MOVING_ACTIONS:
            self.cancel(action)

    def is_waiting(self) -> bool:
        """Whether a request is still on its way, and so could cancel a goal that is sent now."""
        waiting = []
        for client, future, deadline in self._requests:
            if future.done():
                continue
            if time.monotonic() < deadline:
                waiting.append((client, future, deadline))
            else:
                client.remove_pending_request(future)
        self._requests = waiting
        return bool(waiting)
