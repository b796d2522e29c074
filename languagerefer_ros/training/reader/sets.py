"""The sentences that the reader learns from, and those that it is checked on."""

import re
from itertools import groupby
from pathlib import Path
from random import Random

import yaml

from languagerefer_ros.language.labels import Tag
from languagerefer_ros.language.names import SYNONYMS
from languagerefer_ros.training.reader.corpora import object_labels, people
from languagerefer_ros.training.reader.examples import TaggedSentence
from languagerefer_ros.training.reader.generator import HELD_OUT, Generator
from languagerefer_ros.training.reader.slips import mistyped

# How many of each set are learned. DistilBERT's pass over them is most of the training time.
SIZES = {
    "generated": 44_000,
    "nr3d": 14_000,
    "scanrefer": 2500,
    "sqa3d": 4000,
    "sg3d": 1000,
    "alfred": 5000,
    "huric": 999,
    "scout": 2000,
    "hwu64": 2000,
    "clinc150": 4000,
    "scanqa": 2500,
    "dailydialog": 7000,
    "dailydialog_places": 2000,
}
DEV_SHARE = 0.04  # of those sizes
LONGEST, LONGEST_IN_AN_ORDER = 40, 13  # words of a sentence, and of a person's description
COMMON_LABEL = 5  # objects in the training rooms
NOVEL_HELD_OUT = 10  # every so many, as for the reference model
SLIPS_A_NAME = 10
_NOUN = re.compile(r"\bthe ([a-z]{3,}) ?[.,]")  # it ends a clause
_NOVEL_WORDS = Path(__file__).parents[1] / "reference/generator/words.yaml"


def example_sets(data: Path, split: str) -> dict[str, list[TaggedSentence]]:
    share = 1.0 if split == "train" else DEV_SHARE
    sets = people(data, split)
    generator = Generator(_rules_from_data(data, sets), split)
    sets["generated"] = generator.examples(round(SIZES["generated"] * share))
    return {
        name: [e for e in sets[name] if len(e.text.split()) <= LONGEST][: round(size * share)]
        for name, size in SIZES.items()
    }


def _rules_from_data(data: Path, sets: dict[str, list[TaggedSentence]]) -> dict[str, list[str]]:
    counts = object_labels(data)
    labels = [label for label in counts.index[counts >= COMMON_LABEL] if _is_plain(label)]
    novel = yaml.safe_load(_NOVEL_WORDS.read_bytes())["novel"]
    names, rng = sorted({*labels, *SYNONYMS}), Random(0)
    talk = " . ".join(example.text for example in sets["dailydialog"])
    rooms = re.compile("room|kitchen|office|hall|study|garage|lounge|library|lobby")
    return {
        "label": names,
        "mistyped": [_with_slips(name, rng) for name in names * SLIPS_A_NAME],
        "any_noun": sorted({noun for noun in _NOUN.findall(talk) if not rooms.search(noun)}),
        "novel": [
            name if number % NOVEL_HELD_OUT else HELD_OUT + name
            for number, name in enumerate(novel)
        ],
        "described": [_wording(example) for example in sets["nr3d"] if _fits_an_order(example)],
    }


def _with_slips(name: str, rng: Random) -> str:
    return " ".join(mistyped(word, rng) for word in name.split())


def _is_plain(text: str) -> bool:
    return text.isascii() and text.replace(" ", "").isalpha()


def _fits_an_order(example: TaggedSentence) -> bool:
    """Whether it is a noun phrase, roughly."""
    words = [word.text for word in example.words]
    has_verb = "is" in words and not {"that", "which"} & set(words)
    is_short = 0 < len(words) <= LONGEST_IN_AN_ORDER
    opens_with_noun = any(word.tag is Tag.NOUN for word in example.words[:4])
    if not (is_short and opens_with_noun and _is_plain(example.text)):
        return False
    return words[0] == "the" and not has_verb


def _wording(example: TaggedSentence) -> str:
    runs = groupby(example.words, lambda word: word.tag)
    return " ".join(f"[{tag.name} {' '.join(word.text for word in run)}]" for tag, run in runs)
