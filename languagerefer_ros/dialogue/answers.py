"""The answers to GRiD-3D's six kinds of question, from what the scene holds."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from languagerefer_ros.dialogue.referents import UnknownError
from languagerefer_ros.grounding.answer import Answer, Candidate, Status
from languagerefer_ros.grounding.locator import Locator, taught_objects
from languagerefer_ros.language.intent import Mention, Party, Query, QueryKind
from languagerefer_ros.language.mentions import without_article
from languagerefer_ros.language.names import SYNONYMS, covers, plural
from languagerefer_ros.language.spelling import respelled
from languagerefer_ros.language.wording import counted
from languagerefer_ros.scene.directions import DIRECTIONS, compass, direction_of
from languagerefer_ros.scene.objects import STRUCTURE_LABELS, Pose2D, Scene, SceneObject
from languagerefer_ros.scene.places import Room, Spot

CANNOT_TELL = "I can't tell"
OTHER_KIND = f"{CANNOT_TELL}. I can say what is there, where, how many, how far, and what colour."
_FACES = {"me": "I face", "you": "You face"}
GRID3D_KINDS = (
    QueryKind.EXISTENCE,
    QueryKind.ORIENTATION,
    QueryKind.LINK,
    QueryKind.RELATION,
    QueryKind.COUNTING,
    QueryKind.TRIPLE,
)


@dataclass(frozen=True)
class Finding:
    value: str  # as GRiD-3D words it: yes, no, a number, a name or a direction; empty if unknown
    message: str
    objects: Sequence[SceneObject] = ()
    unseen: tuple[str, ...] = ()  # names in the question that no object has
    places: Sequence[Room | Spot] = ()  # what else the answer is about

    @property
    def answer(self) -> Answer:
        candidates = tuple(Candidate(item, max(item.names.values())) for item in self.objects)
        return Answer(Status.ANSWERED, self.message, candidates, unseen=self.unseen)


def look_up(scene: Scene, question: Query, locator: Locator) -> Finding:
    """The locator resolves whatever is more than a name, such as "the chair by the window"."""
    if not any(item.label for item in scene.objects):
        return Finding("", f"{CANNOT_TELL}: I have not seen any objects yet.")
    asked = _Asked(scene, question, locator)
    try:
        finding = asked.finding()
    except UnknownError as cause:
        finding = Finding("", f"{CANNOT_TELL}: {cause}.")
    return replace(finding, unseen=tuple(asked.unseen))


@dataclass(frozen=True)
class _Asked:
    scene: Scene
    question: Query
    locator: Locator
    unseen: list[str] = field(default_factory=list)  # filled as names are looked for

    def finding(self) -> Finding:
        kind, thing = self.question.kind, self.question.thing
        if kind is QueryKind.ORIENTATION:
            pose, name, _ = self._anchor()
            way = compass(pose.yaw)
            return Finding(way, f"{_FACES.get(name, f'{name.capitalize()} faces')} {way}.")
        is_definite = kind is QueryKind.RELATION or bool(
            kind is QueryKind.TRIPLE and thing and thing.description.startswith("the ")
        )
        things = [self._one(thing)] if thing and is_definite else self._all(thing)
        if not self.question.anchor:
            return self._found(things, "")
        pose, name, own = self._anchor()
        things = [item for item in things if item is not own]
        things.sort(key=lambda item: math.dist(item.center[:2], (pose.x, pose.y)))
        ways = [direction_of(np.subtract(o.center[:2], (pose.x, pose.y)), pose.yaw) for o in things]
        if is_definite and not things:
            raise UnknownError("those are one and the same")
        if kind is QueryKind.RELATION:
            return Finding(ways[0], f"The {things[0].name} is {_place(ways[0], name)}.", things)
        wanted = self.question.direction
        there = [item for item, way in zip(things, ways, strict=True) if way == wanted]
        found = self._found(there, f" {_place(wanted, name)}")
        for item, way in zip(things, ways, strict=True):
            beside = (DIRECTIONS.index(way) - DIRECTIONS.index(wanted)) % 8 in (1, 7)
            if not there and (beside or is_definite):
                hint = f"The {item.name} is" if is_definite else f"One {item.name} is"
                return Finding(found.value, f"{found.message} {hint} {_place(way, name)}.")
        return found

    def _found(self, things: Sequence[SceneObject], where: str) -> Finding:
        kind, thing = self.question.kind, self.question.thing
        said = without_article(thing.description) if thing else ""
        seen = counted(things) or (f"no {said}" if said else "nothing")
        message = f"I have seen {seen}{where}."
        if kind is QueryKind.COUNTING:
            return Finding(str(len(things)), message, things)
        if kind is QueryKind.LINK:
            return Finding(things[0].name if things else "nothing", message, things)
        value = "yes" if things else "no"
        return Finding(value, f"{value.capitalize()}. {message}", things)

    def _anchor(self) -> tuple[Pose2D, str, SceneObject | None]:
        """Its place and front, and what the robot calls it."""
        anchor = self.question.anchor
        if not isinstance(anchor, Mention):
            is_robot = anchor is Party.ROBOT
            pose, name = (self.scene.robot, "me") if is_robot else (self.scene.speaker, "you")
            if pose is None:
                raise UnknownError(f"I do not know where {'I am' if is_robot else 'you are'}")
            return pose, name, None
        item = self._one(anchor)
        if item.front_yaw is None:
            raise UnknownError(f"I do not know which way the {item.name} faces")
        return Pose2D(*item.center[:2], item.front_yaw), f"the {item.name}", item

    def _one(self, thing: Mention) -> SceneObject:
        things, said = self._all(thing), without_article(thing.description)
        exact = [item for item in things if item.name == said]
        if not things:
            raise UnknownError(f"I have not seen any {said}")
        if len(exact or things) > 1:
            raise UnknownError(f"I do not know which {said} you mean")
        return (exact or things)[0]

    def _all(self, thing: Mention | None) -> list[SceneObject]:
        objects = self.scene.objects
        if thing is None:
            return [item for item in objects if item.name not in STRUCTURE_LABELS]
        if named := taught_objects(self.scene, thing):
            return named
        meant, is_guess = respelled(thing, {item.name for item in objects})
        said = without_article((thing if is_guess else meant).description)
        known = {*SYNONYMS, *(n for item in objects for n in (item.name, item.name.split()[-1]))}
        names = [name for name in known if said in (name, plural(name))]
        if names or not any(f" {n} " in f" {said} " or plural(n) in said.split() for n in known):
            found = [item for item in objects if any(covers(name, item.name) for name in names)]
            if not found and thing.noun:
                self.unseen.append(thing.noun)
            return found
        return self._described(thing, said)

    def _described(self, thing: Mention, said: str) -> list[SceneObject]:
        if self.question.kind is QueryKind.COUNTING and thing is self.question.thing:
            raise UnknownError("I count things by their name and direction alone")
        answer = self.locator.find_anywhere(self.scene, replace(thing, description=f"the {said}"))
        self.unseen.extend(answer.unseen)
        if answer.target is None and answer.status is not Status.NOT_FOUND:
            raise UnknownError(f"I am not sure which {said} you mean")
        return [answer.target] if answer.target else []


def _place(direction: str, name: str) -> str:
    """Left and right are always the anchor's own."""
    if direction in ("in front of", "behind"):
        return f"{direction} {name}"
    if " " in direction:  # aloud, "right behind" would mean straight behind
        side, depth = direction.split(" ", 1)
        return f"{depth} {name}, to the {side}"
    whose = {"me": "my", "you": "your"}.get(name, f"{name}'s own")
    return f"on {whose} {direction}"
