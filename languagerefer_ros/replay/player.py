"""A recording, driven through the stages that the live nodes run."""

from __future__ import annotations

import logging
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

from languagerefer_ros.errors import InputError
from languagerefer_ros.grounding.answer import Answer
from languagerefer_ros.grounding.grounder import Grounder
from languagerefer_ros.labeling.labeler import Labeler
from languagerefer_ros.language.intent import Reply
from languagerefer_ros.messages.transforms import TransformBuffer
from languagerefer_ros.navigation.drive import Drive, DriveStatus, Halt, Report
from languagerefer_ros.navigation.search import Search
from languagerefer_ros.parameters import (
    DetectorParameters,
    GrounderParameters,
    LabelerParameters,
    NavigatorParameters,
    SegmentParameters,
    from_values,
)
from languagerefer_ros.pipeline.camera.segmentation import Segmentation
from languagerefer_ros.pipeline.conversation import Conversation, Utterance
from languagerefer_ros.pipeline.driving.motion import Motion, Output
from languagerefer_ros.pipeline.perception import Perception
from languagerefer_ros.pipeline.progress import NO_INPUT, NO_OBJECTS, WORKING, Progress
from languagerefer_ros.pipeline.repeats import Repeats
from languagerefer_ros.pipeline.result import Result
from languagerefer_ros.replay.bag import Record
from languagerefer_ros.replay.camera import Camera
from languagerefer_ros.scene.objects import Scene

LOG = logging.getLogger(__name__)
PAUSE = 3.0  # seconds between commands that are said after the end
_AFTER_THE_END = (1.0, 100.0)  # seconds: first pairing gives up waiting, then transforms do


@dataclass(frozen=True)
class Cue:
    """A command from outside the recording."""

    text: str
    fresh: bool = False  # nothing that was said before it counts


class Player:
    def __init__(
        self,
        values: Mapping[str, Mapping[str, Any]] | None = None,
        *,
        detect: bool = False,
        keep_pictures: bool = False,
    ) -> None:
        """`values` holds parameters by node name. `detect` runs the detector on `color`."""
        values = values or {}
        seeing = from_values(LabelerParameters, values.get("labeler_node", {}))
        hearing = from_values(GrounderParameters, values.get("grounder_node", {}))
        moving = from_values(NavigatorParameters, values.get("navigator_node", {}))
        segmenting = from_values(SegmentParameters, values.get("segment_node", {}))
        detecting = from_values(DetectorParameters, values.get("detector_node", {}))
        self._transforms, self.map_frame = TransformBuffer(lambda: self._now), seeing.map_frame
        self._segmentation = Segmentation(segmenting, self._transforms)
        self.camera: Camera | None = None
        if detect or keep_pictures:
            detecting = replace(detecting, map_frame=self.map_frame)
            self.camera = Camera(detecting, self._transforms, detect=detect)
        self._detects = detect
        labeler = Labeler.load(seeing.device, weights=seeing.weights)
        self._grounder = cache(partial(Grounder.configured, hearing))  # only if a command comes
        self.perception = Perception(seeing, labeler, self._transforms)
        self._conversation = Conversation(hearing, self._transforms)
        self._motion = Motion(moving, self._transforms)
        self._waiting: deque[tuple[Utterance, bool]] = deque()
        self._repeats = Repeats()
        self._now = 0.0

    def play(self, records: Iterable[Record], say: Iterable[Cue] = ()) -> Iterator[Result]:
        """A result for each recorded command, then for each of `say` after the recording's end."""
        for record in records:
            yield from self._advance(record.time)
            try:
                self._receive(record.input, record.message)
            except InputError as error:
                self._warn(str(error))
            yield from self._advance(record.time)
        self._transforms.clock = None  # from here on, the last poses are the current ones
        for wait in _AFTER_THE_END:
            yield from self._advance(self._now, wait)
        for cue in say:
            self._hear(cue)
            yield from self._advance(self._now + PAUSE, _AFTER_THE_END[-1])

    def watch(self, records: Iterable[Record]) -> Scene:
        """The scene at the recording's end. Its commands are passed over."""
        deque(self.play(record for record in records if record.input != "command"), maxlen=0)
        return self._conversation.hear("", self._now).placed_in(self.perception.scene)

    @property
    def progress(self) -> Progress:
        """The labeler's; or, while nothing reaches it, why not."""
        if self.perception.progress != NO_INPUT:
            return self.perception.progress
        if self._segmentation.has_heard:
            problem = self._segmentation.problem
            return Progress.problem(problem) if problem else WORKING
        if self._detects and self.camera and self.camera.shots.has_heard:
            problem = self.camera.shots.problem
            return Progress.problem(problem) if problem else WORKING
        return NO_INPUT

    def finds_more(self, answer: Answer) -> bool:
        """Have the detector look for what this answer lacks. Whether the scene has gained by it."""
        found = self.camera.look_for(answer) if self.camera else []
        if found:
            self.perception.add_found(found)
            self._conversation.scene = self._motion.scene = self.perception.scene
        return bool(found)

    def _warn(self, warning: str) -> None:
        if self._repeats.is_new(warning):
            LOG.warning("%s", warning)

    def _receive(self, name: str, message: Any) -> None:
        if name in ("tf", "tf_static"):
            self._transforms.add(message, static=name == "tf_static")
            self._motion.note_start()
        elif name == "segmented_cloud":
            self.perception.add_cloud(message, self._now)
        elif name in ("detections", "boxes"):
            self.perception.add_boxes(message, self._now)
        elif name == "speaker_pose":
            self._conversation.set_speaker(message, self._now)
        elif name == "map":
            for stage in (self.perception, self._conversation, self._motion):
                stage.map.set(message)
        elif name == "map_updates":
            for stage in (self.perception, self._conversation, self._motion):
                stage.map.update(message)
        elif name == "command":
            self._hear(Cue(message.data))
        elif name == "cue":
            self._hear(message)
        else:
            self._segmentation.add(name, message, self._now)
            if self.camera:
                self.camera.add(name, message, self._now)

    def is_follow_up(self, text: str) -> bool:
        """Whether the text means something only after the robot's last words."""
        try:
            return isinstance(self._grounder().read(text), Reply)
        except InputError:
            return False

    def _hear(self, cue: Cue) -> None:
        self._carry_out(self._motion.hear(cue.text, self._now))
        self._waiting.append((self._conversation.hear(cue.text, self._now), cue.fresh))

    def _advance(self, now: float, extra_wait: float = 0.0) -> Iterator[Result]:
        self._now = now
        if self.camera:
            for name, message in self.camera.step(now + extra_wait).items():
                self._segmentation.add(name, message, now)
        if made := self._segmentation.take(now + extra_wait):
            self.perception.add_cloud(made[0], now)
            self.perception.add_boxes(made[1], now)
        self.perception.step(now + extra_wait)
        progress = self.progress
        is_early = progress == NO_INPUT or (progress == NO_OBJECTS and not extra_wait)
        if not is_early and not progress.promises_a_scene:
            self._warn(progress.message)
        if self._segmentation.has_heard:
            self._warn(self._segmentation.problem)
        self._conversation.scene = self._motion.scene = self.perception.scene
        self._conversation.perception = progress
        while self._waiting and not self._conversation.awaits_scene(self._waiting[0][0].text):
            yield self._result(*self._waiting.popleft())

    def _result(self, utterance: Utterance, fresh: bool) -> Result:
        if fresh:
            self._conversation.dialogue.start_afresh()
            self._motion.forget_words()
        answer = self._conversation.answer(utterance, self._grounder())
        if self.finds_more(answer):
            answer = self._conversation.answer(utterance, self._grounder())
        if answer.lesson:
            self.perception.learn(answer.lesson)
        outputs = self._carry_out(self._motion.grounded(utterance.text, answer, self._now))
        drive = next((output for output in outputs if isinstance(output, Drive)), None)
        reports = [output for output in outputs if isinstance(output, Report) and not drive]
        return Result(
            utterance.text,
            utterance.placed_in(self.perception.scene),
            answer,
            goals=tuple(leg.goal for leg in drive.legs) if drive else (),
            no_goal=" ".join(report.message for report in reports),
            unreachable=any(report.status is DriveStatus.UNREACHABLE for report in reports),
            time=utterance.time,
            remark=drive.remark if drive else "",
        )

    def _carry_out(self, outputs: Iterable[Output]) -> list[Output]:
        """The outputs, with those that follow from them. There is no robot to drive or to stop."""
        done: list[Output] = []
        for output in outputs:
            done.append(output)
            if isinstance(output, Search):
                done += self._carry_out(self._motion.found(output, output.run()))
            elif isinstance(output, Halt) and self._motion.drive:
                self._motion.ended(self._motion.drive, DriveStatus.CANCELLED, "")
        return done
