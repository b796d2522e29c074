"""What every node shares: parameters, subscriptions, diagnostics, and a clean end."""

from __future__ import annotations

import itertools
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any, Generic, TypeVar

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.clock import Clock, ClockType
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from std_msgs.msg import Header

from languagerefer_ros.errors import InputError
from languagerefer_ros.files.parameter_names import check_file
from languagerefer_ros.nodes.subscriptions import Follower
from languagerefer_ros.parameters import Parameters, allowed, from_values
from languagerefer_ros.pipeline.repeats import Repeats

FOLLOW_EVERY, DIAGNOSE_EVERY, SPIN_WAIT = 0.1, 1.0, 0.1  # seconds

Settings = TypeVar("Settings", bound=Parameters)


class BaseNode(Node, Generic[Settings]):
    def __init__(self, name: str, kind: type[Settings]) -> None:
        super().__init__(name, automatically_declare_parameters_from_overrides=True)
        self.settings = self._declared(kind)
        self._followers: list[Follower] = []
        self._spinner = SingleThreadedExecutor()
        self._spinner.add_node(self)
        self._repeats = Repeats(time.monotonic)
        self._diagnostics = self.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self.every(FOLLOW_EVERY, self._follow_publishers)
        self.every(DIAGNOSE_EVERY, self._diagnose)

    def _declared(self, kind: type[Settings]) -> Settings:
        for option, path in itertools.pairwise(sys.argv):
            if option == "--params-file":
                check_file(Path(path), self.get_fully_qualified_name())
        given = {
            name: p.value
            for name, p in self.get_parameters_by_prefix("").items()
            if p.value is not None
        }
        settings = from_values(kind, given)
        for declared in fields(settings):
            if self.has_parameter(declared.name):
                self.undeclare_parameter(declared.name)
            descriptor = ParameterDescriptor(
                description=declared.metadata["description"],
                additional_constraints=allowed(declared),
                read_only=True,
                dynamic_typing=True,  # so that 1 will do for 1.0
            )
            value = getattr(settings, declared.name)
            value = list(value) or [""] if isinstance(value, tuple) else value
            self.declare_parameter(declared.name, value, descriptor, ignore_override=True)
        return settings

    def follow(
        self,
        kind: type,
        topic: str,
        callback: Callable[[Any], None],
        depth: int = 1,
        *,
        events: bool = False,
    ) -> None:
        def receive(message: Any) -> None:
            try:
                callback(message)
            except InputError as error:
                self.report(str(error))

        self._followers.append(Follower(self, kind, topic, receive, depth, events=events))

    def _follow_publishers(self) -> None:
        for follower in self._followers:
            follower.follow()

    def every(self, period: float, callback: Callable[[], None]) -> None:
        """A timer that runs even while simulated time stands still."""
        self.create_timer(period, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def header(self, frame: str = "") -> Header:
        return Header(stamp=self.get_clock().now().to_msg(), frame_id=frame)

    def seconds(self) -> float:
        """ROS time; or steady time where use_sim_time is set and no clock has come."""
        return float(self.get_clock().now().nanoseconds * 1e-9) or time.monotonic()

    def problem(self) -> str:
        """What keeps the node from working as it should; empty if nothing does."""
        raise NotImplementedError

    def _diagnose(self) -> None:
        problem = self.problem()
        if self.get_clock().now().nanoseconds == 0:
            problem = f"{problem} use_sim_time is set, but nothing has come on /clock.".strip()
        status = DiagnosticStatus(
            level=DiagnosticStatus.WARN if problem else DiagnosticStatus.OK,
            name=self.get_fully_qualified_name(),
            message=problem or "Ready.",
            hardware_id="languagerefer_ros",
        )
        self._diagnostics.publish(DiagnosticArray(header=self.header(), status=[status]))
        self.report(problem)

    def report(self, problem: str) -> None:
        """Log a problem when it is new, and not again for each new number in it."""
        if self._repeats.is_new(problem):
            self.get_logger().warning(problem)

    def run(self, stopping: threading.Event) -> None:
        try:
            self.spin_until(stopping.is_set)
        finally:
            self.finish()
        self.destroy_node()

    def spin_until(self, done: Callable[[], bool], timeout: float = float("inf")) -> None:
        deadline = time.monotonic() + timeout
        while not done() and time.monotonic() < deadline:
            try:
                self._spinner.spin_once(SPIN_WAIT)
            except UnicodeDecodeError as error:  # rclpy raises it, for a string from a C++ node
                self.get_logger().warning(f"A message or request is not in UTF-8: {error}")

    def finish(self) -> None:
        """Last acts before the node goes."""
