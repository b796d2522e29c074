"""People's sentences, labelled from what each data set records about them."""

from __future__ import annotations

import re
import zlib
from collections.abc import Callable, Collection
from pathlib import Path

import pandas as pd

from languagerefer_ros.language.intent import Obstacle, QueryKind, ReplyKind
from languagerefer_ros.language.labels import Act, Label
from languagerefer_ros.language.names import SYNONYMS
from languagerefer_ros.language.stop_words import is_stop
from languagerefer_ros.language.words import normalized
from languagerefer_ros.training.data.rooms import data_file
from languagerefer_ros.training.reader.examples import TaggedSentence, tagged_description

Labels = Collection[Label]

# Where a set has no split of its own, the hash of a speaker or a sentence gives one.
_SPLIT_BY_HASH = ("test", "dev", "train", "train", "train")
_SPLIT_NAMES = {"rest": "train", "val": "dev", "valid_seen": "dev", "valid_unseen": "test"}
_MOVES = re.compile(
    r"\b(go|walk|move|head|turn|step|return|approach|proceed|drive|rotate|face|cross|come|back up"
    r"|continue|veer|carry|bring|make (a|your)|stand|navigate|enter|pivot|travel)\b"
)
_FETCHES = re.compile(r"(pick up|take|grab|get|bring|carry) (\w+ ){1,4}(to|from) the ")
_IN_A_ROOM = re.compile(r"(?i)\b(?:in|of) the (?:\w+ ?room|kitchen|office|hall|hallway|study)\b")
_SHORT_LINE = 6  # words, up to which everyday talk may well be a reply

_TALK: Labels = (Act.OTHER, Obstacle.OTHER, Obstacle.MANIPULATION)
_REQUEST: Labels = (Act.OTHER, Obstacle.OTHER, Obstacle.LATER, QueryKind.OTHER)
_ERRAND: Labels = (Act.ORDER, Obstacle.MANIPULATION)
_SHORT_REPLIES: Labels = (ReplyKind.YES, ReplyKind.NO, ReplyKind.ANY, ReplyKind.REPEAT)
_BY_INTENT: dict[str, Labels] = {
    **dict.fromkeys(("affirm", "yes"), (ReplyKind.YES,)),
    **dict.fromkeys(("negate", "no"), (ReplyKind.NO,)),
    **dict.fromkeys(("repeat", "explain"), (ReplyKind.REPEAT,)),
    **dict.fromkeys(("commandstop", "cancel"), (Act.STOP,)),
    "dontcare": (ReplyKind.ANY,),
    "confirm": (ReplyKind.REPEAT, *_REQUEST),
    "what_can_i_ask_you": (QueryKind.ABILITIES,),
    "smart_home": (Obstacle.MANIPULATION, Obstacle.OTHER, QueryKind.OTHER),
    "find_phone": (QueryKind.WHERE, *_REQUEST),
    "current_location": (QueryKind.OWN_PLACE, *_REQUEST),
}
_BY_OPENING: dict[str, Labels] = {
    "what colo": (QueryKind.COLOR,),
    "what is the colo": (QueryKind.COLOR,),
    "where": (QueryKind.WHERE, QueryKind.RELATION, QueryKind.OTHER),
    "how many": (QueryKind.COUNTING,),
    "which": (QueryKind.WHICH, QueryKind.ORIENTATION, QueryKind.LINK, QueryKind.OTHER),
    "what": (QueryKind.LINK, QueryKind.ON, QueryKind.WHICH, QueryKind.OTHER),
    "": tuple(QueryKind),
}


def table(data: Path, name: str, split: str) -> pd.DataFrame:
    """The rows of one split. `name` is such as "talk/huric"."""
    if name == "sentences/scanrefer":
        return _scanrefer(data, split)
    rows = pd.read_csv(data_file(data, f"{name}.csv.gz"), keep_default_na=False)
    rows = rows.rename(columns={"utterance": "text"})
    if name == "talk/hwu64_replies":  # it has a test split alone
        is_dev = (rows.split == "train") & (rows.text.map(_hashed_split) == "dev")
        splits = rows.split.mask(is_dev, "dev")
    elif name == "talk/scout":
        splits = rows.dialogue.str.split("_").str[0].map(_hashed_split)
    elif "split" in rows:
        splits = rows.split.replace(_SPLIT_NAMES)
    else:
        splits = rows.text.map(_hashed_split)
    return rows[splits == split]


def _hashed_split(key: str) -> str:
    return _SPLIT_BY_HASH[zlib.crc32(key.encode()) % len(_SPLIT_BY_HASH)]


def _scanrefer(data: Path, split: str) -> pd.DataFrame:
    if split == "test":
        return table(data, "sentences/scanrefer_test", split)
    rows = pd.read_json(data_file(data, "sentences/scanrefer_train.json.gz"))
    rows = rows.rename(columns={"description": "text", "scene_id": "scan_id"})
    return rows[rows.split == split].assign(instance_type=rows.object_name.str.replace("_", " "))


def object_labels(data: Path) -> pd.Series:
    """How often each label occurs in the training rooms."""
    objects = pd.read_parquet(data_file(data, "scannet/objects.parquet"))
    return objects.label[objects.split == "train"].value_counts()


def people(data: Path, split: str) -> dict[str, list[TaggedSentence]]:
    """Each set's distinct sentences, in an order that is fixed and that follows no topic."""
    names = {*object_labels(data).index, *SYNONYMS}

    def labelled(
        name: str, labels_of: Callable[..., Labels], *columns: str
    ) -> list[TaggedSentence]:
        rows = table(data, name, split)[["text", *columns]].itertuples(index=False)
        return [
            TaggedSentence.untagged(row[0], labels) for row in rows if (labels := labels_of(*row))
        ]

    def statements(name: str) -> list[TaggedSentence]:
        rows = table(data, name, split)
        # Look-up would tag the room as mere description, and teach the reader to pass it over.
        rows = rows[~rows.text.str.contains(_IN_A_ROOM)]
        return [_statement(*row, names) for row in zip(rows.text, rows.instance_type, strict=True)]

    sets = {
        "nr3d": statements("sentences/nr3d"),
        "scanrefer": statements("sentences/scanrefer"),
        "sqa3d": labelled("sentences/sqa3d_situations", lambda _: (Act.OTHER,)),
        "sg3d": labelled("sentences/sg3d_steps", _household_step),
        "alfred": labelled("talk/alfred", _alfred, "action"),
        "huric": labelled("talk/huric", _huric, "frames"),
        "scout": labelled("talk/scout", _scout, "operator_command"),
        "hwu64": labelled("talk/hwu64_replies", _assistant, "intent"),
        "clinc150": labelled("talk/clinc150", _assistant, "intent"),
        "scanqa": labelled("talk/scanqa_questions", _room_question),
        "dailydialog": labelled("talk/dailydialog", _everyday),
        "dailydialog_places": labelled("talk/dailydialog", _everyday, "names_place"),
    }
    return {name: _shuffled(examples) for name, examples in sets.items()}


def _shuffled(examples: list[TaggedSentence]) -> list[TaggedSentence]:
    distinct = {example.text: example for example in examples if example.text}
    return sorted(distinct.values(), key=lambda example: zlib.adler32(example.text.encode()) % 997)


def _statement(text: str, noun: str, names: Collection[str]) -> TaggedSentence:
    words = tagged_description(text, noun, names)
    labels: set[Label] = {Act.STATEMENT}
    if not words and re.match(r"(the )?(\w+ )?one\b", text.lower()):  # "the one by the door"
        labels.add(ReplyKind.DESCRIPTION)
    return TaggedSentence(normalized(text), frozenset(labels), words)


def _household_step(text: str) -> Labels:
    if re.match(r"(walk|go|head|move to|move over|approach|return to|proceed|stand)", text.lower()):
        return (Act.ORDER,)
    return (*_ERRAND, Obstacle.OTHER)


def _alfred(text: str, action: str) -> Labels:
    moves = _MOVES.search(re.sub(r"turn (\w+ ){0,2}(on|off)\b", "", text.lower()))
    if action == "GotoLocation":
        return (Act.ORDER,) if moves else ()
    if _FETCHES.match(text.lower()):
        return (Act.ORDER,)
    if moves or re.search(r"\b(from|on|in|to|off|into|onto|out of) the\b", text):
        return _ERRAND
    return (Obstacle.MANIPULATION,)


def _huric(text: str, frames: str) -> Labels:
    said = set(frames.split())
    if "Cotheme" in said:
        return (Obstacle.FOLLOWING,)
    if said & {"Motion", "Arriving", "Change_direction"} or _FETCHES.search(text):
        return (Act.ORDER,)
    if said <= {"Being_located", "Being_in_category"}:
        return ()
    if said & {"Bringing", "Taking", "Placing", "Locating"}:
        return _ERRAND
    return (Obstacle.MANIPULATION, Obstacle.OTHER)


def _scout(text: str, relayed: str) -> Labels:
    """`relayed` is the operator's rewording, which may cover more than this one line."""
    relayed = relayed.strip()
    if relayed in ("stop", "cancel command"):
        return (Act.STOP,) if is_stop(text) else ()
    if relayed.startswith(("move", "turn")):
        return (Act.ORDER,) if _MOVES.search(text) and not is_stop(text) else ()
    if re.search("picture|photo|image", text) and not _MOVES.search(text):
        return (Obstacle.OTHER,)
    return ()


def _assistant(_text: str, intent: str) -> Labels:
    return _BY_INTENT.get(intent, _REQUEST)


def _room_question(text: str) -> Labels:
    return next(kinds for start, kinds in _BY_OPENING.items() if text.lower().startswith(start))


def _everyday(text: str, is_wanted: bool = True) -> Labels:
    if not is_wanted:
        return ()
    labels = [*_TALK, *QueryKind] if "?" in text else [*_TALK]
    return [*labels, *_SHORT_REPLIES] if len(text.split()) <= _SHORT_LINE else labels
