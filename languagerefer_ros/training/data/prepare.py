"""From ScanNet's folders or one's own scene files, and sentence tables, to the data folder."""

from __future__ import annotations

import json
import logging
import re
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from languagerefer_ros.errors import InputError
from languagerefer_ros.files.scannet import labelled_scan
from languagerefer_ros.files.scene_files import load_scene
from languagerefer_ros.labeling.labeler import Labeler
from languagerefer_ros.language import names
from languagerefer_ros.language.words import plain_words
from languagerefer_ros.scene.geometry import evenly
from languagerefer_ros.scene.objects import UNKNOWN_LABEL, Scene
from languagerefer_ros.scene.room_frame import RoomFrame
from languagerefer_ros.training.data.label_noise import GUESSES
from languagerefer_ros.training.data.references import Reference
from languagerefer_ros.training.data.tables import read_table

LOG = logging.getLogger(__name__)
DEV_SHARE = 0.08
POINTS = 1024
_COLUMNS = ("scan_id", "utterance", "target_id")
_WRITTEN = (*_COLUMNS, "split", "distractor_ids", "in_paper_set", "view_yaws_deg")

Ids = Mapping[str, Sequence[tuple[str, str]]]  # by scan, each object's id and label


def prepare(
    scans: Path,
    tables: Mapping[str, Path | None],
    test: Collection[str],
    output: Path,
    labeler: Labeler,
) -> str:
    """`tables` holds the paths of "nr3d" and "sr3d"; `test` names the scans to keep for testing."""
    if output.exists() and any(output.iterdir()):
        raise InputError(f"{output} is not empty, so it is left alone")
    read = {name: read_table(path, _COLUMNS) for name, path in tables.items() if path}
    sources = _sources(scans)
    splits = _splits(list(sources), test)
    objects, ids, clouds = [], {}, {}
    for scan, source in tqdm(sources.items(), "reading scans", disable=None):
        scene = labelled_scan(source) if source.is_dir() else load_scene(source)
        if not scene.objects or not all(item.label for item in scene.objects):
            raise InputError(f"{source}: training needs objects, each with a label")
        frame = RoomFrame.of(scene.objects, scene.floor_z)
        place = {"scan_id": scan, "split": splits[scan]}
        objects += [place | row for row in _objects(scene, frame, labeler)]
        ids[scan] = [(item.id, item.name) for item in scene.objects]
        clouds[scan] = {
            row: (frame.points(evenly(item.points, POINTS)[:, :3]) * 1000).astype(np.int16)
            for row, item in enumerate(scene.objects)
            if item.points is not None
        }
    sentences = {name: list(_sentences(tables[name], read[name], ids, splits)) for name in read}
    _write(output, objects, clouds, {"nr3d": []} | sentences)
    counts = [f"{len(rows):,} {name} sentences" for name, rows in sentences.items()]
    return ", ".join([f"{len(ids):,} scans", f"{len(objects):,} objects", *counts])


def _sources(folder: Path) -> dict[str, Path]:
    found = {path.parent.name: path.parent for path in sorted(folder.glob("**/*.aggregation.json"))}
    files = [p for p in sorted(folder.glob("*")) if p.suffix.lower() in (".yaml", ".yml", ".json")]
    if not (sources := found or {path.stem: path for path in files}):
        raise InputError(f"{folder} holds neither ScanNet's scan folders nor scene files")
    return sources


def _splits(scans: Sequence[str], test: Collection[str]) -> dict[str, str]:
    """Scans of one place, such as scene0000_00 and scene0000_01, stay together."""
    place = {scan: re.sub(r"(?<=^scene\d{4})_\d\d$", "", scan) for scan in scans}
    rest = sorted({place[s] for s in scans if s not in test}, key=lambda p: zlib.crc32(p.encode()))
    dev = rest[: max(1, round(DEV_SHARE * len(rest)))] if len(rest) > 1 else []
    return {s: "test" if s in test else "dev" if place[s] in dev else "train" for s in scans}


def _objects(scene: Scene, frame: RoomFrame, labeler: Labeler) -> Iterator[dict[str, Any]]:
    """Our labeler's guesses stand in for those of the paper's classifier."""
    blank = [replace(item, label=None, label_scores=None) for item in scene.objects]
    guessed = labeler.label(replace(scene, objects=blank)).objects
    rows = zip(scene.objects, frame.boxes(scene.objects), guessed, strict=True)
    for row, (item, box, guess) in enumerate(rows):
        numbers = [*box, *(item.color or (np.nan,) * 3)]
        yield {
            "object_id": row,
            "label": item.name,
            "label_110": _class_of(item.name, labeler.classes),
            **dict(zip(("x", "y", "z", "sx", "sy", "sz", "r", "g", "b"), numbers, strict=True)),
            "front_yaw": np.nan if item.front_yaw is None else item.front_yaw - frame.heading,
            "paper_top5": [
                _class_of(name, labeler.classes) for name in list(guess.names)[:GUESSES]
            ],
        }


def _class_of(label: str, classes: Sequence[str]) -> str:
    """The labeler's most specific class that covers a label."""
    fitting = [name for name in classes if names.covers(name, label) or names.plural(name) == label]
    return label if label in classes else max(fitting, key=len, default=UNKNOWN_LABEL)


def _sentences(
    path: Path | None,
    rows: Sequence[tuple[int, dict[str, str]]],
    ids: Ids,
    splits: Mapping[str, str],
) -> Iterator[dict[str, Any]]:
    spelt = {plain_words(scan): scan for scan in ids} | {scan: scan for scan in ids}
    scans = [spelt.get(r["scan_id"]) or spelt.get(plain_words(r["scan_id"])) for _, r in rows]
    if None in scans:
        line, row = rows[scans.index(None)]
        where = f"{path}, line {line}: there is no scan {row['scan_id']}"
        LOG.warning("%s. %d such sentences are left out.", where, scans.count(None))
    for (line, row), scan in zip(rows, scans, strict=True):
        if scan is None:
            continue
        number = {name: index for index, (name, _) in enumerate(ids[scan])}
        wanted = [row["target_id"], *re.findall(r"[^\[\],\s]+", row.get("anchor_ids", ""))]
        wanted = [name if name in number else name.removesuffix(".0") for name in wanted]
        if unknown := [name for name in wanted if name not in number]:
            raise InputError(f"{path}, line {line}: {scan} has no object {unknown[0]}")
        target, *anchors = (number[name] for name in wanted)
        same = [i for i, (_, name) in enumerate(ids[scan]) if name == ids[scan][target][1]]
        flags = (row.get(c, "").lower() for c in ("correct_guess", "mentions_target_class"))
        by_view = Reference(row["utterance"], scan, "", ()).view_dependent
        yield {
            "scan_id": scan,
            "utterance": row["utterance"],
            "target_id": target,
            "split": splits[scan],
            "distractor_ids": json.dumps([i for i in same if i != target]),
            "in_paper_set": not {"false", "0", "no"} & set(flags),
            "view_yaws_deg": "" if by_view else "[0, 90, 180, 270]",
            "anchor_ids": json.dumps(anchors),
            "reference_type": row.get("reference_type", ""),
        }


def _write(
    output: Path,
    objects: list[dict[str, Any]],
    clouds: Mapping[str, Mapping[int, Any]],
    sentences: Mapping[str, list[dict[str, Any]]],
) -> None:
    for folder in ("scannet/points", "sentences"):
        (output / folder).mkdir(parents=True)
    pd.DataFrame(objects).to_parquet(output / "scannet/objects.parquet")
    for scan, parts in clouds.items():
        if parts:
            np.savez_compressed(
                output / f"scannet/points/{scan}.npz",
                xyz_mm=np.concatenate(list(parts.values())),
                object_id=np.repeat(list(parts), [len(part) for part in parts.values()]),
            )
    for name, rows in sentences.items():
        table = pd.DataFrame(rows, columns=[*_WRITTEN, "anchor_ids", "reference_type"])
        table.to_csv(output / f"sentences/{name}.csv.gz", index=False)
