"""`languagerefer label`"""

import json
import math
from argparse import Namespace

from languagerefer_ros.cli.replay import model_options
from languagerefer_ros.errors import InputError
from languagerefer_ros.labeling.labeler import Labeler
from languagerefer_ros.parameters import NODES
from languagerefer_ros.replay.bag import is_bag, read_bag
from languagerefer_ros.replay.player import Player
from languagerefer_ros.scene.files import load_scene, save_scene
from languagerefer_ros.scene.objects import Scene
from languagerefer_ros.scene.scans import is_scan, load_scan


def labelled_scene(args: Namespace) -> Scene:
    """The scene that `args.scene` holds or shows, with a label for every object."""
    if is_bag(args.scene):
        field = {"instance_field": args.instance_field} if args.instance_field else {}
        player = Player(dict.fromkeys(NODES, model_options(args) | field))
        scene = player.watch(read_bag(args.scene))
        if not scene.objects:
            raise InputError(f"{args.scene} shows no objects. {player.perception.status}")
        return scene
    scene = (
        load_scan(args.scene, args.instance_field, args.up)
        if is_scan(args.scene)
        else load_scene(args.scene)
    )
    if all(item.label for item in scene.objects):
        return scene
    return Labeler.load(args.device, weights=args.weights).label(scene)


def run(args: Namespace) -> None:
    scene = labelled_scene(args)
    for item in scene.objects:
        chance = max(item.names.values())
        if args.json:
            described = {"id": item.id, "label": item.label, "probability": chance}
            print(
                json.dumps(
                    described
                    | {"center": item.center, "size": item.size, "front_yaw": item.front_yaw}
                )
            )
        else:
            place = ", ".join(f"{value:.2f}" for value in item.center)
            front = (
                "" if item.front_yaw is None else f", facing {math.degrees(item.front_yaw):.0f} deg"
            )
            print(f"{item.id:>4}  {item.name:<22} {chance:4.0%}  at {place}{front}")
    if args.output:
        save_scene(scene, args.output)
    if args.picture:
        from languagerefer_ros.scene.picture import Panel, save_picture

        save_picture(args.picture, [Panel(scene, args.scene.name)])
