"""The sets of sentences that the reference model learns from, and each one's share of a batch."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from languagerefer_ros.errors import InputError
from languagerefer_ros.training.data import references as sets
from languagerefer_ros.training.data.references import Reference
from languagerefer_ros.training.data.rooms import ScannedRoom
from languagerefer_ros.training.loop import Run
from languagerefer_ros.training.reference.generator.lexicon import phrase
from languagerefer_ros.training.reference.generator.modifiers import modified
from languagerefer_ros.training.reference.generator.proximity import proximity
from languagerefer_ros.training.reference.generator.sentences import commands, generate
from languagerefer_ros.training.reference.roles import with_named_anchors

SHARES = {
    "nr3d": 41,
    "unclear": 4,
    "generated": 28,
    "situated": 6,
    "modified": 11,
    "sr3d": 5,
    "proximity": 4,
    "scanrefer": 27,
    "sg3d": 2,
}
GENERATED_A_ROOM, SITUATED_A_ROOM, MODIFIED_A_ROOM, PROXIMITY_A_ROOM = 80, 24, 48, 16
SITUATED_KINDS = {"robot": 3, "speaker": 2, "nearest": 2, "facing": 1}  # that need a pose
AS_COMMAND_SHARE = 0.35


def training_sentences(run: Run, rooms: dict[str, ScannedRoom]) -> dict[str, list[Reference]]:
    """By the keys of SHARES. A set that is not wanted, or that the data lacks, is left out."""
    rng, count = np.random.default_rng(run.seed), len(rooms)

    def nr3d(clear: bool) -> list[Reference]:
        return [_as_command(r, rng) for r in sets.load_nr3d(run.data, "train", clear)]

    sources: dict[str, Callable[[], list[Reference]]] = {
        "nr3d": lambda: nr3d(True),
        "unclear": lambda: nr3d(False),
        "generated": lambda: generate(rooms, "train", GENERATED_A_ROOM * count, run.seed),
        "situated": lambda: commands(rooms, "train", SITUATED_KINDS, SITUATED_A_ROOM * count, rng),
        "modified": lambda: modified(rooms, "train", MODIFIED_A_ROOM * count, run.seed),
        "sr3d": lambda: if_present(run.data, "sr3d.csv.gz", sets.load_sr3d),
        "proximity": lambda: proximity(rooms, PROXIMITY_A_ROOM * count, run.seed),
        "scanrefer": lambda: if_present(run.data, "scanrefer_train.json.gz", sets.load_scanrefer),
        "sg3d": lambda: if_present(run.data, "sg3d_steps.csv.gz", sets.load_sg3d),
    }
    loaded = {name: load() for name, load in sources.items() if name in (run.sentences or sources)}
    if not any(loaded.values()):
        raise InputError(f"{run.data} holds no training sentences of the sets asked for")
    return {
        name: [with_named_anchors(reference, rooms[reference.scan]) for reference in references]
        for name, references in loaded.items()
        if references
    }


def if_present(
    data: Path, file: str, load: Callable[[Path, str], list[Reference]], split: str = "train"
) -> list[Reference]:
    return load(data, split) if (data / "sentences" / file).exists() else []


def _as_command(reference: Reference, rng: np.random.Generator) -> Reference:
    """Some of people's noun phrases become orders, so that "go to" marks no kind of sentence."""
    words = reference.text.lower().rstrip(". ").split()
    if words[0] != "the" or {"is", "are", "has"} & set(words) or rng.random() > AS_COMMAND_SHARE:
        return reference
    return replace(reference, text=phrase("command", "train", rng, np=" ".join(words)))
