"""The kind of a room, and objects that only their room tells apart."""

from __future__ import annotations

from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import ndimage

from benchmarks.home.commands import NEAR, RADIUS, gap
from benchmarks.home.homes import Home, Region, assembled, house
from languagerefer_ros import Grounder, Guide, Pose2D, SceneObject
from languagerefer_ros.cli.arguments import DATA
from languagerefer_ros.language.names import related
from languagerefer_ros.rooms.kinds import load_model
from languagerefer_ros.training.data.rooms import load_rooms
from languagerefer_ros.training.data.scenes import labelled_scene
from languagerefer_ros.training.rooms.kinds import KINDS, scan_kinds

WORDINGS = ("go to the {thing} in the {room}", "go to the {room} {thing}")
ENDINGS = ("reached", "from afar", "no path", "asked", "wrong")
# Nobody sends a robot to these, and a door belongs to two rooms.
NO_TARGETS = {"wall", "floor", "ceiling", "roof", "object", "unknown", "remove"}


def kinds(args: Namespace) -> None:
    model, rooms, true = load_model(), load_rooms(DATA, args.split), scan_kinds(DATA, args.split)
    for labels in ("true", "the paper's"):
        right = []
        for scan, kind in true.items():
            scene = labelled_scene(
                rooms[scan], None if labels == "true" else rooms[scan].paper_top5
            )
            chances = model.probabilities(model.counts(scene.objects).sum(axis=0))
            right.append(model.kinds[chances.argmax()] == kind)
        print(f"The kind of room, with {labels} labels: {np.mean(right):.1%} of {len(right)}")


def objects_by_room(args: Namespace) -> None:
    grounder = Grounder.load()
    sets = {"Matterport": house("matterport"), "put together": assembled(args.split, args.homes)}
    print(f"{'':24}{'commands':>9}" + "".join(f"{ending:>10}" for ending in ENDINGS))
    for name, found in sets.items():
        homes = list(found)
        shut_in = [flag for home in homes for flag in _are_shut_in(home)]
        print(f"{name}: no free path leads to within {NEAR} m of {np.mean(shut_in):.1%}")
        for has_map in (True, False):
            endings: Counter[str] = Counter()
            for home in homes:
                endings.update(_endings(home, grounder, has_map, args.failures))
            total = sum(endings.values())
            shares = (f"{endings[ending] / total:10.1%}" for ending in ENDINGS)
            print(f"{name + (', map' if has_map else ', no map'):24}{total:9}{''.join(shares)}")


def _endings(home: Home, grounder: Grounder, has_map: bool, verbose: bool) -> Iterator[str]:
    scene = home.scene if has_map else replace(home.scene, map=None)
    for number, (item, region, others) in enumerate(_told_by_room(home)):
        robot = _start(home, others)
        text = WORDINGS[number % len(WORDINGS)].format(thing=item.name, room=region.kind)
        result = Guide(replace(scene, robot=robot), grounder).tell(text)
        target = result.answer.target
        if target == item:
            ending = _arrival(item, result.goal) if result.goal else "no path"
        else:
            ending = "wrong" if result.goal else "asked"
        if verbose and ending != "reached":
            said = f"{result.answer.message} {result.no_goal}{result.remark}"
            print(f"  {home.name}: {ending}: {text}: {said}")
        yield ending


def _are_shut_in(home: Home) -> Iterator[bool]:
    """For each object that is asked for, by the map and geometry of this file's own."""
    grid = home.scene.map
    assert grid is not None
    parts, _ = ndimage.label(
        ndimage.distance_transform_edt(grid.cells == 0) * grid.resolution > RADIUS
    )
    for item, region, others in _told_by_room(home):
        robot = _start(home, others)
        free = grid.places(np.argwhere(parts == grid.at(parts, np.array([robot.x, robot.y]))))
        yield not (gap(item, free[gap(region.box, free) == 0]) < NEAR).any()


def _start(home: Home, regions: list[Region]) -> Pose2D:
    """In another room that has a thing of that name, where the robot fits in one."""
    starts = [home.starts[region] for region in regions if region in home.starts]
    return (starts or list(home.starts.values()))[0]


def _arrival(item: SceneObject, goal: Pose2D) -> str:
    return "reached" if gap(item, np.array([[goal.x, goal.y]]))[0] < NEAR else "from afar"


def _told_by_room(home: Home) -> Iterator[tuple[SceneObject, Region, list[Region]]]:
    """Each thing that is the only one of its name in rooms of its kind, but not in the home."""
    region_of = {i: region for region in home.regions for i in region.object_ids}
    things = [item for item in home.scene.objects if item.id in region_of]
    for item in things:
        region = region_of[item.id]
        if item.name in NO_TARGETS or "door" in item.name or region.kind not in KINDS.values():
            continue
        alike = [o for o in things if o is not item and related(item.name, o.name)]
        is_alone = all(region_of[o.id].kind != region.kind for o in alike)
        if is_alone and any(o.name == item.name for o in alike):
            yield item, region, [region_of[o.id] for o in alike if o.name == item.name]
