"""What the default threshold makes of plain commands, and of things that are no command."""

from argparse import ArgumentParser
from collections import defaultdict

import numpy as np

from languagerefer_ros import Grounder, Scene, Status
from languagerefer_ros.cli.arguments import DATA
from languagerefer_ros.language.names import related_to
from languagerefer_ros.training.data.rooms import load_rooms
from languagerefer_ros.training.data.scenes import labelled_scene
from languagerefer_ros.training.reference.generator.sentences import random_pose

COMMANDS = ("the {}", "go to the {}", "Could you drive over to the {}?", "head for the {} please")
# Worded apart from the generator's phrasings.
NO_COMMANDS = (
    "Don't you dare drive to the {}.",
    "go anywhere but the {}",
    "I'd stay clear of the {} if I were you",
    "We got that {} from my aunt, years ago.",
    "Has anybody dusted the {} lately?",
    "the {} would look better in green",
    "Sam keeps bumping into the {}",
    "Is the {} still for sale?",
    "Fahr bitte nicht zu weit",
    "Où sont mes lunettes ?",
    "Right, I'm off to bed.",
    "Let's table that until Monday.",
)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="test")
    parser.add_argument("--weights")
    args = parser.parse_args()
    grounder, rng = Grounder.load(weights=args.weights), np.random.default_rng(0)
    hits: dict[str, list[bool]] = defaultdict(list)
    for number, room in enumerate(load_rooms(DATA, args.split).values()):
        scene = Scene(labelled_scene(room).objects, random_pose(room.boxes, rng))
        fridges, chairs = (related_to(name, room.labels) for name in ("fridge", "chair"))
        command = COMMANDS[number % len(COMMANDS)]
        if fridges.sum() == 1:
            for target in (grounder.ground(scene, c.format("fridge")).target for c in COMMANDS):
                hits["the only fridge is grounded"].append(bool(target and fridges[int(target.id)]))
        elif not fridges.any():
            answer = grounder.ground(scene, command.format("fridge"))
            hits["a fridge that is not there is grounded"].append(bool(answer.target))
        if chairs.sum() == 4:
            for answer in (grounder.ground(scene, c.format("chair")) for c in COMMANDS):
                best = [chairs[int(candidate.object.id)] for candidate in answer.candidates[:4]]
                asks = answer.status is Status.AMBIGUOUS and sum(best) == 4
                hits["one of four chairs is ambiguous, with the four"].append(asks)
        once = [label for label in room.labels if (room.labels == label).sum() == 1] or ["door"]
        for text in NO_COMMANDS[number % 4 :: 4]:
            answer = grounder.ground(scene, text.format(once[-1]))
            hits["what is no command is grounded"].append(bool(answer.target))
    for name, cases in hits.items():
        print(f"{name:<50}{np.mean(cases):7.1%}  of {len(cases):,}")


if __name__ == "__main__":
    main()
