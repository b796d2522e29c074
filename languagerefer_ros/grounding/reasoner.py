"""Our reference model at work: a sentence, read in the rooms that it may be about."""

from __future__ import annotations

from collections.abc import Sequence

from scipy.special import expit

from languagerefer_ros.grounding import graphs
from languagerefer_ros.grounding.belief import Belief, RoomBelief, across_rooms, with_whole
from languagerefer_ros.grounding.calibration import Calibration
from languagerefer_ros.grounding.inputs import Layout, collate
from languagerefer_ros.grounding.rooms import Building, RoomInput
from languagerefer_ros.grounding.sentences import Sentence, SentenceEncoder
from languagerefer_ros.scene.objects import Scene

ROOMS_AT_ONCE = 4
SURELY_HERE = 0.97  # that the robot's own room holds it, past which no other could win


class Reasoner:
    def __init__(self, encoder: SentenceEncoder, weights: str = "") -> None:
        self._encoder, self._score = encoder, graphs.scorer(weights, encoder.text.device)
        self._calibration = Calibration.load(weights)
        self._buildings: list[Building] = []  # of a scene, and of a part; they change no answer

    @property
    def engine(self) -> str:
        return " and ".join(dict.fromkeys([self._encoder.engine.name, self._score.name]))

    def believe(self, scene: Scene, text: str) -> Belief:
        building, sentence = self.prepare(scene), self._encoder.encode(text)
        own = building.room_at(scene.robot or scene.speaker)
        home = [] if own is None else [building.room(own)]

        def read(rooms: Sequence[RoomInput]) -> list[RoomBelief]:
            layouts = [
                room.with_agents(scene.robot, scene.speaker)
                if room in (*home, building.whole)
                else room.layout
                for room in rooms
            ]
            return self._beliefs(sentence, building, scene, rooms, layouts)

        beliefs = read(home)
        if not (beliefs and beliefs[0].objects.sum() > SURELY_HERE):
            others = building.rooms_for(sentence.words[sentence.mask])
            beliefs += read([room for room in others if room not in home])
        probabilities = across_rooms(beliefs, bool(home), len(scene.objects))
        if building.whole:
            beliefs += read([building.whole])
            probabilities = with_whole(probabilities, beliefs[-1], bool(home))
        return Belief.of(probabilities, beliefs)

    def prepare(self, scene: Scene) -> Building:
        """A search in one of its rooms must not cost a large scene what was worked out for it."""
        if kept := next((building for building in self._buildings if building.is_of(scene)), None):
            return kept
        larger = [building for building in self._buildings if building.includes(scene)]
        building = Building(scene, self._encoder.text)
        self._buildings = [*larger[-1:], building]
        return building

    def _beliefs(
        self,
        sentence: Sentence,
        building: Building,
        scene: Scene,
        rooms: Sequence[RoomInput],
        layouts: Sequence[Layout],
    ) -> list[RoomBelief]:
        beliefs = {}
        by_size = sorted(range(len(layouts)), key=lambda index: len(layouts[index].kinds))
        for first in range(0, len(layouts), ROOMS_AT_ONCE):
            batch = by_size[first : first + ROOMS_AT_ONCE]
            inputs = collate(
                [layouts[index] for index in batch], building.vocabulary, self._score.length_for
            )
            scores = self._score(*sentence, *inputs)
            logits, views, roles, command = (part.astype(float) for part in scores)
            for k, index in enumerate(batch):
                count, turns = len(rooms[index].rows), slice(4 * k, 4 * k + 4)
                beliefs[index] = RoomBelief.of(
                    rooms[index],
                    scene,
                    logits[turns, :count],
                    views[turns],
                    expit(roles[k, :count]),
                    float(expit(command[k])),
                    self._calibration,
                )
        return [beliefs[index] for index in range(len(layouts))]
