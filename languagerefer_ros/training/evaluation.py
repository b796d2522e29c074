"""Accuracy, measured through `Grounder.ground` and `Labeler.label` as users call them."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from tqdm import tqdm

from languagerefer_ros.errors import InputError
from languagerefer_ros.grounding.answer import Answer, Status
from languagerefer_ros.grounding.grounder import Grounder
from languagerefer_ros.labeling.labeler import Labeler
from languagerefer_ros.scene.directions import ALL_VIEWS, QUARTER_TURN
from languagerefer_ros.scene.geometry import Array, turned, wrap
from languagerefer_ros.scene.objects import STRUCTURE_LABELS, Pose2D, Scene, SceneObject
from languagerefer_ros.scene.room_frame import footprint
from languagerefer_ros.training.data import references as sets
from languagerefer_ros.training.data.label_noise import DEV_AMOUNT, LabelNoise
from languagerefer_ros.training.data.references import Reference
from languagerefer_ros.training.data.rooms import ScannedRoom, load_points, load_rooms
from languagerefer_ros.training.data.scenes import labelled_scene, unlabelled_scene
from languagerefer_ros.training.reference.generator.lexicon import COCO
from languagerefer_ros.training.reference.generator.sentences import generate
from languagerefer_ros.training.reference.roles import with_named_anchors, without_class
from languagerefer_ros.training.simulated_user import converse, shares

Figures = dict[str, tuple[float, int]]  # a percentage, and the number of cases behind it
GENERATED = 3000
CALIBRATION_BINS = 10
RIGHT_WITHIN = math.radians(45)  # for a view or a front


@dataclass(frozen=True)
class Trial:
    """What to measure. `turn` (radians) and `shift` move each scene first."""

    data: Path
    split: str = "test"
    sentences: str = "nr3d"
    labels: str = "true"
    fronts: bool = False
    turn: float = 0.0
    shift: tuple[float, float, float] = (0.0, 0.0, 0.0)
    every: int = 1  # take one sentence in so many
    viewpoints: bool = False  # give each sentence's annotated one, as the speaker's heading
    without: str | None = None  # take the target's "class", or a "landmark", out of each room
    objects: str = "all"  # or as a detector gives them: "furniture" lacks walls, "coco" all others


def evaluate_grounder(
    trial: Trial, grounder: Grounder, load_labeler: Callable[[], Labeler]
) -> Figures:
    rooms = load_rooms(trial.data, trial.split)
    references = references_of(trial, rooms)
    if not references:
        raise InputError(f"{trial.data} holds no such sentences in its {trial.split} split")
    scene_of = _scene_maker(trial, rooms, load_labeler)
    answers, endings = [], []
    detected: list[SceneObject] = []
    detected_for = None  # sentences come sorted by scan, so a scene is made once for many
    rng = np.random.default_rng(0)
    for reference in tqdm(references, "grounding", disable=None):
        if detected_for != (reference.scan, reference.renamed):
            detected_for = (reference.scan, reference.renamed)
            detected = _detected(scene_of(reference).objects, rooms[reference.scan], trial)
        poses = reference.robot, reference.speaker
        if trial.viewpoints and 0 < len(reference.views) < len(ALL_VIEWS):
            x, y = footprint(rooms[reference.scan].boxes)[0]
            poses = reference.robot, Pose2D(x, y, reference.views[0] * QUARTER_TURN)
        robot, speaker = (_moved_pose(pose, trial) for pose in poses)
        objects = detected
        if trial.without:
            rows = reference.anchors if trial.without == "landmark" else reference.targets
            assert rows
            stays = without_class(rooms[reference.scan], rows[0])
            objects = [item for item in objects if stays[int(item.id)]]
        scene = Scene(objects, robot, speaker)
        if trial.sentences == "dialogue":
            (row,) = reference.targets
            name = rooms[reference.scan].labels[row]
            endings.append(converse(grounder, scene, reference.text, str(row), name, rng))
        else:
            answers.append(grounder.ground(scene, reference.text))
    if endings:
        return shares(endings)
    if trial.without:
        return {"grounded": _share([answer.status is Status.GROUNDED for answer in answers])}
    return _figures(references, answers, trial.turn)


def _detected(objects: Sequence[SceneObject], room: ScannedRoom, trial: Trial) -> list[SceneObject]:
    if trial.objects == "coco":
        named = zip(objects, (COCO.get(label) for label in room.labels), strict=True)
        return [replace(item, label=name, label_scores=None) for item, name in named if name]
    hidden = STRUCTURE_LABELS if trial.objects == "furniture" else ()
    return [item for item, name in zip(objects, room.classes, strict=True) if name not in hidden]


def references_of(trial: Trial, rooms: dict[str, ScannedRoom]) -> list[Reference]:
    if trial.sentences == "generated":
        references = generate(rooms, trial.split, GENERATED // trial.every, seed=0)
    else:
        load = sets.load_sr3d if trial.sentences == "sr3d" else sets.load_nr3d
        references = load(trial.data, trial.split)[:: trial.every]
    if trial.without:
        references = [with_named_anchors(r, rooms[r.scan]) for r in references if r.targets]
        references = [r for r in references if r.anchors or trial.without == "class"]
    if trial.objects == "coco":
        references = [
            r for r in references if r.targets and rooms[r.scan].labels[r.targets[0]] in COCO
        ]
    if trial.labels == "ours":
        scanned = {scan: set(load_points(trial.data, scan)) for scan in rooms}
        references = [r for r in references if r.targets and r.targets[0] in scanned[r.scan]]
    return sorted(references, key=lambda reference: (reference.scan, bool(reference.renamed)))


def _scene_maker(
    trial: Trial, rooms: dict[str, ScannedRoom], load_labeler: Callable[[], Labeler]
) -> Callable[[Reference], Scene]:
    labeler = load_labeler() if trial.labels == "ours" else None
    # The paper's classifier learned from the dev rooms, so its guesses there are made worse.
    noise = LabelNoise(load_rooms(trial.data, "train").values()) if trial.split != "test" else None
    rng = np.random.default_rng(0)

    def scene_of(reference: Reference) -> Scene:
        room = rooms[reference.scan]
        if labeler:
            scene = labeler.label(moved(unlabelled_scene(trial.data, reference.scan, room), trial))
            withheld = [replace(item, front_yaw=None) for item in scene.objects]
            return scene if trial.fronts else replace(scene, objects=withheld)
        guesses = None
        if trial.labels == "paper":
            guesses = noise.guesses(room, rng, DEV_AMOUNT) if noise else room.paper_top5
        room = replace(room, labels=reference.shown(room.labels))
        return moved(labelled_scene(room, guesses, fronts=trial.fronts), trial)

    return scene_of


def moved(scene: Scene, trial: Trial) -> Scene:
    def move(points: Array) -> Array:
        return turned(points, trial.turn) + trial.shift

    def move_object(item: SceneObject) -> SceneObject:
        return replace(
            item,
            center=tuple(move(np.array(item.center))),
            yaw=item.yaw + trial.turn,
            front_yaw=None if item.front_yaw is None else item.front_yaw + trial.turn,
            points=None if item.points is None else move(item.points),
        )

    return replace(scene, objects=[move_object(item) for item in scene.objects])


def _moved_pose(pose: Pose2D | None, trial: Trial) -> Pose2D | None:
    if pose is None:
        return None
    x, y = turned(np.array([pose.x, pose.y]), trial.turn) + trial.shift[:2]
    return Pose2D(x, y, pose.yaw + trial.turn)


def _share(hits: Sequence[bool] | Array) -> tuple[float, int]:
    return (100 * float(np.mean(hits)) if len(hits) else math.nan), len(hits)


def _figures(references: Sequence[Reference], answers: Sequence[Answer], turn: float) -> Figures:
    cases = list(zip(references, answers, strict=True))
    grounded = np.array([answer.status is Status.GROUNDED for answer in answers])
    has_target = np.array([bool(reference.targets) for reference in references])
    right = np.array(
        [bool(a.candidates) and int(a.candidates[0].object.id) in r.targets for r, a in cases]
    )
    kinds = np.array([reference.kind for reference in references])
    if len(set(kinds)) > 1:
        subsets = {kind: kinds == kind for kind in sorted(set(kinds[has_target]))}
    else:
        easy = np.array([reference.rivals <= 1 for reference in references])
        by_view = np.array([reference.view_dependent for reference in references])
        subsets = {
            "easy": easy,
            "hard": ~easy,
            "view-dependent": by_view,
            "view-independent": ~by_view,
        }
    facing = [
        abs(wrap(answer.viewpoint.yaw - turn - reference.views[0] * QUARTER_TURN)) < RIGHT_WITHIN
        for reference, answer in cases
        if len(reference.views) == 1
    ]
    single = np.array([len(reference.targets) == 1 for reference in references])
    confidence = np.array([answer.confidence for answer in answers])
    figures = {
        "overall": _share(right[has_target]),
        **{name: _share(right[subset]) for name, subset in subsets.items()},
        "viewpoint": _share(facing),
        "grounded": _share(grounded[single]),
        "right when grounded": _share(right[grounded]),
        "calibration error": _calibration_error(confidence[single], right[single]),
        "grounded, though several fit": _share(grounded[has_target & ~single]),
        "grounded, though no command": _share(grounded[~has_target]),
    }
    return {name: figure for name, figure in figures.items() if figure[1]}


def _calibration_error(confidence: Array, right: Array) -> tuple[float, int]:
    """Expected calibration error over equal bins of confidence."""
    bins = (confidence * CALIBRATION_BINS).astype(int).clip(max=CALIBRATION_BINS - 1)
    gaps = np.bincount(bins, confidence - right)
    return 100 * float(np.abs(gaps).sum()) / max(len(right), 1), len(right)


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
        "top-1": _share(right),
        "top-4": _share([name in list(item.names)[:4] for item, name, _, _ in cases]),
        "mean over classes": _share(np.array([right[names == name].mean() for name in set(names)])),
        "calibration error": _calibration_error(confidence, right),
        "given a front": _share([given is not None for given, _ in fronts]),
        "front within 45 degrees, where given": _share(facing),
        "paper_top5's top-1": _share([top5[0] == name for _, name, _, top5 in cases]),
    }
