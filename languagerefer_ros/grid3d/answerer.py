"""The robot's own way: a label and a front from each object's points, then geometry.

Unlike FiLM and MAC, it has depth and segmentation.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
from tqdm import tqdm

from languagerefer_ros.dialogue.asking import ask
from languagerefer_ros.grid3d.data_set import DataSet, Sample
from languagerefer_ros.grid3d.generator import clouds, true_scene
from languagerefer_ros.grid3d.kinds import KINDS
from languagerefer_ros.grounding.grounder import Grounder
from languagerefer_ros.labeling.fusion import Fusion
from languagerefer_ros.labeling.labeler import Labeler
from languagerefer_ros.labeling.pointnet import PointNet2
from languagerefer_ros.memory.sighting import Box
from languagerefer_ros.networks.weights import choose_device, load_network
from languagerefer_ros.scene.objects import Scene, SceneObject
from languagerefer_ros.training.data.shapes import Shape
from languagerefer_ros.training.labeler.networks import fit_shape
from languagerefer_ros.training.loop import Run

DEV_SCENES = 100


def train_answerer(data: DataSet, run: Run) -> None:
    rng = np.random.default_rng(run.seed)

    def shapes(samples: Sequence[Sample]) -> list[Shape]:
        return [
            Shape(rng.permutation(points[:, :3]), points[:, 3:].mean(axis=0), true.kind, true.yaw)
            for index in sorted({sample.img_idx for sample in samples})
            for points, true in zip(
                clouds(data.folder, index), true_scene(data.folder, index), strict=True
            )
        ]

    train, dev = shapes(data.of("train")), shapes(data.of("val", scenes=DEV_SCENES))
    network = run.network(PointNet2, "shape", classes=list(KINDS))
    fit_shape(network, train, np.ones(len(train)), dev, run, any_heading=1.0)


def answers(data: DataSet, samples: Sequence[Sample], weights: Path, device: str) -> list[str]:
    """From each question's text. The objects stand anywhere, so there is no context network."""
    chosen, fusion = choose_device(device), Fusion.of_shape_alone(list(KINDS))
    labeler = Labeler(load_network(PointNet2, "shape", weights).to(chosen), [], fusion.to(chosen))
    grounder, found = Grounder.load(device), []
    for index, asked in groupby(tqdm(samples, "answering", disable=None), lambda s: s.img_idx):
        objects = [
            SceneObject(str(number), tuple(box.center), tuple(box.size), points=points)
            for number, points in enumerate(clouds(data.folder, index))
            for box in [Box.around(points, 0.0)]
        ]
        scene = labeler.label(Scene(objects, floor_z=0.0))
        found += [ask(scene, " ".join(sample.question), grounder).value for sample in asked]
    return found
