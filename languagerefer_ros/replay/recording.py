"""A replay's outputs as a bag of standard types, for Foxglove or RViz."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from rosbags.interfaces import Nodetype
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys.store import Typestore

from languagerefer_ros.errors import InputError
from languagerefer_ros.messages import plain
from languagerefer_ros.messages.markers import Markers
from languagerefer_ros.messages.plain import Plain
from languagerefer_ros.pipeline.result import Result
from languagerefer_ros.replay.storage import typestore

ROOT = "/replay"  # so that playing this bag beside a robot gives it no goal and no command


def refuse_existing(path: Path) -> None:
    if path.exists():
        raise InputError(f"{path} exists, so it is left alone")


def write_bag(path: Path, results: Iterable[Result], frame: str) -> None:
    store, objects, answers, goals = typestore(), Markers(), Markers(), Markers()
    with Writer(path, version=8, storage_plugin=StoragePlugin.MCAP) as writer:
        connections: dict[str, Any] = {}
        for result in results:
            nanoseconds = round(result.time * 1e9)
            stamp = Plain(
                "builtin_interfaces/Time", sec=nanoseconds // 10**9, nanosec=nanoseconds % 10**9
            )
            header = Plain("std_msgs/Header", stamp=stamp, frame_id=frame)
            messages = [
                ("command", Plain("std_msgs/String", data=result.text)),
                (
                    "reply",
                    Plain(
                        "std_msgs/String", data=f"{result.answer.message} {result.no_goal}".strip()
                    ),
                ),
                ("markers", objects.objects(result.scene.objects, header)),
                ("markers", answers.answer(result.answer, header)),
                ("markers", goals.goal(result.goal, header)),
            ]
            for topic, at in (("robot_pose", result.scene.robot), ("goal_pose", result.goal)):
                if at:
                    pose = plain.pose(at.x, at.y, 0, at.yaw)
                    messages.append(
                        (topic, Plain("geometry_msgs/PoseStamped", header=header, pose=pose))
                    )
            for topic, message in messages:
                kind = message.kind.replace("/", "/msg/")
                if topic not in connections:
                    connections[topic] = writer.add_connection(
                        f"{ROOT}/{topic}", kind, typestore=store
                    )
                raw = store.serialize_cdr(_filled(store, kind, message), kind)
                writer.write(connections[topic], nanoseconds, raw)


def _filled(store: Typestore, kind: str, message: Plain | None) -> Any:
    """rosbags' messages have no defaults, so what is not given is made empty here."""
    values: dict[str, Any] = {}
    for name, (node, detail) in store.fielddefs[kind][1]:
        inner: Any = detail
        given = getattr(message, name, None)
        if node == Nodetype.NAME:
            values[name] = _filled(store, inner, given)
        elif node == Nodetype.BASE:
            values[name] = given or ("" if inner[0] == "string" else 0)
        elif inner[0][0] == Nodetype.NAME:
            values[name] = [_filled(store, inner[0][1], entry) for entry in given or ()]
        else:
            values[name] = np.zeros(0, inner[0][1][0])
    return store.types[kind](**values)
