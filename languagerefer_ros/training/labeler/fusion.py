"""Fitting how the labeler weighs shape against context, which also calibrates it."""

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from languagerefer_ros.labeling.context import MEMBERS, ContextNetwork
from languagerefer_ros.labeling.fusion import Fusion
from languagerefer_ros.labeling.labeler import Labeler
from languagerefer_ros.labeling.pointnet import PointNet2
from languagerefer_ros.networks.weights import load_network, save_network
from languagerefer_ros.scene.room_frame import RoomFrame
from languagerefer_ros.training.data.partial_views import partial_scenes
from languagerefer_ros.training.data.rooms import load_rooms
from languagerefer_ros.training.data.scenes import unlabelled_scene
from languagerefer_ros.training.labeler.added_classes import fit_background
from languagerefer_ros.training.labeler.networks import class_names, front_loss
from languagerefer_ros.training.loop import Run

LOOKS = 6  # through a robot's camera, in each room: its confidence must hold there too
STEPS, RATE = 300, 0.02


def train_fusion(run: Run) -> None:
    """It is fitted on `dev`, since both networks know `train` too well."""
    if not run.accelerator().is_main_process:
        return
    train, dev = (load_rooms(run.data, split) for split in ("train", "dev"))
    fusion = run.network(Fusion, "fusion", classes=class_names(run))
    classes = fusion.config["classes"]
    if not run.start:  # fine-tuning keeps the class statistics, which came from more rooms
        names = np.concatenate([room.classes for room in train.values()])
        has_front = ~np.isnan(np.concatenate([room.fronts for room in train.values()]))
        members = torch.tensor(np.array([names == name for name in classes]))
        counts = members.sum(1).clamp(min=1)
        fusion.prior = (counts / len(names)).log()
        fusion.has_front = (members & torch.tensor(has_front)).sum(1) / counts
    shape = load_network(PointNet2, "shape", run.output)
    labeler = Labeler(
        shape, [load_network(ContextNetwork, name, run.output) for name in MEMBERS], fusion
    )
    cases = [(list(unlabelled_scene(run.data, s, room).objects), room) for s, room in dev.items()]
    cases += partial_scenes(run.data, dev, LOOKS, np.random.default_rng(run.seed))
    rooms, truths = zip(*cases, strict=True)
    with torch.no_grad():
        evidence = [labeler.evidence(room, RoomFrame.of(room)) for room in rooms]
    columns = zip(
        *((*by_shape, *by_context, seen) for by_shape, by_context, seen in evidence), strict=True
    )
    shape_names, shape_fronts, context_names, context_fronts, has_points = map(torch.cat, columns)
    shape_logits, context_logits = (shape_names, shape_fronts), (context_names, context_fronts)
    true_names = torch.tensor([classes.index(n) for room in truths for n in room.classes])
    true_fronts = torch.tensor(
        np.concatenate(
            [r.fronts - RoomFrame.of(o).heading for r, o in zip(truths, rooms, strict=True)]
        )
    ).float()
    optimizer = torch.optim.Adam(fusion.parameters(), RATE)
    for _ in range(STEPS):
        optimizer.zero_grad()
        name_logits, front_logits = fusion(shape_logits, context_logits, has_points)
        (cross_entropy(name_logits, true_names) + front_loss(front_logits, true_fronts)).backward()
        optimizer.step()
    save_network(fusion, run.output / "fusion.safetensors")
    fit_background(run, shape)
    right = (name_logits.argmax(-1) == true_names).float()
    with_points, without = right[has_points].mean(), right[~has_points].mean()
    print(f"fusion, dev: top-1 {with_points:.1%} with points, {without:.1%} without")
