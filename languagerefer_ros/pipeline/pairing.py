"""Clouds and boxes, paired by their stamps. Either may also come alone."""

from __future__ import annotations

import math
from collections import deque
from dataclasses import dataclass
from typing import Any

from languagerefer_ros.messages.basics import seconds
from languagerefer_ros.messages.clouds import has_field

PARTNER_WAIT = 0.5  # seconds
PLAIN_CLOUD_WAIT = 5.0  # a cloud without instances is of no use until its boxes come
MOST_WAITING = 20
EXACT_FOR = 100  # messages, after two had the very same stamp
ALONE_AFTER = MOST_WAITING - 2  # messages of one kind, with none of the other
BOXES_OVERDUE = 2 * PARTNER_WAIT  # seconds after the first plain cloud
FAR_APART = 1.0  # seconds between stamps that cannot be of one view


@dataclass(frozen=True, eq=False)
class Frame:
    cloud: Any | None
    boxes: Any | None
    arrived: float

    @property
    def header(self) -> Any:
        message: Any = self.boxes if self.cloud is None else self.cloud
        return message.header


class Pairing:
    def __init__(self, instance_field: str, tolerance: float) -> None:
        self._instance_field, self._tolerance = instance_field, tolerance
        self._clouds: list[Frame] = []
        self._boxes: list[Frame] = []
        self._pairs: list[Frame] = []
        self._heard = {"cloud": 0, "boxes": 0}  # messages since the other kind last came
        self._stamps: dict[str, deque[float]] = {}  # the latest of each kind
        self._unpaired = 0  # messages in a row that found no partner
        self._exact = 0  # messages for which only the very same stamp will pair
        self._first_cloud, self._last_cloud = math.inf, -math.inf  # when they arrived
        self._uncut = False  # whether plain clouds have waited long for boxes

    @property
    def has_heard(self) -> bool:
        return bool(self._stamps)

    @property
    def waiting(self) -> bool:
        return bool(self._boxes or self._pairs or self._clouds)

    def add_cloud(self, message: Any, now: float) -> None:
        self._first_cloud, self._last_cloud = min(self._first_cloud, now), now
        if partner := self._partner(message, self._boxes, "cloud", "boxes"):
            self._pairs.append(Frame(message, partner.boxes, now))
        else:
            self._clouds.append(Frame(message, None, now))
        del self._clouds[:-MOST_WAITING], self._pairs[:-MOST_WAITING]

    def add_boxes(self, message: Any, now: float) -> None:
        if partner := self._partner(message, self._clouds, "boxes", "cloud"):
            self._pairs.append(Frame(partner.cloud, message, now))
        else:
            self._boxes.append(Frame(None, message, now))
        del self._boxes[:-MOST_WAITING], self._pairs[:-MOST_WAITING]

    def _partner(
        self, message: Any, others: list[Frame], kind: str, other_kind: str
    ) -> Frame | None:
        stamp = seconds(message.header.stamp)
        self._stamps.setdefault(kind, deque(maxlen=MOST_WAITING)).append(stamp)
        # Where both carry the camera's own stamp, a near one belongs to another frame, whose
        # instance numbers mean other things.
        self._exact = EXACT_FOR if stamp in self._stamps.get(other_kind, ()) else self._exact - 1
        self._heard[kind], self._heard[other_kind] = self._heard[kind] + 1, 0
        stamps = [seconds(other.header.stamp) for other in others]
        # A stamp of zero stands for "now", and goes with the newest.
        apart = [abs(other - stamp) if other and stamp else 0.0 for other in stamps]
        if min(apart, default=math.inf) > (0 if self._exact > 0 else self._tolerance):
            self._unpaired += 1
            return None
        self._unpaired = 0
        newest_first = reversed(range(len(others)))
        return others.pop(min(newest_first, key=apart.__getitem__))

    def _segmented(self, frame: Frame) -> bool:
        return has_field(frame.cloud, self._instance_field)

    def take(self, now: float) -> list[Frame]:
        """Pairs, and whatever has waited long enough for a partner, oldest first."""
        ready, self._pairs = self._pairs, []
        if self._clouds:
            is_plain = not self._segmented(self._clouds[-1])
            self._uncut = is_plain and now - self._first_cloud >= BOXES_OVERDUE
        for kind, frames in (("cloud", self._clouds), ("boxes", self._boxes)):
            # A stream that has always come alone need not wait.
            alone = len(self._stamps) == 1 and self._heard[kind] >= ALONE_AFTER
            for frame in list(frames):
                # Boxes whose own cloud was dropped would be taken for the objects' whole extent.
                orphan = self._exact > 0 and self._last_cloud >= frame.arrived
                usable = not orphan if frame.cloud is None else self._segmented(frame)
                if usable and (
                    alone or now - frame.arrived >= PARTNER_WAIT or len(frames) == MOST_WAITING
                ):
                    ready.append(frames.pop(frames.index(frame)))
                elif now - frame.arrived >= PLAIN_CLOUD_WAIT:
                    frames.remove(frame)
        return sorted(ready, key=lambda frame: frame.arrived)

    def problem(self) -> str:
        """Why clouds and boxes do not come together, if that seems unintended."""
        if (
            len(self._stamps) == 2
            and self._unpaired >= 2
            and (gap := abs(self._stamps["cloud"][-1] - self._stamps["boxes"][-1])) > FAR_APART
        ):
            return (
                f"The stamps of clouds and boxes do not overlap: the latest are {gap:.1f} s apart."
            )
        if "boxes" not in self._stamps and self._uncut:
            return (
                f"The cloud has no field `{self._instance_field}`, "
                "and no boxes have come to cut it into objects."
            )
        return ""
