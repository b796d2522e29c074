"""How many of people's stops the stop rule hears, and how much else it takes for one."""

import time
import zlib
from argparse import ArgumentParser

import pandas as pd

from languagerefer_ros.cli.arguments import DATA
from languagerefer_ros.language.stop_words import is_stop

TEST_SHARE = 5  # one in so many speakers or sentences, where a set has no split of its own
OPERATOR_STOPS = ("stop", "cancel command")  # SCOUT's operator passed these on to the robot
GO_AND_STOP = r"\b(?:go|move|drive|proceed|head|turn|continue)\b.*\bstop\b|\bstop (?:at|in front)\b"


def table(name: str) -> pd.DataFrame:
    return pd.read_csv(DATA / f"{name}.csv.gz", keep_default_na=False)


def part(rows: pd.DataFrame, held_out: pd.Series, split: str) -> pd.DataFrame:
    return rows[held_out] if split == "test" else rows[~held_out]


def by_hash(keys: pd.Series) -> pd.Series:
    return keys.map(lambda key: zlib.crc32(key.encode()) % TEST_SHARE == 0)


def scanrefer(split: str) -> pd.Series:
    if split == "test":
        return table("sentences/scanrefer_test").utterance
    return pd.read_json(DATA / "sentences/scanrefer_train.json.gz").description


def sentence_sets(split: str) -> tuple[dict[str, pd.Series], dict[str, pd.Series]]:
    """The stops and the other sentences, each by the name of their set."""
    hwu, scout, huric, alfred, talk = (
        table(f"talk/{name}")
        for name in ("hwu64_replies", "scout", "huric", "alfred", "dailydialog")
    )
    nr3d = table("sentences/nr3d")
    hwu = part(hwu, hwu.split == "test", split)
    scout = part(scout, by_hash(scout.dialogue.str.split("_").str[0]), split)
    relayed = scout.operator_command.str.strip()
    moves = relayed.str.match("move|turn") & ~relayed.str.contains("stop|cancel")
    stops = {
        "HWU64, stop": hwu.text[hwu.intent == "commandstop"],
        "SCOUT, relayed as a stop": scout.text[relayed.isin(OPERATOR_STOPS)],
    }
    others = {
        'SCOUT, "go ... stop", "stop at"': scout.text[scout.text.str.contains(GO_AND_STOP)],
        "SCOUT, relayed as a move": scout.text[moves],
        "HuRIC": part(huric, by_hash(huric.text), split).text,
        "ALFRED": part(alfred, alfred.split != "train", split).text,
        "Nr3D": part(nr3d, nr3d.split == "test", split).utterance,
        "ScanRefer": scanrefer(split),
        "DailyDialog": part(talk, talk.split == "test", split).text,
    }
    return stops, others


def report(title: str, sets: dict[str, pd.Series], *, are_stops: bool, shown: int) -> None:
    print(title)
    for name, texts in sets.items():
        start = time.process_time()
        stopped = texts.map(is_stop)
        microseconds = (time.process_time() - start) / max(len(texts), 1) * 1e6
        counts = f"{stopped.sum():,} of {len(texts):,}"
        print(f"  {name:<34}{stopped.mean():8.2%}{counts:>18}{microseconds:6.0f} us each")
        for text in texts[stopped != are_stops].drop_duplicates()[:shown]:
            print(f"      {text}")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=("train", "test"), default="test")
    parser.add_argument("--show", type=int, default=0, help="mistakes to print for each set")
    args = parser.parse_args()
    stops, others = sentence_sets(args.split)
    report("Recall", stops, are_stops=True, shown=args.show)
    report("False stops", others, are_stops=False, shown=args.show)


if __name__ == "__main__":
    main()
