"""navigator_node: the only one that moves the robot. It loads no model, so "stop" never waits."""

from __future__ import annotations

from functools import partial
from typing import Any

from geometry_msgs.msg import PoseStamped
from map_msgs.msg import OccupancyGridUpdate
from nav_msgs.msg import OccupancyGrid
from std_msgs.msg import String

from languagerefer_ros.errors import InputError
from languagerefer_ros.messages import interfaces
from languagerefer_ros.msg import Grounding, NavigationStatus, SceneObjectArray
from languagerefer_ros.navigation.drive import Drive, Halt, Outcome, Report
from languagerefer_ros.nodes.drivers import Nav2Driver, TopicDriver
from languagerefer_ros.nodes.go_to import GoToServer
from languagerefer_ros.nodes.stage_node import StageNode
from languagerefer_ros.parameters import NavigatorParameters
from languagerefer_ros.pipeline.motion import Motion, Output

SHUTDOWN_WAIT = 3.0  # seconds; ros2 launch escalates after five
NO_NAV2 = "goal_output is action, but nothing serves navigate_to_pose. Is Nav2 running?"


class NavigatorNode(StageNode[NavigatorParameters]):
    def __init__(self) -> None:
        super().__init__("navigator_node", NavigatorParameters)
        stage = self._stage = Motion(self.settings, self.transforms)
        self._targets = self.create_publisher(PoseStamped, "target_pose", 10)
        self._statuses = self.create_publisher(NavigationStatus, "navigation", 100)
        self._replies = self.create_publisher(String, "reply", 100)
        self._nav2, self._topic = (
            Nav2Driver(self, stage, self._act),
            TopicDriver(self, stage, self._act),
        )
        self._driver: Nav2Driver | TopicDriver = self._topic
        self._go_to = GoToServer(self, stage, self._act, lambda: self._driver.distance_left())
        self.follow(SceneObjectArray, "objects", self._set_scene)
        self.follow(OccupancyGrid, "map", stage.map.set)
        # A costmap's changes come beside it, wherever `map` is remapped to.
        self.follow(
            OccupancyGridUpdate,
            f"{self.resolve_topic_name('map')}_updates",
            stage.map.update,
            20,
            events=True,
        )
        self.follow(
            String, "command", lambda command: self._act(stage.hear(command.data)), 100, events=True
        )
        self.follow(Grounding, "grounding", self._grounded, 100, events=True)
        self.every(0.2, self._watch)
        self.get_logger().info("The navigator is ready.")

    def _set_scene(self, message: Any) -> None:
        self._stage.scene = interfaces.read_scene(message, self.settings.map_frame)

    def _grounded(self, message: Any) -> None:
        if message.header.frame_id != self.settings.map_frame:
            raise InputError(f"A grounding is in {message.header.frame_id!r}, not in map_frame.")
        self._act(
            self._stage.grounded(message.text, interfaces.read_answer(message), self.seconds())
        )

    def _act(self, outputs: list[Output]) -> None:
        for output in outputs:
            if isinstance(output, Drive):
                self._start(output)
            elif isinstance(output, Halt):
                self._driver.halt(output.drive)
            elif isinstance(output, Report):
                self._report(output)
            else:
                self._targets.publish(interfaces.target_message(output, self.header()))

    def _start(self, drive: Drive) -> None:
        """Nav2 also forwards `goal_pose` to its action, so only one of the two may be used."""
        by_action = self.settings.goal_output != "topic" and self._nav2.is_served
        if self.settings.goal_output == "action" and not by_action:
            self._act(self._stage.ended(drive, Outcome.FAILED, NO_NAV2))
            return
        self._driver = self._nav2 if by_action else self._topic
        self._driver.start(drive)
        self._report(
            Report(
                drive.ticket,
                drive.text,
                Outcome.SENT,
                f"Going to the {drive.target.name}.",
                drive.goal,
            )
        )
        self.draw(partial(self.markers.goal, drive.goal, self.header()))

    def _report(self, report: Report) -> None:
        self._statuses.publish(interfaces.navigation_message(report, self.header()))
        self._go_to.report(report)
        self.get_logger().info(f"{report.outcome.value}: {report.message}")
        if report.outcome in (Outcome.ARRIVED, Outcome.UNREACHABLE, Outcome.FAILED):
            self._replies.publish(String(data=report.message))  # the grounder has said the rest

    def _watch(self) -> None:
        self._nav2.cancel_lost()
        if self._stage.drive:
            self._driver.watch(self._stage.drive)

    def problem(self) -> str:
        problems = [NO_NAV2] * (self.settings.goal_output == "action" and not self._nav2.is_served)
        try:
            self._stage.robot()
            self._stage.map.get(self.transforms)
        except InputError as error:
            problems.append(str(error))
        return " ".join(dict.fromkeys(filter(None, [*problems, self._stage.map.problem])))

    def finish(self) -> None:
        """No goal outlives the node that could cancel it."""
        busy = self._stage.drive or self._nav2.open or self._go_to.requests
        self._act(self._stage.close())
        self.spin_until(lambda: not (self._stage.drive or self._go_to.requests), SHUTDOWN_WAIT)
        if self._stage.drive:
            self.get_logger().error(
                "The drive could not be cancelled. The robot may still be moving."
            )
        if busy:
            self.spin_until(lambda: False, 0.3)  # for the last messages to leave
