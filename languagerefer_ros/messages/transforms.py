"""A TF buffer, the same for live nodes and for replay. It never falls back to an identity."""

from __future__ import annotations

import bisect
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation, Slerp

from languagerefer_ros.errors import InputError
from languagerefer_ros.limits import MAX_FRAMES, refuse_above
from languagerefer_ros.messages.basics import frame_name, rigid_motion, seconds
from languagerefer_ros.navigation.drive import Movement
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.rigid import difference

HISTORY = 30.0  # seconds
MAX_SAMPLES = 10_000
OTHER_CLOCK = 86_400.0  # stamps this far apart do not come from one clock
MAX_POSE_AGE = 3.0  # seconds; an older pose no longer says where the robot is
LATE = 1.0  # seconds behind the newest stamp, from which a sample may mean that time went back
LATE_RUN = 3  # such samples in a row show that it did
_SAME_TIME = 1e-5
_REFUSALS_KEPT = 20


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
    advanced: float = 0.0  # when, by the buffer's clock, its newest stamp came

    def add(self, sample: _Sample) -> None:
        # A stray late sample joins the history. A run of them means that time itself went back,
        # as when a bag loops.
        if not self.samples or sample.stamp >= self.samples[-1].stamp - LATE:
            self.behind = []
        elif self.behind and 0 < sample.stamp - self.behind[-1].stamp < LATE + _SAME_TIME:
            self.behind.append(sample)
        else:
            self.behind = [sample]
        if len(self.behind) >= LATE_RUN:
            self.samples, self.behind = self.behind, []
            return
        index = self._index(sample.stamp)
        if self._is_at(index, sample.stamp):
            self.samples[index] = sample
        else:
            self.samples.insert(index, sample)
        # One sample from before the history stays, for a link that is seldom published.
        old = max(self._index(sample.stamp - HISTORY) - 1, len(self.samples) - MAX_SAMPLES)
        del self.samples[: max(old, 0)]

    def _index(self, stamp: float) -> int:
        return bisect.bisect_left(self.samples, stamp - _SAME_TIME, key=lambda sample: sample.stamp)

    def _is_at(self, index: int, stamp: float) -> bool:
        return index < len(self.samples) and self.samples[index].stamp <= stamp + _SAME_TIME

    def parent(self, stamp: float | None) -> str:
        index = -1 if stamp is None else max(self._index(stamp + 2 * _SAME_TIME) - 1, 0)
        return self.samples[index].parent

    def at(self, stamp: float | None) -> Array | None:
        if self.static or stamp is None:
            return self.samples[-1].motion
        index = self._index(stamp)
        if self._is_at(index, stamp):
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
    def __init__(self, clock: Callable[[], float] | None = None) -> None:
        """`clock` gives ROS time, in seconds. Without one, the last poses stay current."""
        self.clock = clock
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
                if child not in self._links:
                    refuse_above(MAX_FRAMES, len(self._links) + 1, "frames")
                motion = rigid_motion(stamped.transform.translation, stamped.transform.rotation)
            except InputError as error:
                self._refused = dict(list(self._refused.items())[-_REFUSALS_KEPT:])
                self._refused[child] = (
                    f"The transform from {child} to {parent} was refused: {error}."
                )
                continue
            self._refused.pop(child, None)
            with self._lock:
                if static or child not in self._links or self._links[child].static:
                    self._links[child] = _Link(static)
                link, stamp = self._links[child], seconds(stamped.header.stamp)
                repeated = bool(link.samples) and 0 < stamp == link.samples[-1].stamp
                link.add(_Sample(stamp, parent, motion))
                if self.clock and not repeated:
                    link.advanced = self.clock()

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

    def descendants(self, frame: str) -> list[str]:
        """The frame's children, their children, and so on."""
        with self._lock:
            return [child for child in self._links if frame in self.ancestry(child)[1:]]

    def lookup(self, target: str, source: str, stamp: float | None = None) -> Array:
        """What takes points of `source` into `target`. No stamp, or zero, is the latest."""
        with self._lock:
            return self._lookup(target, source, stamp or None)

    def current(self, target: str, source: str) -> Array:
        """The latest transform, unless it is too old to say where `source` is now."""
        with self._lock:
            motion, link = self._lookup(target, source, None), self._odometry(target, source)
            if link is None or self.clock is None:
                return motion
            now, stamp = self.clock(), link.samples[-1].stamp
            problem = f"The transform from {source} to {target} is stale"
            if now - link.advanced > MAX_POSE_AGE:
                raise TransformError(
                    f"{problem}: nothing new has come on tf for {now - link.advanced:.0f} s."
                )
            if stamp > 0 and MAX_POSE_AGE < now - stamp < OTHER_CLOCK:
                raise TransformError(
                    f"{problem}: its stamp is {now - stamp:.0f} s old. "
                    "If it is being published, synchronise the machines' clocks."
                )
            return motion

    def movement(self, target: str, source: str, duration: float) -> Movement | None:
        """How `source` moved in its last seconds on TF. None if its transforms are all static."""
        with self._lock:
            self.current(target, source)
            link = self._odometry(target, source)
            if link is None:
                return None
            last = link.samples[-1]
            earlier = (s for s in reversed(link.samples) if s.stamp <= last.stamp - duration)
            first = next(earlier, link.samples[0])
            return Movement(first.stamp, last.stamp, *difference(first.motion, last.motion))

    def _odometry(self, target: str, source: str) -> _Link | None:
        """The changing link nearest to `source`. Those above it, as map to odom, may be slow."""
        above_target = self.ancestry(target)
        links = (self._links[f] for f in self.ancestry(source) if f not in above_target)
        return next((link for link in links if not link.static), None)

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
