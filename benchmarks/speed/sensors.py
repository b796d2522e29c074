"""Sensors that publish from a process of their own, as a robot's drivers do."""

import contextlib
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle
from multiprocessing import get_context
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import rclpy

from languagerefer_ros.files.posed_frames import read_posed_frames
from languagerefer_ros.messages import plain
from languagerefer_ros.messages.camera import image_message, info_message, mount_message
from languagerefer_ros.messages.inputs import detections_message
from languagerefer_ros.sandbox.client import Client
from languagerefer_ros.scene.objects import Scene
from languagerefer_ros.scene.rigid import planar

if TYPE_CHECKING:
    from multiprocessing.sharedctypes import Synchronized
    from multiprocessing.synchronize import Event

CLOUD_POINTS = 250_000  # of 20 bytes each
CLOUDS = 5  # different ones, which take turns
POINT_NOISE = 0.003  # metres
CAMERA_RATE, FRAME_SECONDS = 10, 1  # pictures a second; how long the camera stays at each frame
CAMERA_AT = planar(-12.0, 0.0)  # so that it sees another room than the one spoken of
START_WAIT = 90.0  # seconds

Sensor = Callable[..., Iterator[float]]  # it publishes, and yields the seconds until the next time


def dense_cloud(scene: Scene, points: int, rng: np.random.Generator, header: object) -> plain.Plain:
    clouds = [item.points for item in scene.objects if item.points is not None]
    numbers = np.repeat(np.arange(len(clouds)) + 1, [len(cloud) for cloud in clouds])
    rows = rng.integers(len(numbers), size=points)
    xyz = np.concatenate(clouds)[rows, :3] + rng.normal(0, POINT_NOISE, (points, 3))
    return plain.cloud(xyz, None, numbers[rows], header)


def clouds(client: Client, room: Scene, rate: float) -> Iterator[float]:
    """5 MB clouds of the room, each with its boxes and labels."""
    rng, boxes = np.random.default_rng(0), detections_message(room.objects, client.header())
    made = [dense_cloud(room, CLOUD_POINTS, rng, client.header()) for _ in range(CLOUDS)]
    for cloud in cycle(plain.to_ros(made)):
        cloud.header = boxes.header = client.header()
        client.send("segmented_cloud", cloud, 2)
        client.send("detections", boxes)
        yield 1 / rate


def camera(client: Client, folder: Path) -> Iterator[float]:
    """Colour, depth and poses of real frames, over and over."""
    for frame in cycle(read_posed_frames(folder)):
        header, depth = client.header(), frame.depth()
        messages = {
            "camera_info": info_message(frame.intrinsics, depth.shape, header),
            "depth": image_message(depth, "16UC1", header),
            "color": image_message(frame.color(), "rgb8", header),
        }
        for _ in range(CAMERA_RATE * FRAME_SECONDS):
            in_map, header = client.header(), client.header("camera_optical")
            header.stamp = in_map.stamp
            client.send("tf", mount_message(header.frame_id, CAMERA_AT @ frame.pose, in_map))
            for topic, message in messages.items():
                message.header = header
                client.send(topic, message, 2)
            yield 1 / CAMERA_RATE


@contextlib.contextmanager
def publishing(sensor: Sensor, namespace: str, *arguments: Any) -> Iterator["Synchronized[int]"]:
    """Use it within `private_ros`. It gives a count of the times that the sensor has published."""
    context = get_context("spawn")
    count, ending = context.Value("i", 0), context.Event()
    process = context.Process(target=_publish, args=(sensor, namespace, arguments, count, ending))
    process.start()
    try:
        deadline = time.monotonic() + START_WAIT
        while not count.value:
            if not process.is_alive() or time.monotonic() > deadline:
                raise RuntimeError(f"The sensor `{sensor.__name__}` did not start.")
            time.sleep(0.1)
        yield count
    finally:
        ending.set()
        process.join()


def _publish(
    sensor: Sensor,
    namespace: str,
    arguments: Sequence[Any],
    count: "Synchronized[int]",
    ending: "Event",
) -> None:
    rclpy.init(args=[])  # in the domain that `private_ros` has put into the environment
    due = time.monotonic()
    for period in sensor(Client(namespace, sensor.__name__), *arguments):
        count.value += 1
        due = max(due + period, time.monotonic())
        if ending.wait(due - time.monotonic()):
            break
    rclpy.shutdown()
