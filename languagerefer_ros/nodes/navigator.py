"""navigator_node: the only one that moves the robot. It loads no model, so "stop" never waits."""

from __future__ import annotations

import time
from functools import partial
from typing import Any

from geometry_msgs.msg import PoseStamped
from map_msgs.msg import OccupancyGridUpdate
from nav_msgs.msg import OccupancyGrid
from std_msgs.msg import String

from languagerefer_ros.errors import InputError
from languagerefer_ros.messages import interfaces, scenes
from languagerefer_ros.msg import Grounding, NavigationStatus, SceneObjectArray
from languagerefer_ros.navigation.drive import Drive, DriveStatus, Halt, Leg, Report
from languagerefer_ros.navigation.search import Search, Unreachable
from languagerefer_ros.nodes.driving.driver import Driver
from languagerefer_ros.nodes.driving.go_to import GoToServer
from languagerefer_ros.nodes.stage_node import StageNode
from languagerefer_ros.nodes.worker import Worker
from languagerefer_ros.parameters import NavigatorParameters
from languagerefer_ros.pipeline.driving.motion import Motion, Output

SHUTDOWN_WAIT = 3.0  # seconds; ros2 launch escalates after five
REVIEW_PERIOD = 0.5  # seconds between checks of the goal against the objects and the map


class NavigatorNode(StageNode[NavigatorParameters]):
    def __init__(self) -> None:
        super().__init__("navigator_node", NavigatorParameters)
        stage = self._stage = Motion(self.settings, self.transforms)
        self._targets = self.create_publisher(PoseStamped, "target_pose", 10)
        self._statuses = self.create_publisher(NavigationStatus, "navigation", 100)
        self._replies = self.create_publisher(String, "reply", 100)
        self._worker = Worker(self)  # for path searches, which a stop must not wait behind
        self._driver = Driver(self, stage, self._act)
        self._go_to = GoToServer(self, stage, self._act, self._driver.distance_left)
        self.follow(SceneObjectArray, "objects", self._set_scene)
        self.follow(OccupancyGrid, "map", stage.map.set)
        # A costmap's changes come beside it, wherever `map` is remapped to.
        updates = f"{self.resolve_topic_name('map')}_updates"
        self.follow(OccupancyGridUpdate, updates, stage.map.update, 20, events=True)
        self.follow(String, "command", self._heard, 100, events=True)
        self.follow(Grounding, "grounding", self._grounded, 100, events=True)
        self.every(0.1, self._watch)
        self.every(REVIEW_PERIOD, lambda: self._act(stage.review()))
        self.get_logger().info("The navigator is ready.")

    def _set_scene(self, message: Any) -> None:
        self._stage.scene = scenes.read_scene(message, self.settings.map_frame)

    def _heard(self, message: Any) -> None:
        self._act(self._stage.hear(message.data, self.seconds()))

    def _grounded(self, message: Any) -> None:
        if message.header.frame_id != self.settings.map_frame:
            raise InputError(f"A grounding is in {message.header.frame_id!r}, not in map_frame.")
        answer = interfaces.read_answer(message)
        self._act(self._stage.grounded(message.text, answer, self.seconds()))

    def _act(self, outputs: list[Output]) -> None:
        for output in outputs:
            if isinstance(output, Search):
                self._worker.submit(partial(self._search, output), partial(self._found, output))
            elif isinstance(output, Drive):
                self._driver.start(output)
            elif isinstance(output, Halt):
                self._driver.halt(output)
            elif isinstance(output, Report):
                self._report(output)
            else:
                self._targets.publish(interfaces.target_message(output, self.header()))

    def _search(self, search: Search) -> list[Leg] | Unreachable | None:
        return search.run() if self._stage.is_wanted(search) else None

    def _found(self, search: Search, legs: list[Leg] | Unreachable | None) -> None:
        if legs is not None:
            self._act(self._stage.found(search, legs))

    def _report(self, report: Report) -> None:
        self._statuses.publish(interfaces.navigation_message(report, self.header()))
        self._go_to.report(report)
        self.get_logger().info(f"{report.status.value}: {report.message}")
        if report.reply:
            self._replies.publish(String(data=report.reply))
        if report.status is DriveStatus.SENT and report.goal:
            self.draw(partial(self.markers.goal, report.goal, self.header()))

    def _watch(self) -> None:
        self._stage.note_start()
        self._driver.watch()
        self._act(self._stage.watch_stop(time.monotonic(), goals_ended=self._driver.goals_ended))

    def problem(self) -> str:
        problems = [self._driver.problem, self._stage.map.problem]
        try:
            self._stage.scene_now()
        except InputError as error:
            problems.append(str(error))
        return " ".join(dict.fromkeys(filter(None, problems)))

    def _is_idle(self) -> bool:
        return not (self._stage.drive or self._go_to.requests) and self._driver.goals_ended

    def finish(self) -> None:
        """No goal of ours outlives the node that could cancel it."""
        was_idle = self._is_idle()
        self._act(self._stage.close())
        self.spin_until(self._is_idle, SHUTDOWN_WAIT)
        if self._stage.drive:
            self.get_logger().error(
                "The drive could not be cancelled. The robot may still be moving."
            )
        if not was_idle:
            self.spin_until(lambda: False, 0.3)  # for the last messages to leave
