"""The labeler's accuracy, measured through `Labeler.label` as users call it."""

import math

import numpy as np
from tqdm import tqdm

from languagerefer_ros.labeling.labeler import Labeler
from languagerefer_ros.scene.geometry import wrap
from languagerefer_ros.training.data.rooms import load_rooms
from languagerefer_ros.training.data.scenes import unlabelled_scene
from languagerefer_ros.training.evaluation import Trial, moved
from languagerefer_ros.training.figures import RIGHT_WITHIN, Figures, calibration_error, share


def evaluate_labeler(trial: Trial, labeler: Labeler) -> Figures:
    """On the objects that have points, each in its whole room."""
    cases = []
    for scan, room in tqdm(load_rooms(trial.data, trial.split).items(), "labelling", disable=None):
        scene = unlabelled_scene(trial.data, scan, room)
        if any(item.points is not None for item in scene.objects):
            labelled = labeler.label(moved(scene, trial)).objects
            truth = zip(
                labelled, room.classes, room.fronts + trial.turn, room.paper_top5, strict=True
            )
            cases += [case for case in truth if case[0].points is not None]
    names = np.array([name for _, name, _, _ in cases])
    right = np.array([item.label == name for item, name, _, _ in cases])
    fronts = [(item.front_yaw, front) for item, _, front, _ in cases if not math.isnan(front)]
    facing = [
        abs(wrap(given - front)) < RIGHT_WITHIN for given, front in fronts if given is not None
    ]
    confidence = np.array([max(item.names.values()) for item, *_ in cases])
    return {
        "top-1": share(right),
        "top-4": share([name in list(item.names)[:4] for item, name, _, _ in cases]),
        "mean over classes": share(np.array([right[names == name].mean() for name in set(names)])),
        "calibration error": calibration_error(confidence, right),
        "given a front": share([given is not None for given, _ in fronts]),
        "front within 45 degrees, where given": share(facing),
        "paper_top5's top-1": share([top5[0] == name for _, name, _, top5 in cases]),
    }
