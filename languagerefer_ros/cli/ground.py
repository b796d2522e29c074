"""`languagerefer ground`"""

from argparse import Namespace
from dataclasses import replace

from languagerefer_ros.cli.label import labelled_scene
from languagerefer_ros.cli.results import save_results, show
from languagerefer_ros.grounding.grounder import Grounder
from languagerefer_ros.navigation.goal import UnreachableError, choose_goal
from languagerefer_ros.pipeline.result import Result
from languagerefer_ros.scene.objects import Pose2D


def run(args: Namespace) -> None:
    scene = labelled_scene(args)
    robot, speaker = (pose and Pose2D(*pose) for pose in (args.robot, args.speaker))
    scene = replace(scene, robot=robot or scene.robot, speaker=speaker or scene.speaker)
    grounder = Grounder.load(args.device, weights=args.weights, distilbert=args.distilbert)
    results = []
    for text in args.text:
        result = Result(text, scene, grounder.ground(scene, text))
        if result.answer.target and scene.robot:
            try:
                result = replace(result, goal=choose_goal(scene, result.answer.target))
            except UnreachableError as error:
                result = replace(result, no_goal=f"It is unreachable: {error}.")
        show(result, args.json)
        results.append(result)
    if args.picture:
        save_results(args.picture, results)
