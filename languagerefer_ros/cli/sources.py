"""The scene and the models that a command's arguments name. Torch loads only if one is needed."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from languagerefer_ros.errors import InputError
from languagerefer_ros.files.scans import is_scan, load_scan
from languagerefer_ros.files.scene_files import load_scene
from languagerefer_ros.parameters import NODES
from languagerefer_ros.replay.bag import is_bag, read_bag
from languagerefer_ros.scene.objects import Pose2D, Scene

if TYPE_CHECKING:
    from languagerefer_ros.grounding.grounder import Grounder


def model_options(args: Namespace) -> dict[str, Any]:
    """The parameters that the command line overrides."""
    given = {name: getattr(args, name) for name in ("device", "weights", "distilbert", "model")}
    return {name: value for name, value in given.items() if value not in (None, "auto")}


def load_grounder(args: Namespace) -> Grounder:
    from languagerefer_ros.grounding.grounder import Grounder

    return Grounder.load(**model_options(args))


def labelled_scene(args: Namespace) -> Scene:
    """The scene that `args.scene` holds or shows, with a label for every object."""
    if is_bag(args.scene):
        from languagerefer_ros.replay.player import Player

        field = {"instance_field": args.instance_field} if args.instance_field else {}
        player = Player(dict.fromkeys(NODES, model_options(args) | field))
        scene = player.watch(read_bag(args.scene))
        if not scene.objects:
            raise InputError(f"{args.scene} shows no objects. {player.perception.progress.message}")
        return scene
    scene = (
        load_scan(args.scene, args.instance_field, args.up)
        if is_scan(args.scene)
        else load_scene(args.scene)
    )
    if all(item.label for item in scene.objects):
        return scene
    from languagerefer_ros.labeling.labeler import Labeler

    return Labeler.load(args.device, weights=args.weights).label(scene)


def placed_scene(args: Namespace) -> Scene:
    scene = labelled_scene(args)
    robot, speaker = (pose and Pose2D(*pose) for pose in (args.robot, args.speaker))
    return replace(scene, robot=robot or scene.robot, speaker=speaker or scene.speaker)
