"""Our models and stages, called from Python."""

import time
from collections import deque
from collections.abc import Iterator
from functools import partial
from itertools import count
from types import SimpleNamespace

import numpy as np

from benchmarks.speed import inputs
from benchmarks.speed.sensors import dense_cloud
from benchmarks.speed.timing import timed
from languagerefer_ros import Answer, Grounder, Labeler
from languagerefer_ros.cli.arguments import DATA
from languagerefer_ros.dialogue.asking import ask
from languagerefer_ros.messages.transforms import TransformBuffer
from languagerefer_ros.parameters import LabelerParameters
from languagerefer_ros.pipeline.perception import Perception
from languagerefer_ros.replay.bag import read_bag
from languagerefer_ros.replay.player import Cue, Player


def ground_time(split: str) -> float:
    grounder, visits = Grounder.load(), list(inputs.visits(split))
    grounder.ground(visits[-1][0][0], "to warm up")
    timed("ours: the first sentence in a scene", (partial(grounder.ground, *v[0]) for v in visits))

    def later() -> Iterator[partial[Answer]]:
        for visit in visits:
            grounder.ground(visit[0][0], "to see the room")
            yield from (partial(grounder.ground, *case) for case in visit[1:])

    return timed(f"ours, with {grounder.model.engine}: a later sentence", later()).p50


def label_time(split: str) -> float:
    labeler, scans = Labeler.load(), inputs.scans(split)
    labeler.label(scans[0])
    return timed("ours: label a room", (partial(labeler.label, scan) for scan in scans * 3)).p50


def by_objects(split: str) -> None:
    grounder, firsts = Grounder.load(), {}
    for wanted in (20, 150, 2000):
        first, *rest = inputs.building(split, wanted)
        name = f"{len(first[0].objects):,} objects"
        anew = (inputs.nudged(scene, times) for times, (scene, _) in enumerate(rest[:21], 1))
        firsts[wanted] = timed(
            f"{name}, the first sentence",
            (partial(grounder.ground, s, t) for s, (_, t) in zip(anew, rest, strict=False)),
        )
        grounder.ground(*first)
        timed(f"{name}, later ones", (partial(grounder.ground, *case) for case in rest))
        timed(f"{name}, `ask`", (partial(ask, s, "what is behind you", grounder) for s, _ in rest))
    print(f"  the first among 2,000 takes {firsts[2000].p50 / firsts[150].p50:.1f} times as long")


def by_points(split: str) -> None:
    labeler, scan, rng, clock = (
        Labeler.load(),
        inputs.scans(split)[0],
        np.random.default_rng(0),
        count(1),
    )
    for points in (30_000, 307_200, 3_000_000):
        stage = Perception(LabelerParameters(), labeler, TransformBuffer())

        def job(stage: Perception = stage, points: int = points) -> partial[None]:
            now = next(clock)
            header = SimpleNamespace(frame_id="map", stamp=SimpleNamespace(sec=now, nanosec=0))
            stage.add_cloud(dense_cloud(scan, points, rng, header), now)
            return partial(stage.step, now + 1)

        timed(f"{points:,} points, a new room", [job()])
        for _ in range(3):
            job()()
        timed(f"{points:,} points, known objects", (job() for _ in range(10)))


def replay_memory(times: int) -> None:
    """One drive, over and over."""
    records, player = list(read_bag(DATA / "bags/bedroom_drive")), Player()
    length = records[-1].elapsed + 1
    looped = (r._replace(time=r.time + turn * length) for turn in range(times) for r in records)
    timed(f"replay of {times * length:.0f} s", [lambda: deque(player.play(looped), maxlen=0)])


def replay_speed() -> None:
    for bag in sorted((DATA / "bags").iterdir()):
        player = Player()
        list(player.play([], [Cue("so that the models load")]))
        length, start = max(record.elapsed for record in read_bag(bag)), time.perf_counter()
        list(player.play(read_bag(bag)))
        print(f"replay of {bag.name}: {length / (time.perf_counter() - start):.1f} times real time")
