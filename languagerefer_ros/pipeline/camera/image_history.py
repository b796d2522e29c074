"""A camera's recent images, kept small until the masks of one of them come."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from languagerefer_ros.errors import InputError
from languagerefer_ros.messages.basics import seconds
from languagerefer_ros.messages.images import is_compressed
from languagerefer_ros.scene.geometry import Array

DURATION = 15.0  # seconds by which a segmenter may be behind its camera
LEAST_KEPT = 60  # images of any age, for a slow camera
MOST_KEPT = 2_000
MOST_BYTES = 200_000_000  # enough for every image of a 30 Hz camera
MOST_PIXELS = 100_000  # of an image; more add nothing to a label


@dataclass(frozen=True)
class Subsampled:
    pixels: Array  # every `stride`th row and column
    stride: int
    shape: tuple[int, ...]  # the whole image's rows and columns


@dataclass(frozen=True)
class _Entry:
    header: Any
    stamp: float
    arrived: float
    content: Any  # Subsampled; a CompressedImage, which is small already; or why it is unreadable
    size: int  # bytes


class ImageHistory:
    def __init__(self, read: Callable[[Any], Array]) -> None:
        """`read` gives a message's pixels."""
        self._read = read
        self._entries: list[_Entry] = []

    def __len__(self) -> int:
        return len(self._entries)

    @property
    def size(self) -> int:
        """In bytes."""
        return sum(entry.size for entry in self._entries)

    def add(self, message: Any, now: float) -> None:
        content, size = message, len(message.data)
        if not is_compressed(message):
            try:
                content = self._subsampled(message)
                size = content.pixels.nbytes
            except InputError as error:
                content, size = str(error), 0
        entries = self._entries
        entries.append(_Entry(message.header, seconds(message.header.stamp), now, content, size))
        while len(entries) > LEAST_KEPT and entries[0].arrived < now - DURATION:
            del entries[0]
        while len(entries) > 1 and (self.size > MOST_BYTES or len(entries) > MOST_KEPT):
            del entries[self._most_redundant()]

    def has(self, stamp: float, tolerance: float) -> bool:
        return bool(self._entries) and self.offset(stamp) <= tolerance

    def offset(self, stamp: float) -> float:
        """Seconds between this stamp and the nearest image's."""
        return abs(self._nearest(stamp).stamp - stamp)

    def read(self, stamp: float) -> tuple[Any, Subsampled]:
        """The header and the pixels of the nearest image."""
        entry = self._nearest(stamp)
        if isinstance(entry.content, str):
            raise InputError(entry.content)
        if isinstance(entry.content, Subsampled):
            return entry.header, entry.content
        return entry.header, self._subsampled(entry.content)

    def _nearest(self, stamp: float) -> _Entry:
        return min(reversed(self._entries), key=lambda entry: abs(entry.stamp - stamp))

    def _most_redundant(self) -> int:
        """The image whose neighbours are nearest in time, so that the history keeps its length."""
        stamps = [entry.stamp for entry in self._entries]
        inner = range(1, len(stamps) - 1)
        return min(inner, key=lambda index: abs(stamps[index + 1] - stamps[index - 1]), default=0)

    def _subsampled(self, message: Any) -> Subsampled:
        whole = self._read(message)
        shape = whole.shape[:2]
        stride = math.ceil(math.sqrt(math.prod(shape) / MOST_PIXELS))
        return Subsampled(whole[::stride, ::stride].copy(), stride, shape)
