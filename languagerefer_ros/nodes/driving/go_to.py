"""The `go_to` action: a command whose caller follows it to its end."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future

from languagerefer_ros.action import GoTo
from languagerefer_ros.grounding.answer import Status
from languagerefer_ros.language.stop_words import is_stop
from languagerefer_ros.messages.interfaces import goal_message, read_answer
from languagerefer_ros.navigation.drive import Command, DriveStatus, Report
from languagerefer_ros.nodes.driving.driver import Act
from languagerefer_ros.nodes.stage_node import StageNode
from languagerefer_ros.pipeline.driving.motion import Motion
from languagerefer_ros.srv import Ground

GO_TO_SERVICE = "_ground_for_go_to"  # like `ground`, but with a dialogue; hidden by its underscore
GROUNDER_WAIT = 5.0  # seconds without its service
STOP_WAIT = 1.0  # seconds for it to find a new order in a stop: "cancel that and go to the sofa"


@dataclass
class _Request:
    handle: Any
    ended: Future
    result: Any
    grounder_seen: float
    asked: float = -math.inf
    stop_ends: float = math.inf  # of a stop, which has acted, but may go on to a new order


class GoToServer:
    def __init__(
        self, node: StageNode[Any], motion: Motion, act: Act, distance_left: Callable[[], float]
    ) -> None:
        self._node, self._motion, self._act, self._distance_left = node, motion, act, distance_left
        self.requests: dict[Command, _Request] = {}
        self._ground = node.create_client(Ground, GO_TO_SERVICE)
        self._server = ActionServer(
            node,
            GoTo,
            "go_to",
            self._execute,
            callback_group=ReentrantCallbackGroup(),
            cancel_callback=lambda _: CancelResponse.ACCEPT,
        )
        node.every(0.1, self._watch)

    async def _execute(self, handle: Any) -> Any:
        command = self._motion.order.new(handle.request.text)
        request = _Request(
            handle, Future(executor=self._node.executor), GoTo.Result(), time.monotonic()
        )
        if is_stop(command.text):
            self._act(self._motion.stop(command))
            request.stop_ends = time.monotonic() + STOP_WAIT
        self.requests[command] = request
        self._attend(command, request)
        await request.ended
        is_done = request.result.status in (DriveStatus.ARRIVED, Status.ANSWERED)
        if is_done or request.stop_ends < math.inf:
            handle.succeed()
        elif handle.is_cancel_requested and request.result.status == DriveStatus.CANCELLED:
            handle.canceled()
        else:
            handle.abort()
        return request.result

    def report(self, report: Report) -> None:
        request = self.requests.get(report.command)
        if request and request.stop_ends == math.inf and report.status is not DriveStatus.SENT:
            request.result.goal = goal_message(report.goal, self._node.header())
            self._end(report.command, report.status.value, report.message)

    def _end(self, command: Command, status: str, message: str) -> None:
        request = self.requests.pop(command)
        request.result.status, request.result.message = status, message
        request.ended.set_result(None)

    def _watch(self) -> None:
        for command, request in list(self.requests.items()):
            self._attend(command, request)

    def _attend(self, command: Command, request: _Request) -> None:
        drive, cancelled = self._motion.drive, request.handle.is_cancel_requested
        if cancelled:
            self._act(self._motion.cancel(command))
        if drive and drive.command == command:
            goal = goal_message(drive.goal, self._node.header())
            request.handle.publish_feedback(
                GoTo.Feedback(goal=goal, distance_remaining=self._distance_left())
            )
        elif cancelled or self._motion.order.is_void(command):
            self._end(command, DriveStatus.CANCELLED.value, "Cancelled before the drive began.")
        elif time.monotonic() > request.stop_ends:
            self._end(command, DriveStatus.CANCELLED.value, "Stopping.")
        elif request.result.grounding.status:
            return  # its goal is being searched for
        elif self._ground.service_is_ready():
            request.grounder_seen = time.monotonic()
            # DDS may drop a request just after discovery, and asking twice does no harm.
            if time.monotonic() > request.asked + GROUNDER_WAIT:
                request.asked = time.monotonic()
                answer = self._ground.call_async(Ground.Request(text=command.text))
                answer.add_done_callback(partial(self._grounded, command))
        elif time.monotonic() > request.grounder_seen + GROUNDER_WAIT:
            self._end(
                command,
                DriveStatus.FAILED.value,
                "Nothing serves `ground`. Is grounder_node running?",
            )

    def _grounded(self, command: Command, future: Future) -> None:
        request = self.requests.get(command)
        if request is None or request.handle.is_cancel_requested or request.result.grounding.status:
            return
        request.result.grounding = future.result().grounding
        answer = read_answer(request.result.grounding)
        if answer.status is Status.CANCELLED and request.stop_ends == math.inf:
            self._act(self._motion.stop(command))  # an objection that the fixed rule has missed
        if not answer.route:
            self._end(command, answer.status.value, answer.message)
        else:
            request.stop_ends = math.inf
            self._act(self._motion.go(command, answer))
