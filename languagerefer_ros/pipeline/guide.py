"""The whole product for a Python program: sentences in; replies and goals out. It needs no ROS."""

from __future__ import annotations

import math
from dataclasses import replace

from languagerefer_ros.dialogue.dialogue import Dialogue
from languagerefer_ros.errors import InputError
from languagerefer_ros.grounding.grounder import Grounder
from languagerefer_ros.grounding.locator import Locator
from languagerefer_ros.navigation.drive import Command, remark_on
from languagerefer_ros.navigation.search import Search, Unreachable
from languagerefer_ros.parameters import NavigatorParameters
from languagerefer_ros.pipeline.driving.recollection import Recollection
from languagerefer_ros.pipeline.result import Result
from languagerefer_ros.scene.objects import Pose2D, Scene
from languagerefer_ros.scene.places import Room


class Guide:
    """Holds a conversation about `scene`, which lessons change. It moves no robot."""

    def __init__(
        self,
        scene: Scene,
        grounder: Grounder | None = None,
        *,
        robot_radius: float = NavigatorParameters.robot_radius,
    ) -> None:
        self.scene, self._grounder = scene, grounder or Grounder.load()
        self._parameters = NavigatorParameters(robot_radius=robot_radius)
        self._dialogue, self._recollection = Dialogue(math.inf), Recollection(scene.robot)

    @property
    def rooms(self) -> list[Room]:
        return Locator.of(self._grounder).plan(self.scene).rooms

    def move_to(self, robot: Pose2D) -> None:
        """Say where the robot is now."""
        self.scene = replace(self.scene, robot=robot)
        self._recollection.start = self._recollection.start or robot

    def tell(self, text: str) -> Result:
        """An order, an answer, a question or a lesson. Goals need the robot's pose."""
        answer = self._dialogue.respond(self._grounder, self.scene, text, 0.0)
        if answer.lesson:
            self.scene = answer.lesson.applied_to(self.scene)
        result, robot = Result(text, self.scene, answer), self.scene.robot
        if not answer.route or robot is None:
            return result
        try:
            stops = self._recollection.resolved(answer.route, robot)
        except InputError as error:
            return replace(result, no_goal=str(error))
        legs = Search(Command(0, text), stops, self.scene, robot, self._parameters).run()
        if isinstance(legs, Unreachable):
            return replace(result, no_goal=legs.message, unreachable=True)
        self._recollection.last_origin = robot
        self._recollection.unfinished = tuple(leg.stop for leg in legs)
        return replace(result, goals=tuple(leg.goal for leg in legs), remark=remark_on(legs))
