"""`languagerefer ground`"""

from argparse import Namespace
from dataclasses import replace

from languagerefer_ros.cli.results import show
from languagerefer_ros.cli.sources import Source, load_grounder
from languagerefer_ros.navigation.drive import UNMAPPED
from languagerefer_ros.navigation.goal import UnreachableError, choose_goal
from languagerefer_ros.pipeline.result import Result, panel_of


def run(args: Namespace) -> None:
    source, grounder = Source(args), load_grounder(args)
    results = []
    for text in args.text:
        answer = grounder.ground(source.scene, text)
        if source.finds_more(answer):
            answer = grounder.ground(source.scene, text)
        scene = source.scene
        result = Result(text, scene, answer)
        if result.answer.target and scene.robot:
            try:
                goal = choose_goal(scene, result.answer.target)
                remark = UNMAPPED if goal.crosses_unknown else ""
                result = replace(result, goals=(goal.pose,), remark=remark)
            except UnreachableError as error:
                result = replace(result, no_goal=f"It is unreachable: {error}.")
        show(result, args.json)
        results.append(result)
    if args.picture:
        from languagerefer_ros.files.picture import save_picture  # matplotlib is slow to import

        save_picture(args.picture, [panel_of(result) for result in results])
