"""The search for a goal at each of a command's stops, as a job that another thread can run."""

from dataclasses import dataclass, replace

from languagerefer_ros.navigation.drive import Command, Leg
from languagerefer_ros.navigation.goal import UnreachableError, choose_goal
from languagerefer_ros.navigation.steps import step_goal
from languagerefer_ros.parameters import NavigatorParameters
from languagerefer_ros.rooms.storeys import own_storey
from languagerefer_ros.scene.destinations import NearObject, NearPoint, Step
from languagerefer_ros.scene.objects import Pose2D, Scene

STEP_REACH = 0.1  # metres from the end of a step, should its goal have to be chosen again


@dataclass(frozen=True)
class Unreachable:
    message: str


@dataclass(frozen=True, eq=False)
class Search:
    command: Command
    stops: tuple[NearObject | NearPoint | Step, ...]
    scene: Scene
    robot: Pose2D
    parameters: NavigatorParameters
    news: str = ""  # why a command that is under way needs another goal

    def run(self) -> list[Leg] | Unreachable:
        """Each stop is reached from the one before. It may take seconds on a large map."""
        scene, start, legs = own_storey(self.scene), self.robot, []
        for stop in self.stops:
            try:
                legs.append(self._leg(replace(scene, robot=start), start, stop))
            except UnreachableError as error:
                return Unreachable(f"I cannot reach {stop.name}: {error}.")
            start = legs[-1].goal
        return legs

    def _leg(self, scene: Scene, start: Pose2D, stop: NearObject | NearPoint | Step) -> Leg:
        if not isinstance(stop, Step):
            goal = choose_goal(scene, stop, self.parameters)
            return Leg(stop, goal.pose, goal.crosses_unknown, shortfall=goal.shortfall)
        # From here on a step is a place, so that "carry on" does not take all of it again.
        goal = step_goal(scene, start, stop, self.parameters)
        end = NearPoint(stop.name, goal.pose.x, goal.pose.y, STEP_REACH, goal.pose.yaw)
        return Leg(end, goal.pose, goal.crosses_unknown, is_step=True)
