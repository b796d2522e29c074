"""The second stage: a command in; one grounding out."""

from __future__ import annotations

import contextlib
import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from languagerefer_ros.dialogue.answers import Finding
from languagerefer_ros.dialogue.asking import ask
from languagerefer_ros.dialogue.dialogue import Dialogue, respond_once
from languagerefer_ros.errors import InputError, ModelError
from languagerefer_ros.grounding.answer import Answer, Status
from languagerefer_ros.grounding.locator import Locator
from languagerefer_ros.language.stop_words import is_stop
from languagerefer_ros.messages.basics import frame_name, rigid_motion
from languagerefer_ros.messages.maps import LatestMap
from languagerefer_ros.messages.transforms import TransformBuffer
from languagerefer_ros.parameters import GrounderParameters
from languagerefer_ros.pipeline.progress import NO_LABELER
from languagerefer_ros.rooms.storeys import own_storey, with_base_at
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.lessons import Lesson, has_learned
from languagerefer_ros.scene.objects import Pose2D, Scene
from languagerefer_ros.scene.occupancy import OccupancyMap
from languagerefer_ros.scene.places import Room
from languagerefer_ros.scene.rigid import pose_of

if TYPE_CHECKING:
    from languagerefer_ros.grounding.grounder import Grounder

LOG = logging.getLogger(__name__)
LESSON_PATIENCE = 60.0  # seconds for the labeler to publish a scene with a lesson in it


@dataclass(frozen=True)
class Utterance:
    """A command, with how things stood when it came."""

    text: str
    robot: Pose2D | None
    speaker: Pose2D | None
    map: OccupancyMap | None
    time: float
    base_z: float | None = None

    def placed_in(self, scene: Scene) -> Scene:
        scene = replace(scene, robot=self.robot, speaker=self.speaker, map=self.map)
        return scene if self.base_z is None else with_base_at(scene, self.base_z)


class Conversation:
    def __init__(self, parameters: GrounderParameters, transforms: TransformBuffer) -> None:
        self._parameters, self._transforms = parameters, transforms
        self._speaker: tuple[Array, str, float] | None = None  # pose, frame, time of arrival
        self.dialogue = Dialogue(parameters.question_lifetime)
        self._go_to_dialogue = Dialogue(parameters.question_lifetime)
        self._lessons: list[tuple[Lesson, float]] = []  # with their times; not yet in `scene`
        self.scene = Scene([])
        self.perception = NO_LABELER
        self.map = LatestMap(parameters.map_frame)

    def awaits_scene(self, text: str) -> bool:
        """Whether this command is better answered once the labeler's first scene has come."""
        coming = not self.scene.objects and self.perception.promises_a_scene
        return coming and bool(text.strip()) and not is_stop(text)

    def set_speaker(self, message: Any, now: float) -> None:
        """Take a geometry_msgs/PoseStamped."""
        self._speaker = None
        try:
            pose = rigid_motion(message.pose.position, message.pose.orientation)
        except InputError as error:
            raise InputError(f"The speaker's pose is left out: {error}.") from None
        self._speaker = pose, frame_name(message.header.frame_id), now
        # A pose in a frame of the robot must not travel along with it.
        with contextlib.suppress(InputError):
            frame = self._parameters.map_frame
            self._speaker = self._transforms.lookup(frame, self._speaker[1]) @ pose, frame, now

    def hear(self, text: str, now: float) -> Utterance:
        """Note where everyone is. The model can do without any of it."""
        parameters = self._parameters
        robot = speaker = grid = base_z = None
        with contextlib.suppress(InputError):
            base = self._transforms.current(parameters.map_frame, parameters.base_frame)
            robot, base_z = pose_of(base), float(base[2, 3])
        with contextlib.suppress(InputError):
            if self._speaker and 0 <= now - self._speaker[2] <= parameters.speaker_lifetime:
                pose, frame, _ = self._speaker
                speaker = pose_of(self._transforms.lookup(parameters.map_frame, frame) @ pose)
        with contextlib.suppress(InputError):
            grid = self.map.get(self._transforms)
        return Utterance(text, robot, speaker, grid, now, base_z)

    def answer(self, utterance: Utterance, grounder: Grounder) -> Answer:
        """The next turn of the dialogue."""
        return self._turn(self.dialogue, utterance, grounder)

    def answer_go_to(self, utterance: Utterance, grounder: Grounder) -> Answer:
        """The action's callers have a dialogue apart from the person's."""
        return self._turn(self._go_to_dialogue, utterance, grounder)

    def _turn(self, dialogue: Dialogue, utterance: Utterance, grounder: Grounder) -> Answer:
        scene, text, now = self._scene_for(utterance), utterance.text, utterance.time
        answer = self._explained(lambda: dialogue.respond(grounder, scene, text, now))
        if answer.lesson:
            self._lessons.append((answer.lesson, now))
        return answer

    def ground(self, utterance: Utterance, grounder: Grounder) -> Answer:
        """A sentence on its own, which leaves the dialogue as it is."""
        scene = self._scene_for(utterance)
        return self._explained(lambda: respond_once(grounder, scene, utterance.text))

    def prepare(self, utterance: Utterance, grounder: Grounder) -> list[Room]:
        """Do what depends on the scene alone, ahead of the next sentence. Returns its rooms."""
        scene = self._scene_for(utterance)
        grounder.prepare(own_storey(scene))
        return Locator.of(grounder).plan(scene).rooms

    def pending_lessons(self, now: float) -> list[Lesson]:
        """Those that the labeler's scene does not show yet. It may have missed them."""
        self._lessons = [pair for pair in self._lessons if abs(now - pair[1]) < LESSON_PATIENCE]
        if self._lessons and has_learned(self.scene, [lesson for lesson, _ in self._lessons]):
            self._lessons = []
        return [lesson for lesson, _ in self._lessons]

    def _scene_for(self, utterance: Utterance) -> Scene:
        scene = self.scene
        for lesson in self.pending_lessons(utterance.time):
            scene = lesson.applied_to(scene)
        return utterance.placed_in(scene)

    def ask(self, utterance: Utterance, grounder: Grounder) -> Finding:
        try:
            return ask(self._scene_for(utterance), utterance.text, grounder)
        except Exception as error:
            return Finding("", _failure(error).message)

    def _explained(self, job: Callable[[], Answer]) -> Answer:
        try:
            answer = job()
        except Exception as error:
            return _failure(error)
        if answer.status is Status.NO_SCENE:
            return replace(answer, message=f"{answer.message} {self.perception.message}".strip())
        return answer


def _failure(error: Exception) -> Answer:
    """No sentence may end the node that answers it."""
    if not isinstance(error, InputError | ModelError):
        LOG.error("A sentence could not be answered.", exc_info=error)
        return Answer(Status.INVALID, f"I could not work that out: {error!r}")
    return Answer(Status.INVALID, str(error))
