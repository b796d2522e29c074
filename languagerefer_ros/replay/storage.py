"""The raw messages of a ROS 2 or ROS 1 recording, even one that a crash cut short."""

from __future__ import annotations

import contextlib
import logging
import re
import sqlite3
import struct
import tempfile
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

import zstandard
from mcap import records
from mcap.exceptions import McapError
from mcap.stream_reader import StreamReader
from rosbags.highlevel import AnyReader
from rosbags.interfaces import Connection
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from languagerefer_ros.errors import InputError

LOG = logging.getLogger(__name__)
_DEFINITIONS = Path(__file__).parents[1] / "interfaces"
_ZSTD = b"\x28\xb5\x2f\xfd"
_ROS1_NAMES = {"tf/msg/tfMessage": "tf2_msgs/msg/TFMessage"}
_RESULT = "vision_msgs/msg/ObjectHypothesisWithPose"

Topic = tuple[str, str]  # name and type
Raw = tuple[Topic, int, bytes]  # with nanoseconds


@dataclass(frozen=True)
class Storage:
    topics: Collection[Topic]  # those that have messages
    start: int  # nanoseconds
    types: Typestore
    messages: Callable[[Collection[Topic]], Iterator[Raw]]  # in ROS 2's serialisation
    outdated: frozenset[Topic] = frozenset()  # those with vision_msgs' definitions of before 3.0


def typestore() -> Typestore:
    """For recordings without embedded definitions, such as Humble's."""
    store = get_typestore(Stores.ROS2_JAZZY)
    for path in sorted(_DEFINITIONS.glob("*/msg/*.msg")):
        name = f"{path.parts[-3]}/msg/{path.stem}"
        if name not in store.types:
            store.register(get_types_from_msg(path.read_text(), name))
    return store


@contextlib.contextmanager
def opened(path: Path) -> Iterator[Storage]:
    if not path.exists():
        raise InputError(f"there is no bag at {path}")
    with contextlib.ExitStack() as stack:
        try:
            reader = stack.enter_context(AnyReader([path], default_typestore=typestore()))
        except Exception as error:  # each storage plug-in has errors of its own
            storage = _salvaged(
                path, error, Path(stack.enter_context(tempfile.TemporaryDirectory()))
            )
        else:
            storage = _whole(reader)
        yield storage


def _whole(reader: AnyReader) -> Storage:
    types = reader.typestore if reader.is2 else typestore()

    def topic_of(connection: Connection) -> Topic:
        return connection.topic, _ROS1_NAMES.get(connection.msgtype, connection.msgtype)

    def messages(topics: Collection[Topic]) -> Iterator[Raw]:
        wanted = [connection for connection in reader.connections if topic_of(connection) in topics]
        try:
            for connection, nanoseconds, raw in reader.messages(wanted):
                topic = topic_of(connection)
                converted = raw if reader.is2 else types.ros1_to_cdr(raw, topic[1])
                yield topic, nanoseconds, _plain(bytes(converted))
        except Exception as error:
            LOG.warning("The bag is damaged, and is read up to there (%s).", error)

    topics = {topic_of(connection) for connection in reader.connections if connection.msgcount}
    outdated = {topic for topic in topics if _is_outdated(topic[1], reader.typestore)}
    return Storage(topics, reader.start_time, types, messages, frozenset(outdated))


def _is_outdated(kind: str, types: Typestore) -> bool:
    if not kind.startswith("vision_msgs/msg/Detection") or _RESULT not in types.fielddefs:
        return False
    _, fields = types.fielddefs[_RESULT]
    return "hypothesis" not in dict(fields)


def _salvaged(path: Path, cause: Exception, scratch: Path) -> Storage:
    """Without metadata or an index: each file from its start, for as long as it makes sense."""
    named = (f for f in (path.iterdir() if path.is_dir() else [path]) if f.is_file())
    stored = [file for file in named if re.search(r"\.(mcap|db3)(\.zstd)?$", file.name)]
    stored.sort(key=lambda file: [int(number) for number in re.findall(r"\d+", file.stem)])
    files = [_unpacked(file, scratch) for file in stored]

    def messages(topics: Collection[Topic] | None) -> Iterator[Raw]:
        for file in files:
            with contextlib.suppress(McapError, sqlite3.Error, struct.error, zstandard.ZstdError):
                for topic, nanoseconds, raw in (_mcap if file.suffix == ".mcap" else _sqlite)(file):
                    if topics is None or topic in topics:
                        yield topic, nanoseconds, _plain(raw)

    counts = Counter(topic for topic, _, _ in messages(None))
    if not counts:
        raise InputError(f"cannot read the bag {path}: {cause}")
    LOG.warning(
        "%s is cut short (%s). Its %d whole messages are read.", path, cause, counts.total()
    )
    return Storage(set(counts), next(messages(None))[1], typestore(), messages)


def _plain(raw: bytes) -> bytes:
    """Only a bag's metadata says that each message is compressed, and a lone file has none."""
    return zstandard.decompress(raw) if raw.startswith(_ZSTD) else raw


def _unpacked(file: Path, scratch: Path) -> Path:
    if file.suffix != ".zstd":
        return file
    with (
        file.open("rb") as packed,
        (scratch / file.stem).open("wb") as plain,
        contextlib.suppress(zstandard.ZstdError),
    ):
        zstandard.ZstdDecompressor().copy_stream(packed, plain)
    return scratch / file.stem


def _mcap(file: Path) -> Iterator[Raw]:
    types, topics = {}, {}
    with file.open("rb") as stream:
        for record in StreamReader(stream).records:
            if isinstance(record, records.Schema):
                types[record.id] = record.name
            elif isinstance(record, records.Channel):
                topics[record.id] = record.topic, types.get(record.schema_id, "")
            elif isinstance(record, records.Message):
                yield topics[record.channel_id], record.log_time, record.data


def _sqlite(file: Path) -> Iterator[Raw]:
    with contextlib.closing(
        sqlite3.connect(f"{file.resolve().as_uri()}?mode=ro", uri=True)
    ) as base:
        base.execute("PRAGMA writable_schema = ON")  # or a short file is refused as a whole
        topics = {row[0]: row[1:] for row in base.execute("SELECT id, name, type FROM topics")}
        for row in base.execute("SELECT topic_id, timestamp, data FROM messages ORDER BY id"):
            yield topics[row[0]], row[1], row[2]
