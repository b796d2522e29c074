"""Finds the object that words mean in a whole home: by taught name, by room, and by storey."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from languagerefer_ros.grounding import replies
from languagerefer_ros.grounding.answer import Answer, Candidate, Status
from languagerefer_ros.grounding.by_labels import find_by_labels
from languagerefer_ros.language.intent import Mention
from languagerefer_ros.language.mentions import without_article
from languagerefer_ros.language.names import covers, related
from languagerefer_ros.language.taught_names import pattern_of
from languagerefer_ros.language.wording import in_room, on_storey, with_article
from languagerefer_ros.rooms.floor_plan import FloorPlan
from languagerefer_ros.rooms.names import SURE, Match, RoomSearch, room_in, rooms_named
from languagerefer_ros.rooms.storeys import own_storey
from languagerefer_ros.scene.objects import Scene, SceneObject
from languagerefer_ros.scene.places import Room, name_key

if TYPE_CHECKING:
    from languagerefer_ros.grounding.grounder import Grounder

MOST_ROOMS = 6  # of one name that are searched
KIND_POWER = 3  # so that a room that surely is one outweighs a room that only may be
FOUND = 0.5  # the probability from which a room is taken to hold the thing


class Locator:
    def __init__(self, grounder: Grounder) -> None:
        self.grounder = grounder
        self._planned: tuple[Scene, FloorPlan] | None = None

    @staticmethod
    @lru_cache(1)
    def of(grounder: Grounder) -> Locator:
        """The same one each time, since it keeps the floor plan."""
        return Locator(grounder)

    def plan(self, scene: Scene) -> FloorPlan:
        """It is kept until the objects, the map or the names change."""
        if self._planned is None or not _has_same_rooms(self._planned[0], scene):
            self._planned = scene, FloorPlan(scene, self.grounder.weights)
        return self._planned[1]

    def rooms_named(self, scene: Scene, name: str) -> RoomSearch:
        plan = self.plan(scene)
        return rooms_named(name, plan.rooms, plan.room_around(scene.robot, scene.floor_z))

    def knows_more(self, scene: Scene, thing: Mention) -> bool:
        """Whether the words hold a room or a taught name, of which the model knows nothing."""
        if thing.room and thing.is_whole_text:  # in one room, "the kitchen area" is a description
            return len(self.plan(scene).rooms) > 1
        is_taught = any(item.also_called for item in taught_objects(scene, thing))
        return is_taught or bool(self._with_its_room(scene, thing).room)

    def find(
        self, scene: Scene, thing: Mention, command: float = 1.0, within: Room | None = None
    ) -> Answer:
        """An object that the robot could drive to. Of one on another storey, it says so.

        If the words name no room, and the room `within` has such a thing, it is searched first.
        """
        if (
            within
            and _holds(part_of(scene, within), thing.noun)
            and not self.knows_more(scene, thing)
        ):
            inside = replace(thing, room=within.name)
            if answer := self._in_rooms(scene, inside, command, [Match(within, 1.0)]):
                return answer
        here = own_storey(scene)
        answer = self.find_anywhere(scene, thing, command, here)
        if here is scene or not answer.candidates or answer.status is Status.NOT_FOUND:
            return answer
        ours = {item.id for item in here.objects}
        item = answer.candidates[0].object
        if item.id in ours:
            reachable = tuple(c for c in answer.candidates if c.object.id in ours)
            return replace(answer, candidates=reachable)
        if answer.target is None and not related(thing.noun or item.name, item.name):
            return Answer(Status.NOT_FOUND, replies.not_found((), ()))
        storey = on_storey(self.plan(scene).storeys_up(item))
        return Answer(Status.NOT_FOUND, f"The {item.name} is {storey}, and I cannot go there.")

    def find_anywhere(
        self, scene: Scene, thing: Mention, command: float = 1.0, here: Scene | None = None
    ) -> Answer:
        """The robot's own storey, `here`, comes first."""
        if named := taught_objects(scene, thing):
            return self._one_of(named, with_article(thing.description), command)
        thing, here = _without_taught_names(scene, thing), here or own_storey(scene)
        thing = self._with_its_room(scene, thing)
        if thing.room and thing.is_outside_room and scene.objects:
            return self._outside_named_room(scene, thing, command, here)
        if thing.room and scene.objects:
            return self._in_named_room(scene, thing, command, here)
        return self._in_any_room(scene, thing, command, here)

    def _with_its_room(self, scene: Scene, thing: Mention) -> Mention:
        """The reader may take "kitchen sink" for one noun, but no room's name may be ignored."""
        words = thing.description
        if thing.room or any(
            item.name == thing.noun and " " in item.name for item in scene.objects
        ):
            return thing
        owner, _, rest = words.partition("'s ")
        owned = [room.name for room in scene.rooms if room.name.lower().startswith(f"{owner}'s ")]
        if rest and len(owned) == 1:  # "Tom's bed" is in Tom's room
            return replace(thing, description=f"the {rest}", room=owned[0])
        found = room_in(words, [room.name for room in scene.rooms])
        if found is None or len(self.plan(scene).rooms) < 2:
            return thing
        room = found["after"] or found["before"]
        rest = words if thing.is_whole_text else words[: found.start()] + words[found.end() :]
        return replace(thing, description=rest, noun=thing.noun.removeprefix(f"{room} "), room=room)

    def _in_any_room(self, scene: Scene, thing: Mention, command: float, here: Scene) -> Answer:
        answer = self._confirmed(scene, find_by_labels(self.grounder, here, thing, command))
        if here is not scene and answer.status in (Status.NOT_FOUND, Status.NO_SCENE):
            ours = {item.id for item in here.objects}
            others = [item for item in scene.objects if item.id not in ours]
            elsewhere = self.grounder.find(Scene(others), thing, command)
            if elsewhere.status in (Status.GROUNDED, Status.AMBIGUOUS):
                return elsewhere
        return answer

    def _one_of(self, objects: Sequence[SceneObject], name: str, command: float) -> Answer:
        candidates = tuple(Candidate(item, command / len(objects)) for item in objects)
        if len(objects) > 1 or command < self.grounder.threshold:
            return Answer(Status.AMBIGUOUS, replies.ambiguous(candidates), candidates)
        return Answer(Status.GROUNDED, f"OK, {name}.", candidates)

    def _outside_named_room(
        self, scene: Scene, thing: Mention, command: float, here: Scene
    ) -> Answer:
        rooms = self.rooms_named(scene, thing.room).sure
        if not rooms:
            return Answer(Status.NOT_FOUND, unknown_room(thing.room))
        others = [o for o in here.objects if all(o.id not in room.object_ids for room in rooms)]
        if not others:
            return Answer(Status.NOT_FOUND, replies.not_found((), ()))
        answer = find_by_labels(self.grounder, replace(here, objects=others), thing, command)
        return self._confirmed(scene, answer)

    def _in_named_room(self, scene: Scene, thing: Mention, command: float, here: Scene) -> Answer:
        plan, search = self.plan(scene), self.rooms_named(scene, thing.room)
        ours = [match for match in search.matches if plan.storeys_up(match.room) == 0]
        for matches in (ours, [match for match in search.matches if match not in ours]):
            answer = self._in_rooms(scene, thing, command, matches[:MOST_ROOMS])
            if answer is not None and search.is_guess:
                return replace(answer, status=Status.AMBIGUOUS)
            if answer is not None:
                return answer
        # In "the lamp in the bedroom with the desk", the desk says which bedroom.
        words, _, contents = thing.description.rpartition(" with the ")
        holding = [m for m in ours if words and _holds(part_of(scene, m.room), contents)]
        if 0 < len(holding) < len(ours) and not search.is_guess:
            alone = replace(thing, description=words, landmarks=())
            if answer := self._in_rooms(scene, alone, command, holding):
                return answer
        # An office chair need not be in an office.
        compound = f"{thing.room} {thing.noun}"
        if any(covers(compound, item.name) and " " in item.name for item in scene.objects):
            words = thing.description
            if not thing.is_whole_text:
                words = words.replace(thing.noun, compound, 1)
            return self._in_any_room(
                scene, replace(thing, description=words, room=""), command, here
            )
        # What fits elsewhere is offered, since a room's edge may have been drawn wrongly.
        anywhere = self._in_any_room(scene, replace(thing, room=""), command, here)
        is_elsewhere = anywhere.status in (Status.GROUNDED, Status.AMBIGUOUS)
        if search.sure:
            what = "such thing" if thing.is_whole_text else without_article(thing.description)
            message = f"I have not seen any {what} in {with_article(thing.room)}."
        elif is_elsewhere:
            message = unknown_room(thing.room)
        else:
            return anywhere
        if not is_elsewhere:
            return Answer(Status.NOT_FOUND, message, unseen=anywhere.unseen)
        likely = tuple(c.object for c in anywhere.candidates)
        return replace(anywhere, status=Status.NOT_FOUND, message=message, similar=likely)

    def _in_rooms(
        self, scene: Scene, thing: Mention, command: float, matches: Sequence[Match]
    ) -> Answer | None:
        """Rooms compete by how surely each holds the thing. None if none is likely to."""
        parts = [part_of(scene, match.room) for match in matches]
        answers = [find_by_labels(self.grounder, part, thing, command) for part in parts]
        found = [sum(c.probability for c in answer.candidates) for answer in answers]
        if max(found, default=0.0) < FOUND:
            return None
        weights = [
            m.probability**KIND_POWER * share**2 for m, share in zip(matches, found, strict=True)
        ]
        chances: dict[SceneObject, float] = {}
        for match, answer, weight in zip(matches, answers, weights, strict=True):
            share = weight / sum(weights) * min(1.0, match.probability / SURE) ** 2
            for c in answer.candidates:
                chances[c.object] = chances.get(c.object, 0.0) + share * c.probability
        candidates = sorted(
            (Candidate(*pair) for pair in chances.items()), key=lambda c: -c.probability
        )
        best = answers[weights.index(max(weights))]
        target = candidates[0].object
        if best.target == target and candidates[0].probability >= self.grounder.threshold:
            message = f"{best.message.removesuffix('.')} in {with_article(thing.room)}."
            return replace(best, message=message, candidates=tuple(candidates))
        return Answer(
            Status.AMBIGUOUS, replies.ambiguous(candidates), tuple(candidates), best.viewpoint
        )

    def _confirmed(self, scene: Scene, answer: Answer) -> Answer:
        """With the target's room, if it has a rival in another."""
        target = answer.target
        rivals = [o for o in scene.objects if target and o.name == target.name and o is not target]
        if target is None or not rivals:
            return answer
        room = self.plan(scene).room_of(target)
        if room is None or all(item.id in room.object_ids for item in rivals):
            return answer
        return replace(answer, message=f"{answer.message.removesuffix('.')}{in_room(room)}.")


def unknown_room(name: str) -> str:
    return f"I do not know which room is {with_article(name)}."


def part_of(scene: Scene, room: Room) -> Scene:
    objects = [item for item in scene.objects if item.id in room.object_ids]
    return replace(scene, objects=objects, map=None, floor_z=room.center[2])


def said_names(thing: Mention) -> set[str]:
    """The forms in which its words may be a name. A room's word may be part of it."""
    key = name_key(thing.description)
    if not thing.room:
        return {key, key.removeprefix("my "), key.removeprefix("our ")}
    return {name_key(f"{thing.room} {key}"), name_key(f"{key} in the {thing.room}")}


def taught_objects(scene: Scene, thing: Mention) -> list[SceneObject]:
    """Those that a person has given just this name. A label counts if it is the only one of its
    kind, since "chair" in a scene file need not be the chair that is meant."""
    keys, renamed = said_names(thing), [o for o in scene.objects if o.also_called]
    if called := [o for o in renamed if not keys.isdisjoint(map(name_key, o.also_called))]:
        return called
    names = {name for name in {o.name for o in scene.objects} if name_key(name) in keys}
    labelled = [o for o in scene.objects if o.name in names and o.named_by_user]
    is_unique = (
        len(labelled) == 1 and sum(covers(labelled[0].name, o.name) for o in scene.objects) == 1
    )
    return labelled if is_unique else []


def _without_taught_names(scene: Scene, thing: Mention) -> Mention:
    """The model knows labels alone, so "by grandma's chair" becomes "by the armchair"."""
    words = thing.description
    for item in scene.objects:
        for name in item.also_called:
            words = pattern_of(name).sub(f"the {item.name}".replace("\\", ""), words)
    return replace(thing, description=words)


def _holds(scene: Scene, name: str) -> bool:
    return any(covers(name, item.name) for item in scene.objects)


def _has_same_rooms(old: Scene, new: Scene) -> bool:
    return (old.objects, old.map, old.floor_z, old.rooms) == (
        new.objects,
        new.map,
        new.floor_z,
        new.rooms,
    )
