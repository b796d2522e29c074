"""Accuracy, measured through `Grounder.ground` as users call it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np
from tqdm import tqdm

from languagerefer_ros.errors import InputError
from languagerefer_ros.grounding.answer import Status
from languagerefer_ros.grounding.grounder import Grounder
from languagerefer_ros.labeling.labeler import Labeler
from languagerefer_ros.scene.directions import ALL_VIEWS, QUARTER_TURN
from languagerefer_ros.scene.geometry import Array, turned
from languagerefer_ros.scene.objects import STRUCTURE_LABELS, Pose2D, Scene, SceneObject
from languagerefer_ros.scene.room_frame import footprint
from languagerefer_ros.training.data import references as sets
from languagerefer_ros.training.data.detections import detected_scenes, matches
from languagerefer_ros.training.data.label_noise import DEV_AMOUNT, LabelNoise
from languagerefer_ros.training.data.references import Reference
from languagerefer_ros.training.data.rooms import ScannedRoom, load_points, load_rooms
from languagerefer_ros.training.data.scenes import labelled_scene, unlabelled_scene
from languagerefer_ros.training.figures import Figures, acted_on, grounding_figures, share
from languagerefer_ros.training.reference.generator.lexicon import COCO
from languagerefer_ros.training.reference.generator.modifiers import modified
from languagerefer_ros.training.reference.generator.sentences import generate
from languagerefer_ros.training.reference.roles import with_named_anchors, without_class
from languagerefer_ros.training.simulated_user import converse, shares

GENERATED = 3000
PUBLIC_SETS = {
    "nr3d": sets.load_nr3d,
    "dialogue": sets.load_nr3d,
    "sr3d": sets.load_sr3d,
    "scanrefer": sets.load_scanrefer,
    "sg3d": sets.load_sg3d,
}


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
    # "furniture" lacks walls, "coco" has COCO's classes alone, and "detected" a detector's boxes.
    objects: str = "all"


def evaluate_grounder(
    trial: Trial, grounder: Grounder, load_labeler: Callable[[], Labeler]
) -> Figures:
    rooms = load_rooms(trial.data, trial.split)
    references = references_of(trial, rooms)
    if trial.objects == "detected":
        return _among_detections(trial, grounder, rooms, references)
    scene_of = _scene_maker(trial, rooms, load_labeler)

    @lru_cache(1)
    def true_objects(scan: str) -> Sequence[SceneObject]:
        return moved(labelled_scene(rooms[scan]), trial).objects

    answers, endings = [], []
    known: list[SceneObject] = []
    known_for = None  # sentences come sorted by scan, so a scene is made once for many
    rng = np.random.default_rng(0)
    for reference in tqdm(references, "grounding", disable=None):
        if known_for != (reference.scan, reference.renamed):
            known_for = (reference.scan, reference.renamed)
            known = _known(scene_of(reference).objects, rooms[reference.scan], trial)
        poses = reference.robot, reference.speaker
        if trial.viewpoints and 0 < len(reference.views) < len(ALL_VIEWS):
            x, y = footprint(rooms[reference.scan].boxes)[0]
            poses = reference.robot, Pose2D(x, y, reference.views[0] * QUARTER_TURN)
        robot, speaker = (_moved_pose(pose, trial) for pose in poses)
        objects = known
        if trial.without:
            rows = reference.anchors if trial.without == "landmark" else reference.targets
            assert rows
            stays = without_class(rooms[reference.scan], rows[0])
            objects = [item for item in objects if stays[int(item.id)]]
        scene = Scene(objects, robot, speaker)
        if trial.sentences == "dialogue":
            (row,) = reference.targets
            truth = replace(scene, objects=true_objects(reference.scan))
            endings.append(converse(grounder, scene, reference.text, truth, str(row), rng))
        else:
            answers.append(grounder.ground(scene, reference.text))
    if endings:
        return shares(endings)
    if trial.without:
        return {"grounded": share([answer.status is Status.GROUNDED for answer in answers])}
    if trial.sentences == "modified":
        return acted_on(references, answers)
    right = [
        bool(answer.candidates) and int(answer.candidates[0].object.id) in reference.targets
        for reference, answer in zip(references, answers, strict=True)
    ]
    return grounding_figures(references, answers, np.array(right), trial.turn)


def _among_detections(
    trial: Trial, grounder: Grounder, rooms: dict[str, ScannedRoom], references: list[Reference]
) -> Figures:
    """The boxes are the detector's own, so an answer is right if it overlaps the true one."""
    plain = Trial(trial.data, trial.split, trial.sentences, every=trial.every, objects="detected")
    if trial != plain or trial.sentences in ("dialogue", "generated", "modified"):
        raise InputError("--objects detected takes a public set, with --split and --every alone")
    scenes = detected_scenes(trial.data, trial.split, rooms)
    references = [reference for reference in references if reference.scan in scenes]
    answers, right = [], []
    for reference in tqdm(references, "grounding", disable=None):
        answer = grounder.ground(scenes[reference.scan], reference.text)
        targets = rooms[reference.scan].boxes[list(reference.targets)]
        answers.append(answer)
        right.append(
            bool(answer.candidates) and matches(answer.candidates[0].object, targets).any()
        )
    return grounding_figures(references, answers, np.array(right), turn=0.0)


def _known(objects: Sequence[SceneObject], room: ScannedRoom, trial: Trial) -> list[SceneObject]:
    if trial.objects == "coco":
        named = zip(objects, (COCO.get(label) for label in room.labels), strict=True)
        return [replace(item, label=name, label_scores=None) for item, name in named if name]
    hidden = STRUCTURE_LABELS if trial.objects == "furniture" else ()
    return [item for item, name in zip(objects, room.classes, strict=True) if name not in hidden]


def references_of(trial: Trial, rooms: dict[str, ScannedRoom]) -> list[Reference]:
    if trial.sentences == "generated":
        references = generate(rooms, trial.split, GENERATED // trial.every, seed=0)
    elif trial.sentences == "modified":
        references = modified(rooms, trial.split, GENERATED // trial.every, seed=0)
    else:
        references = PUBLIC_SETS[trial.sentences](trial.data, trial.split)[:: trial.every]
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
    if not references:
        raise InputError(f"{trial.data} holds no such sentences in its {trial.split} split")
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
