"""Named masks from one colour picture: OWL-ViT finds boxes for any names, and SAM outlines them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from languagerefer_ros.errors import ModelError
from languagerefer_ros.networks.exports.eager import Eager
from languagerefer_ros.networks.exports.graph import Engine
from languagerefer_ros.networks.weights import choose_device, explaining_memory_errors
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.vision import owl_graph, pretrained, sam_graph
from languagerefer_ros.vision.findings import NamedBox, Proposals
from languagerefer_ros.vision.repeats import distinct
from languagerefer_ros.vision.vocabulary import Vocabulary

PATCHES = 432  # at most: 768 x 576 pixels, the part of its square that a 4:3 picture fills
# Leaving out patches lowers every logit, and so does int8. These restore the plain model's scale.
PATCH_OFFSET, INT8_OFFSET = 0.55, 0.35
LEAST_SCORE = 0.15
SAME_BOX_IOU = 0.55  # above it, the box with the lower score goes, whatever its name
MOST_BOXES = 25
NAMES_A_BOX = 5
MASK_WIDTH = 320  # pixels


@dataclass(frozen=True, eq=False)
class Segments:
    """Pixels of `instances` that hold N belong to `boxes[N - 1]`; 0 is unassigned."""

    instances: Array
    boxes: Sequence[NamedBox]


class Detector:
    def __init__(self, proposer: Engine, masker: Engine, vocabulary: Vocabulary) -> None:
        self._proposer, self._masker = proposer, masker
        self.vocabulary = vocabulary

    @classmethod
    def load(cls, device: str = "auto", names: Iterable[str] = ()) -> Detector:
        """`names` are looked for as well as the default ones."""
        if not pretrained.is_installed():
            raise ModelError('The detector needs: pip install "languagerefer_ros[camera]"')
        chosen = choose_device(device)
        with explaining_memory_errors():
            engines = pretrained.box_engine(chosen), pretrained.mask_engine(chosen)
        return cls(*engines, Vocabulary.default().extended(names))

    @property
    def engine(self) -> str:
        return self._proposer.name

    def detect(self, picture: Array) -> Segments:
        """`picture` is rows x columns x rgb, in bytes."""
        return self.segment(picture, self.select(self.propose(picture)))

    def propose(self, picture: Array) -> Proposals:
        """The slow part, which does not depend on the names."""
        rows, columns = _grid(picture.shape[1] / picture.shape[0])
        patches = owl_graph.patches_of(picture, rows, columns)
        with explaining_memory_errors():
            boxes, vectors = self._proposer(patches, owl_graph.cells_of(rows, columns))
        vectors[:, -1] += PATCH_OFFSET
        if not isinstance(self._proposer, Eager):
            vectors[:, -1] += INT8_OFFSET
        return Proposals.around(boxes * owl_graph.GRID / (columns, rows, columns, rows), vectors)

    def select(self, proposals: Proposals) -> list[NamedBox]:
        """The best boxes, best first, after non-maximum suppression."""
        scores, boxes = self.vocabulary.scores(proposals.vectors), proposals.boxes
        best = scores.max(axis=1)
        kept: list[int] = []
        for row in np.argsort(-best, kind="stable"):
            if best[row] < LEAST_SCORE or len(kept) == MOST_BOXES:
                break
            if (_ious(boxes[row], boxes[kept]) < SAME_BOX_IOU).all():
                kept.append(row)
        return [NamedBox(boxes[row], self._likeliest(scores[row])) for row in kept]

    def segment(self, picture: Array, boxes: Sequence[NamedBox]) -> Segments:
        """Of `boxes`, best first, those that outline a thing of their own.

        Where masks overlap, the smaller is on top, as a pillow is on its bed.
        """
        height = round(MASK_WIDTH * picture.shape[0] / picture.shape[1])
        instances = np.zeros((height, MASK_WIDTH), np.uint8)
        if not boxes:
            return Segments(instances, boxes)
        logits = self.mask_logits(picture, np.array([box.corners for box in boxes]))
        kept = distinct(logits > 0, boxes)
        masks = [_enlarged(logits[row], MASK_WIDTH, height) > 0 for row in kept]
        for row in np.argsort([-mask.sum() for mask in masks], kind="stable"):
            instances[masks[row]] = row + 1
        return Segments(instances, [boxes[row] for row in kept])

    def mask_logits(self, picture: Array, corners: Array) -> Array:
        with explaining_memory_errors():
            return self._masker(sam_graph.pixels_of(picture), corners)[0]

    def _likeliest(self, scores: Array) -> dict[str, float]:
        columns = np.argsort(-scores, kind="stable")[:NAMES_A_BOX]
        return {self.vocabulary.names[column]: float(scores[column]) for column in columns}


def _grid(aspect: float) -> tuple[int, int]:
    """Rows and columns of patches, which fit in the model's square and stretch a picture little."""
    rows, columns = math.sqrt(PATCHES / aspect), math.sqrt(PATCHES * aspect)
    shrink = min(1.0, owl_graph.GRID / max(rows, columns))
    fewest = math.ceil(owl_graph.KEPT_PATCHES / owl_graph.GRID)
    return max(fewest, round(rows * shrink)), max(fewest, round(columns * shrink))


def _ious(box: Array, others: Array) -> Array:
    sides = np.minimum(box[2:], others[:, 2:]) - np.maximum(box[:2], others[:, :2])
    shared = sides.clip(min=0).prod(axis=1)
    areas = (box[2:] - box[:2]).prod() + (others[:, 2:] - others[:, :2]).prod(axis=1)
    return shared / np.maximum(areas - shared, 1e-9)


def _enlarged(logits: Array, width: int, height: int) -> Array:
    return np.asarray(Image.fromarray(logits).resize((width, height), Image.Resampling.BILINEAR))
