"""grounder_node: a command in, the object meant out."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import OccupancyGrid
from rclpy.callback_groups import ReentrantCallbackGroup
from std_msgs.msg import String

from languagerefer_ros.errors import InputError
from languagerefer_ros.grounding.answer import Answer, Status
from languagerefer_ros.limits import MAX_CHARACTERS
from languagerefer_ros.messages.interfaces import grounding_message
from languagerefer_ros.messages.scenes import (
    lesson_message,
    object_message,
    read_scene,
    rooms_message,
)
from languagerefer_ros.msg import Grounding, Lesson, PerceptionState, RoomArray, SceneObjectArray
from languagerefer_ros.nodes.driving.go_to import GO_TO_SERVICE
from languagerefer_ros.nodes.looking import Looking
from languagerefer_ros.nodes.stage_node import StageNode
from languagerefer_ros.nodes.subscriptions import LATCHED
from languagerefer_ros.nodes.worker import Result, Worker
from languagerefer_ros.parameters import GrounderParameters
from languagerefer_ros.pipeline.conversation import Conversation, Utterance
from languagerefer_ros.pipeline.progress import PerceptionState as State
from languagerefer_ros.pipeline.progress import Progress
from languagerefer_ros.scene import lessons as scene_lessons
from languagerefer_ros.scene.objects import Scene
from languagerefer_ros.scene.places import Room
from languagerefer_ros.srv import Ask, Ground

if TYPE_CHECKING:
    from languagerefer_ros.grounding.grounder import Grounder

SCENE_WAIT = 30.0  # seconds that a command waits for a labeler that is still starting
STALE = 120.0  # a command that has waited longer would take everyone by surprise
REST = 9  # times as long as it took to prepare a scene, so that this takes a tenth of a core
LESSON_PERIOD = 2.0  # seconds between sendings of a lesson that the labeler has not taken
TOO_LATE = "That was too long ago. Please say it again."


class GrounderNode(StageNode[GrounderParameters]):
    def __init__(self) -> None:
        super().__init__("grounder_node", GrounderParameters)
        self._stage = Conversation(self.settings, self.transforms)
        self._grounder: Grounder | None = None
        self._groundings = self.create_publisher(Grounding, "grounding", 100)
        self._replies = self.create_publisher(String, "reply", 100)
        self._lessons = self.create_publisher(Lesson, "lessons", 100)
        self._room_lists = self.create_publisher(RoomArray, "rooms", LATCHED)
        self._rooms: list[Room] = []
        self._drawn = Answer(Status.NO_SCENE, "")
        self._worker, self._rests_until = Worker(self), 0.0
        self._looking = Looking(self, self._worker, lambda: self._stage.scene)
        self.follow(SceneObjectArray, "objects", self._set_scene)
        self.follow(PerceptionState, "perception_state", self._set_perception)
        self.follow(OccupancyGrid, "map", self._stage.map.set)
        self.follow(
            PoseStamped,
            "speaker_pose",
            lambda pose: self._stage.set_speaker(pose, self.seconds()),
            events=True,
        )
        self.follow(String, "command", self._command, 100, events=True)
        for name, respond in (
            ("ground", self._stage.ground),
            (GO_TO_SERVICE, self._stage.answer_go_to),
        ):
            serve = self._service(respond)
            self.create_service(Ground, name, serve, callback_group=ReentrantCallbackGroup())
        self.create_service(Ask, "ask", self._ask, callback_group=ReentrantCallbackGroup())
        self.every(0.2, self._look_ahead)
        self.every(LESSON_PERIOD, self._teach_again)
        self._worker.load_models(self._load, self.settings.threads)

    def _load(self) -> str:
        from languagerefer_ros.grounding.grounder import Grounder

        self._grounder = Grounder.configured(self.settings)
        return (
            f"The grounder is ready, on {self._grounder.device} with {self._grounder.model.engine}."
        )

    def _set_scene(self, message: Any) -> None:
        try:
            self._stage.scene = read_scene(message, self.settings.map_frame)
        except InputError as error:
            self._stage.scene, self._stage.perception = Scene([]), Progress.problem(str(error))
            raise

    def _set_perception(self, message: Any) -> None:
        self._stage.perception = Progress(State(message.state), message.message)

    def _look_ahead(self) -> None:
        """Between commands, prepare the newest scene."""
        grounder, start = self._grounder, time.monotonic()
        if grounder and not self._worker.pending and start > self._rests_until:
            job = partial(self._stage.prepare, self._stage.hear("", self.seconds()), grounder)
            self._worker.submit(job, partial(self._prepared, start))

    def _prepared(self, start: float, rooms: list[Room]) -> None:
        self._rests_until = start + (1 + REST) * (time.monotonic() - start)
        if rooms != self._rooms:
            self._rooms = rooms
            self._room_lists.publish(rooms_message(rooms, self.header()))
            self._draw(self._drawn)

    def _draw(self, answer: Answer) -> None:
        self._drawn = answer
        spots = self._stage.scene.spots
        self.draw(partial(self.markers.answer, answer, self.header(), self._rooms, spots))

    def _teach(self, lessons: Iterable[scene_lessons.Lesson | None]) -> None:
        for lesson in filter(None, lessons):
            self._lessons.publish(lesson_message(lesson))

    def _teach_again(self) -> None:
        if self._grounder:
            self._worker.submit(partial(self._stage.pending_lessons, self.seconds()), self._teach)

    def _job(
        self, text: str, respond: Callable[[Utterance, Grounder], Result]
    ) -> Callable[[], Result]:
        utterance, heard = self._stage.hear(text, self.seconds()), time.monotonic()

        def job() -> Result:
            assert self._grounder is not None  # loading was the worker's first job
            while self._stage.awaits_scene(text) and time.monotonic() < heard + SCENE_WAIT:
                time.sleep(0.02)
            return respond(utterance, self._grounder)

        return job

    def _timely(
        self, text: str, respond: Callable[[Utterance, Grounder], Answer]
    ) -> Callable[[], Answer]:
        job, deadline = self._job(text, respond), time.monotonic() + STALE

        def answer() -> Answer:
            given = job()
            if given.route and time.monotonic() > deadline:
                return Answer(Status.INVALID, TOO_LATE, given.candidates)
            return given

        return answer

    def _command(self, message: Any) -> None:
        job = self._timely(message.data, self._stage.answer)
        self._looking.command(job, partial(self._publish, message.data, self.header()))

    def _publish(self, text: str, header: Any, answer: Answer) -> None:
        self._groundings.publish(grounding_message(text, answer, header))
        self._replies.publish(String(data=answer.message))
        self._teach([answer.lesson])
        self._draw(answer)
        self.get_logger().info(f"{text[:MAX_CHARACTERS]!r}: {answer.status}. {answer.message}")

    def _service(self, respond: Callable[[Utterance, Grounder], Answer]) -> Callable[..., Any]:
        async def serve(request: Any, response: Any) -> Any:
            header, job = self.header(), self._timely(request.text, respond)
            answer = await self._looking.request(job, lambda answer: answer)
            self._teach([answer.lesson])
            response.grounding = grounding_message(request.text, answer, header)
            return response

        return serve

    async def _ask(self, request: Any, response: Any) -> Any:
        job = self._job(request.text, self._stage.ask)
        found = await self._looking.request(job, lambda found: found.answer)
        response.answer, response.message = found.value, found.message
        response.objects = [object_message(item) for item in found.objects]
        return response

    def problem(self) -> str:
        if self._grounder is None:
            return "The grounder is loading its models."
        if self._stage.scene.objects:
            return ""
        return f"There is no scene. {self._stage.perception.message}"
