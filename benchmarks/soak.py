"""5 MB clouds at 30 Hz against the live nodes: their memory, and how soon commands are answered."""

import contextlib
import tempfile
import time
from argparse import ArgumentParser
from dataclasses import replace

import numpy as np
import psutil

from languagerefer_ros.messages.basics import seconds
from languagerefer_ros.messages.inputs import cloud_message, transform_message
from languagerefer_ros.nodes.subscriptions import LATCHED
from languagerefer_ros.parameters import CORE_NODES
from languagerefer_ros.sandbox.client import Client
from languagerefer_ros.sandbox.processes import private_namespace, private_ros, running
from languagerefer_ros.simulation.room import furnished_room

POINTS, RATE = 250_000, 30


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=10)
    room, namespace, rng = furnished_room(), private_namespace(), np.random.default_rng(0)
    with private_ros(), tempfile.TemporaryFile() as log, contextlib.ExitStack() as stack:
        nodes = {
            node: stack.enter_context(running(node, namespace, log=log)) for node in CORE_NODES
        }
        client, count, sent = Client(namespace), POINTS // len(room.objects), 0
        assert room.robot
        client.send(
            "tf_static", transform_message("base_link", room.robot, client.header()), LATCHED
        )
        clouds = [
            cloud_message(
                [
                    replace(
                        item,
                        points=rng.choice(item.points, count) + rng.normal(0, 0.005, (count, 6)),
                    )
                    for item in room.objects
                    if item.points is not None
                ],
                client.header(),
            )
            for _ in range(5)
        ]
        outlet = client.outlet("segmented_cloud", type(clouds[0]), 2)

        def publish() -> None:
            nonlocal sent
            cloud = clouds[sent % len(clouds)]
            cloud.header = client.header()
            outlet.publish(cloud)
            sent += 1

        client.create_timer(1 / RATE, publish)
        client.say("go to the sofa")
        for minute in range(1, parser.parse_args().minutes + 1):
            end, before, waits = time.monotonic() + 60, sent, []
            while (start := time.monotonic()) < end:
                said, answer = seconds(client.header().stamp), client.say("go to the bed")
                assert answer.status == "grounded"
                waits.append((time.monotonic() - start, seconds(answer.header.stamp) - said))
                client.pause(3.0)
            memory = [psutil.Process(node.pid).memory_info().rss >> 20 for node in nodes.values()]
            print(
                f"minute {minute}: {(sent - before) / 60:.0f} Hz, MB {memory},"
                f" {len(client.heard['objects'][-1].objects)} objects,"
                f" slowest answer {max(waits)[0] * 1000:.0f} ms,"
                f" of which {max(waits)[1] * 1000:.0f} before the command reached the grounder",
                flush=True,
            )


if __name__ == "__main__":
    main()
