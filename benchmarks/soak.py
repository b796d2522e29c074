"""How soon a stop reaches Nav2, while another process sends 5 MB clouds at 30 Hz, and without.

Again and again the robot is sent off and stopped. A stop's time runs from publishing it on
`command` until the request to cancel arrives at `navigate_to_pose`, which this program serves.
"""

import time
from argparse import ArgumentParser
from collections.abc import Callable
from itertools import cycle
from typing import Any

import numpy as np
from nav2_msgs.action import NavigateToPose
from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future

from benchmarks.speed import sensors
from benchmarks.speed.live import Robot, live_robot
from languagerefer_ros.sandbox.client import Client
from languagerefer_ros.simulation.room import furnished_room

RATE = 30  # clouds a second
ORDERS = ("go to the bed", "go to the sofa")
PAUSE = (0.2, 0.5)  # seconds before an order or a stop, drawn so that no timer keeps step with it


class Navigator:
    """Takes each goal, and drives nowhere until it is cancelled."""

    def __init__(self, client: Client) -> None:
        self._client, self._cancelled = client, Future()
        self.is_driving = False
        self.cancel_times: list[float] = []
        self._server = ActionServer(
            client,
            NavigateToPose,
            "navigate_to_pose",
            self._drive,
            cancel_callback=self._cancel,
            callback_group=ReentrantCallbackGroup(),
        )

    async def _drive(self, goal: Any) -> Any:
        self._cancelled, self.is_driving = Future(executor=self._client.executor), True
        await self._cancelled
        goal.canceled()
        self.is_driving = False
        return NavigateToPose.Result()

    def _cancel(self, _: Any) -> Any:
        self.cancel_times.append(time.perf_counter())
        self._cancelled.set_result(None)
        return CancelResponse.ACCEPT


def drive_and_stop(client: Client, navigator: Navigator, order: str) -> tuple[float, float]:
    """Seconds until the order is answered, and until the stop arrives."""
    rng = np.random.default_rng()
    client.pause(rng.uniform(*PAUSE))
    start = time.perf_counter()
    answer = client.say(order)
    answered = time.perf_counter() - start
    assert answer.status == "grounded", answer.message
    client.wait_for(lambda: navigator.is_driving, "a goal")
    client.pause(rng.uniform(*PAUSE))
    earlier, start = len(navigator.cancel_times), time.perf_counter()
    client.say("stop")
    client.wait_for(lambda: not navigator.is_driving, "the stop")
    return answered, navigator.cancel_times[earlier] - start


def soak(
    name: str, minutes: float, robot: Robot, navigator: Navigator, sent: Callable[[], int]
) -> None:
    """A line for each minute, and one for them all. `sent` counts the clouds."""
    times: list[tuple[float, float]] = []
    orders = cycle(ORDERS)
    for minute in range(int(np.ceil(minutes))):
        start, first, before = time.monotonic(), len(times), sent()
        while time.monotonic() < start + 60 * min(1, minutes - minute):
            times.append(drive_and_stop(robot.client, navigator, next(orders)))
        answer, stop = np.max(times[first:], axis=0) * 1000
        print(
            f"  minute {minute + 1}: {(sent() - before) / (time.monotonic() - start):.0f} Hz,"
            f" MB {robot.megabytes()}, {len(robot.client.heard['objects'][-1].objects)} objects,"
            f" slowest stop {stop:.1f} ms, slowest answer {answer:.0f} ms",
            flush=True,
        )
    p50, p95, slowest = np.quantile([stop for _, stop in times], [0.5, 0.95, 1]) * 1000
    print(f"{name}: {len(times)} stops, p50 {p50:.1f} ms, p95 {p95:.1f}, slowest {slowest:.1f}")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10, help="with clouds")
    parser.add_argument("--quiet-minutes", type=float, help="without; by default as many")
    args, room = parser.parse_args(), furnished_room()
    assert room.robot
    with live_robot(room.robot) as robot:
        client, navigator = robot.client, Navigator(robot.client)
        with sensors.publishing(sensors.clouds, robot.namespace, room, RATE) as count:
            robot.wait_for_objects(len(room.objects))
            drive_and_stop(client, navigator, ORDERS[-1])  # the first takes a while to connect
            soak("With clouds", args.minutes, robot, navigator, lambda: count.value)
        soak("Without", args.quiet_minutes or args.minutes, robot, navigator, lambda: 0)


if __name__ == "__main__":
    main()
