"""A TF buffer, the same for live nodes and for replay. It never falls back to an identity."""

from __future__ import annotations

import bisect
import threading
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation, Slerp

from languagerefer_ros.errors import InputError
from languagerefer_ros.limits import MAX_FRAMES, refuse_above
from languagerefer_ros.messages.basics import frame_name, rigid_motion, seconds
from languagerefer_ros.scene.geometry import Array

HISTORY = 30.0  # seconds
MAX_SAMPLES = 10_000
OTHER_CLOCK = 86_400.0  # stamps this far apart do not come from one clock
_SAME_TIME = 1e-5


class TransformError(InputError):
    """A transform that is not known, or not yet."""


class _Sample(NamedTuple):
    stamp: float
    parent: str
    motion: Array  # parent from child


@dataclass
class _Link:
    """One frame's place in its parent, over time."""

    static: bool = False
    samples: list[_Sample] = field(default_factory=list)
    behind: list[_Sample] = field(default_factory=list)

    def add(self, sample: _Sample) -> None:
        # A stray late sample joins the history. A run of them means that time itself went back,
        # as when a bag loops.
        late = bool(self.samples) and sample.stamp < self.samples[-1].stamp - 1.0
        running = late and (
            not self.behind or 0 < sample.stamp - self.behind[-1].stamp < 1.0 + _SAME_TIME
        )
        self.behind = [*self.behind, sample] if running else [sample] * late
        if len(self.behind) >= 3:
            self.samples, self.behind = self.behind, []
            return
        index = self._index(sample.stamp)
        same = index < len(self.samples) and self.samples[index].stamp <= sample.stamp + _SAME_TIME
        self.samples[index : index + same] = [sample]
        # One sample from before the history stays, for a link that is seldom published.
        old = max(self._index(sample.stamp - HISTORY) - 1, len(self.samples) - MAX_SAMPLES)
        del self.samples[: max(old, 0)]

    def _index(self, stamp: float) -> int:
        return bisect.bisect_left(self.samples, stamp - _SAME_TIME, key=lambda sample: sample.stamp)

    def parent(self, stamp: float | None) -> str:
        index = -1 if stamp is None else max(self._index(stamp + 2 * _SAME_TIME) - 1, 0)
        return self.samples[index].parent

    def at(self, stamp: float | None) -> Array | None:
        if self.static or stamp is None:
            return self.samples[-1].motion
        index = self._index(stamp)
        if index < len(self.samples) and self.samples[index].stamp <= stamp + _SAME_TIME:
            return self.samples[index].motion
        if not 0 < index < len(self.samples):
            return None
        before, after = self.samples[index - 1 : index + 1]
        if before.parent != after.parent:
            return before.motion
        share = (stamp - before.stamp) / (after.stamp - before.stamp)
        motion: Array = before.motion + share * (after.motion - before.motion)
        turns = Rotation.from_matrix([before.motion[:3, :3], after.motion[:3, :3]])
        motion[:3, :3] = Slerp([0, 1], turns)(share).as_matrix()
        return motion


class TransformBuffer:
    def __init__(self) -> None:
        self._links: dict[str, _Link] = {}
        self._refused: dict[str, str] = {}
        self._lock = threading.RLock()  # a node's worker looks up while its executor adds

    def add(self, message: Any, *, static: bool = False) -> None:
        """Take a tf2_msgs/TFMessage. A bad transform is left out, and failed look-ups say so."""
        for stamped in message.transforms:
            parent, child = frame_name(stamped.header.frame_id), frame_name(stamped.child_frame_id)
            try:
                if not parent or not child or parent == child:
                    raise InputError("it does not join two frames")
                refuse_above(MAX_FRAMES, len(self._links) + (child not in self._links), "frames")
                motion = rigid_motion(stamped.transform.translation, stamped.transform.rotation)
            except InputError as error:
                self._refused = dict(list(self._refused.items())[-20:])
                self._refused[child] = (
                    f"The transform from {child} to {parent} was refused: {error}."
                )
                continue
            self._refused.pop(child, None)
            with self._lock:
                if static or child not in self._links or self._links[child].static:
                    self._links[child] = _Link(static)
                self._links[child].add(_Sample(seconds(stamped.header.stamp), parent, motion))

    def ancestry(self, frame: str, stamp: float | None = None) -> list[str]:
        """The frame, its parent, and so on to the root."""
        chain = [frame]
        with self._lock:
            while (
                chain[-1] in self._links
                and (parent := self._links[chain[-1]].parent(stamp)) not in chain
            ):
                chain.append(parent)
        return chain

    def lookup(self, target: str, source: str, stamp: float | None = None) -> Array:
        """What takes points of `source` into `target`. No stamp, or zero, is the latest."""
        with self._lock:
            return self._lookup(target, source, stamp or None)

    def _lookup(self, target: str, source: str, stamp: float | None) -> Array:
        up, down = self.ancestry(source, stamp), self.ancestry(target, stamp)
        common = next((frame for frame in up if frame in down), None)
        problem = f"There is no transform from {source} to {target}"
        if common is None:
            cause = self._refused.get(up[-1]) or (
                f"Nothing on tf or tf_static links {up[-1]} with {down[-1]}."
            )
            raise TransformError(f"{problem}. {cause}")
        motions = [np.eye(4), np.eye(4)]
        for side, chain in enumerate((up, down)):
            for frame in chain[: chain.index(common)]:
                step = self._links[frame].at(stamp)
                if step is None:
                    raise TransformError(
                        f"{problem} at {stamp:.3f} s. {self._missed(frame, stamp or 0)}"
                    )
                motions[side] = step @ motions[side]
        return np.linalg.solve(motions[1], motions[0])

    def _missed(self, frame: str, stamp: float) -> str:
        first, last = (self._links[frame].samples[end].stamp for end in (0, -1))
        known = f"The stamps do not overlap: {frame} is known from {first:.3f} to {last:.3f} s."
        if abs(stamp - last) < OTHER_CLOCK:
            return known
        return f"{known} One clock is the wall's and one simulated: check use_sim_time."
