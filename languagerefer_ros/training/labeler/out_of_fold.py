"""Our labeler's guesses for the training rooms, made by networks that never saw those rooms.

Unlike the paper's, these mistakes are correlated: four odd chairs are all taken for stools.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from languagerefer_ros.errors import InputError
from languagerefer_ros.grounding.inputs import TOP_LABELS
from languagerefer_ros.labeling.context import ContextNetwork
from languagerefer_ros.networks.layers import stacked
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.training.data import rooms as scans
from languagerefer_ros.training.data.label_noise import Guesses
from languagerefer_ros.training.labeler.networks import class_names, fit_context
from languagerefer_ros.training.loop import Run

FILE = "guesses.npz"
FOLDS = 2


def train_guesses(run: Run) -> None:
    rooms, classes = scans.load_rooms(run.data, "train"), class_names(run)
    # Scans of one place share the part of their name before the underscore.
    places = sorted({scan.split("_")[0] for scan in rooms})
    if len(places) < FOLDS:
        raise InputError(f"guesses need two rooms in `train`, which {run.data} lacks")
    fold_of = {scan: places.index(scan.split("_")[0]) % FOLDS for scan in rooms}
    guesses: dict[str, Array] = {}
    for fold in range(FOLDS):
        network = replace(run, start=None).network(ContextNetwork, "context", classes=classes)
        others = [scans.levelled(room) for scan, room in rooms.items() if fold_of[scan] != fold]
        folder = run.output / "checkpoints"
        fit_context(f"fold_{fold}", network, others, [], replace(run, output=folder))
        for scan in (scan for scan in rooms if fold_of[scan] == fold):
            room = scans.levelled(rooms[scan])
            inputs = (
                stacked([part]) for part in (room.boxes, room.colors, np.ones(len(room), bool))
            )
            with torch.no_grad():
                name_logits, _ = network.cpu()(*inputs)
            best = name_logits[0].softmax(-1).topk(TOP_LABELS)
            guesses[f"{scan}.names"] = np.array(classes)[best.indices.numpy()]
            guesses[f"{scan}.weights"] = best.values.double().numpy()
    np.savez_compressed(run.output / FILE, **guesses)  # type: ignore[arg-type]


def load_guesses(folder: Path) -> Guesses:
    """Empty unless they were trained."""
    if not (folder / FILE).exists():
        return {}
    with np.load(folder / FILE) as stored:
        named = [key.removesuffix(".names") for key in stored if key.endswith(".names")]
        return {s: (stored[f"{s}.names"].astype(object), stored[f"{s}.weights"]) for s in named}
