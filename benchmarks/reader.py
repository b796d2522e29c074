"""What the robot makes of people's orders, talk and slips, and what reading them costs."""

import time
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from functools import cached_property
from random import Random
from typing import TypeVar

import numpy as np

from languagerefer_ros import Answer, Grounder, Scene
from languagerefer_ros.cli.arguments import DATA
from languagerefer_ros.dialogue.dialogue import Dialogue
from languagerefer_ros.language.intent import Go, Stop
from languagerefer_ros.language.names import SYNONYMS, related_to, usual_name
from languagerefer_ros.language.words import plain_words
from languagerefer_ros.scene.objects import STRUCTURE_LABELS
from languagerefer_ros.training.data.references import load_nr3d
from languagerefer_ros.training.data.rooms import load_rooms
from languagerefer_ros.training.data.scenes import labelled_scene
from languagerefer_ros.training.reader.corpora import table
from languagerefer_ros.training.reader.slips import mistyped

Item = TypeVar("Item")

PARTS = ("talk", "orders", "slips", "statements", "speed")
ORDERS = ("go to the {}", "the {}", "Could you drive over to the {}?", "head for the {} please")
# Words that sound like a label. A model wrote this list; they are no recogniser's output.
SOUND_ALIKES = {
    "sink": "sync",
    "couch": "coach",
    "refrigerator": "frij",
    "chair": "share",
    "desk": "disk",
    "bed": "bad",
    "toilet": "toy let",
    "door": "dore",
    "table": "tabel",
    "mirror": "mirrer",
    "microwave": "micro wave",
    "tv": "T.V.",
    "stairs": "stares",
    "shelf": "self",
    "lamp": "lamb",
    "whiteboard": "white bored",
    "nightstand": "knight stand",
    "curtain": "certain",
    "towel": "trowel",
    "picture": "pitcher",
    "cabinet": "cabnet",
    "dresser": "dressa",
    "window": "windo",
}


def show(name: str, hits: Sequence[bool]) -> None:
    print(f"  {name:<58}{np.mean(hits):8.2%}{f'{sum(hits):,} of {len(hits):,}':>16}", flush=True)


class Benchmark:
    def __init__(self, args: Namespace) -> None:
        self.grounder = Grounder.load(weights=args.weights)
        self.split, self.most, self.shown = args.split, args.most, args.show
        self.rooms = load_rooms(DATA, self.split)

    @cached_property
    def scenes(self) -> dict[str, Scene]:
        return {scan: labelled_scene(room) for scan, room in self.rooms.items()}

    def sample(self, items: Sequence[Item]) -> list[Item]:
        """Evenly spaced."""
        places = np.linspace(0, len(items) - 1, min(len(items), self.most)).astype(int)
        return [items[place] for place in places]

    def texts(self, name: str, query: str = "text != ''") -> list[str]:
        return self.sample(table(DATA, name, self.split).query(query).text.tolist())

    def report(self, name: str, texts: Sequence[str], hits: list[bool], *, wanted: bool) -> None:
        show(name, hits)
        mistakes = [text for text, hit in zip(texts, hits, strict=True) if hit != wanted]
        for text in mistakes[: self.shown]:
            print(f"      {text}: {type(self.grounder.read(text)).__name__}")

    def respond(self, scene: Scene, *texts: str) -> Answer:
        """The first answer that has a goal, or else the last."""
        dialogue = Dialogue(lifetime=60.0)
        for text in texts:
            answer = dialogue.respond(self.grounder, scene, text, 0.0)
            if answer.route:
                break
        return answer

    def scene_for(self, text: str) -> Scene:
        """The room that holds most of what it names, and of those the smallest."""
        words = f" {plain_words(text)} "

        def fit(scan: str) -> tuple[int, int]:
            labels = self.rooms[scan].labels
            names = {name for label in set(labels) for name in SYNONYMS.get(label, [label])}
            return len({usual_name(name) for name in names if f" {name} " in words}), -len(labels)

        return self.scenes[max(self.rooms, key=fit)]

    def moves(self, text: str) -> bool:
        intent = self.grounder.read(text)
        return isinstance(intent, Go) and bool(intent.stops)

    def talk(self) -> None:
        sets = {
            "ScanQA": self.texts("talk/scanqa_questions"),
            "DailyDialog": self.texts("talk/dailydialog"),
            "DailyDialog, naming a place": self.texts("talk/dailydialog", "names_place == 1"),
            "CLINC150": self.texts("talk/clinc150"),
            "SQA3D": self.texts("sentences/sqa3d_situations"),
        }
        for name, texts in sets.items():
            texts = [text for text in texts if plain_words(text) and len(text) < 900]
            orders = [self.moves(text) for text in texts]
            goals = [
                is_order and bool(self.respond(self.scene_for(text), text).route)
                for text, is_order in zip(texts, orders, strict=True)
            ]
            self.report(f"{name}: read as an order", texts, orders, wanted=False)
            show(f"{name}: gets a goal", goals)

    def orders(self) -> None:
        relayed = "operator_command.str.strip()"
        sets = {
            "HuRIC, motion": self.texts("talk/huric", "frames.str.contains('Motion')"),
            "ALFRED, GotoLocation": self.texts("talk/alfred", "action == 'GotoLocation'"),
            "SCOUT, relayed as a move": self.texts(
                "talk/scout", f"{relayed}.str.match('move|turn')"
            ),
        }
        for name, texts in sets.items():
            hits = [self.moves(text) for text in texts]
            self.report(f"{name}: read as an order, with a stop", texts, hits, wanted=True)
        stops = {
            "HWU64, stop": self.texts("talk/hwu64_replies", "intent == 'commandstop'"),
            "SCOUT, relayed as a stop": self.texts(
                "talk/scout", f"{relayed}.isin(['stop', 'cancel command'])"
            ),
        }
        for name, texts in stops.items():
            hits = [isinstance(self.grounder.read(text), Stop) for text in texts]
            self.report(f"{name}: read as a stop", texts, hits, wanted=True)

    def slips(self) -> None:
        """In the name of an object that is the only one of its kind in its room."""
        lone = [
            (scan, str(row), label)
            for scan, room in self.rooms.items()
            for row, label in enumerate(room.labels)
            if label not in STRUCTURE_LABELS and related_to(label, room.labels).sum() == 1
        ]
        rng = Random(0)
        typed = [(*case[:2], _with_a_slip(case[2], rng)) for case in lone if _can_slip(case[2])]
        heard = [(*case[:2], SOUND_ALIKES[case[2]]) for case in lone if case[2] in SOUND_ALIKES]
        for name, cases in {"typing": typed, "hearing": heard}.items():
            texts, right, wrong = [], [], []
            for number, (scan, target, said) in enumerate(self.sample(cases)[::3]):
                texts.append(ORDERS[number % len(ORDERS)].format(said))
                found = self.respond(self.scenes[scan], texts[-1], "yes").target
                right.append(found is not None and found.id == target)
                wrong.append(found is not None and found.id != target)
            self.report(f'A {name} slip: right at once or after "yes"', texts, right, wanted=True)
            show(f'A {name} slip: another object, even after "yes"', wrong)

    def statements(self) -> None:
        """Against the reference model alone, on the text as it was written."""
        texts, rows, unchanged = [], [], []
        for number, reference in enumerate(self.sample(load_nr3d(DATA, self.split))):
            scene, text = self.scenes[reference.scan], reference.text
            alone = self.grounder.model.believe(scene, text)
            answer, reply = self.grounder.ground(scene, text), self.respond(scene, text)
            texts.append(text)
            rows.append(
                {
                    "the model alone: right": int(alone.objects.argmax()) in reference.targets,
                    "the model alone: acted on": (
                        alone.objects.max() * alone.command >= self.grounder.threshold
                    ),
                    "`ground`: right": int(answer.candidates[0].object.id) in reference.targets,
                    "`ground`: acted on": bool(answer.route),
                    "on `command`: acted on": bool(reply.route),
                    "read as an order": self.moves(text),
                }
            )
            if number % 10 == 0:
                variants = (text.upper(), f"{text.lower().rstrip('.')}?!")
                unchanged.append(all(self.respond(scene, other) == reply for other in variants))
        for name in rows[0]:
            hits = [bool(row[name]) for row in rows]
            if name == "read as an order":
                self.report(f"Nr3D, {name}", texts, hits, wanted=True)
            else:
                show(f"Nr3D, {name}", hits)
        show("Nr3D, the same answer in other case and end punctuation", unchanged)

    def speed(self) -> None:
        reader, costs = self.grounder.reader, []
        for text in self.texts("sentences/nr3d")[::4]:
            reader.encoder.encode(self.grounder.encoder.checked(text))
            start = time.process_time()
            self.grounder.read(text)
            costs.append(1000 * (time.process_time() - start))
        mean, slow = np.mean(costs), np.percentile(costs, 95)
        print(f"  Reading Nr3D, beyond DistilBERT: mean {mean:.2f} ms, p95 {slow:.2f} ms of CPU")


def _can_slip(label: str) -> bool:
    return any(len(word) > 3 and word.isalpha() for word in label.split())


def _with_a_slip(label: str, rng: Random) -> str:
    words = label.split()
    while " ".join(words) == label:
        place = rng.randrange(len(words))
        words[place] = mistyped(words[place], rng)
    return " ".join(words)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--most", type=int, default=1000, help="sentences of each set")
    parser.add_argument("--show", type=int, default=0, help="mistakes to print for each set")
    parser.add_argument("--weights")
    args = parser.parse_args()
    benchmark = Benchmark(args)
    for part in args.parts:
        print(part)
        getattr(benchmark, part)()


if __name__ == "__main__":
    main()
