"""The search for a command's goal, as a job that another thread can run."""

from dataclasses import dataclass

from languagerefer_ros.navigation.drive import Command
from languagerefer_ros.navigation.goal import Goal, UnreachableError, choose_goal
from languagerefer_ros.parameters import NavigatorParameters
from languagerefer_ros.scene.objects import Scene, SceneObject


@dataclass(frozen=True, eq=False)
class Search:
    command: Command
    target: SceneObject
    scene: Scene
    parameters: NavigatorParameters
    change: str = ""  # what made the command's earlier goal unfit, if it had one

    def run(self) -> Goal | UnreachableError:
        """It may take seconds on a large map."""
        try:
            return choose_goal(self.scene, self.target, self.parameters)
        except UnreachableError as error:
            return error
