"""One thread for the models, so that the executor's single thread stays free."""

import gc
import os
import queue
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from rclpy.exceptions import InvalidHandle
from rclpy.node import Node
from rclpy.task import Future

Result = TypeVar("Result")
NICENESS = 5


def give_way() -> None:
    """Where cores are short, let Nav2, commands and stops go before the calling thread.

    On Linux, this holds for that thread alone, and for those that it then starts.
    """
    os.nice(NICENESS)


class Worker:
    def __init__(self, node: Node) -> None:
        self._jobs: queue.SimpleQueue[tuple[Callable[[], Any], Callable[[Any], None]]] = (
            queue.SimpleQueue()
        )
        self._done: queue.SimpleQueue[tuple[Callable[[Any], None], Any]] = queue.SimpleQueue()
        self._wake = node.create_guard_condition(self._deliver)
        self._node = node
        self.pending = 0
        threading.Thread(target=self._work, daemon=True).start()

    def submit(self, job: Callable[[], Result], then: Callable[[Result], None]) -> None:
        """Run jobs in order. `then` runs on the executor's thread, as does any exception."""
        self.pending += 1
        self._jobs.put((job, then))

    def load_models(self, load: Callable[[], str], threads: int) -> None:
        """The first job. Call it once the subscriptions exist, so that DDS keeps what comes."""
        # On this thread: scipy fails in any other while torch is half imported.
        import torch

        def job() -> str:
            torch.set_num_threads(threads)
            ready = load()
            gc.freeze()  # or the collector would walk all of torch, now and then, for 0.1 s
            return ready

        self.submit(job, self._node.get_logger().info)

    def future(self, job: Callable[[], Any]) -> Future:
        future = Future(executor=self._node.executor)
        self.submit(job, future.set_result)
        return future

    def _work(self) -> None:
        while True:
            job, then = self._jobs.get()
            try:
                self._done.put((then, job()))
            except Exception as error:
                self._done.put((_raise, error))
            try:
                self._wake.trigger()
            except InvalidHandle:  # the node has ended during the job
                return

    def _deliver(self) -> None:
        while not self._done.empty():
            then, result = self._done.get()
            self.pending -= 1
            then(result)


def _raise(error: Exception) -> None:
    raise error
