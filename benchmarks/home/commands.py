"""Generated commands of each kind, in wordings that the reader's generator does not share.

Goals are checked by geometry of this file's own. A place is asked for only where the map shows a
free one that the robot can reach.
"""

from __future__ import annotations

import math
from argparse import Namespace
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from scipy import ndimage

from benchmarks.home.homes import Home, assembled
from languagerefer_ros import Grounder, Guide, Pose2D, SceneObject
from languagerefer_ros.language.names import related
from languagerefer_ros.pipeline.result import Result

WORDINGS = yaml.safe_load(Path(__file__).with_name("wordings.yaml").read_bytes())
RADIUS, NEAR, SIDE = 0.25, 1.55, math.radians(45)
TRIALS = 3  # of each kind in each home
NAMES = ("the snack station", "bay seven", "the reading corner", "the drop off point")
ROOM_NAMES = ("the nursery", "the studio", "the music room", "the workshop")
AMOUNTS = {"half a metre": 0.5, "two feet": 0.61, "30 centimetres": 0.3, "one meter": 1.0}
ANGLES = {
    "left": 90,
    "right": -90,
    "left 45 degrees": 45,
    "right by thirty degrees": -30,
    "around": 180,
}


@dataclass(frozen=True)
class Case:
    """Sentences and moves of the robot, in order, and a check of the last sentence's result."""

    script: Sequence[str | Pose2D]
    check: Callable[[Result], bool]
    speaker: Pose2D | None = None


def measure(args: Namespace) -> None:
    grounder, rng = Grounder.load(), np.random.default_rng(0)
    right: dict[str, list[bool]] = defaultdict(list)
    for home in assembled(args.split, args.homes):
        cases = Cases(home, rng, WORDINGS[args.split])
        for kind in WORDINGS[args.split]:
            for case in filter(None, (getattr(cases, kind)() for _ in range(TRIALS))):
                guide = Guide(
                    replace(home.scene, robot=cases.robot, speaker=case.speaker), grounder
                )
                said = []
                for step in case.script:
                    if isinstance(step, Pose2D):
                        guide.move_to(step)
                    else:
                        said.append(guide.tell(step))
                right[kind].append(case.check(said[-1]))
                if args.failures and not right[kind][-1]:
                    print(kind, [(r.text, f"{r.answer.message} {r.no_goal}") for r in said])
    for kind, results in right.items():
        print(f"{kind:16}{np.mean(results):7.1%} of {len(results)}")
    everything = [result for results in right.values() for result in results]
    print(f"{'all':16}{np.mean(everything):7.1%} of {len(everything)}")


def gap(item: SceneObject, places: np.ndarray) -> np.ndarray:
    turned = ((places - item.center[:2]) @ [1, 1j]) * np.exp(-1j * item.yaw)
    outside = np.abs([turned.real, turned.imag]).T - np.array(item.size[:2]) / 2
    return np.linalg.norm(outside.clip(min=0), axis=-1)


def off_bearing(item: SceneObject, places: np.ndarray, bearing: float) -> np.ndarray:
    return np.abs(np.angle(((places - item.center[:2]) @ [1, 1j]) * np.exp(-1j * bearing)))


class Cases:
    """Each method draws one case of the kind that it is named for, or None if the home has none."""

    def __init__(
        self, home: Home, rng: np.random.Generator, wordings: dict[str, list[str]]
    ) -> None:
        self._home, self._rng, self._wordings = home, rng, wordings
        assert home.scene.map is not None
        grid = self._grid = home.scene.map
        self._room = ndimage.distance_transform_edt(grid.cells == 0) * grid.resolution
        parts, _ = ndimage.label(self._room > RADIUS + 0.1)
        own = grid.at(parts, np.array(home.corridor))
        self._free = grid.places(np.argwhere(parts == own))
        self.robot = self._somewhere()
        self._region = {i: region for region in home.regions for i in region.object_ids}
        objects = home.scene.objects
        self._things = [
            item
            for item in objects
            if sum(related(item.name, other.name) for other in objects) == 1
            and item.name not in ("object", "floor", "ceiling", "wall")
            and (gap(item, self._places_by(item)) < 1.0).any()
        ]
        counts = Counter(region.kind for region in home.regions)
        self._rooms = [
            region
            for region in home.regions
            if counts[region.kind] == 1 and (gap(region.box, self._free) == 0).sum() > 100
        ]

    def _places_by(self, item: SceneObject) -> np.ndarray:
        return self._free[gap(self._region[item.id].box, self._free) == 0]

    def _pick(self, options: Any) -> Any:
        return options[self._rng.integers(len(options))] if len(options) else None

    def _say(self, kind: str, **slots: str) -> str:
        return str(self._pick(self._wordings[kind])).format(**slots)

    def _somewhere(self) -> Pose2D:
        x, y = self._pick(self._free)
        return Pose2D(x, y, self._rng.uniform(-3, 3))

    def _goals(self, *tests: Callable[[np.ndarray], Any]) -> Callable[[Result], bool]:
        """One free goal for each test, which it must pass."""

        def check(result: Result) -> bool:
            places = [np.array([[goal.x, goal.y]]) for goal in result.goals]
            return len(places) == len(tests) and all(
                np.all(test(place)) and self._grid.at(self._room, place)[0] >= RADIUS - 0.03
                for test, place in zip(tests, places, strict=True)
            )

        return check

    def _at(self, item: SceneObject) -> Callable[[np.ndarray], np.ndarray]:
        box = self._region[item.id].box
        return lambda places: (gap(item, places) < NEAR) & (gap(box, places) < 0.5)

    def _at_pose(self, pose: Pose2D, within: float = 0.3) -> Callable[[Result], bool]:
        return self._goals(lambda places: math.dist(places[0], (pose.x, pose.y)) < within)

    def _place(
        self, text: str, item: SceneObject, test: Callable[[np.ndarray], np.ndarray]
    ) -> Case | None:
        is_possible = test(self._places_by(item)).sum() > 40
        return Case([text], self._goals(test)) if is_possible else None

    def room(self) -> Case | None:
        region = self._pick(self._rooms)
        return region and Case(
            [self._say("room", room=region.kind)], self._goals(lambda p: gap(region.box, p) == 0)
        )

    def middle(self) -> Case | None:
        region = self._pick(self._rooms)
        if region is None:
            return None
        best = np.linalg.norm(self._free - region.box.center[:2], axis=1).min()
        test = self._goals(
            lambda p: (
                math.dist(p[0], region.box.center[:2]) < best + 1.0 and gap(region.box, p) == 0
            )
        )
        return Case([self._say("middle", room=region.kind)], test)

    def _side(self, kind: str, turn: float, things: Sequence[SceneObject]) -> Case | None:
        item = self._pick([item for item in things if item.front_yaw is not None])
        if item is None:
            return None
        at = self._at(item)
        return self._place(
            self._say(kind, thing=item.name),
            item,
            lambda places: at(places) & (off_bearing(item, places, item.front_yaw + turn) < SIDE),
        )

    def front(self) -> Case | None:
        return self._side("front", 0.0, self._things)

    def behind(self) -> Case | None:
        return next(
            filter(None, (self._side("behind", math.pi, self._things) for _ in range(9))), None
        )

    def foot(self) -> Case | None:
        return self._side("foot", 0.0, [item for item in self._things if item.name == "bed"])

    def left(self) -> Case | None:
        """As the robot sees it, from in front of one of the thing's faces."""
        item = self._pick(self._things)
        if item is None:
            return None
        places, face = self._places_by(item), item.yaw + self._rng.integers(4) * math.pi / 2
        viewpoints = places[(off_bearing(item, places, face) < 0.3) & (gap(item, places) > 0.5)]
        at = self._at(item)
        case = self._place(
            self._say("left", thing=item.name),
            item,
            lambda p: at(p) & (off_bearing(item, p, face - math.pi / 2) < SIDE),
        )
        if case is None or not len(viewpoints):
            return None
        x, y = self._pick(viewpoints)
        return replace(case, script=[Pose2D(x, y, face + math.pi), *case.script])

    def beside(self) -> Case | None:
        item = self._pick(self._things)
        return item and self._place(self._say("beside", thing=item.name), item, self._at(item))

    def distance(self) -> Case | None:
        item, amount = self._pick(self._things), self._pick(["two feet", "one meter"])
        text = item and self._say("distance", thing=item.name, amount=amount)
        return item and self._place(text, item, lambda p: abs(gap(item, p) - AMOUNTS[amount]) < 0.2)

    def between(self) -> Case | None:
        first = self._pick(self._things)
        second = self._pick(
            [
                o
                for o in self._things
                if o is not first and self._region[o.id] is self._region[first.id]
            ]
        )
        if second is None:
            return None
        start, line = np.array(first.center[:2]), np.subtract(second.center[:2], first.center[:2])

        def test(places: np.ndarray, width: float = 1.0) -> np.ndarray:
            along = (places - start) @ line / (line @ line)
            aside = np.linalg.norm(places - start - along[:, None] * line, axis=1)
            return (along > 0) & (along < 1) & (aside <= width)

        if not test(self._places_by(first), 0.1).any():
            return None
        return Case([self._say("between", thing=first.name, other=second.name)], self._goals(test))

    def move(self) -> Case | None:
        amount, start, sign = self._pick(list(AMOUNTS)), self._somewhere(), self._pick([1, -1])
        step = sign * AMOUNTS[amount] * np.array([math.cos(start.yaw), math.sin(start.yaw)])
        line = np.linspace((start.x, start.y), np.add(step, (start.x, start.y)))
        text = self._say("move", amount=amount, way="forward" if sign > 0 else "backward")
        least = self._grid.at(self._room, line).min()
        if least < RADIUS / 2:
            return Case([start, text], lambda result: result.unreachable)
        return (
            Case([start, text], self._at_pose(Pose2D(*line[-1]), 0.05))
            if least > RADIUS + 0.05
            else None
        )

    def turn(self) -> Case:
        words = self._pick(list(ANGLES))
        wanted = self.robot.yaw + math.radians(ANGLES[words])
        return Case(
            [self._say("turn", way=words)],
            lambda r: (
                self._at_pose(self.robot, 0.01)(r) and math.cos(r.goals[0].yaw - wanted) > 0.999
            ),
        )

    def here(self) -> Case:
        speaker = self._somewhere()
        return Case([self._say("here")], self._at_pose(speaker, NEAR), speaker)

    def _after_a_drive(self, *script: str | Pose2D) -> tuple[SceneObject, list[str | Pose2D]]:
        item = self._pick(self._things)
        return item, [f"go to the {item.name}", *script]

    def back(self) -> Case:
        _, script = self._after_a_drive(self._somewhere(), self._say("back"))
        return Case(script, self._at_pose(self.robot))

    def resume(self) -> Case:
        item, script = self._after_a_drive("stop", self._say("resume"))
        return Case(script, self._goals(self._at(item)))

    def home(self) -> Case:
        return Case([self._somewhere(), self._say("home")], self._at_pose(self.robot))

    def errand(self) -> Case:
        first, second = self._rng.permutation(len(self._things))[:2]
        one, two = self._things[first], self._things[second]
        return Case(
            [self._say("errand", thing=one.name, other=two.name)],
            self._goals(self._at(one), self._at(two)),
        )

    def fetch(self) -> Case:
        item = self._pick(self._things)
        goes = self._goals(self._at(item))
        return Case(
            [self._say("fetch", thing=item.name)],
            lambda r: goes(r) and "cannot" in r.answer.message,
        )

    def spot_lesson(self) -> Case:
        pose, name = self._somewhere(), self._pick(NAMES)
        return Case(
            [pose, self._say("spot_lesson", name=name), self.robot, f"go to {name}"],
            self._at_pose(pose),
        )

    def room_lesson(self) -> Case | None:
        region, name = (
            self._pick([r for r in self._rooms if r in self._home.starts]),
            self._pick(ROOM_NAMES),
        )
        if region is None:
            return None
        script: list[str | Pose2D] = [
            self._home.starts[region],
            self._say("room_lesson", name=name),
            self.robot,
            f"go to {name}",
        ]
        return Case(script, self._goals(lambda p: gap(region.box, p) == 0))

    def object_lesson(self) -> Case:
        item = self._pick(self._things)
        name = f"{self._pick(['grandpa', 'the baby', 'the boss'])}'s {item.name.split()[-1]}"
        check = self._goals(self._at(item))
        script = [self._say("object_lesson", thing=item.name, name=name), f"go to {name}"]
        return Case(
            script, lambda r: check(r) and bool(r.answer.target and r.answer.target.also_called)
        )

    def forget(self) -> Case:
        name = self._pick(NAMES)
        script = [f"remember this spot as {name}", self._say("forget", name=name)]
        return Case(script, lambda r: r.answer.lesson is not None and not r.scene.spots)

    def where(self) -> Case:
        item = self._pick(self._things)
        return Case(
            [self._say("where", thing=item.name), self._say("there")], self._goals(self._at(item))
        )

    def there(self) -> None:
        """Measured as a part of `where`."""

    def how_far(self) -> Case:
        item = self._pick(self._things)
        metres = math.dist(item.center[:2], (self.robot.x, self.robot.y))
        words = f"{round(metres, 2 if metres < 1 else 1):g} metre"
        return Case([self._say("how_far", thing=item.name)], lambda r: words in r.answer.message)

    def own_place(self) -> Case | None:
        region = self._pick([r for r in self._rooms if r in self._home.starts])
        script = region and [self._home.starts[region], self._say("own_place")]
        return region and Case(script, lambda r: f"in the {region.kind}" in r.answer.message)
