"""Labels and fronts for a scene's objects, from their shapes and their surroundings."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import MutableMapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from languagerefer_ros.labeling.added import AddedClasses
from languagerefer_ros.labeling.context import MEMBERS, ContextNetwork
from languagerefer_ros.labeling.features import FRONT_BINS, front_angles
from languagerefer_ros.labeling.fusion import Fusion
from languagerefer_ros.labeling.pointnet import POINTS, PointNet2
from languagerefer_ros.layers import stacked
from languagerefer_ros.models import choose_device, explaining_memory_errors, load_network
from languagerefer_ros.scene.geometry import Array, evenly, turned, wrap
from languagerefer_ros.scene.neighbourhoods import neighbourhoods
from languagerefer_ros.scene.objects import Scene, SceneObject
from languagerefer_ros.scene.room import MIN_POINTS, RoomFrame

TURNS = 4  # each network sees the room at every quarter turn, and the answers are averaged
FRONT_CONFIDENCE = 0.6
FRONT_SHARE = 0.03  # of a class's training objects must have a front, or it has none
LEAST_SCORE = 0.002
_BATCH = 6  # objects; more would leave the processor's cache

Logits = tuple[Tensor, Tensor]  # of classes, and of fronts from the room's heading


@dataclass(frozen=True)
class Shape:
    """What PointNet++ made of some points, in a room with this heading and floor."""

    points: Array
    frame: RoomFrame
    logits: Logits
    added: Array  # probabilities of the user's classes

    def holds_for(self, item: SceneObject, frame: RoomFrame) -> bool:
        turn, rise = frame.heading - self.frame.heading, frame.origin[2] - self.frame.origin[2]
        same = item.points is not None and np.array_equal(item.points, self.points)
        return same and abs(turn) < 0.1 and abs(rise) < 0.08


class Labeler:
    def __init__(
        self,
        shape: PointNet2,
        contexts: Sequence[ContextNetwork],
        fusion: Fusion,
        added: AddedClasses | None = None,
    ) -> None:
        self.shape, self.contexts, self.fusion, self.added = shape, contexts, fusion, added
        self.classes: list[str] = fusion.config["classes"]
        self.device = fusion.prior.device

    @classmethod
    def load(cls, device: str = "auto", *, weights: str | Path | None = None) -> Labeler:
        """`weights` is a folder that `languagerefer train` wrote; by default, the shipped one."""
        chosen = choose_device(device)
        has_added = weights and Path(weights, "classes.safetensors").expanduser().exists()
        with explaining_memory_errors():
            return cls(
                load_network(PointNet2, "shape", weights).to(chosen),
                [load_network(ContextNetwork, name, weights).to(chosen) for name in MEMBERS],
                load_network(Fusion, "fusion", weights).to(chosen),
                load_network(AddedClasses, "classes", weights).to(chosen) if has_added else None,
            )

    def label(self, scene: Scene, shapes: MutableMapping[str, Shape] | None = None) -> Scene:
        """A new scene in which every object has a label. Labels and fronts already given stay.

        A caller who passes the same `shapes` each time spares unchanged points a second look.
        """
        objects, shapes = list(scene.objects), {} if shapes is None else shapes
        with torch.inference_mode(), explaining_memory_errors():
            for rows in neighbourhoods(objects) if objects else ():
                room = [scene.objects[row] for row in rows]
                frame = RoomFrame.of(room, scene.floor_z)
                names, fronts = self.fusion(*self.evidence(room, frame, shapes))
                names, fronts = names.softmax(-1).cpu().numpy(), fronts.softmax(-1).cpu().numpy()
                for row, item, name, front in zip(rows, room, names, fronts, strict=True):
                    named = self._named(
                        item, name, shapes.get(item.id) if _has_shape(item) else None
                    )
                    objects[row] = self._turned(named, name, front, frame.heading)
        return replace(scene, objects=objects)

    def evidence(
        self,
        room: Sequence[SceneObject],
        frame: RoomFrame,
        shapes: MutableMapping[str, Shape] | None = None,
    ) -> tuple[Logits, Logits, Tensor]:
        """What shape says, what context says, and which objects have enough points for a shape."""
        shapes = {} if shapes is None else shapes
        has_points = [_has_shape(item) for item in room]
        changed = [
            item
            for item, enough in zip(room, has_points, strict=True)
            if enough and not (item.id in shapes and shapes[item.id].holds_for(item, frame))
        ]
        for first in range(0, len(changed), _BATCH):
            shapes.update(self._shapes(changed[first : first + _BATCH], frame))
        context = self._context(room, frame)
        names, fronts = torch.zeros_like(context[0]), torch.zeros_like(context[1])
        for row in np.flatnonzero(has_points).tolist():
            names[row], fronts[row] = shapes[room[row].id].logits
        return (names, fronts), context, torch.tensor(has_points, device=self.device)

    def _shapes(self, objects: Sequence[SceneObject], frame: RoomFrame) -> dict[str, Shape]:
        clouds = [item.points for item in objects if item.points is not None]
        samples = np.array(
            [_sample(cloud, frame) for cloud in clouds]
        )  # (objects, turns, points, 3)
        points = stacked([turned(samples[:, turn], turn * math.pi / 2) for turn in range(TURNS)])
        colors = _colors(objects).repeat(TURNS, 1)
        features = self.shape.features(points.flatten(0, 1).to(self.device), colors.to(self.device))
        logits = _averaged(
            *(part.unflatten(0, (TURNS, -1)) for part in self.shape.classify(features))
        )
        added = self.added(features).softmax(-1)[:, :-1] if self.added else features[:, :0]
        chances = added.unflatten(0, (TURNS, len(objects))).mean(0).cpu().numpy()
        return {
            item.id: Shape(cloud, frame, (name, front), chance)
            for item, cloud, name, front, chance in zip(
                objects, clouds, *logits, chances, strict=True
            )
        }

    def _context(self, room: Sequence[SceneObject], frame: RoomFrame) -> Logits:
        if not self.contexts:
            nothing = torch.zeros(len(room), len(self.classes) + FRONT_BINS, device=self.device)
            return nothing[:, :-FRONT_BINS], nothing[:, -FRONT_BINS:]
        boxes = frame.boxes(room)
        swapped = boxes[:, [0, 1, 2, 4, 3, 5]]
        turns = [
            turned(swapped if turn % 2 else boxes, turn * math.pi / 2) for turn in range(TURNS)
        ]
        inputs = (
            stacked(turns),
            _colors(room).expand(TURNS, -1, -1),
            torch.ones(TURNS, len(room), dtype=torch.bool),
        )
        on_device = [tensor.to(self.device) for tensor in inputs]
        names, fronts = zip(*(_averaged(*net(*on_device)) for net in self.contexts), strict=True)
        return torch.stack(names).mean(0), torch.stack(fronts).mean(0)

    def _named(self, item: SceneObject, names: Array, shape: Shape | None) -> SceneObject:
        if item.label is not None:
            return item
        added = (
            dict(zip(self.added.config["classes"], shape.added.tolist(), strict=True))
            if self.added and shape
            else {}
        )
        scores = Counter(
            dict(zip(self.classes, (names * (1 - sum(added.values()))).tolist(), strict=True))
        )
        scores.update(added)
        count = max(5, sum(score >= LEAST_SCORE for score in scores.values()))
        return replace(
            item, label_scores={name: max(score, 0.0) for name, score in scores.most_common(count)}
        )

    def _turned(
        self, item: SceneObject, names: Array, fronts: Array, heading: float
    ) -> SceneObject:
        kind = self.classes.index(item.name) if item.name in self.classes else int(names.argmax())
        if item.front_yaw is not None or self.fusion.has_front[kind] < FRONT_SHARE:
            return item
        yaw, confidence = likeliest_front(fronts)
        return (
            replace(item, front_yaw=wrap(heading + yaw)) if confidence >= FRONT_CONFIDENCE else item
        )


def _has_shape(item: SceneObject) -> bool:
    return item.points is not None and len(item.points) >= MIN_POINTS


def _sample(cloud: Array, frame: RoomFrame) -> Array:
    """For each turn, its own shuffled choice of points, the same every time."""
    points = frame.points(evenly(cloud, TURNS * POINTS)[:, :3])
    points[:, :2] -= points[0, :2]
    rng = np.random.default_rng(0)
    return np.array([np.resize(rng.permutation(points), (POINTS, 3)) for _ in range(TURNS)])


def _colors(objects: Sequence[SceneObject]) -> Tensor:
    return torch.tensor([item.color or (math.nan,) * 3 for item in objects])


def _averaged(names: Tensor, fronts: Tensor) -> Logits:
    """Over the first axis, which counts quarter turns."""
    turned_back = [front.roll(-turn * FRONT_BINS // 4, -1) for turn, front in enumerate(fronts)]
    return names.log_softmax(-1).mean(0), torch.stack(turned_back).log_softmax(-1).mean(0)


def likeliest_front(probabilities: Array) -> tuple[float, float]:
    """The likeliest direction, and the chance that the front is within 45 degrees of it."""
    within = probabilities + np.roll(probabilities, 1) + np.roll(probabilities, -1)
    bins = (within.argmax() + np.array([-1, 0, 1])) % FRONT_BINS
    direction = probabilities[bins] @ np.exp(1j * front_angles().numpy()[bins])
    return float(np.angle(direction)), float(within.max())
