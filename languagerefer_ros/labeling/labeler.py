"""Labels and fronts for a scene's objects, from their shapes and their surroundings."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, MutableMapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from languagerefer_ros.errors import ModelError
from languagerefer_ros.labeling.added import AddedClasses
from languagerefer_ros.labeling.context import MEMBERS, ContextNetwork
from languagerefer_ros.labeling.features import FRONT_BINS
from languagerefer_ros.labeling.fusion import Fusion
from languagerefer_ros.labeling.pointnet import POINTS, PointNet2
from languagerefer_ros.networks.layers import stacked
from languagerefer_ros.networks.weights import choose_device, explaining_memory_errors, load_network
from languagerefer_ros.rooms.division import find_rooms
from languagerefer_ros.scene.directions import QUARTER_TURN
from languagerefer_ros.scene.geometry import Array, evenly, turned, wrap
from languagerefer_ros.scene.objects import Scene, SceneObject, plain_name
from languagerefer_ros.scene.room_frame import MIN_POINTS, RoomFrame

# Each network sees the room turned by so many quarter turns, and its answers are averaged.
# On `dev`, all four make PointNet++ right for only one more object in 500.
SHAPE_TURNS, CONTEXT_TURNS = (0, 2), (0, 1, 2, 3)
FRONT_CONFIDENCE = 0.6
FRONT_SHARE = 0.03  # of a class's training objects must have a front, or it has none
LEAST_NAMES, LEAST_SCORE = 5, 0.002
_ROTATIONS = np.array([turned(np.eye(3), k * QUARTER_TURN) for k in SHAPE_TURNS], np.float32)

Logits = tuple[Tensor, Tensor]  # of classes, and of fronts from the room's heading


@dataclass(frozen=True)
class ShapeEvidence:
    """What PointNet++ made of some points, in a room with this heading and floor."""

    points: Array
    frame: RoomFrame
    logits: Logits
    added: dict[str, float]  # probabilities of the user's classes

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
        known = [shape.config["classes"], *(context.classes for context in contexts)]
        if any(classes != self.classes for classes in known):
            raise ModelError("The labeler's networks know different classes. Run `train labeler`.")
        self.device = fusion.prior.device
        self._has_front = dict(zip(self.classes, fusion.has_front.tolist(), strict=True))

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

    def label(
        self,
        scene: Scene,
        shapes: MutableMapping[str, ShapeEvidence] | None = None,
        opinions: MutableMapping[str, dict[str, float]] | None = None,
    ) -> Scene:
        """A new scene in which every object has a label. Labels and fronts already given stay.

        A caller who passes the same `shapes` each time spares unchanged points a second look.
        `opinions` gains the labeler's own scores for each id, also where a label was given.
        """
        objects, shapes = list(scene.objects), {} if shapes is None else shapes
        with torch.inference_mode(), explaining_memory_errors():
            for rows in find_rooms(scene).members if objects else ():
                room = self._labelled([scene.objects[row] for row in rows], scene.floor_z, shapes)
                for row, (item, scores) in zip(rows, room, strict=True):
                    objects[row] = item
                    if opinions is not None:
                        opinions[item.id] = scores
        return replace(scene, objects=objects)

    def _labelled(
        self,
        room: Sequence[SceneObject],
        floor_z: float | None,
        shapes: MutableMapping[str, ShapeEvidence],
    ) -> Iterator[tuple[SceneObject, dict[str, float]]]:
        frame = RoomFrame.of(room, floor_z)
        logits = self.fusion(*self.evidence(room, frame, shapes))
        names, fronts = (part.softmax(-1).cpu().numpy() for part in logits)
        for item, chances, yaw, confidence in zip(
            room, names, *likeliest_fronts(fronts), strict=True
        ):
            added = shapes[item.id].added if _has_shape(item) else {}
            front = wrap(frame.heading + yaw) if confidence >= FRONT_CONFIDENCE else None
            scores = self._scores(chances, added)
            yield self._described(item, chances, scores, front), scores

    def evidence(
        self,
        room: Sequence[SceneObject],
        frame: RoomFrame,
        shapes: MutableMapping[str, ShapeEvidence] | None = None,
    ) -> tuple[Logits, Logits, Tensor]:
        """What shape says, what context says, and which objects have enough points for a shape."""
        shapes = {} if shapes is None else shapes
        has_points = [_has_shape(item) for item in room]
        changed = [
            item
            for item, enough in zip(room, has_points, strict=True)
            if enough and not (item.id in shapes and shapes[item.id].holds_for(item, frame))
        ]
        if changed:
            shapes.update(self._shapes(changed, frame))
        context = self._context(room, frame)
        names, fronts = torch.zeros_like(context[0]), torch.zeros_like(context[1])
        if rows := np.flatnonzero(has_points).tolist():
            known = zip(*(shapes[room[row].id].logits for row in rows), strict=True)
            names[rows], fronts[rows] = map(torch.stack, known)
        return (names, fronts), context, torch.tensor(has_points, device=self.device)

    def _shapes(self, objects: Sequence[SceneObject], frame: RoomFrame) -> dict[str, ShapeEvidence]:
        clouds = [item.points for item in objects if item.points is not None]
        points = torch.from_numpy(np.stack([_sample(cloud, frame) for cloud in clouds], axis=1))
        colors, by_turn = _colors(objects).repeat(len(points), 1), points.shape[:2]
        features = self.shape.features(points.flatten(0, 1).to(self.device), colors.to(self.device))
        names, fronts = (part.unflatten(0, by_turn) for part in self.shape.classify(features))
        logits = _averaged(names, fronts, SHAPE_TURNS)
        added: list[dict[str, float]] = [{} for _ in objects]
        if self.added:
            chances = self.added(features).softmax(-1)[:, :-1].unflatten(0, by_turn).mean(0)
            classes = self.added.config["classes"]
            added = [dict(zip(classes, row, strict=True)) for row in chances.tolist()]
        return {
            item.id: ShapeEvidence(cloud, frame, (name, front), own)
            for item, cloud, name, front, own in zip(objects, clouds, *logits, added, strict=True)
        }

    def _context(self, room: Sequence[SceneObject], frame: RoomFrame) -> Logits:
        if not self.contexts:
            nothing = torch.zeros(len(room), len(self.classes) + FRONT_BINS, device=self.device)
            return nothing[:, :-FRONT_BINS], nothing[:, -FRONT_BINS:]
        boxes = frame.boxes(room)
        swapped = boxes[:, [0, 1, 2, 4, 3, 5]]
        turns = [turned(swapped if k % 2 else boxes, k * QUARTER_TURN) for k in CONTEXT_TURNS]
        inputs = (
            stacked(turns),
            _colors(room).expand(len(turns), -1, -1),
            torch.ones(len(turns), len(room), dtype=torch.bool),
        )
        on_device = [tensor.to(self.device) for tensor in inputs]
        by_turn = (network(*on_device) for network in self.contexts)
        opinions = (_averaged(names, fronts, CONTEXT_TURNS) for names, fronts in by_turn)
        names, fronts = zip(*opinions, strict=True)
        return torch.stack(names).mean(0), torch.stack(fronts).mean(0)

    def _described(
        self, item: SceneObject, names: Array, own: dict[str, float], front: float | None
    ) -> SceneObject:
        scores, name = item.label_scores, item.name
        if item.label is None:
            scores = own
            name = plain_name(next(iter(scores)))
        usual = self._has_front.get(name, self._has_front[self.classes[names.argmax()]])
        if item.front_yaw is not None or usual < FRONT_SHARE:
            front = item.front_yaw
        return replace(item, label_scores=scores, front_yaw=front)

    def _scores(self, names: Array, added: dict[str, float]) -> dict[str, float]:
        """The likeliest first."""
        chances = names * max(1 - sum(added.values()), 0.0)
        best = np.argsort(-chances)[: max(LEAST_NAMES, np.sum(chances >= LEAST_SCORE))]
        scores = Counter(
            {self.classes[k]: p for k, p in zip(best.tolist(), chances[best].tolist(), strict=True)}
        )
        scores.update(added)
        ranked = enumerate(scores.most_common())
        return {name: p for rank, (name, p) in ranked if rank < LEAST_NAMES or p >= LEAST_SCORE}


def _has_shape(item: SceneObject) -> bool:
    return item.points is not None and len(item.points) >= MIN_POINTS


def _sample(cloud: Array, frame: RoomFrame) -> Array:
    """At each turn, its own shuffled choice of points, the same every time: (turns, points, 3)."""
    points = frame.points(evenly(cloud, len(SHAPE_TURNS) * POINTS)[:, :3])
    points[:, :2] -= points[0, :2]
    return points.astype(np.float32).take(_choices(len(points)), axis=0) @ _ROTATIONS


@cache
def _choices(count: int) -> Array:
    rng = np.random.default_rng(0)
    return np.array([np.resize(rng.permutation(count), POINTS) for _ in SHAPE_TURNS], np.int16)


def _colors(objects: Sequence[SceneObject]) -> Tensor:
    return torch.tensor([item.color or (math.nan,) * 3 for item in objects])


def _averaged(names: Tensor, fronts: Tensor, turns: Sequence[int]) -> Logits:
    """Over the first axis, which has an entry for each of these numbers of quarter turns."""
    turned_back = [
        front.roll(-turn * FRONT_BINS // 4, -1) for turn, front in zip(turns, fronts, strict=True)
    ]
    return names.log_softmax(-1).mean(0), torch.stack(turned_back).log_softmax(-1).mean(0)


def likeliest_fronts(probabilities: Array) -> tuple[Array, Array]:
    """For each row, the likeliest direction, and the chance that the front is within 45 degrees."""
    within = probabilities + np.roll(probabilities, 1, 1) + np.roll(probabilities, -1, 1)
    bins = (within.argmax(axis=1)[:, None] + [-1, 0, 1]) % FRONT_BINS
    pulls = np.take_along_axis(probabilities, bins, 1) * np.exp(1j * math.tau * bins / FRONT_BINS)
    return np.angle(pulls.sum(axis=1)), within.max(axis=1)
