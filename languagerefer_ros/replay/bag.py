"""Our input topics in a recording, in the order in which they were recorded."""

import contextlib
import logging
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from languagerefer_ros.errors import InputError
from languagerefer_ros.replay.storage import Storage, Topic, opened
from languagerefer_ros.replay.topics import OBJECT_INPUTS, choose_topics

LOG = logging.getLogger(__name__)
_SUFFIXES = {".mcap", ".db3", ".bag"}
_OLD_DEFINITION = (
    "an older definition of vision_msgs, as in Foxy and ROS 1."
    " Record it with vision_msgs 4 (Humble or later)"
)


class Record(NamedTuple):
    input: str  # a key of topics.INPUTS
    time: float
    message: Any
    raw: bytes
    elapsed: float = 0.0  # seconds since the recording's start


def is_bag(path: Path) -> bool:
    files = path.iterdir() if path.is_dir() else [path]
    return any(_SUFFIXES & set(file.suffixes) for file in files)


def topic_choices(entries: Iterable[str]) -> dict[str, str]:
    """From entries such as segmented_cloud=/points."""
    return dict(entry.partition("=")[::2] for entry in entries)


class Bag:
    def __init__(self, storage: Storage, topics: Mapping[str, str]) -> None:
        self._storage = storage
        self._damaged: set[Topic] = set()
        self.inputs = choose_topics(storage.topics, self._first_message, topics)  # by topic
        for topic in sorted(storage.outdated & self.inputs.keys()):
            del self.inputs[topic]
            if not self.shows_objects:
                raise InputError(f"{topic[0]} has {_OLD_DEFINITION}.")
            LOG.warning("The labels on %s are left out: they have %s.", topic[0], _OLD_DEFINITION)

    @property
    def shows_objects(self) -> bool:
        """If not, it has little but TF, and the objects must come from a scene file."""
        return not OBJECT_INPUTS.isdisjoint(self.inputs.values())

    @property
    def needs_detector(self) -> bool:
        """Whether it has a camera's colour and depth, and no masks."""
        return "color" in self.inputs.values() and "instances" not in self.inputs.values()

    def records(self, only: str = "") -> Iterator[Record]:
        wanted = [topic for topic, name in self.inputs.items() if only in ("", name)]
        for topic, nanoseconds, raw, message in self._messages(wanted):
            elapsed = (nanoseconds - self._storage.start) * 1e-9
            yield Record(self.inputs[topic], nanoseconds * 1e-9, message, raw, elapsed)

    def commands(self) -> list[str]:
        return [record.message.data for record in self.records("command")]

    def _first_message(self, topic: Topic) -> Any | None:
        return next((message for *_, message in self._messages([topic])), None)

    def _messages(self, topics: Collection[Topic]) -> Iterator[tuple[Topic, int, bytes, Any]]:
        for topic, nanoseconds, raw in self._storage.messages(topics) if topics else ():
            try:
                message = self._storage.types.deserialize_cdr(raw, topic[1])
            except Exception as error:  # rosbags also asserts, and lets struct's errors through
                self._warn_of_damage(topic, error)
            else:
                yield topic, nanoseconds, raw, message

    def _warn_of_damage(self, topic: Topic, error: Exception) -> None:
        if topic in self._damaged:
            return
        self._damaged.add(topic)
        cause = f", or has {_OLD_DEFINITION}" if topic[1].startswith("vision_msgs/") else ""
        LOG.warning(
            "A message on %s is damaged%s. It is left out, as are any more such (%r).",
            topic[0],
            cause,
            error,
        )


@contextlib.contextmanager
def open_bag(path: Path, topics: Mapping[str, str]) -> Iterator[Bag]:
    """`topics` names the recorded topic of any input for which the choice is not plain."""
    with opened(path) as storage:
        yield Bag(storage, topics)


def read_bag(path: Path, topics: Mapping[str, str] | None = None) -> Iterator[Record]:
    with open_bag(path, topics or {}) as bag:
        yield from bag.records()
