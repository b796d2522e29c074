"""The things, rooms and spots that a question is about."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from languagerefer_ros.dialogue.errands import Subject
from languagerefer_ros.dialogue.whereabouts import Whereabouts
from languagerefer_ros.grounding.answer import Status
from languagerefer_ros.grounding.locator import Locator, said_names, taught_objects
from languagerefer_ros.language.intent import IT, Mention
from languagerefer_ros.language.mentions import without_article
from languagerefer_ros.language.names import goes_by, related
from languagerefer_ros.language.spelling import respelled
from languagerefer_ros.language.wording import (
    with_article,
)
from languagerefer_ros.scene.objects import (
    Scene,
    SceneObject,
)
from languagerefer_ros.scene.places import Room, name_key

MOST_PLACED = 3  # things whose places one answer gives
LIKELY = 0.2  # of the best candidate's probability


class UnknownError(Exception):
    """Why the question cannot be answered."""

    def __init__(self, cause: str, unseen: tuple[str, ...] = ()) -> None:
        super().__init__(cause)
        self.unseen = unseen


@dataclass(frozen=True)
class Referents:
    """Each method raises UnknownError if it finds none."""

    scene: Scene
    locator: Locator
    spoken_of: Sequence[Subject]  # what "it" means
    is_which: bool  # then the description is a clause: "desk has the laptop"

    def rooms(self, name: str) -> list[Room]:
        rooms = self.locator.rooms_named(self.scene, name).sure
        if not rooms:
            raise UnknownError(f"I do not know which room is {with_article(name)}")
        return rooms

    def things(self, thing: Mention) -> list[SceneObject]:
        """All of a bare name; of a description, those that may fit."""
        scene, said = self.scene, without_article(thing.description).removeprefix("my ")
        if thing == IT:
            ids = {subject.id for subject in self.spoken_of if isinstance(subject, SceneObject)}
            if meant := [item for item in scene.objects if item.id in ids]:
                return meant
            raise UnknownError("I do not know which thing you mean")
        if named := taught_objects(scene, thing):
            return named
        found = [o for o in scene.objects if goes_by(said, o.name)]
        if found and not thing.room:
            whereabouts = Whereabouts(scene, self.locator.plan(scene))
            return sorted(found, key=lambda item: whereabouts.from_robot(item.center))
        answer = self.locator.find_anywhere(scene, thing)
        if answer.status not in (Status.GROUNDED, Status.AMBIGUOUS):
            where = f" in {with_article(thing.room)}" if thing.room else ""
            what = "such thing" if self.is_which else said
            raise UnknownError(f"I have not seen any {what}{where}", answer.unseen)
        least = answer.confidence * (1.0 if answer.target else LIKELY)
        likely = [c.object for c in answer.candidates if c.probability >= least]
        # The model may take an unknown word for the likeliest thing, but a canoe is no bag.
        noun = respelled(thing, {item.name for item in likely})[0].noun
        named = [item for item in likely if not noun or any(related(noun, n) for n in item.names)]
        if not named:
            raise UnknownError(f"I have not seen any {noun}", (noun,))
        return named

    def candidates(self, thing: Mention, most: int = MOST_PLACED) -> list[SceneObject]:
        """The one that is meant, or else the few that may be."""
        things = self.things(thing)
        meant = (
            len(things) > 1 and thing != IT and self.locator.find_anywhere(self.scene, thing).target
        )
        if meant:
            return [meant]
        if len(things) > most:
            raise UnknownError(f"I do not know which {things[0].name} you mean")
        return things

    def one(self, thing: Mention) -> SceneObject:
        return self.candidates(thing, most=1)[0]

    def subjects(self, thing: Mention | None, room: str) -> Sequence[Subject]:
        if thing == IT and self.spoken_of and not isinstance(self.spoken_of[0], SceneObject):
            return self.spoken_of
        keys = said_names(thing) if thing else {name_key(room)}
        if spots := [spot for spot in self.scene.spots if name_key(spot.name) in keys]:
            return spots
        if taught := [r.name for r in self.scene.rooms if name_key(r.name) in keys]:
            return self.rooms(taught[0])
        if thing is None:
            return self.rooms(room)
        return self.things(replace(thing, room=thing.room or room))
