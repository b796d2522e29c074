"""Holding an answer back while detector_node looks for a name, without holding up anything else."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from rclpy.task import Future
from std_msgs.msg import String

from languagerefer_ros.grounding.answer import Answer
from languagerefer_ros.messages.scenes import read_object
from languagerefer_ros.msg import DetectorNames
from languagerefer_ros.nodes.base_node import BaseNode
from languagerefer_ros.nodes.worker import Result, Worker
from languagerefer_ros.pipeline.looking import SearchProgress, looking_for, names_to_seek
from languagerefer_ros.scene.objects import Scene

LONGEST_SEARCH = 30.0  # seconds


@dataclass(frozen=True, eq=False)
class _Held:
    names: list[str]
    deadline: float
    answer_again: Callable[[], None]
    give_up: Callable[[], None]  # gives the first answer


class Looking:
    def __init__(self, node: BaseNode[Any], worker: Worker, scene: Callable[[], Scene]) -> None:
        """`worker` runs the grounder's jobs, and `scene` gives its latest scene."""
        self._node, self._worker, self._scene = node, worker, scene
        self._progress = SearchProgress()
        self._held: list[_Held] = []
        self._held_command: _Held | None = None
        self._commands = 0
        self._requests = node.create_publisher(String, "look_for", 100)
        self._replies = node.create_publisher(String, "reply", 100)
        node.follow(DetectorNames, "detector_names", self._hear, 10)
        node.every(0.1, self._release)

    def command(self, job: Callable[[], Answer], publish: Callable[[Answer], None]) -> None:
        """Each command is answered once, and in order: a newer one ends the wait of an older."""
        if self._held_command in self._held:
            self._held.remove(self._held_command)
            self._held_command.give_up()
        self._commands += 1
        number = self._commands

        def answered(answer: Answer) -> None:
            names = self._ask_for(answer)
            if names and number == self._commands:
                self._replies.publish(String(data=looking_for(names)))
                self._held_command = self._hold(names, job, publish, answer)
            else:
                publish(answer)

        self._worker.submit(job, answered)

    def request(self, job: Callable[[], Result], answer_of: Callable[[Result], Answer]) -> Future:
        """For a service. `answer_of` finds the answer in the job's result."""
        future = Future(executor=self._node.executor)

        def answered(result: Result) -> None:
            if names := self._ask_for(answer_of(result)):
                self._hold(names, job, future.set_result, result)
            else:
                future.set_result(result)

        self._worker.submit(job, answered)
        return future

    def _ask_for(self, answer: Answer) -> list[str]:
        if not (self._progress.listed and self._requests.get_subscription_count()):
            return []  # no detector is running
        names = names_to_seek(answer, self._progress.listed)
        for name in names:
            self._requests.publish(String(data=name))
        return names

    def _hold(
        self,
        names: list[str],
        job: Callable[[], Result],
        then: Callable[[Result], None],
        first: Result,
    ) -> _Held:
        again = partial(self._worker.submit, job, then)
        self._held.append(
            _Held(names, time.monotonic() + LONGEST_SEARCH, again, partial(then, first))
        )
        return self._held[-1]

    def _hear(self, message: Any) -> None:
        self._progress.hear(message.names, map(read_object, message.found.objects))

    def _release(self) -> None:
        for held in list(self._held):
            if self._progress.has_ended(held.names, self._scene()):
                self._held.remove(held)
                held.answer_again()
            elif time.monotonic() > held.deadline:
                self._held.remove(held)
                held.give_up()
