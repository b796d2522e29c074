"""`languagerefer label`"""

import json
import math
from argparse import Namespace

from languagerefer_ros.cli.sources import Source
from languagerefer_ros.files.scene_files import SceneFile


def run(args: Namespace) -> None:
    scene = Source(args).scene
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
        SceneFile(args.output).save(scene)
    if args.picture:
        from languagerefer_ros.files.picture import Panel, save_picture

        save_picture(args.picture, [Panel(scene, args.scene.name)])
