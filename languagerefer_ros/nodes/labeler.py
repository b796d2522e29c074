"""labeler_node: segmented clouds and boxes in, labelled objects out."""

from __future__ import annotations

import threading
import time
import traceback
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from nav_msgs.msg import OccupancyGrid
from rclpy.callback_groups import ReentrantCallbackGroup
from sensor_msgs.msg import PointCloud2
from std_msgs.msg import String
from std_srvs.srv import Trigger
from vision_msgs.msg import BoundingBox3DArray, Detection3DArray

from languagerefer_ros.errors import InputError, ModelError
from languagerefer_ros.files import scene_files
from languagerefer_ros.files.documents import user_path
from languagerefer_ros.messages.scenes import read_lesson, read_scene, scene_message
from languagerefer_ros.msg import DetectorNames, Lesson, PerceptionState, SceneObjectArray
from languagerefer_ros.nodes.stage_node import StageNode
from languagerefer_ros.nodes.subscriptions import LATCHED
from languagerefer_ros.nodes.worker import Worker, give_way
from languagerefer_ros.parameters import LabelerParameters
from languagerefer_ros.pipeline.autosave import Autosave
from languagerefer_ros.pipeline.progress import LOADING, READY, WORKING, Progress
from languagerefer_ros.scene.objects import Scene
from languagerefer_ros.srv import SceneFile

if TYPE_CHECKING:
    from languagerefer_ros.pipeline.perception import Perception

INBOX = 8  # messages of each kind that wait while the worker is busy; older ones are dropped
PAUSE = 0.001  # seconds an object between two scenes, ten times what it takes a node to read them
LAST_SAVE_WAIT = 9.0  # seconds; `ros2 launch` kills a node after ten


class LabelerNode(StageNode[LabelerParameters]):
    def __init__(self) -> None:
        super().__init__("labeler_node", LabelerParameters)
        self._stage: Perception  # only the worker touches it
        self._autosave: Autosave | None = None  # likewise
        self._clouds: deque[tuple[Any, float]] = deque(maxlen=INBOX)
        self._boxes: deque[tuple[Any, float]] = deque(maxlen=INBOX)
        self._maps: deque[Any] = deque(maxlen=1)
        self._scene, self._progress, self._next_scene = Scene([]), READY, 0.0
        self._objects = self.create_publisher(SceneObjectArray, "objects", LATCHED)
        self._statuses = self.create_publisher(String, "perception_status", LATCHED)
        self._states = self.create_publisher(PerceptionState, "perception_state", LATCHED)
        self._set_progress(LOADING)
        self._worker = Worker(self)
        self.follow(PointCloud2, "segmented_cloud", partial(self._receive, self._clouds), 2)
        self.follow(Detection3DArray, "detections", partial(self._receive, self._boxes), INBOX)
        self.follow(BoundingBox3DArray, "boxes", partial(self._receive, self._boxes), INBOX)
        self.follow(OccupancyGrid, "map", self._maps.append)
        self.follow(DetectorNames, "detector_names", self._take_found, INBOX, events=True)
        self.follow(Lesson, "lessons", self._take_lesson, 100, events=True)
        self._serve(SceneFile, "save_scene", self._save)
        self._serve(SceneFile, "load_scene", self._load_scene)
        self._serve(Trigger, "clear_scene", self._clear)
        self.every(0.1, self._wake)
        self._worker.load_models(self._load, self.settings.threads)

    def _load(self) -> str:
        from languagerefer_ros.labeling.labeler import Labeler
        from languagerefer_ros.pipeline.perception import Perception

        labeler = Labeler.load(self.settings.device, weights=self.settings.weights)
        if self.settings.scene_file and self.settings.autosave:
            self._stage = Perception(
                replace(self.settings, scene_file=""), labeler, self.transforms
            )
            self._autosave = Autosave(self.settings.scene_file, self._stage)
        else:
            self._stage = Perception(self.settings, labeler, self.transforms)
        give_way()
        return f"The labeler is ready, on {labeler.device}."

    def _receive(self, inbox: deque[tuple[Any, float]], message: Any) -> None:
        inbox.append((message, time.monotonic()))
        if not self._scene.objects and self._progress != LOADING and not self._stage.has_heard:
            self._set_progress(WORKING)
        self._wake()

    def _take_lesson(self, message: Any) -> None:
        lesson = read_lesson(message)

        def learn() -> None:
            self._stage.learn(lesson)
            if self._autosave:
                self._autosave.learn(lesson)

        self._worker.submit(learn, lambda _: self._wake())

    def _take_found(self, message: Any) -> None:
        if found := read_scene(message.found, self.settings.map_frame).objects:
            self._worker.submit(lambda: self._stage.add_found(found), lambda _: self._wake())

    def _wake(self) -> None:
        if not self._worker.pending:
            self._worker.submit(self._step, self._publish)

    def _step(self) -> tuple[Scene, Progress]:
        stage = self._stage
        if self._maps:
            stage.map.set(self._maps.popleft())
        for inbox, add in ((self._clouds, stage.add_cloud), (self._boxes, stage.add_boxes)):
            for _ in range(len(inbox)):
                add(*inbox.popleft())
        try:
            if self._autosave:  # first, so that views that fail cannot keep it from saving
                self._autosave.step(time.monotonic())
            stage.step(time.monotonic())
        except ModelError as error:
            return stage.scene, Progress.problem(str(error))
        except Exception as error:  # one view must not cost all that is remembered
            self.get_logger().error(traceback.format_exc(), throttle_duration_sec=10.0)
            return stage.scene, Progress.problem(f"A view could not be used: {error}")
        return stage.scene, stage.progress

    def _publish(self, result: tuple[Scene, Progress]) -> None:
        scene, progress = result
        if scene is not self._scene and time.monotonic() >= self._next_scene:
            self._publish_scene(scene)
        self._set_progress(progress)
        if self._clouds or self._boxes:
            self._wake()

    def _publish_scene(self, scene: Scene) -> None:
        if scene != self._scene:
            self._objects.publish(scene_message(scene, self.header()))
            self.draw(partial(self.markers.objects, scene.objects, self.header()))
            self._next_scene = time.monotonic() + PAUSE * len(scene.objects)
        self._scene = scene

    def _set_progress(self, progress: Progress) -> None:
        if progress != self._progress:
            self._progress = progress
            self._statuses.publish(String(data=progress.message))
            self._states.publish(
                PerceptionState(state=progress.state.value, message=progress.message)
            )
            self.report(self.problem())

    def problem(self) -> str:
        seeing = "" if self._progress == WORKING else self._progress.message
        return f"{self._autosave.problem} {seeing}".strip() if self._autosave else seeing

    def finish(self) -> None:
        if not (autosave := self._autosave):
            return
        done = threading.Event()

        def save() -> None:
            try:
                autosave.save()
            except InputError as error:
                self.get_logger().error(str(error))
            finally:
                done.set()

        self._worker.submit(save, lambda _: None)
        done.wait(LAST_SAVE_WAIT)

    def _serve(self, kind: type, name: str, job: Callable[[Any], str]) -> None:
        def attempt(request: Any) -> tuple[bool, str, tuple[Scene, Progress]]:
            try:
                success, message = True, job(request)
            except (InputError, ModelError) as error:
                success, message = False, str(error)
            except Exception as error:  # no request may end the node
                self.get_logger().error(f"{name} failed: {error!r}")
                success, message = False, f"{name} failed: {error!r}"
            return success, message, (self._stage.scene, self._stage.progress)

        async def serve(request: Any, response: Any) -> Any:
            response.success, response.message, state = await self._worker.future(
                partial(attempt, request)
            )
            self._next_scene = 0.0  # once it has answered, a service has taken effect
            self._publish(state)
            return response

        self.create_service(kind, name, serve, callback_group=ReentrantCallbackGroup())

    def _path(self, request: Any) -> str:
        if path := request.path or self.settings.scene_file:
            return str(path)
        raise InputError("Give a path, or set the parameter scene_file.")

    def _autosave_of(self, path: str) -> Autosave | None:
        if self._autosave and user_path(path).resolve() == self._autosave.path.resolve():
            return self._autosave
        return None

    def _save(self, request: Any) -> str:
        path = self._path(request)
        if autosave := self._autosave_of(path):
            autosave.save()
        else:
            scene_files.SceneFile(path).save(self._stage.scene_to_store())
        return f"Saved {len(self._stage.scene_to_store().objects)} objects to {path}."

    def _load_scene(self, request: Any) -> str:
        path, kept = self._path(request), ""
        if autosave := self._autosave_of(path):
            autosave.reload()
        else:
            kept = self._replace_scene(scene_files.load_scene(path))
        return f"Loaded {len(self._stage.scene.objects)} objects from {path}.{kept}"

    def _clear(self, _: Any) -> str:
        names_alone = Scene([], rooms=self._stage.scene.rooms, spots=self._stage.scene.spots)
        return f"The scene is empty.{self._replace_scene(names_alone)}"

    def _replace_scene(self, scene: Scene) -> str:
        """scene_file is about to follow, so keep a copy of it, and say where."""
        copy = self._autosave.back_up() if self._autosave and self._stage.scene.objects else None
        self._stage.reset(scene)
        return f" The scene before is kept in {copy}." if copy else ""
